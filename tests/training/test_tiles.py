"""The compiled inner loop beside its plain twin."""

import numpy as np
import pytest
from scipy.special import expit

from w2v_cli.base.jit import kernel
from w2v_cli.training.engines.compiled.scratch import GROUP, TILE, StepSettings, new_scratch
from w2v_cli.training.engines.compiled.tiles import train_pairs
from w2v_cli.training.engines.reference import descend
from w2v_cli.training.weights import LINE, aligned_zeros, padded

WORDS = 12  # so few that a tile often has a row twice, and a context among its negatives
UNIT = 2**-12
SIZES = np.linspace(0.1, 2, WORDS, dtype=np.float32)


def train_pairs_plainly(v, u, pairs, negatives, weight, rate):
    """Each tile's loss. Its steps all follow from the scores that it starts with."""
    losses, rates = [], rate * SIZES[:, None]
    for first, noise in zip(range(0, len(pairs), TILE), negatives, strict=False):
        words, contexts = pairs[first : first + TILE].T
        true, false = (v[words] * u[contexts]).sum(axis=1), v[words] @ u[noise].T
        counts = weight * (noise != contexts[:, None])
        losses.append(np.logaddexp(0, -true).sum() + (counts * np.logaddexp(0, false)).sum())
        pulls, pushes = expit(-true), -counts * expit(false)
        noise_steps = rates[noise] * (pushes.T @ v[words])
        for word, context, pull, push in zip(words, contexts, pulls, pushes, strict=True):
            moved = v[word] + rates[word] * (pull * u[context] + push[:GROUP] @ u[noise[:GROUP]])
            v[word], u[context] = moved, u[context] + rates[context] * pull * v[word]
        np.add.at(v, words, rates[words] * (pushes[:, GROUP:] @ u[noise[GROUP:]]))
        np.add.at(u, noise, noise_steps)
    return losses


@kernel
def train_pairs_compiled(v, u, sizes, count, settings, scratch):
    return train_pairs(v, u, sizes, count, settings, scratch)


def compiled(start, pairs, neg, weight, rate, loss_every=1, first_loss=0, sizes=SIZES):
    """The loss, the matrices after training, and each tile's negatives."""
    width = padded(dim := start.shape[2], np.int16)
    scratch, matrices = new_scratch(len(pairs), neg, dim), aligned_zeros(np.int16, 2, WORDS, width)
    matrices[..., :dim] = np.rint(start / UNIT)
    scratch.inputs[:] = scratch.outputs[:] = scratch.products[:] = width  # from an earlier block
    scratch.inputs[: len(pairs)], scratch.outputs[: len(pairs)] = width * pairs.T
    negatives = np.random.default_rng(1).integers(WORDS, size=len(scratch.negatives))
    scratch.negatives[:] = width * negatives
    settings = StepSettings(rate, UNIT, 1 / 8, TILE, neg, weight, loss_every, first_loss, 12_345)
    loss = train_pairs_compiled(
        *matrices, sizes.repeat(width // LINE), len(pairs), settings, scratch
    )
    assert not matrices[..., dim:].any()
    return loss, matrices[..., :dim] * UNIT, negatives.reshape(-1, neg)


@pytest.mark.parametrize(
    ("dim", "neg", "count"),
    [(100, 5, 64), (1, 5, 1), (37, 15, 41), (16, 10, 97), (300, 5, 15), (20, 70, 20)],
)
def test_kernel_agrees_with_its_twin(dim, neg, count):
    random = np.random.default_rng(dim)
    start = random.normal(size=(2, WORDS, dim)) / dim**0.25
    pairs = random.integers(WORDS, size=(count, 2))
    loss, matrices, negatives = compiled(start, pairs, neg, 0.8, 0.01)
    losses = train_pairs_plainly(*start, pairs, negatives, 0.8, 0.01)
    assert loss == pytest.approx(sum(losses), 1e-3)
    np.testing.assert_allclose(matrices, start, atol=(10 + neg / 4) * UNIT)


def test_steps_far_below_the_last_bit_add_up():
    start = np.random.default_rng(0).normal(size=(2, WORDS, 32)) / 3
    pairs, before = np.random.default_rng(1).integers(WORDS, size=(100_000, 2)), start.copy()
    _, matrices, negatives = compiled(start, pairs, 5, 1.0, 1e-4)
    train_pairs_plainly(*start, pairs, negatives, 1.0, 1e-4)
    assert np.linalg.norm(matrices - start) < 0.05 * np.linalg.norm(before - start)


def test_a_sampled_loss_stands_for_every_pair_and_changes_no_step():
    random = np.random.default_rng(0)
    start, pairs = random.normal(size=(2, WORDS, 8)), random.integers(WORDS, size=(5 * TILE, 2))
    loss, matrices, negatives = compiled(start, pairs, 5, 1.0, 0.01, loss_every=3, first_loss=1)
    assert np.array_equal(matrices, compiled(start, pairs, 5, 1.0, 0.01)[1])
    losses = train_pairs_plainly(*start, pairs, negatives, 1.0, 0.01)
    assert loss == pytest.approx(5 * np.mean(losses[1::3]), 1e-3)


@pytest.mark.parametrize("scale", [0.3, 2])
def test_one_pair_is_a_step_of_the_reference_engine_at_any_score(scale):
    start = np.random.default_rng(0).normal(size=(2, WORDS, 20)) * scale
    ones = np.ones(WORDS, np.float32)
    loss, matrices, negatives = compiled(start, np.array([[3, 4]]), GROUP, 1.0, 0.05, sizes=ones)
    assert loss == pytest.approx(descend(*start, ([3], 4), negatives[0], 0.05), 1e-3)
    np.testing.assert_allclose(matrices, start, atol=3 * UNIT)


def test_a_number_stops_at_its_bound_and_does_not_wrap_round():
    start = np.zeros((2, WORDS, 2))
    start[0, 3], start[1, 4] = (7.99, 2), (1, -7)
    _, (v, _), _ = compiled(start, np.array([[3, 4]]), GROUP, 1.0, 0.05)
    assert v[3, 0] == 8 - UNIT
