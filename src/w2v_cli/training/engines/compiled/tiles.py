"""The inner loop. A tile is up to `TILE` pairs that share their negatives.

Sharing makes most of the work small matrix products, on rows that are already in the cache. A
tile is first scored, and then takes the steps that its scores call for. Each loop holds at most
15 vectors, so it stays in the 16 registers of AVX2, and in ARM's 32 of half the width. The plain
twin of this file is in tests/training/test_tiles.py.
"""

from typing import NamedTuple

import numpy as np

from w2v_cli.base.arrays import Array, Floats
from w2v_cli.base.jit import helper
from w2v_cli.training.engines.compiled.fives import (
    Five,
    five_zeros,
    fma_each,
    gather_five,
    load_five,
)
from w2v_cli.training.engines.compiled.logistic import sigmoid, softplus
from w2v_cli.training.engines.compiled.scratch import GROUP, TILE, Scratch, StepSettings
from w2v_cli.training.engines.compiled.simd import (
    FOLDED,
    LANES,
    Vector,
    fma,
    load,
    load_splat,
    prefetch,
    splat,
    store,
    store_folded,
    sum_each,
    total,
    unequal,
)
from w2v_cli.training.weights import CACHE_LINE_FLOATS


class Tile(NamedTuple):
    """Where the rows start in v and u, from this tile on."""

    inputs: Array
    outputs: Array
    negatives: Array
    size: int


class Coming(NamedTuple):
    """Rows that are needed soon. They are fetched during a tile's steps, which hides the wait."""

    v: Floats
    inputs: Array
    outputs: Array


@helper
def train_pairs(
    v: Floats, u: Floats, count: int, settings: StepSettings, scratch: Scratch
) -> float:
    """Train the first `count` pairs of `scratch`, and return an estimate of their summed loss."""
    loss, measured = 0.0, 0
    for number, first in enumerate(range(0, count, settings.tile)):
        negatives, size = (
            scratch.negatives[number * settings.negatives :],
            min(settings.tile, count - first),
        )
        tile = Tile(scratch.inputs[first:], scratch.outputs[first:], negatives, size)
        score_tile(v, u, tile, settings, scratch.scores, scratch)
        if number % settings.loss_every == settings.first_loss:
            loss += tile_loss(tile, settings, scratch.scores, scratch)
            measured += size
        find_steps(tile, settings, scratch.scores, scratch.steps)
        coming = Coming(v, tile.inputs[size:], tile.outputs[size:])
        take_steps(v, u, v, tile, coming, settings, scratch.steps, scratch)
    return loss * count / max(1, measured)


@helper
def score_tile(
    v: Floats, u: Floats, tile: Tile, settings: StepSettings, scores: Floats, scratch: Scratch
) -> None:
    """Fill `scores`: `TILE` of the pairs with their contexts, and as many for each negative."""
    _score(v, u, tile, settings.negatives, 0, True, scratch)
    for group in range(GROUP, settings.negatives, GROUP):
        _score(v, u, tile, settings.negatives, group, False, scratch)
    for at in range(0, (1 + settings.negatives) * TILE, LANES):
        store(scores, at, sum_each(scratch.products, at * FOLDED))


@helper
def _score(
    v: Floats,
    u: Floats,
    tile: Tile,
    negatives: int,
    group: int,
    with_contexts: bool,
    scratch: Scratch,
) -> None:
    """Multiply two input rows at a time by a group of negatives, and perhaps by their contexts."""
    for k in range(GROUP):
        row, coming = _at(tile.negatives, group + k), _at(tile.negatives, negatives + group + k)
        for column in range(0, scratch.columns, LANES):
            store(scratch.noise, GROUP * column + k * LANES, load(u, row + column))
            prefetch(u, coming + column)
    for pair in range(0, tile.size, 2):
        a, b = _at(tile.inputs, pair), _at(tile.inputs, pair + 1)
        context_a, context_b = _at(tile.outputs, pair), _at(tile.outputs, pair + 1)
        true_a, true_b, false_a, false_b = splat(0), splat(0), five_zeros(), five_zeros()
        for column in range(0, scratch.columns, LANES):
            v_a, v_b = load(v, a + column), load(v, b + column)
            noise = load_five(scratch.noise, GROUP * column)
            false_a, false_b = fma_each(v_a, noise, false_a), fma_each(v_b, noise, false_b)
            if with_contexts:
                true_a = fma(v_a, load(u, context_a + column), true_a)
                true_b = fma(v_b, load(u, context_b + column), true_b)
        _keep(scratch.products, (1 + group) * TILE + pair, false_a)
        _keep(scratch.products, (1 + group) * TILE + pair + 1, false_b)
        if with_contexts:
            store_folded(scratch.products, pair * FOLDED, true_a)
            store_folded(scratch.products, (pair + 1) * FOLDED, true_b)


@helper
def _at(offsets: Array, index: int) -> int:
    """An unsigned index spares Numba its test of the sign."""
    return np.int64(offsets[np.uintp(index)])  # type: ignore[return-value]


@helper
def _keep(products: Floats, score: int, five: Five) -> None:
    store_folded(products, score * FOLDED, five[0])
    store_folded(products, (score + TILE) * FOLDED, five[1])
    store_folded(products, (score + 2 * TILE) * FOLDED, five[2])
    store_folded(products, (score + 3 * TILE) * FOLDED, five[3])
    store_folded(products, (score + 4 * TILE) * FOLDED, five[4])


@helper
def tile_loss(tile: Tile, settings: StepSettings, scores: Floats, scratch: Scratch) -> float:
    """log(1 + e^−x) for each context, and weight × log(1 + e^x) for each negative."""
    losses, weight = splat(0), splat(settings.negative_weight)
    for pair in range(0, tile.size, LANES):
        own = softplus(splat(0) - load(scores, pair))
        for k in range(settings.negatives):
            counts = weight * unequal(tile.outputs, pair, tile.negatives[k])
            own = own + counts * softplus(load(scores, (1 + k) * TILE + pair))
        losses = losses + own * load(scratch.present, TILE - tile.size + pair)
    loss: float = total(losses)
    return loss


@helper
def find_steps(tile: Tile, settings: StepSettings, scores: Floats, steps: Floats) -> None:
    """A context's step is rate × (1 − σ(x)), and a negative's is −rate × weight × σ(x)."""
    rate, negative_rate = splat(settings.rate), splat(-settings.negative_weight * settings.rate)
    for pair in range(0, TILE, LANES):
        store(steps, pair, rate - rate * sigmoid(load(scores, pair)))
    for k in range(settings.negatives):
        negative = tile.negatives[np.uintp(k)]
        for pair in range(0, TILE, LANES):
            at = (1 + k) * TILE + pair
            counts = unequal(tile.outputs, pair, negative)  # its own context is no negative
            store(steps, at, negative_rate * counts * sigmoid(load(scores, at)))


@helper
def take_steps(
    v: Floats,
    u: Floats,
    v_steps: Floats,
    tile: Tile,
    coming: Coming,
    settings: StepSettings,
    steps: Floats,
    scratch: Scratch,
) -> None:
    """Move the rows of u, and add the steps of the input rows to `v_steps`, which may be `v`.

    Every group steps from the rows as they were scored. A common word is in most groups, and if
    each started from where the last had left it, its two rows would push each other to infinity.
    """
    columns, words, noise = scratch.columns, scratch.unmoved, scratch.unmoved[TILE * LANES :]
    for column in range(0, columns, LANES):
        if settings.negatives > GROUP:
            _copy_column(v, tile.inputs[: tile.size], column, words)
            _copy_column(u, tile.negatives[GROUP : settings.negatives], column, noise)
        _move(v, u, v_steps, tile, coming, steps, column)
        for group in range(GROUP, settings.negatives, GROUP):
            five, five_steps = load_five(noise, (group - GROUP) * LANES), five_zeros()
            pushes = steps[(1 + group) * TILE :]
            for pair in range(tile.size):
                at = _at(tile.inputs, pair) + column
                away, five_steps = _push(load(words, pair * LANES), five, five_steps, pushes, pair)
                store(v_steps, at, load(v_steps, at) + away)
            _add_five(u, tile.negatives[group:], column, five_steps)
    if columns % CACHE_LINE_FLOATS:  # the last line of u, whose turn did not come
        for pair in range(TILE):
            prefetch(u, _at(coming.outputs, pair) + columns - LANES)


@helper
def _copy_column(matrix: Floats, rows: Array, column: int, copy: Floats) -> None:
    for row in range(len(rows)):
        store(copy, row * LANES, load(matrix, _at(rows, row) + column))


@helper
def _move(
    v: Floats, u: Floats, v_steps: Floats, tile: Tile, coming: Coming, steps: Floats, column: int
) -> None:
    """One vector's width of the pairs and of the first five negatives, which stay in registers."""
    noise, noise_steps, pushes = gather_five(u, tile.negatives, column), five_zeros(), steps[TILE:]
    # The coming rows are fetched a cache line at a time, those of v and of u by turns.
    line, is_first_half = column - column % CACHE_LINE_FLOATS, column % CACHE_LINE_FLOATS == 0
    fetched, fetched_rows = (coming.v, coming.inputs) if is_first_half else (u, coming.outputs)
    for pair in range(tile.size):
        at = _at(tile.inputs, pair) + column
        word, moved = load(v, at), load(v_steps, at)
        away, noise_steps = _push(word, noise, noise_steps, pushes, pair)
        context_at = _at(tile.outputs, pair) + column
        context, pull = load(u, context_at), load_splat(steps, pair)
        store(u, context_at, fma(pull, word, context))
        store(v_steps, at, fma(pull, context, moved) + away)
        prefetch(fetched, _at(fetched_rows, pair) + line)
        if LANES == CACHE_LINE_FLOATS:
            prefetch(u, _at(coming.outputs, pair) + line)
    _add_five(u, tile.negatives, column, noise_steps)


@helper
def _push(word: Vector, noise: Five, sums: Five, steps: Floats, pair: int) -> tuple[Vector, Five]:
    """The word's step away from five negatives, and their `sums` with their steps away from it.

    Each step is used up before the next is loaded, or the compiler runs out of registers.
    """
    step = load_splat(steps, pair)
    away, first = step * noise[0], fma(step, word, sums[0])
    step = load_splat(steps, pair + TILE)
    away, second = fma(step, noise[1], away), fma(step, word, sums[1])
    step = load_splat(steps, pair + 2 * TILE)
    away, third = fma(step, noise[2], away), fma(step, word, sums[2])
    step = load_splat(steps, pair + 3 * TILE)
    away, fourth = fma(step, noise[3], away), fma(step, word, sums[3])
    step = load_splat(steps, pair + 4 * TILE)
    away, fifth = fma(step, noise[4], away), fma(step, word, sums[4])
    return away, (first, second, third, fourth, fifth)


@helper
def _add_five(u: Floats, rows: Array, column: int, five: Five) -> None:
    for k in range(GROUP):
        at = _at(rows, k) + column
        store(u, at, load(u, at) + five[k])
