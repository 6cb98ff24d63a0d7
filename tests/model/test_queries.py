"""Neighbours and analogies, against gensim and against the formulas."""

import tracemalloc

import numpy as np
import pytest
from gensim.models import KeyedVectors
from hypothesis import given
from hypothesis import strategies as st
from support import make_model

from w2v_cli.base.errors import DataError
from w2v_cli.model import ranking, scanning
from w2v_cli.model.neighbours import Query, by_context, by_cosine, by_product, rank
from w2v_cli.model.parts import Contexts

RANDOM = np.random.default_rng(0)
WORDS = [f"w{row}" for row in range(3000)]
VECTORS = (RANDOM.normal(size=(3000, 20)) * RANDOM.uniform(0.1, 9, (3000, 1))).astype("f4")
MODEL = make_model(dict(zip(WORDS, VECTORS, strict=True)))
PEER = KeyedVectors(20)
PEER.add_vectors(WORDS, VECTORS)


@pytest.mark.filterwarnings("ignore:Call to deprecated")
@pytest.mark.parametrize("sparse", [False, True])
@pytest.mark.parametrize(
    ("scorer", "peer", "plus", "minus"),
    [
        (by_cosine, PEER.most_similar, 1, 0),
        (by_cosine, PEER.most_similar, 2, 1),
        (by_cosine, PEER.most_similar, 3, 2),
        (by_product, PEER.most_similar_cosmul, 2, 1),
    ],
)
def test_answers_are_gensims(monkeypatch, sparse, scorer, peer, plus, minus):
    monkeypatch.setattr(ranking, "_SCORES_PER_BATCH", 7 * len(WORDS))
    rows = np.arange(20 * (plus + minus)).reshape(20, -1).tolist()
    queries = [Query(tuple(row[:plus]), tuple(row[plus:])) for row in rows]
    model = make_model(dict(zip(WORDS, VECTORS, strict=True)), sparse=sparse)
    answers = rank(model, queries, 10, scorer)
    for query, ours in zip(queries, answers, strict=True):
        theirs = peer(*([WORDS[row] for row in side] for side in (query.plus, query.minus)))
        assert [word for word, _ in ours] == [word for word, _ in theirs]
        assert dict(ours) == pytest.approx(dict(theirs), rel=1e-4)


def test_contexts_are_the_sigmoid_of_the_vectors_as_trained():
    contexts = Contexts(vectors=np.eye(2, dtype="f4") * 2, mean=np.array([1, 0], "f4"))
    model = make_model({"a": [0, -500], "b": [1, 1]}, contexts=contexts)
    (answer,) = rank(model, [Query((0,))], None, by_context, keep_inputs=True)
    assert dict(answer) == pytest.approx({"a": 1 / (1 + np.exp(-2)), "b": 0})
    with pytest.raises(DataError, match="output vectors"):
        next(rank(MODEL, [Query((0,))], 1, by_context))


@pytest.mark.parametrize("scorer", [by_cosine, by_product])
def test_zero_and_opposite_vectors_give_no_nan(scorer):
    model = make_model({"zero": [0, 0], "a": [1, 0], "twin": [2, 0], "opposite": [-1, 0]})
    queries = [Query((0, 0), (0,)), Query((1, 0), (2,)), Query((1, 2), (3,))]
    answers = list(rank(model, queries, None, scorer, keep_inputs=True))
    assert np.isfinite([score for answer in answers for _, score in answer]).all()
    assert {word for word, _ in answers[2]} == {"a", "twin", "opposite"}
    assert all(word != "zero" for answer in answers for word, _ in answer)


@given(
    st.integers(1, 3000),
    st.sampled_from([2, 50, 10**6]),
    st.none() | st.integers(0, 12),
    st.lists(st.integers(0, 9), max_size=3),
)
def test_the_best_are_those_of_a_stable_sort(size, levels, top, exclude):
    scores = np.random.default_rng(size).integers(levels, size=size).astype("f4")
    expected = sorted(set(range(size)) - set(exclude), key=lambda at: (-scores[at], at))
    assert ranking.best(scores, top, exclude).tolist() == expected[:top]


def test_all_words_are_ranked_without_a_words_by_words_matrix(monkeypatch):
    monkeypatch.setattr(ranking, "_SCORES_PER_BATCH", 100 * len(WORDS))
    monkeypatch.setattr(scanning, "_SCORES_PER_BLOCK", 100 * len(WORDS))
    monkeypatch.setattr(scanning, "blas_threads", lambda: 1)  # each thread holds a block
    queries = [Query((row,)) for row in range(len(WORDS))]
    tracemalloc.start()
    answered = sum(map(len, rank(MODEL, queries, 1)))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert answered == len(WORDS) and peak < 4 * len(WORDS) ** 2 / 8
