from pathlib import Path

import numpy as np
import pytest
from scipy import stats

import w2v_cli
from w2v_cli import DataError, OptionError, score

# With equal counts and lengths, and a mean of zero, a text's score is its words' plain mean.
VECTORS = {"war": [1, 0], "peace": [-1, 0], "army": [0.6, 0.8], "calm": [-0.6, -0.8]}
MODEL = w2v_cli.from_arrays(VECTORS, np.array(list(VECTORS.values())), [5] * 4)
TABLE = """id,text,year,score
a,War army,1901,x
b,war unknown,1905,y
c,peace calm army,1909,z
d,unknown,1910,=1
e,calm,1915,w
"""
SCORES = [(100 + 36) / 2, 100, -100 / 3, None, -36]


@pytest.fixture(autouse=True)
def corpus(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("t.csv").write_text(TABLE)
    Path("axis.yaml").write_text("hawk: [war]\ndove: [peace]\n")


@pytest.mark.parametrize(
    "axis",
    [
        {"toward": "war"},
        {"toward": ["war", "missing"], "away": "peace"},
        {"toward": "axis.yaml"},
        {"toward": Path("axis.yaml")},
        {"toward": {"negative": ["peace"], "positive": ["war"]}},
    ],
)
def test_a_score_is_the_mean_signed_squared_cosine(axis):
    rows = score(MODEL, "t.csv", **axis)
    assert [row.score for row in rows] == pytest.approx(SCORES, abs=1e-4)
    assert [(row.document, row.tokens) for row in rows] == list(
        zip("abcde", [2, 1, 3, 0, 1], strict=True)
    )


def test_a_score_does_not_depend_on_the_other_documents():
    (row,) = score(MODEL, "t.csv", toward="war", where="id=c")
    assert row.score == pytest.approx(SCORES[2], abs=1e-4)


def test_groups_have_students_interval():
    early, late = score(MODEL, "t.csv", toward="war", by="year", bin=10)
    interval = stats.ttest_1samp(SCORES[:3], 0).confidence_interval()
    assert early[1:] == pytest.approx((np.mean(SCORES[:3]), *interval, 3), abs=1e-4)
    assert late == ("1910", pytest.approx(-36), None, None, 1)


def test_drivers_share_out_the_variance():
    rows = score(MODEL, [["war"], ["war", "army"], ["calm"], ["peace"]], toward="war", drivers=True)
    assert [row.word for row in rows] == ["war", "army", "peace", "calm"]
    assert sum(row.share for row in rows) == pytest.approx(1)


def test_the_shell_keeps_columns_and_names_the_drivers(w2v):
    MODEL.save("model.npz")
    asking = ("--keep", "year", "--keep", "score", "--format", "csv", "--plot", "p.png")
    done = w2v("score", "t.csv", "--toward", "war", *asking)
    lines = done.out.splitlines()
    assert (lines[0], lines[4]) == ("document,score,tokens,year,score_kept", "d,,0,1910,'=1")
    assert "most raise a score: war" in done.err and "no score, for 1 documents: 'd'" in done.err


def test_a_group_of_rows_needs_one_value_to_keep():
    with pytest.raises(DataError, match="'1900' has both 'x' and 'y'"):
        score(MODEL, "t.csv", toward="war", group_by="year", bin=10, keep="score")
    rows = score(MODEL, "t.csv", toward="war", group_by="id", order_by="year", keep="year")
    assert [row.year for row in rows] == ["1901", "1905", "1909", "1910", "1915"]


@pytest.mark.parametrize(
    ("axis", "cause"),
    [
        ({}, "Name some words"),
        ({"toward": "war", "away": "war"}, "in both"),
        ({"toward": "axis.yaml", "away": "calm"}, "both ends"),
    ],
)
def test_a_wrong_axis(axis, cause):
    with pytest.raises(OptionError, match=cause):
        score(MODEL, "t.csv", **axis)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("list.txt", "war\n"),
        ("list.txt", "wa*\n"),
        ("lexicon.csv", "word,valence\nwar,2\npeace,-2\nmissing,1\n"),
        ("lexicon.csv", "word,valence\nwar,2\narmy,NA\npeace,-2\n"),
        ("lexicon.csv", "word,sentiment\nwar,positive\npeace,negative\n"),
        ("lexicon.tsv", "wa*\t9\npeace\t1\n"),
    ],
)
def test_an_axis_from_a_list_a_pattern_or_a_lexicon(name, text):
    Path(name).write_text(text)
    assert [r.score for r in score(MODEL, "t.csv", toward=name)] == pytest.approx(SCORES, abs=1e-4)


def test_a_lexicons_words_weigh_by_their_figures():
    (row,) = score(MODEL, {"a": "war"}, toward={"war": 3, "army": 1, "peace": -1})
    axis = np.array([0.9, 0.2]) + np.array([1, 0])
    assert row.score == pytest.approx(100 * axis[0] ** 2 / (axis @ axis), abs=1e-4)


def test_passages_are_of_both_ends():
    rows = score(MODEL, "t.csv", toward="war", passages=True, top=1)
    assert [(row.document, row.text) for row in rows] == [("b", "war unknown"), ("e", "calm")]


def test_validation_agrees_with_scipy_and_scikit_learn():
    from sklearn.metrics import roc_auc_score

    random = np.random.default_rng(0)
    texts = [" ".join(random.choice(list(VECTORS), 3)) for _ in range(80)]
    scores = np.array([row.score for row in score(MODEL, texts, toward="war")])
    ratings = (scores / 40 + random.normal(size=80)).round()
    rows = (f"{t},{r},{'Hawk' if r > 0 else 'dove'}\n" for t, r in zip(texts, ratings, strict=True))
    Path("v.csv").write_text("text,rating,side\n" + "".join(rows))
    (rho,), (auc,) = (
        score(MODEL, "v.csv", toward="war", validate=v) for v in ("rating", "side=hawk")
    )
    assert rho[:2] == ("spearman", pytest.approx(stats.spearmanr(scores, ratings).statistic))
    assert auc[:2] == ("auc", pytest.approx(roc_auc_score(ratings > 0, scores)))
    assert all(row.low < row.score < row.high and row.documents == 80 for row in (rho, auc))
    with pytest.raises(DataError, match="'side' has"):
        score(MODEL, "v.csv", toward="war", validate="side=owl")


def test_a_lexicon_may_be_a_frame_or_a_series_but_not_hold_several_scales():
    import pandas as pd

    frame = pd.DataFrame({"word": ["war", "peace"], "valence": [2, -2]})
    for lexicon in (frame, frame.set_index("word").valence):
        rows = score(MODEL, "t.csv", toward=lexicon)
        assert [row.score for row in rows] == pytest.approx(SCORES, abs=1e-4)
    Path("long.tsv").write_text("war\tfear\t1\nwar\tjoy\t0\npeace\tfear\t0\npeace\tjoy\t1\n")
    with pytest.raises(DataError, match="several rows for a word"):
        score(MODEL, "t.csv", toward="long.tsv")
