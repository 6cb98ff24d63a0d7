"""Documents' vectors, against formulas written out here, gensim and scikit-learn."""

import csv
from pathlib import Path

import numpy as np
import openpyxl
import pytest
from gensim.models import KeyedVectors
from scipy.linalg import fractional_matrix_power
from scipy.stats import spearmanr
from sklearn.feature_extraction.text import TfidfVectorizer
from support import DEMO, FIXTURES, make_model

import w2v_cli
from w2v_cli import DataError, OptionError, WordVectors, embed
from w2v_cli.embedding import texts as reading
from w2v_cli.reading.text.tokens import TextRules

RANDOM = np.random.default_rng(0)
WORDS = [f"w{n}" for n in range(30)]
VECTORS = RANDOM.normal(1, 1, (30, 4)).astype(np.float32)
COUNTS = 6000 // np.arange(1, 31) ** 2
TABLE = dict(zip(WORDS, VECTORS, strict=True))
MODEL = WordVectors(make_model(TABLE, COUNTS, kind="word2vec", rules=TextRules()))
ROWS = [RANDOM.integers(30, size=RANDOM.integers(1, 20)) for _ in range(40)]
TEXTS = [" ".join(WORDS[row] for row in rows) for rows in ROWS]


@pytest.fixture(autouse=True)
def in_small_blocks(tmp_path, monkeypatch):
    """So that documents span blocks."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(reading, "_BLOCK", 7)


def assert_close(actual, expected):
    np.testing.assert_allclose(actual, expected, atol=2e-5)


def cosines(vectors, other):
    return (
        (vectors * other).sum(-1)
        / np.linalg.norm(vectors, axis=-1)
        / np.linalg.norm(other, axis=-1)
    )


@pytest.mark.parametrize("counts", [COUNTS, None], ids=["counted", "imported"])
def test_the_default_is_sif_over_whitened_words(counts):
    shares = 150 // np.arange(1, 31) if counts is None else counts
    shares = shares / shares.sum()
    covariance = np.cov(VECTORS.T, aweights=shares, bias=True)
    white = (VECTORS - shares @ VECTORS) @ fractional_matrix_power(covariance, -0.5)
    weighted = white * (0.001 / (0.001 + shares))[:, None]
    model = WordVectors(make_model(TABLE, counts))
    vectors = embed(model, TEXTS)
    assert vectors.dtype == np.float32
    assert_close(vectors, [weighted[rows].mean(axis=0) for rows in ROWS])
    assert_close(embed(model, TEXTS[5:6]), vectors[5:6])


def test_the_mean_is_gensims():
    peer = KeyedVectors(4)
    peer.add_vectors(WORDS, VECTORS)
    texts = [f"{text} unknown" for text in TEXTS]
    expected = [peer.get_mean_vector(text.split(), pre_normalize=False) for text in texts]
    assert_close(embed(MODEL, texts, weighting="mean"), expected)


def test_tfidf_is_scikit_learns():
    weights = TfidfVectorizer(vocabulary=WORDS, norm=None).fit_transform(TEXTS)
    expected = weights @ VECTORS / [[len(rows)] for rows in ROWS]
    assert_close(embed(MODEL, TEXTS, weighting="tfidf"), expected)


def test_whitened_texts_vary_equally_and_an_empty_one_stays_zero(caplog):
    vectors = embed(MODEL, ["nothing known", *TEXTS], whiten=True)
    assert not vectors[0].any()
    assert "1 of 41 documents: '1'" in caplog.text
    assert_close(vectors[1:].mean(axis=0), 0)
    assert_close(np.cov(vectors[1:].T, bias=True), np.eye(4))


def test_whitening_few_texts_keeps_the_alike_ones_alike():
    first, alike, other = embed(MODEL, ["w20 w21 w22", "w20 w21 w22 w1", "w29"], whiten=True)
    assert cosines(first, alike) > 0.5 > cosines(first, other)
    with pytest.raises(DataError, match="two different texts"):
        embed(MODEL, ["w1", "w1"], whiten=True)


def test_every_form_of_input_gives_the_same():
    Path("a.txt").write_text("\n".join(TEXTS))
    typed = (text.upper().replace(" ", ",\n\0") for text in TEXTS)
    forms = (typed, map(str.split, TEXTS), dict(enumerate(TEXTS)), np.array(TEXTS))
    for texts in (*forms, "a.txt", [Path("a.txt")]):
        assert_close(embed(MODEL, texts), embed(MODEL, TEXTS))
    assert embed(MODEL, []).shape == (0, 4)
    assert_close(embed(MODEL, ["", "?"], weighting="tfidf"), np.zeros((2, 4)))


def test_the_models_phrases_stop_words_and_stems_apply():
    rules = TextRules(phrases=("new_york",), stopwords=("the",), stem="english")
    table = {"new_york": [2, 0], "cat": [0, 2], "new": [9, 9], "the": [9, 9]}
    model = WordVectors(make_model(table, kind="word2vec", rules=rules))
    vectors = embed(model, ["The New York cats", "new", "york"], weighting="mean")
    assert_close(vectors, [[1, 1], [9, 9], [0, 0]])


def test_a_model_with_subwords_guesses():
    model = w2v_cli.load(FIXTURES / "v2" / "subwords.npz")
    word = max(model.words, key=len) + "s"
    assert_close(embed(model, [word], weighting="mean"), [model[word]])


@pytest.mark.parametrize(
    ("model", "texts", "message"),
    [
        (MODEL, "one text", "put it in a list"),
        (MODEL, ["w1", float("nan")], "Text 2 is nan"),
        (MODEL, 3, "list of texts"),
        (FIXTURES / "v1" / "ppmi.npz", ["cat"], "`svd`"),
        (FIXTURES / "v2" / "documents.npz", ["cat"], "not words"),
    ],
)
def test_mistakes_are_named(model, texts, message):
    with pytest.raises((DataError, OptionError), match=message):
        embed(model, texts)


@pytest.mark.parametrize("options", [{}, {"whiten": True}, {"weighting": "tfidf"}])
def test_search_embeds_a_query_as_the_documents_were(options):
    vectors = embed(MODEL, [*TEXTS, ""], output="d.npz", **options)[:-1]
    expected = {str(n): score for n, score in enumerate(cosines(vectors, vectors[2]), 1)}
    found = w2v_cli.search(MODEL, TEXTS[2], None, corpus="d.npz")
    assert dict(found) == pytest.approx(expected, abs=1e-5)
    del expected["3"]
    documents = w2v_cli.load("d.npz")
    for found in (
        w2v_cli.search(MODEL, like="3", top=None, corpus=documents),
        documents.similar("3", None),
    ):
        assert dict(found) == pytest.approx(expected, abs=1e-5)


def test_search_knows_its_word_model_in_any_format():
    embed(MODEL, TEXTS, output="d.npz")
    MODEL.save("same.bin")
    expected = w2v_cli.search(MODEL, "w3 w9", corpus="d.npz")
    assert w2v_cli.search("same.bin", "w3 w9", corpus="d.npz") == expected
    other = WordVectors(make_model(TABLE | {"w29": VECTORS[0]}, COUNTS))
    with pytest.raises(DataError, match="another word model"):
        w2v_cli.search(other, "w3", corpus="d.npz")
    with pytest.raises(DataError, match="with `corpus`"):
        w2v_cli.search("d.npz", "w3")


def test_search_takes_a_rounded_copy_of_its_word_model_and_of_no_other():
    embed(MODEL, TEXTS, output="d.npz")
    expected = {hit[0]: hit[1] for hit in w2v_cli.search(MODEL, "w3 w9", corpus="d.npz", top=None)}
    w2v_cli.convert(MODEL, "small.npz", dtype="int8", vectors_only=True)
    found = w2v_cli.search("small.npz", "w3 w9", corpus="d.npz", top=None)
    assert {hit[0]: hit[1] for hit in found} == pytest.approx(expected, abs=0.02)
    other = WordVectors(make_model(TABLE | {"w29": VECTORS[0]}, COUNTS))
    w2v_cli.convert(other, "other.npz", dtype="int8")
    with pytest.raises(DataError, match="another word model"):
        w2v_cli.search("other.npz", "w3", corpus="d.npz")


def test_the_commands_take_names_as_written(w2v):
    MODEL.save("model.npz")
    Path("a.csv").write_text('id,text\na,w1\nA,w2 w7\na,w3\na#2,w4\n"x\ny",w5\nnone,\n')
    assert "'none'" in w2v("embed", "a.csv", "--id-column", "id").err
    names = ["a", "A", "a#3", "a#2", "x y", "none"]
    assert w2v_cli.load("documents.npz").words == names
    assert {row[0] for row in w2v("similar", "A", "-m", "documents.npz").rows} == set(names) - {
        "A",
        "none",
    }
    assert "no document 'X Y'" in w2v("similar", "X Y", "-m", "documents.npz", status=1).err
    assert list(w2v_cli.pca("documents.npz").points) == names[:-1]
    w2v_cli.convert("documents.npz", "three.npz", limit=3)
    assert "name the word model" in w2v("search", "w3", "--in", "three.npz", status=2).err
    assert w2v("search", "w3", "--in", "three.npz", "-m", "model.npz").rows[0][:2] == [
        "a#3",
        "1.000000",
    ]
    w2v_cli.convert("documents.npz", "d.vec", underscores=True)
    embed(MODEL, "a.csv", output="d.npy")
    assert_close(w2v_cli.load("d.vec").vectors, np.load("d.npy"))


@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_row_n_is_line_n_of_a_lone_file(end, caplog):
    lines = ["", "w1", " ", "", "w2 w3", "", "w4"]
    Path("a.txt").write_bytes(end.join([*lines, "", ""]).encode())
    vectors = embed(MODEL, "a.txt", output="d.npz")
    assert "4 of 7 documents: '1', '3', '4', '6'" in caplog.text
    assert_close(vectors, embed(MODEL, lines))
    assert w2v_cli.load("d.npz").words == list("1234567")
    assert len(embed(MODEL, "a.txt", documents="paragraphs")) == 3


def test_a_model_of_items_reads_logs_as_items():
    model = WordVectors(make_model(TABLE, kind="word2vec", rules=TextRules(tokenizer="items")))
    Path("log.csv").write_text("session,item\na,w1\nb,w2\na,w3\n")
    Path("log.txt").write_text("w1 w3\nw2\n")
    expected = [(VECTORS[1] + VECTORS[3]) / 2, VECTORS[2]]
    assert_close(embed(model, "log.csv", group_by="session", weighting="mean"), expected)
    assert_close(embed(model, "log.txt", weighting="mean"), expected)
    embed(model, "log.txt", output="d.npz")
    for corpus in ("d.npz", "log.txt"):
        assert w2v_cli.search(model, "w1\tw3", corpus=corpus)[0] == ("1", pytest.approx(1))


def test_convert_knows_documents_from_words(w2v):
    embed(MODEL, TEXTS, output="d.npz")
    assert "40 documents" in w2v("convert", "d.npz", "e.npz").err
    assert "are documents" in w2v("convert", "d.npz", "f.npz", "--subwords", status=2).err


def test_a_bare_matrix_warns_of_skipped_rows(caplog):
    Path("a.txt").write_text("text,keep\nw1,y\nw3,n\nw2,y\n")
    embed(MODEL, "a.txt", column="text", where="keep=y", output="d.npy")
    assert "rows of d.npy are not those of the input" in caplog.text
    with pytest.raises(OptionError, match="also an input"):
        embed(MODEL, "a.txt", output="a.txt")


def test_released_documents_are_still_searched():
    """They are corpora/toy.txt, embedded with v1/word2vec.npz and no flags."""
    model, saved = FIXTURES / "v1" / "word2vec.npz", FIXTURES / "v2" / "documents.npz"
    line = DEMO.with_name("toy.txt").read_text().splitlines()[1]
    assert w2v_cli.search(model, line, 1, corpus=saved) == [("2", pytest.approx(1, abs=1e-5))]
    with np.load(saved) as file:
        assert b'"format_version": 2' in file["meta"].tobytes()


@pytest.mark.parametrize("whiten", [False, True])
@pytest.mark.parametrize("header", ["sentence1,sentence2,score", "Sentence_A\tSentence_B\tlabel"])
def test_sentence_pairs_are_scored_by_spearman(header, whiten):
    ratings = np.arange(20) % 6
    rows = [*zip(TEXTS[::2], TEXTS[1::2], map(str, ratings), strict=True), ("?", "", "1")]
    join = ("," if "," in header else "\t").join
    Path("pairs.txt").write_text("\n".join([header, *map(join, rows)]))
    (row,) = w2v_cli.evaluate(MODEL, "pairs.txt", whiten=whiten)
    vectors = embed(MODEL, TEXTS, whiten=whiten)
    assert row.score == pytest.approx(spearmanr(cosines(vectors[::2], vectors[1::2]), ratings)[0])
    assert (row.covered, row.total) == (20, 21)


@pytest.mark.parametrize(
    ("table", "names"),
    [
        ('text\nw0\n""\nw1\n""\n', ["1", "2", "3", "4"]),
        ("text\nw0\n\nw1\n\n", ["1", "line 3", "2"]),
        ("Title,\n,\nid,text\n1,w0\n,\n\n3,w1\n,\n", ["1", "line 5", "3", "line 8"]),
    ],
)
@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_an_empty_row_keeps_its_place(numbered, tmp_path, table, names, suffix):
    path, model = tmp_path / f"a{suffix}", numbered(np.eye(2))
    expected = [[1, 0], [0, 0], [0, 1], [0, 0]][: len(names)]
    if suffix == ".csv":
        path.write_text(table)
        w2v_cli.embed(model, path, output=tmp_path / "a.npz")
        assert list(w2v_cli.load(tmp_path / "a.npz").words) == names
    else:  # a sheet has no blank lines, and ends at its last value
        book, expected = openpyxl.Workbook(), expected[:3]
        for row in csv.reader(table.replace(",\n\n", ",\n").splitlines()):
            book.active.append([cell or None for cell in row])
        book.save(path)
    assert w2v_cli.embed(model, path, weighting="mean").tolist() == expected
