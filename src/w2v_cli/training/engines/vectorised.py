"""The NumPy engine. It cuts the text into spans, and trains a batch of them by matrix products.

A span is up to 32 consecutive centre words. They share their negatives, which are weighted so
that those of each example count for `neg` in all. v and u are the input and output vectors.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from w2v_cli.base.arrays import Array, Floats, Ints
from w2v_cli.base.threads import single_threaded
from w2v_cli.reading.corpus.chunks import BREAK
from w2v_cli.training.engines.base import Tally, Training
from w2v_cli.training.noise import alias_table, noise_distribution
from w2v_cli.training.rounds import Plan
from w2v_cli.training.sampling import Sample, Sampler, kept_shares
from w2v_cli.training.step_sizes import step_sizes
from w2v_cli.training.weights import Weights

_SPAN_WORDS, _BATCH_SPANS = 32, 16
_MOST_REPEATS = 12
"""How often a batch may hold its commonest word, since all its gradients are added at once."""
_MOST_LOAD = 2
"""A row's load is the rate times the number of scores that it is part of in one batch.

A word that comes in a burst would overshoot, so its steps are scaled down to this load.
"""
_HIGHEST_DAMPED_RATE = 0.05
"""The load counts no rate above this, so that a higher --lr still takes larger steps."""
_LOAD_SLOTS = 8192
"""Loads are summed in a table of this size. Rows that share a slot are only damped a bit more."""


class Spans(NamedTuple):
    centres: Ints
    """spans × size."""
    around: Ints
    """spans × (size + 2 × window): the centres with a window on each side."""
    in_window: Floats
    """spans × size × (size + 2 × window): 1 where that word is in this centre's window."""


def cut_spans(sample: Sample, size: int, window: int, order: Ints, batch: int) -> Iterator[Spans]:
    """Batches of the spans that `order` names. A break stands as word 0, in no window."""
    spare = -len(sample.words) % size
    words = np.pad(sample.words, (window, window + spare), constant_values=BREAK)
    reach = np.pad(sample.reach, (0, spare)).reshape(-1, size, 1)
    line = np.where(words < 0, -1, np.cumsum(words < 0, dtype=np.int32))
    around, line = (
        sliding_window_view(a, size + 2 * window)[::size] for a in (words.clip(0), line)
    )
    distance = np.abs(np.arange(-window, size + window) - np.arange(size)[:, None]).astype(np.int16)
    distance[distance == 0] = window + 1
    middle = slice(window, window + size)
    for start in range(0, len(order), batch):
        some = order[start : start + batch]
        lines = line[some]
        in_window = (distance <= reach[some]) & (lines[:, middle, None] == lines[:, None, :])
        yield Spans(around[some, middle], around[some], in_window.astype(np.float32))


class Batch(NamedTuple):
    spans: Spans
    noise: Ints
    """Each span's negatives."""
    neg: int
    rate: float
    sizes: Floats
    """Each word's step size."""


Predict: TypeAlias = Callable[[Floats, Floats, Ints, Floats, Batch], tuple[Floats, Tally]]
"""`predict`, or the same for another loss."""


def negative_weights(targets: Ints, wanted: Floats, noise: Ints, neg: int) -> Floats:
    """For each centre and negative, a share of `neg` for each example with another target."""
    differs = (targets[:, :, None] != noise[:, None, :]) * np.float32(neg / noise.shape[1])
    weights: Floats = wanted @ differs
    return weights


def predict(
    hidden: Floats, u: Floats, targets: Ints, wanted: Floats, batch: Batch
) -> tuple[Floats, Tally]:
    """Move `u` so that `hidden` predicts its `wanted` targets. Returns the step for `hidden`."""
    _, noise, neg, rate, _ = batch
    rows = np.concatenate([targets, noise], axis=1)
    weight = np.concatenate([wanted, negative_weights(targets, wanted, noise, neg)], axis=2)
    # With z = −x for a target and x for a negative, the loss is log(1 + e^z) and its slope σ(z).
    sign = np.repeat(np.array([-1, 1], np.float32), [targets.shape[1], noise.shape[1]])
    outputs = u[rows]
    z = hidden @ outputs.mT * sign
    odds = np.exp(np.minimum(z, 60))
    total = odds + 1
    loss = np.vdot(weight, np.log(total))
    steps = odds / total * weight * (-rate * sign)
    add_rows(u, rows, steps.mT @ hidden, weight.sum(axis=1), batch)
    return steps @ outputs, Tally(float(loss), int(wanted.sum()))


def damping(scores: Array, rate: float) -> Floats:
    """What to multiply a row's step by, if it is the sum of so many scores' gradients."""
    load = scores * min(rate, _HIGHEST_DAMPED_RATE)
    factors: Floats = _MOST_LOAD / np.maximum(load, _MOST_LOAD)
    return factors.astype(np.float32)


def add_rows(matrix: Floats, rows: Ints, steps: Floats, scores: Floats, batch: Batch) -> None:
    """Add each step, which is the sum of so many scores' gradients, to its row."""
    slots = rows % _LOAD_SLOTS
    sizes = batch.sizes[rows]
    loads = np.bincount(slots.ravel(), (scores * sizes).ravel())[slots]
    steps *= (sizes * damping(loads, batch.rate))[..., None]
    # `matrix[rows] += steps` would drop repeated rows. `np.add.at` does not, and is faster
    # with half as many indices, so each two floats are viewed as one complex number.
    pairs = matrix.view(np.complex64)
    index = rows.reshape(-1, 1) * np.intp(pairs.shape[1]) + np.arange(pairs.shape[1])
    np.add.at(pairs.reshape(-1), index.reshape(-1), steps.view(np.complex64).reshape(-1))


def _skipgram_step(predict: Predict, v: Floats, u: Floats, batch: Batch) -> Tally:
    spans, neg = batch.spans, batch.neg
    step, tally = predict(v[spans.centres], u, spans.around, spans.in_window, batch)
    add_rows(v, spans.centres, step, (1 + neg) * spans.in_window.sum(axis=2), batch)
    return tally


def _cbow_step(predict: Predict, v: Floats, u: Floats, batch: Batch) -> Tally:
    spans, neg = batch.spans, batch.neg
    in_window = spans.in_window
    sizes = in_window.sum(axis=2, keepdims=True)
    hidden = (in_window / np.maximum(sizes, 1)) @ v[spans.around]
    own_centre = np.eye(spans.centres.shape[1], dtype=np.float32) * (sizes > 0)
    step, tally = predict(hidden, u, spans.centres, own_centre, batch)
    # As in the C tool, each context word takes the whole step of every window that it is in.
    add_rows(v, spans.around, in_window.mT @ step, (1 + neg) * in_window.sum(axis=1), batch)
    return tally


def train(weights: Weights, counts: Ints, plan: Plan, rounds: range, predict: Predict) -> Training:
    recipe, v, u = plan.recipe, weights.inputs[0], weights.outputs[0]  # the only shard
    sampler, sizes = Sampler.of(counts, recipe), step_sizes(counts, recipe)
    keep, alias = alias_table(noise_distribution(counts, recipe.noise_power))
    step = _cbow_step if recipe.arch == "cbow" else _skipgram_step
    top_share = kept_shares(counts, recipe.sample, recipe.sample_rule).max()
    words = _MOST_REPEATS / top_share * min(1, 25 / (recipe.window * recipe.neg))
    size = int(np.clip(words, 2, _SPAN_WORDS))
    at_once = int(np.clip(words // size, 1, _BATCH_SPANS))
    with single_threaded():  # the products are too small to share out
        for round in map(plan.round, rounds):
            samples, random = map(sampler.draw, round.pieces()), plan.random(round.number)
            sample = Sample(*map(np.concatenate, zip(*samples, strict=True)))
            centres = np.flatnonzero(sample.reach)
            order = random.permutation(np.flatnonzero(np.bincount(centres // size)))
            shape = (len(order), max(_SPAN_WORDS, recipe.neg))
            noise = random.integers(len(keep), size=shape, dtype=np.int32)
            noise = np.where(random.random(shape) < keep[noise], noise, alias[noise])
            rates = round.rates(len(order)).tolist()
            loss, examples = 0.0, 0
            for index, spans in enumerate(cut_spans(sample, size, recipe.window, order, at_once)):
                at = index * at_once
                batch = Batch(spans, noise[at : at + at_once], recipe.neg, rates[at], sizes)
                tally = step(predict, v, u, batch)
                loss, examples = loss + tally.loss, examples + tally.examples
            yield [Tally(loss, examples)]
