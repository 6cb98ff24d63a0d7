"""The compiled inner loop beside its plain twin."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from scipy.special import expit

from w2v_cli.base.jit import kernel
from w2v_cli.training.engines.compiled.scratch import GROUP, TILE, StepSettings, new_scratch
from w2v_cli.training.engines.compiled.tiles import train_pairs
from w2v_cli.training.engines.reference import descend
from w2v_cli.training.weights import aligned_zeros, padded

WORDS = 12  # so few that a tile often has a row twice, and a context among its negatives


def train_pairs_plainly(v, u, pairs, negatives, weight, rate):
    """Each tile's loss. Its steps all follow from the scores that it starts with."""
    losses = []
    for first, noise in zip(range(0, len(pairs), TILE), negatives, strict=False):
        words, contexts = pairs[first : first + TILE].T
        true, false = (v[words] * u[contexts]).sum(axis=1), v[words] @ u[noise].T
        counts = weight * (noise != contexts[:, None])
        losses.append(np.logaddexp(0, -true).sum() + (counts * np.logaddexp(0, false)).sum())
        pulls, pushes = rate * expit(-true), -rate * counts * expit(false)
        before, noise_steps = u[noise], pushes.T @ v[words]
        noise_steps[:GROUP] = 0  # the first group meets a repeated word where its last step left it
        for word, context, pull, push in zip(words, contexts, pulls, pushes, strict=True):
            noise_steps[:GROUP] += np.outer(push[:GROUP], v[word])
            moved = v[word] + pull * u[context] + push[:GROUP] @ before[:GROUP]
            v[word], u[context] = moved, u[context] + pull * v[word]
        np.add.at(v, words, pushes[:, GROUP:] @ before[GROUP:])
        np.add.at(u, noise, noise_steps)
    return losses


@kernel
def train_pairs_compiled(v, u, count, settings, scratch):
    return train_pairs(v, u, count, settings, scratch)


def compiled(start, pairs, neg, weight, rate, loss_every=1, first_loss=0):
    """The loss, the matrices after training, and each tile's negatives."""
    dim = start.shape[2]
    scratch, matrices = new_scratch(len(pairs), neg, dim), aligned_zeros(2, WORDS, padded(dim))
    matrices[..., :dim] = start
    width = padded(dim)
    scratch.inputs[:] = scratch.outputs[:] = scratch.products[:] = width  # from an earlier block
    scratch.inputs[: len(pairs)], scratch.outputs[: len(pairs)] = width * pairs.T
    negatives = np.random.default_rng(1).integers(WORDS, size=len(scratch.negatives))
    scratch.negatives[:] = width * negatives
    settings = StepSettings(rate, TILE, neg, weight, loss_every, first_loss)
    loss = train_pairs_compiled(*matrices, len(pairs), settings, scratch)
    assert not matrices[..., dim:].any()
    return loss, matrices[..., :dim], negatives.reshape(-1, neg)


@pytest.mark.parametrize(
    ("dim", "neg", "count"), [(100, 5, 64), (1, 5, 1), (37, 15, 41), (16, 10, 97), (300, 5, 15)]
)
def test_kernel_agrees_with_its_twin(dim, neg, count):
    random = np.random.default_rng(dim)
    start = random.normal(size=(2, WORDS, dim)) / dim**0.25
    pairs = random.integers(WORDS, size=(count, 2))
    loss, matrices, negatives = compiled(start, pairs, neg, 0.8, 0.03)
    losses = train_pairs_plainly(*start, pairs, negatives, 0.8, 0.03)
    assert loss == pytest.approx(sum(losses), 1e-4)
    np.testing.assert_allclose(matrices, start, atol=2e-5)


def test_a_sampled_loss_stands_for_every_pair_and_changes_no_step():
    random = np.random.default_rng(0)
    start, pairs = random.normal(size=(2, WORDS, 8)), random.integers(WORDS, size=(5 * TILE, 2))
    loss, matrices, negatives = compiled(start, pairs, 5, 1.0, 0.03, loss_every=3, first_loss=1)
    assert np.array_equal(matrices, compiled(start, pairs, 5, 1.0, 0.03)[1])
    losses = train_pairs_plainly(*start, pairs, negatives, 1.0, 0.03)
    assert loss == pytest.approx(5 * np.mean(losses[1::3]), 1e-4)


@pytest.mark.parametrize("scale", [0.3, 3, 1000])
def test_one_pair_is_a_step_of_the_reference_engine_at_any_score(scale):
    start = np.random.default_rng(0).normal(size=(2, WORDS, 20)) * scale
    loss, matrices, negatives = compiled(start, np.array([[3, 4]]), GROUP, 1.0, 0.05)
    assert loss == pytest.approx(descend(*start, ([3], 4), negatives[0], 0.05), 1e-4)
    np.testing.assert_allclose(matrices, start, atol=2e-5 * scale)


def test_narrow_vectors_agree_too(tmp_path):
    """A generic processor takes the eight-lane path that AVX2 and NEON do."""
    env = {"NUMBA_CPU_NAME": "generic", "NUMBA_CACHE_DIR": str(tmp_path)}
    files = [
        Path(__file__).with_stem(f"test_{name}") for name in ("tiles", "compiled_steps", "glove")
    ]
    command = [sys.executable, "-m", "pytest", "-q", *files, "-k", "kernel_agrees or cbow_agrees"]
    done = subprocess.run(command, env=os.environ | env, capture_output=True, text=True)
    assert done.returncode == 0 and "skipped" not in done.stdout, done.stdout
