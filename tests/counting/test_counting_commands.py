import json
import os
from pathlib import Path

import pytest
from support import ROOT

TEXT = "the cat chased the mice\nthe dog chased a cat\nmice like cheese\nred wine and cheese\n"
TABLE = "word,large,data,computer\napricot,1,0,0\ndigital,0,1,2\ninformation,1,6,1\n"


@pytest.fixture(autouse=True)
def files(w2v):
    Path("a.txt").write_text(TEXT)
    Path("t.csv").write_text(TABLE)


def test_idf_in_shakespeare(w2v, data):
    words = "romeo,salad,falstaff,forest,fool,good"
    rows = w2v("tfidf", data / "shakespeare", "--idf", "--words", words).rows
    assert [int(df) for _, df, *_ in rows] == [1, 2, 4, 12, 36, 37]
    expected = [1.57, 1.27, 0.97, 0.49, 0.012, 0]
    assert [float(idf) for _, _, idf, _ in rows] == pytest.approx(expected, abs=0.005)


def test_the_preset_on_cranfield_as_a_real_scorer_reads_it(w2v, data):
    import pytrec_eval

    folder, preset = data / "cranfield", ("-c", ROOT / "configs" / "search.yaml")
    w2v("tfidf", folder / "documents.jsonl", *preset, "-n", 0)
    run = w2v("search", "--queries", folder / "queries.tsv", *preset, "-n", 1000, "--format=trec")
    judged = pytrec_eval.parse_qrel((folder / "qrels.txt").read_text().splitlines())
    scorer = pytrec_eval.RelevanceEvaluator(judged, {"map"})
    scores = scorer.evaluate(pytrec_eval.parse_run(run.out.splitlines()))
    assert len(scores) == 225
    assert sum(score["map"] for score in scores.values()) / 225 >= 0.33


def test_cosines_of_raw_counts(w2v):
    printed = w2v("tfidf", "--counts", "t.csv", "--scheme", "counts", "--matrix", "--format=csv")
    assert printed.out == TABLE
    rows = w2v("similar", "apricot", "digital", "-m", "tfidf.npz").rows
    assert {(query, word): round(float(score), 2) for word, score, query in rows} == {
        ("apricot", "information"): 0.16,
        ("apricot", "digital"): 0,
        ("digital", "information"): 0.58,
        ("digital", "apricot"): 0,
    }


def test_top_terms_go_by_document_then_weight_then_frequency(w2v):
    rows = w2v("tfidf", "a.txt", "-n", 2).rows
    assert len(rows) == 8
    assert rows[:2] == [["1", "the", "0.391649"], ["1", "cat", "0.301030"]]


def test_top_pairs_and_their_counts(w2v):
    options = ("--counts", "t.csv", "--alpha", 1, "--format", "json")
    assert json.loads(w2v("ppmi", *options, "-n", 2).out) == [
        {"word": "apricot", "context": "large", "ppmi": 2.584963, "count": 1},
        {"word": "digital", "context": "computer", "ppmi": 1.415038, "count": 2},
    ]
    rows = json.loads(w2v("ppmi", *options, "--min-pair-count", 3).out)
    assert [(row["word"], row["count"]) for row in rows] == [("information", 6)]


def test_real_top_pairs_are_not_those_seen_once(w2v, data):
    rows = w2v("ppmi", *sorted((data / "shakespeare").glob("*henry*")), "-n", 20).rows
    assert len(rows) == 20
    assert min(int(count) for *_, count in rows) >= 5


def test_words_narrow_both_sides_of_a_ppmi_matrix(w2v):
    rows = w2v("ppmi", "a.txt", "--matrix", "--words", "Wine,red").rows
    assert rows[0] == ["word", "wine", "red"]
    assert [[float(cell) > 0 for cell in row[1:]] for row in rows[1:]] == [[0, 1], [1, 0]]


def test_a_large_matrix_is_refused(w2v):
    text = " ".join(f"w{number}" for number in range(400))
    assert "--words" in w2v("ppmi", "-", "--matrix", stdin=text, status=2).err


def test_a_batch_goes_on_past_a_bad_query(w2v):
    Path("a.jsonl").write_text('{"id": "a b", "text": "wine"}\n{"id": "c", "text": "cat"}\n')
    Path("q.tsv").write_text('q1\t"red wine" -x\nq0\tunicorn\nq2\twine\n')
    w2v("tfidf", "a.jsonl")
    result = w2v("search", "--queries", "q.tsv", "--format", "trec", status=1)
    assert "Query q1" in result.err
    *fields, score, tag = result.out.split()
    assert (fields, float(score), tag) == (["q2", "Q0", "a%20b", "1"], pytest.approx(1), "w2v")


def test_search_in_a_corpus_by_word_vectors(w2v):
    Path("a.vec").write_text("3 2\nclaret 1 0\nwine 1 0\ncat 0 1\n")
    rows = w2v("search", "claret", "-m", "a.vec", "--in", "a.txt").rows
    assert rows[0][::2] == ["4", "claret"]


@pytest.mark.skipif(not hasattr(os, "sched_setaffinity"), reason="cannot limit the cores here")
@pytest.mark.parametrize("command", ["tfidf", "ppmi"])
def test_one_core_without_numba_writes_the_same_bytes(w2v, command):
    Path("numba.py").write_text("raise ImportError")  # the working folder is first on the path
    one_core = [min(os.sched_getaffinity(0))]
    w2v(command, "a.txt", "--svd", 3, preexec_fn=lambda: os.sched_setaffinity(0, one_core))
    Path("numba.py").unlink()
    w2v(command, "-", "--svd", 3, "-o", "again.npz", stdin=TEXT)
    assert Path("again.npz").read_bytes() == Path(f"{command}.npz").read_bytes()


@pytest.mark.parametrize("narrowed", [(), ("--words", "la")])
def test_a_word_is_not_listed_as_its_own_collocate(w2v, narrowed):
    rows = w2v("ppmi", "-", *narrowed, stdin="la la la la land\n" + "red wine\n" * 9).rows
    assert ["la", "land"] in [row[:2] for row in rows]
    assert all(word != context for word, context, *_ in rows)
