import json

import numpy as np
import pytest
from sklearn.decomposition import PCA
from support import ROOT, make_model

import w2v_cli as w2v
from w2v_cli.base.errors import DataError
from w2v_cli.bias import debias as steps
from w2v_cli.bias.debias import debias
from w2v_cli.evaluation.evaluate import evaluate
from w2v_cli.model.formats.npz import load_npz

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
    with pytest.raises(DataError, match=r"sparse.*`svd`"):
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
    known = set(model.words)
    for first, second in spec["equalize"]:
        for case in (str, str.lower, str.title, str.upper):
            if {case(first), case(second)} <= known:
                gap = model[case(first)] - model[case(second)]
                assert model["nurse"] @ gap == pytest.approx(0, abs=1e-6)
                assert np.linalg.norm(gap) > 0.1
    shipped = debias(googlenews, ROOT / "configs" / "bias" / "debias-gender.yaml")
    before, *after = evaluate([googlenews, model, shipped], data / "eval" / "wordsim353.tsv")
    assert all(0 < abs(row.score - before.score) < 0.01 for row in after)


def test_words_that_become_one_are_told(numbered, units, caplog):
    debias(numbered(units), SPEC | {"equalize": [["w6", "w7"], ["w9", "w7"]]})
    assert "same vector: w6/w7/w9" in caplog.text


def test_a_pair_is_equalised_in_each_case_that_the_model_has(units):
    words = ["she", "he", "queen", "king", "Queen", "King", "QUEEN", "KING", "SHE", "nurse"]
    model = w2v.WordVectors(make_model(dict(zip(words, units, strict=False))))
    spec = {"definitional": [["she", "he"]], "equalize": [["Queen", "King"], ["she", "he"]]}
    direction = (units[0] - units[1]) / np.linalg.norm(units[0] - units[1])
    new = debias(model, spec).vectors
    for first in (0, 2, 4, 6):
        gap = new[first] - new[first + 1]
        assert abs(gap @ direction) == pytest.approx(np.linalg.norm(gap), abs=1e-6)
        assert np.linalg.norm(gap) > 0.1
    assert new[8] @ direction == pytest.approx(0, abs=1e-6)  # SHE has no partner


@pytest.mark.parametrize("power", [0, 0.5, 1])
def test_a_debiased_index_is_searched_without_the_direction(tmp_path, power):
    random = np.random.default_rng(0)
    texts = [[f"w{n}" for n in random.integers(30, size=12)] for _ in range(25)]
    weights = w2v.tfidf(texts, min_count=1).vectors.toarray()
    original = w2v.tfidf(texts, min_count=1, svd=6, svd_power=power)
    debias(original, {"definitional": [["w0", "w1"]]}).save(tmp_path / "new.npz")
    new, stored = w2v.load(tmp_path / "new.npz"), load_npz(tmp_path / "new.npz")

    she, he = (original[word] / np.linalg.norm(original[word]) for word in ("w0", "w1"))
    direction = (she - he) / np.linalg.norm(she - he)
    rest = original.vectors - np.outer(original.vectors @ direction, direction)
    scale = np.linalg.svd(weights, compute_uv=False)[:6] ** power
    documents = weights.T @ rest / scale
    assert stored.documents.vectors == pytest.approx(documents, abs=1e-4)
    lengths = np.linalg.norm(original.vectors, axis=1)
    assert np.linalg.norm(new.vectors, axis=1) == pytest.approx(lengths, rel=1e-5)

    query = rest[original.words.index("w7")] / scale
    cosines = documents @ query / np.linalg.norm(documents, axis=1) / np.linalg.norm(query)
    expected = dict(zip(stored.documents.names, cosines, strict=True))
    assert dict(w2v.search(new, "w7", top=None)) == pytest.approx(expected, abs=1e-4)


def test_an_imported_model_stays_foreign(numbered, units, tmp_path):
    model = numbered(units)
    for name in ("once.npz", "twice.npz"):
        debias(model, SPEC).save(tmp_path / name)
        assert load_npz(tmp_path / name).foreign
        model = w2v.load(tmp_path / name)
