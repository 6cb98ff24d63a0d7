import json

import numpy as np
import pytest
from sklearn.decomposition import PCA
from support import ROOT

from w2v_cli.analysis import debias as steps
from w2v_cli.api.bias import debias
from w2v_cli.api.evaluation import evaluate
from w2v_cli.errors import DataError

SPEC = {
    "definitional": [["w0", "w1"], ["w2", "w3"], ["w5", "w4"]],
    "equalize": [["w0", "w1"], ["w6", "w7"]],
    "keep": ["w8"],
}


def direct_bias(model):
    return [model.info()[f"direct_bias_{when}"] for when in ("before", "after")]


def test_each_step_of_the_paper(numbered, units, monkeypatch):
    monkeypatch.setattr(steps, "_ROWS_PER_BATCH", 70)
    pairs = units[:6].reshape(3, 2, 8)
    centred = (pairs - pairs.mean(axis=1, keepdims=True)).reshape(6, 8)
    direction = PCA(1).fit(centred).components_[0]
    original = numbered(3 * units)
    model = debias(original, SPEC)
    new = model.vectors
    neutral = [2, 3, 4, 5, *range(9, 300)]

    rest = units - np.outer(units @ direction, direction)
    expected = rest / np.linalg.norm(rest, axis=1, keepdims=True)
    assert new[neutral] == pytest.approx(expected[neutral], abs=1e-6)
    assert new[8] == pytest.approx(units[8], abs=1e-6)
    for pair in ([0, 1], [6, 7]):
        common = rest[pair].mean(axis=0)
        sides = np.sign((units[pair] - units[pair[::-1]]) @ direction)
        apart = np.outer(sides * np.sqrt(1 - common @ common), direction)
        assert new[pair] == pytest.approx(common + apart, abs=1e-6)
    before = np.abs(units[neutral] @ direction).mean()
    assert direct_bias(model) == pytest.approx([before, 0], abs=1e-6)
    assert original.vectors == pytest.approx(3 * units)


def test_pairs_that_share_a_word_all_end_up_equal(numbered, units):
    new = debias(numbered(units), SPEC | {"equalize": [["w0", "w1"], ["w2", "w1"]]}).vectors
    assert np.ptp(new[9:] @ new[:3].T, axis=1).max() < 1e-6


def test_a_word_with_nothing_but_the_direction_becomes_zero(numbered):
    model = numbered([[1, 1], [-1, 1], [5, 0], [0, 0]])
    assert not debias(model, {"definitional": [["w0", "w1"]]}).vectors[2:].any()


def test_what_cannot_be_debiased(numbered, units, caplog):
    with pytest.raises(DataError, match=r"sparse.*--svd"):
        debias(numbered(units, sparse=True), SPEC)
    with pytest.raises(DataError, match="No pair in 'definitional'"):
        debias(numbered(units), {"definitional": [["she", "he"]]})
    assert "she/he" in caplog.text


def test_the_papers_gender_direction(data, googlenews):
    def published(name):
        return json.loads((data / "bias" / "bolukbasi" / f"{name}.json").read_text())

    spec = {
        "definitional": published("definitional_pairs"),
        "equalize": published("equalize_pairs"),
        "keep": published("gender_specific_full"),
        "words": [word for word, *_ in published("professions")],
    }
    model = debias(googlenews, spec)
    assert [round(value, 2) for value in direct_bias(model)] == [0.08, 0.01]
    for first, second in spec["equalize"]:
        if first in model and second in model:
            assert model["nurse"] @ (model[first] - model[second]) == pytest.approx(0, abs=1e-6)
    shipped = debias(googlenews, ROOT / "configs" / "bias" / "debias-gender.yaml")
    before, *after = evaluate([googlenews, model, shipped], data / "eval" / "wordsim353.tsv")
    assert all(0 < abs(row.score - before.score) < 0.01 for row in after)


def test_words_that_become_one_are_told(numbered, units, caplog):
    debias(numbered(units), SPEC | {"equalize": [["w6", "w7"], ["w9", "w7"]]})
    assert "same vector: w6/w7/w9" in caplog.text
