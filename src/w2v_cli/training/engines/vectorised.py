"""The NumPy engine: tiles of neighbouring words, trained a batch at a time by matrix products.

A tile's words share their negatives, which are weighted so that each example counts `neg`.
"""

from collections.abc import Generator, Iterator
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from w2v_cli.arrays import Floats, Ints
from w2v_cli.corpus.chunks import BREAK
from w2v_cli.training.engines.base import Tally
from w2v_cli.training.noise import alias_table, noise_distribution
from w2v_cli.training.options import Recipe
from w2v_cli.training.rounds import Round
from w2v_cli.training.sampling import Sample, Sampler, kept_shares
from w2v_cli.training.weights import Weights

_TILE, _BATCH = 32, 16
_MOST_REPEATS = 12
"""How often a batch should hold its commonest word: all of its gradients are added at once."""
_MOST_LOAD = 2
"""Rate × scores for one row in one batch. A burst of one word is damped to it, or it overshoots."""
_HIGHEST_DAMPED_RATE = 0.05  # so that a higher --lr is still higher
_LOAD_SLOTS = 8192  # rows that share one only overstate their load


class Tiles(NamedTuple):
    centres: Ints
    """tiles × size."""
    around: Ints
    """tiles × (size + 2 × window): the centres with a window on each side."""
    band: Floats
    """tiles × size × (size + 2 × window): 1 where that word is in this centre's window."""


def cut_tiles(sample: Sample, size: int, window: int, order: Ints, batch: int) -> Iterator[Tiles]:
    """Batches of the tiles that `order` names. A break takes row 0, with no weight."""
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
        band = (distance <= reach[some]) & (lines[:, middle, None] == lines[:, None, :])
        yield Tiles(around[some, middle], around[some], band.astype(np.float32))


def train_skipgram(v: Floats, u: Floats, tiles: Tiles, noise: Ints, neg: int, rate: float) -> Tally:
    step, tally = _predict(v[tiles.centres], u, tiles.around, tiles.band, noise, neg, rate)
    _add_rows(v, tiles.centres, step, (1 + neg) * tiles.band.sum(axis=2), rate)
    return tally


def train_cbow(v: Floats, u: Floats, tiles: Tiles, noise: Ints, neg: int, rate: float) -> Tally:
    sizes = tiles.band.sum(axis=2, keepdims=True)
    hidden = (tiles.band / np.maximum(sizes, 1)) @ v[tiles.around]
    own_centre = np.eye(tiles.centres.shape[1], dtype=np.float32) * (sizes > 0)
    step, tally = _predict(hidden, u, tiles.centres, own_centre, noise, neg, rate)
    _add_rows(v, tiles.around, tiles.band.mT @ step, (1 + neg) * tiles.band.sum(axis=1), rate)
    return tally


def negative_weights(targets: Ints, wanted: Floats, noise: Ints, neg: int) -> Floats:
    """For each centre and negative, a share of `neg` for each example with another target."""
    differs = (targets[:, :, None] != noise[:, None, :]) * np.float32(neg / noise.shape[1])
    weights: Floats = wanted @ differs
    return weights


def _predict(
    hidden: Floats, u: Floats, targets: Ints, wanted: Floats, noise: Ints, neg: int, rate: float
) -> tuple[Floats, Tally]:
    """Move `u` so that `hidden` predicts its `wanted` targets. Returns the step for `hidden`."""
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
    _add_rows(u, rows, steps.mT @ hidden, weight.sum(axis=1), rate)
    return steps @ outputs, Tally(float(loss), int(wanted.sum()))


def _add_rows(matrix: Floats, rows: Ints, steps: Floats, scores: Floats, rate: float) -> None:
    """Add each step, which is the sum of so many scores' gradients, to its row."""
    slots = rows % _LOAD_SLOTS
    load = np.bincount(slots.ravel(), scores.ravel())[slots] * min(rate, _HIGHEST_DAMPED_RATE)
    steps *= (_MOST_LOAD / np.maximum(load, _MOST_LOAD)).astype(np.float32)[..., None]
    # `matrix[rows] += steps` would drop repeated rows. Complex numbers halve the indices.
    pairs = matrix.view(np.complex64)
    index = rows.reshape(-1, 1) * np.intp(pairs.shape[1]) + np.arange(pairs.shape[1])
    np.add.at(pairs.reshape(-1), index.reshape(-1), steps.view(np.complex64).reshape(-1))


class NumpyEngine:
    def __init__(self, weights: Weights, counts: Ints, recipe: Recipe) -> None:
        self._v, self._u = weights.inputs[0], weights.outputs[0]
        self._sampler = Sampler.of(counts, recipe)
        self._keep, self._alias = alias_table(noise_distribution(counts, recipe.noise_power))
        self._recipe = recipe
        top_share = kept_shares(counts, recipe.sample, recipe.sample_rule).max()
        words = _MOST_REPEATS / top_share * min(1, 25 / (recipe.window * recipe.neg))
        self._size = int(np.clip(words, 2, _TILE))
        self._batch = int(np.clip(words // self._size, 1, _BATCH))

    def train(self, rounds: Iterator[Round]) -> Generator[list[Tally], None, None]:
        from threadpoolctl import threadpool_limits

        with threadpool_limits(1, "blas"):  # the products are too small to share out
            for round in rounds:
                yield [self._train_round(round)]

    def draw_noise(self, tiles: int, random: np.random.Generator) -> Ints:
        shape = (tiles, max(_TILE, self._recipe.neg))
        rows = random.integers(len(self._keep), size=shape, dtype=np.int32)
        return np.where(random.random(shape) < self._keep[rows], rows, self._alias[rows])

    def _train_round(self, round: Round) -> Tally:
        recipe, random = self._recipe, round.random()
        samples = [self._sampler.draw(round.piece(index)) for index in range(round.piece_count)]
        sample = Sample(*map(np.concatenate, zip(*samples, strict=True)))
        centres = np.flatnonzero(sample.reach)
        order = random.permutation(np.flatnonzero(np.bincount(centres // self._size)))
        noise = self.draw_noise(len(order), random)
        rates = round.rates(len(order)).tolist()
        train = train_cbow if recipe.arch == "cbow" else train_skipgram
        loss, examples = 0.0, 0
        for index, tiles in enumerate(
            cut_tiles(sample, self._size, recipe.window, order, self._batch)
        ):
            first = index * self._batch
            negatives = noise[first : first + self._batch]
            tally = train(self._v, self._u, tiles, negatives, recipe.neg, rates[first])
            loss, examples = loss + tally.loss, examples + tally.examples
        return Tally(loss, examples)
