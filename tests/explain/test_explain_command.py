"""The worked examples of Jurafsky and Martin's chapter on vector semantics."""

import math
from pathlib import Path

import numpy as np
import pytest
from support import DEMO, make_model

import w2v_cli
from w2v_cli.explain.formulas import step_of
from w2v_cli.model.parts import Contexts

TABLE = """word,computer,data,pinch,result,sugar
apricot,0,0,1,0,1
pineapple,0,0,1,0,1
digital,2,1,0,1,0
information,1,6,0,4,0
"""


def shown(job, **options):
    columns, rows = job(counts="t.csv", **options).listing()
    return {row[0]: dict(zip(columns[1:], row[1:], strict=True)) for row in rows}


def test_each_stage_of_the_matrix(w2v):
    Path("t.csv").write_text(TABLE)
    joint, pmi = (shown(w2v_cli.ppmi, show=stage, alpha=1) for stage in ("joint", "pmi"))
    assert joint["information"]["data"] == pytest.approx(0.32, abs=0.005)
    assert joint["information"]["sum"] == pytest.approx(0.58, abs=0.005)
    assert (joint["sum"]["data"], joint["sum"]["sum"]) == (pytest.approx(7 / 19), 1)
    assert pmi["digital"]["data"] == pytest.approx(-0.56, abs=0.005)
    assert shown(w2v_cli.tfidf, show="counts")["information"]["data"] == 6
    tf = shown(w2v_cli.tfidf, show="tf")["information"]
    assert (tf["data"], tf["pinch"]) == (pytest.approx(1 + math.log10(6)), 0)
    result = w2v("ppmi", "--counts", "t.csv", "--show", "pmi")
    assert result.rows[1][:2] == ["apricot", ""] and "--alpha 0.75" in result.err


@pytest.mark.parametrize(
    ("axes", "labels"), [("data,result", ["digital"]), ("digital,information", ["computer"])]
)
def test_arrows_are_words_on_columns_or_documents_on_words(w2v, axes, labels):
    Path("t.csv").write_text(TABLE)
    w2v_cli.tfidf(counts="t.csv", show="counts", axes=axes, plot="a.svg")
    assert all(f">{label}<" in Path("a.svg").read_text("utf-8") for label in labels)


def test_from_the_origin_pca_keeps_the_angles_of_a_plane():
    model = w2v_cli.WordVectors(make_model({"a": [3, 0, 0], "b": [3, 4, 0]}))
    a, b = map(np.array, w2v_cli.pca(model, ["a", "b"], origin=True).points.values())
    assert (a @ a, a @ b, b @ b) == pytest.approx((9, 9, 25))


def test_from_the_origin_pca_counts_only_the_words():
    model = w2v_cli.WordVectors(make_model({"a": [3, 0, 0], "b": [3, 4, 0]}))
    with pytest.raises(w2v_cli.DataError, match="at least 2 different words, and there is 1"):
        w2v_cli.pca(model, ["a"], origin=True)


def test_a_pair_never_seen_is_not_drawn_at_a_pmi_of_zero(w2v):
    Path("t.csv").write_text(TABLE)
    command = ("ppmi", "--counts", "t.csv", "--show", "pmi", "--plot", "a.svg", "--axes")
    assert "never seen with one of --axes: 2." in w2v(*command, "data,computer").err
    picture = Path("a.svg").read_text("utf-8")
    assert ">digital<" in picture and "apricot" not in picture
    with pytest.raises(w2v_cli.DataError, match="add_k=1"):
        w2v_cli.ppmi(counts="t.csv", show="pmi", axes="data,pinch", plot="a.svg")


def test_an_axis_of_counts_has_no_negative_half(w2v):
    Path("t.csv").write_text("word,x,y\nlong,60,1\nshort,30,2\n")
    w2v_cli.ppmi(counts="t.csv", show="counts", axes="x,y", plot="a.svg")
    assert ">−" not in Path("a.svg").read_text("utf-8")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"axes": "data", "plot": "a.svg"}, "two names, not 1"),
        ({"axes": "data,result"}, "go together"),
        ({"idf": True, "show": "tf"}, "`idf` and `show`"),
    ],
)
def test_a_wrong_view_names_the_flag_at_fault(w2v, options, message):
    Path("t.csv").write_text(TABLE)
    with pytest.raises(w2v_cli.OptionError, match=message):
        w2v_cli.tfidf(counts="t.csv", **options)


def test_pairs_warns_of_a_file_name(w2v):
    Path("my-own-text.txt").write_text("a b c")
    assert "file's name" in w2v("explain", "pairs", "my-own-text.txt").err


def test_pairs(w2v):
    text = "lemon a tablespoon of apricot jam a pinch"
    rows = w2v("explain", "pairs", text, "--word", "apricot", "--window", 2, "--neg", 2).rows
    assert [context for _, context, label in rows if label == "1"] == [
        "tablespoon",
        "of",
        "jam",
        "a",
    ]
    negatives = [context for _, context, label in rows if label == "0"]
    assert len(negatives) == 8 and "apricot" not in negatives


def test_noise(w2v):
    Path("c.csv").write_text("word,count\na,99\nb,1\n")
    a, b = w2v_cli.explain_noise(counts="c.csv", sample=0.01, sample_rule="paper")
    assert (a.p, a.p_noise, b.p_noise) == pytest.approx((0.99, 0.97, 0.03), abs=0.001)
    assert (a.p_keep, b.p_keep) == pytest.approx((math.sqrt(0.01 / 0.99), 1))


def test_cosine(w2v):
    w2v_cli.WordVectors(make_model({"digital": [0, 1, 2], "information": [1, 6, 1]})).save(
        "model.npz"
    )
    out = w2v("explain", "cosine", "digital", "information", "--format", "table").out
    assert "8.0000 / (2.2361 × 6.1644) = 0.5804" in out and "= 54.5" in out


def test_a_step_follows_the_gradients(tmp_path):
    w2v_cli.train(DEMO, epochs=2, dim=8, output=tmp_path / "m.npz")
    rows = w2v_cli.explain_step(tmp_path / "m.npz", "king", "queen", negatives="cat,dog", lr=0.1)
    with np.load(tmp_path / "m.npz") as file:
        words = file["words"].tobytes().decode().split("\n")
        v = file["vectors"][words.index("king")] + file["mean"]
        u = file["context_vectors"][[words.index(row.word) for row in rows]]
    errors = 1 / (1 + np.exp(-u @ v)) - [1, 0, 0]
    after = (u - 0.1 * np.outer(errors, v)) @ (v - 0.1 * errors @ u)
    np.testing.assert_allclose([row.gradient for row in rows], errors, atol=1e-5)
    np.testing.assert_allclose([row.dot_after for row in rows], after, atol=1e-5)
    assert rows[0].loss == pytest.approx(-math.log(rows[0].sigmoid))


def test_a_negative_that_moves_closer_is_explained(caplog):
    """v moves toward the context's u, and that of `alike` points the same way."""
    outputs = np.array([[0, 0], [3, 0], [1, 0], [-1, 0]], np.float32)
    vectors = dict.fromkeys(["word", "context", "alike", "unlike"], (0, 0.1))
    model = make_model(vectors, contexts=Contexts(outputs, np.zeros(2, np.float32)))
    with caplog.at_level("INFO", "w2v_cli"):
        _, alike, unlike = step_of(model, 0, 1, [2, 3], 0.1)
    assert unlike.dot_after < unlike.dot == alike.dot < alike.dot_after
    assert "though a negative: 'alike'." in caplog.text
