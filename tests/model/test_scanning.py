"""Many queries at once, beside the same queries one at a time."""

import pickle

import numpy as np
import pytest

import w2v_cli
from w2v_cli.model import neighbours, scanning
from w2v_cli.model.model import Model


@pytest.mark.parametrize("dtype", ["float32", "float16", "int8"])
@pytest.mark.parametrize(
    "options", [{}, {"top": 1}, {"top": 200}, {"minus": "w3"}, {"among": ["w1", "w7", "w90"]}]
)
def test_a_scan_gives_what_single_queries_do(numbered, monkeypatch, tmp_path, dtype, options):
    """Each vector is ±1 in four places, so every cosine is exact, and many are equal."""
    random = np.random.default_rng(0)
    vectors = random.permuted(np.tile([1, 1, 1, 1, 0, 0, 0], (150, 1)), axis=1)
    vectors *= random.choice([-1, 1], vectors.shape)
    vectors[7] = 0
    model = w2v_cli.convert(numbered(vectors), tmp_path / "a.npz", dtype=dtype)
    words = [word for word in model.words if word != "w7"]
    alone = [row for word in words for row in w2v_cli.similar(model, word, **options)]
    monkeypatch.setattr(neighbours, "_SMALL_JOB", 0)
    monkeypatch.setattr(scanning, "_LONGEST_BLOCK", 16)
    monkeypatch.setattr(neighbours, "_QUERIES_A_SCAN", 64)
    together = w2v_cli.similar(model, words, **options)
    assert [row.score for row in together] == pytest.approx([r.score for r in alone], abs=1e-6)
    if "minus" not in options:  # a difference has no exact length, so rounding breaks its ties
        assert [(r.query, r.word) for r in together] == [(r.query, r.word) for r in alone]


@pytest.mark.parametrize("options", [{"among": []}, {"minus": "w3"}])
def test_a_scan_with_no_candidate_or_no_direction_gives_nothing(numbered, monkeypatch, options):
    monkeypatch.setattr(neighbours, "_SMALL_JOB", 0)
    assert w2v_cli.similar(numbered(np.eye(5)), ["w3"] * 30, **options) == []


def test_spellings_are_sought_only_when_the_message_is_read(numbered, monkeypatch):
    asked = []
    monkeypatch.setattr(Model, "_lookalikes", lambda _, word: asked.append(word) or ["w1"])
    with pytest.raises(KeyError) as caught:
        numbered(np.eye(2)).similar("w11")
    assert not asked
    message = str(caught.value)
    assert "Did you mean 'w1'?" in message and asked == ["w11"]
    assert str(pickle.loads(pickle.dumps(caught.value))) == message


@pytest.mark.parametrize(("rows", "top"), [(1, 1), (17, 17), (640, 3), (1000, 40), (1003, 10)])
@pytest.mark.parametrize("ordered", [False, True])
def test_a_scan_agrees_with_sorting_every_score(numbered, monkeypatch, rows, top, ordered):
    """`ordered` rows get ever nearer to the first query, so that each block beats all before it."""
    random = np.random.default_rng(rows)
    signs = random.choice([-1.0, 1.0], (rows + 30, 16))
    queries, vectors = signs[:30], signs[30:]
    vectors = vectors[np.argsort(vectors @ queries[0])] if ordered else vectors
    monkeypatch.setattr(scanning, "_LONGEST_BLOCK", 64)
    storage, units = numbered(vectors)._model.storage, (queries / 4).astype(np.float32)
    found, cosines = scanning.nearest_rows(storage, units, top, np.arange(rows))
    truth = queries @ vectors.T / 16
    np.testing.assert_array_equal(found, np.argsort(-truth, kind="stable")[:, :top])
    np.testing.assert_array_equal(cosines, -np.sort(-truth)[:, :top])
