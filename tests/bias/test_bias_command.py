import json
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from support import make_model

from w2v_cli.bias.score import bias_score
from w2v_cli.model.formats.models import save_model
from w2v_cli.vectors import load

VECTORS = {
    "he": [1, 0, 1],
    "she": [-1, 0, 1],
    "no": [2, 1, 0],
    "on": [1, 1, 0],
    "1990": [-1, 1, 0],
    "$x$": [-2, 1, 0],
}
SCORE = "a: [he]\nb: [she]\nwords: [no, on, 1990, $x$]\n"


@pytest.fixture(autouse=True)
def files(w2v):
    save_model(make_model(VECTORS), Path("model.npz"))
    save_model(make_model(VECTORS | {"no": [-2, 1, 0]}), Path("later.npz"))
    Path("score.yaml").write_text(SCORE)
    Path("table.csv").write_text("word,share\nno,1\non,2\n1990,3\n$x$,4\n")


def test_weat(w2v):
    Path("test.yaml").write_text("x: [no, on, zebra]\ny: [1990, $x$]\na: [he]\nb: [she]\n")
    result = w2v("bias", "weat", "test.yaml", "--format", "json", "-q")
    (row,) = json.loads(result.out)
    assert list(row)[:4] == ["model", "effect_size", "p_value", "statistic"]
    assert (row["model"], row["p_value"]) == ("model.npz", 0.166667)
    assert "zebra" in result.err


def test_scores_and_their_correlation(w2v):
    result = w2v("bias", "score", "score.yaml", "--against", "table.csv")
    assert [row[:3:2] for row in result.rows] == [[word, "model.npz"] for word in [*VECTORS][2:]]
    scores = [float(row[1]) for row in result.rows]
    assert f"Pearson's r is {np.corrcoef(scores, [1, 2, 3, 4])[0, 1]:.4f}" in result.err
    assert "negative score is nearer a (he)" in result.err


def test_a_trend(w2v):
    rows = w2v(
        "bias", "score", "score.yaml", "-m", "model.npz", "-m", "later.npz", "--summary"
    ).rows
    assert [row[0] for row in rows] == ["model.npz", "later.npz"]
    assert float(rows[0][1]) == 0 < float(rows[1][1])


@pytest.mark.parametrize(
    ("models", "against", "shown"),
    [
        (["model.npz"], None, {"no", "$x$"}),
        (["model.npz"], "table.csv", {"no", "$x$", "share"}),
        (["model.npz", "later.npz"], None, {"model", "later"}),
    ],
)
def test_pictures(models, against, shown):
    bias_score(models, "score.yaml", against=against, plot="a.svg")
    assert shown <= {text.text for text in ElementTree.parse("a.svg").findall(".//{*}text")}


def test_debias_writes_a_new_model_and_never_its_input(w2v):
    Path("spec.yaml").write_text("definitional: [[he, she]]\nwords: [on]\n")
    original = Path("model.npz").read_bytes()
    result = w2v("bias", "debias", "spec.yaml", "-o", "new.npz", "--format", "csv")
    assert result.out == "direct_bias_before,direct_bias_after\n0.707107,0.000000\n"
    assert load("new.npz")["on"] == pytest.approx([0, 1, 0])
    w2v("bias", "debias", "spec.yaml", "-o", "model.npz", status=2)
    assert Path("model.npz").read_bytes() == original
