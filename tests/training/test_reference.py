"""The reference engine against the equations. The other engines are held to it."""

import math

import numpy as np
import pytest

from w2v_cli.training.engines.reference import descend, examples_of, log_sigmoid, loss_and_gradients
from w2v_cli.training.sampling import Sample


def slope(function, matrix, step=1e-6):
    slopes = np.zeros_like(matrix)
    for index in np.ndindex(matrix.shape):
        nudge = np.zeros_like(matrix)
        nudge[index] = step
        slopes[index] = (function(matrix + nudge) - function(matrix - nudge)) / (2 * step)
    return slopes


@pytest.mark.parametrize("inputs", [1, 4], ids=["skipgram", "cbow"])
def test_gradients_match_finite_differences(inputs):
    random = np.random.default_rng(inputs)
    v, u = random.normal(size=(inputs, 7)), random.normal(size=(6, 7))
    _, grad_v, grad_u = loss_and_gradients(v, u)
    assert grad_v == pytest.approx(slope(lambda x: loss_and_gradients(x, u)[0], v), abs=1e-6)
    assert grad_u == pytest.approx(slope(lambda x: loss_and_gradients(v, x)[0], u), abs=1e-6)


def test_loss_is_the_formula():
    loss, _, _ = loss_and_gradients(np.array([[2.0]]), np.array([[0.5], [-1.5]]))
    assert loss == pytest.approx(math.log(1 + math.exp(-1)) + math.log(1 + math.exp(-3)))


def test_sigmoid_is_stable_for_any_argument():
    with np.errstate(over="raise", invalid="raise", divide="raise"):
        assert log_sigmoid(np.array([-1e30, 0, 1e30])).tolist() == [-1e30, -math.log(2), 0]


def test_a_negative_equal_to_the_context_counts_for_nothing():
    start = np.random.default_rng(0).normal(size=(2, 4, 3))
    first, second = start.copy(), start.copy()
    loss = descend(*first, ([0], 1), np.array([1, 2, 1]), 0.1)
    assert loss == descend(*second, ([0], 1), np.array([2]), 0.1)
    assert (first == second).all()
    assert (first != start).any()


def test_windows_stop_at_a_break():
    sample = Sample(np.array([-1, 0, 1, 2, -1, 3, -1]), np.array([0, 1, 2, 2, 0, 2, 0]))
    assert list(examples_of(sample, "cbow")) == [([1], 0), ([0, 2], 1), ([0, 1], 2)]
    pairs = [(word, context) for (word,), context in examples_of(sample, "skipgram")]
    assert pairs == [(0, 1), (1, 0), (1, 2), (2, 0), (2, 1)]
