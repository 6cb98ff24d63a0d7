"""The compiled inner loop beside its plain twin."""

import os
import subprocess
import sys

import numpy as np
import pytest

from w2v_cli.jit import kernel
from w2v_cli.training.engines.compiled.tiles import GROUP, TILE, new_scratch, train_pairs
from w2v_cli.training.engines.reference import descend
from w2v_cli.training.weights import aligned_zeros, padded

WORDS = 12  # so few that a tile often has a row twice, and a context among its negatives


def train_pairs_plainly(v, u, pairs, negatives, neg, weight, rate):
    groups = -(-neg // GROUP)
    noise_of_pass, loss = iter(negatives[: len(negatives) // GROUP * GROUP].reshape(-1, GROUP)), 0
    for first in range(0, len(pairs), TILE):
        tile = pairs[first : first + TILE]
        for group in range(groups):
            noise = next(noise_of_pass)
            t = np.arange(1 + GROUP) == 0
            steps = []
            for word, context in tile:
                x = u[[context, *noise]] @ v[word]
                weights = [group == 0, *(noise != context) * weight * neg / (groups * GROUP)]
                loss += np.dot(weights, np.logaddexp(0, np.where(t, -x, x)))
                steps.append(rate * (t - np.exp(-np.logaddexp(0, -x))) * weights)
            before, changes = u[noise], np.zeros_like(u[noise])
            for (word, context), step in zip(tile, steps, strict=True):
                h = v[word].copy()
                v[word] += step[0] * u[context] + step[1:] @ before
                u[context] += step[0] * h
                changes += np.outer(step[1:], h)
            np.add.at(u, noise, changes)
    return loss


@kernel
def train_pairs_compiled(v, u, count, dim, neg, weight, rate, scratch):
    return train_pairs(v, u, count, dim, neg, weight, rate, scratch)


def compiled(start, pairs, neg, weight, rate):
    """The loss, the matrices after training, and the negatives that were used."""
    dim, scratch = start.shape[2], new_scratch(len(pairs), neg)
    matrices = aligned_zeros(2, WORDS, padded(dim))
    matrices[..., :dim] = start
    scratch.pairs[:] = 1 << 32 | 1  # left by an earlier block
    scratch.pairs[: len(pairs)] = pairs[:, 0] << 32 | pairs[:, 1]
    scratch.negatives[:] = np.random.default_rng(1).integers(WORDS, size=len(scratch.negatives))
    loss = train_pairs_compiled(*matrices, len(pairs), dim, neg, weight, rate, scratch)
    assert not matrices[..., dim:].any()
    return loss, matrices[..., :dim], scratch.negatives


@pytest.mark.parametrize(
    ("dim", "neg", "count"), [(100, 5, 64), (1, 1, 1), (37, 15, 41), (16, 7, 17), (300, 2, 15)]
)
def test_kernel_agrees_with_its_twin(dim, neg, count):
    random = np.random.default_rng(dim)
    start = random.normal(size=(2, WORDS, dim)) / dim**0.25
    pairs = random.integers(WORDS, size=(count, 2))
    loss, matrices, negatives = compiled(start, pairs, neg, 0.8, 0.03)
    assert loss == pytest.approx(
        train_pairs_plainly(*start, pairs, negatives, neg, 0.8, 0.03), 1e-4
    )
    np.testing.assert_allclose(matrices, start, atol=2e-5)


@pytest.mark.parametrize("scale", [0.3, 3, 1000])
def test_one_pair_is_a_step_of_the_reference_engine_at_any_score(scale):
    start = np.random.default_rng(0).normal(size=(2, WORDS, 20)) * scale
    loss, matrices, negatives = compiled(start, np.array([[3, 4]]), GROUP, 1.0, 0.05)
    assert loss == pytest.approx(descend(*start, ([3], 4), negatives[:GROUP], 0.05), 1e-4)
    np.testing.assert_allclose(matrices, start, atol=1e-5 * scale)


def test_narrow_vectors_agree_too(tmp_path):
    """A generic processor takes the eight-lane path that AVX2 and NEON do."""
    env = {"NUMBA_CPU_NAME": "generic", "NUMBA_CACHE_DIR": str(tmp_path)}
    command = [sys.executable, "-m", "pytest", "-q", __file__, "-k", "twin"]
    done = subprocess.run(command, env=os.environ | env, capture_output=True, text=True)
    assert "5 passed" in done.stdout, done.stdout
