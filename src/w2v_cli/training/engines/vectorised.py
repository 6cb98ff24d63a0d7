"""The NumPy engine. It cuts the text into spans, and trains a batch of them by matrix products.

A span is up to 32 consecutive centre words. They share their negatives, which are weighted so
that those of each example count for `neg` in all. v and u are the input and output vectors.
"""

from collections.abc import Callable, Generator, Iterator
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from w2v_cli.base.arrays import Array, Floats, Ints
from w2v_cli.base.threads import single_threaded
from w2v_cli.reading.corpus.chunks import BREAK
from w2v_cli.training.engines.base import Engine, Tally
from w2v_cli.training.noise import alias_table, noise_distribution
from w2v_cli.training.options import Recipe
from w2v_cli.training.rounds import Round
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


Step: TypeAlias = Callable[[Floats, Floats, Batch], Tally]
"""Trains v and u on a batch."""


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


class NumpyEngine(Engine):
    def __init__(self, weights: Weights, counts: Ints, recipe: Recipe, step: Step) -> None:
        self._v, self._u = weights.inputs[0], weights.outputs[0]
        self._sampler = Sampler.of(counts, recipe)
        self._keep, self._alias = alias_table(noise_distribution(counts, recipe.noise_power))
        self._recipe, self._step, self._sizes = recipe, step, step_sizes(counts, recipe)
        top_share = kept_shares(counts, recipe.sample, recipe.sample_rule).max()
        words = _MOST_REPEATS / top_share * min(1, 25 / (recipe.window * recipe.neg))
        self._size = int(np.clip(words, 2, _SPAN_WORDS))
        self._batch = int(np.clip(words // self._size, 1, _BATCH_SPANS))

    def train(self, rounds: Iterator[Round]) -> Generator[list[Tally], None, None]:
        with single_threaded():  # the products are too small to share out
            for round in rounds:
                yield [self._train_round(round)]

    def draw_noise(self, spans: int, random: np.random.Generator) -> Ints:
        shape = (spans, max(_SPAN_WORDS, self._recipe.neg))
        rows = random.integers(len(self._keep), size=shape, dtype=np.int32)
        return np.where(random.random(shape) < self._keep[rows], rows, self._alias[rows])

    def _train_round(self, round: Round) -> Tally:
        recipe, random = self._recipe, round.random()
        samples = map(self._sampler.draw, round.pieces())
        sample = Sample(*map(np.concatenate, zip(*samples, strict=True)))
        centres = np.flatnonzero(sample.reach)
        order = random.permutation(np.flatnonzero(np.bincount(centres // self._size)))
        noise = self.draw_noise(len(order), random)
        rates = round.rates(len(order)).tolist()
        loss, examples = 0.0, 0
        for index, spans in enumerate(
            cut_spans(sample, self._size, recipe.window, order, self._batch)
        ):
            first = index * self._batch
            negatives = noise[first : first + self._batch]
            tally = self._step(
                self._v, self._u, Batch(spans, negatives, recipe.neg, rates[first], self._sizes)
            )
            loss, examples = loss + tally.loss, examples + tally.examples
        return Tally(loss, examples)
