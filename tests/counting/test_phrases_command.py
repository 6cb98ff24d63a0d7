from pathlib import Path

TEXT = "".join(f"a{n} New York b{n} ice cream c{n}\nnew d{n}\n" for n in range(4))


def test_top_limits_what_is_printed_and_not_what_is_saved(w2v):
    result = w2v("phrases", "-", "-n", 1, "--format", "csv", stdin=TEXT)
    assert result.out == "phrase,score,count\nice_cream,1.000000,4\n"
    saved = [line.split("\t") for line in Path("phrases.tsv").read_text().splitlines()]
    assert [row[0] for row in saved] == ["phrase", "ice_cream", "new_york"]


def test_a_trained_model_and_a_search_understand_a_phrase(w2v):
    Path("corpus.txt").write_text(TEXT + "york new\n")
    Path("list.tsv").write_text("new york\n")
    w2v("train", "corpus.txt", "--phrases", "list.tsv", "--min-count", 1, "--engine", "numpy")
    w2v("tfidf", "corpus.txt", "--phrases", "list.tsv")
    Path("list.tsv").unlink()
    assert w2v("similar", "new york", "--to", "new_york").rows[0][:2] == ["new_york", "1.000000"]
    hits = w2v("search", "New York", "-n", 4).rows
    assert sorted(row[0] for row in hits) == ["1", "3", "5", "7"]
    assert b"list.tsv" not in Path("model.npz").read_bytes() + Path("tfidf.npz").read_bytes()
