"""The inner loop. A tile is `TILE` pairs that share their negatives.

Sharing makes most of the work small matrix products, on rows that are already in the cache. A
tile takes four passes: all its scores; the steps that those call for; the negatives' rows; and
each pair's own two rows. The plain twin of this file is in tests/training/test_tiles.py.
"""

from typing import NamedTuple

import numpy as np

from w2v_cli.arrays import Floats, Ints
from w2v_cli.jit import helper
from w2v_cli.training.engines.compiled.fives import (
    Five,
    five_zeros,
    fma_all,
    fma_each,
    load_five,
    splat_five,
)
from w2v_cli.training.engines.compiled.lessons import GROUP, TILE, Lesson, Scratch
from w2v_cli.training.engines.compiled.logistic import sigmoid, softplus
from w2v_cli.training.engines.compiled.simd import (
    FOLDED,
    LANES,
    Vector,
    fma,
    load,
    prefetch,
    splat,
    store,
    store_folded,
    sum_each,
    unequal,
)


class Tile(NamedTuple):
    """The scratch lists from this tile on. What follows it there is fetched ahead of time."""

    inputs: Ints
    outputs: Ints
    negatives: Ints
    size: int


@helper
def train_pairs(
    v: Floats, u: Floats, v_steps: Floats, count: int, lesson: Lesson, scratch: Scratch
) -> float:
    """Train the first `count` pairs of `scratch`, and return an estimate of their summed loss.

    The steps of the input rows are added to `v_steps`, which may be `v` itself.
    """
    if count % 2:  # pairs are taken two at a time, so add one that will take no step
        scratch.inputs[count] = scratch.inputs[count - 1]
        scratch.outputs[count] = scratch.outputs[count - 1]
    loss, measured = 0.0, 0
    for number, first in enumerate(range(0, count, TILE)):
        negatives = scratch.negatives[number * lesson.negatives :]
        tile = Tile(
            scratch.inputs[first:], scratch.outputs[first:], negatives, min(TILE, count - first)
        )
        _copy_negatives(u, tile, lesson.negatives, scratch)
        _score(v, u, tile, 0, True, scratch)
        for group in range(GROUP, lesson.negatives, GROUP):
            _score(v, u, tile, group, False, scratch)
        if number % lesson.loss_every == lesson.first_loss:
            loss, measured = loss + _loss(tile, lesson, scratch), measured + tile.size
        _find_steps(tile, lesson, scratch)
        for group in range(0, lesson.negatives, GROUP):
            _move_negatives(v, u, tile, group, scratch)
        _move_pairs(v, u, v_steps, tile, 0, True, scratch)
        for group in range(GROUP, lesson.negatives, GROUP):
            _move_pairs(v, u, v_steps, tile, group, False, scratch)
    return loss * count / max(1, measured)


@helper
def _copy_negatives(u: Floats, tile: Tile, count: int, scratch: Scratch) -> None:
    width, columns = u.shape[1], scratch.columns
    for group in range(0, count, GROUP):
        for k in range(GROUP):
            row, coming = (
                tile.negatives[group + k] * width,
                tile.negatives[count + group + k] * width,
            )
            for column in range(0, columns, LANES):
                at = group * columns + GROUP * column + k * LANES
                store(scratch.noise, at, load(u, row + column))
                prefetch(u, coming + column)


@helper
def _two_rows(rows: Ints, pair: int, width: int) -> tuple[int, int]:
    return rows[np.uintp(pair)] * width, rows[np.uintp(pair + 1)] * width


@helper
def _score(
    v: Floats, u: Floats, tile: Tile, group: int, with_contexts: bool, scratch: Scratch
) -> None:
    """Multiply each input row by a group of negatives, and perhaps by its context too."""
    width, noise = v.shape[1], scratch.noise[group * scratch.columns :]
    for pair in range(0, tile.size, 2):
        a, b = _two_rows(tile.inputs, pair, width)
        context_a, context_b = _two_rows(tile.outputs, pair, width)
        coming_a, coming_b = _two_rows(tile.inputs, TILE + pair, width)
        true_a, true_b, false_a, false_b = splat(0), splat(0), five_zeros(), five_zeros()
        for column in range(0, scratch.columns, LANES):
            v_a, v_b, five = (
                load(v, a + column),
                load(v, b + column),
                load_five(noise, GROUP * column),
            )
            false_a, false_b = fma_each(v_a, five, false_a), fma_each(v_b, five, false_b)
            if with_contexts:
                true_a = fma(v_a, load(u, context_a + column), true_a)
                true_b = fma(v_b, load(u, context_b + column), true_b)
                prefetch(v, coming_a + column)
                prefetch(v, coming_b + column)
        _keep(scratch.products, (1 + group) * TILE + pair, false_a)
        _keep(scratch.products, (1 + group) * TILE + pair + 1, false_b)
        if with_contexts:
            store_folded(scratch.products, pair * FOLDED, true_a)
            store_folded(scratch.products, (pair + 1) * FOLDED, true_b)


@helper
def _keep(products: Floats, score: int, five: Five) -> None:
    store_folded(products, score * FOLDED, five[0])
    store_folded(products, (score + TILE) * FOLDED, five[1])
    store_folded(products, (score + 2 * TILE) * FOLDED, five[2])
    store_folded(products, (score + 3 * TILE) * FOLDED, five[3])
    store_folded(products, (score + 4 * TILE) * FOLDED, five[4])


@helper
def _find_steps(tile: Tile, lesson: Lesson, scratch: Scratch) -> None:
    """A context's step is rate × (1 − σ(x)), and a negative's is −rate × weight × σ(x)."""
    for pair in range(0, tile.size, LANES):
        rate = splat(lesson.rate) * load(scratch.present, TILE - tile.size + pair)
        negative_rate = splat(-lesson.negative_weight) * rate
        store(scratch.steps, pair, rate - rate * sigmoid(sum_each(scratch.products, pair * FOLDED)))
        for k in range(lesson.negatives):
            first = (1 + k) * TILE + pair
            scores = sum_each(scratch.products, first * FOLDED)
            counts = unequal(tile.outputs, pair, tile.negatives[k])  # its context is no negative
            store(scratch.steps, first, negative_rate * counts * sigmoid(scores))


@helper
def _loss(tile: Tile, lesson: Lesson, scratch: Scratch) -> float:
    """log(1 + e^−x) for each context, and weight × log(1 + e^x) for each negative."""
    losses, weight = splat(0), splat(lesson.negative_weight)
    for pair in range(0, tile.size, LANES):
        own = softplus(splat(0) - sum_each(scratch.products, pair * FOLDED))
        for k in range(lesson.negatives):
            scores = sum_each(scratch.products, ((1 + k) * TILE + pair) * FOLDED)
            own = own + weight * unequal(tile.outputs, pair, tile.negatives[k]) * softplus(scores)
        losses = losses + own * load(scratch.present, TILE - tile.size + pair)
    store(scratch.steps, 0, losses)
    loss = 0.0
    for lane in range(LANES):
        loss += scratch.steps[lane]
    return loss


@helper
def _move_negatives(v: Floats, u: Floats, tile: Tile, group: int, scratch: Scratch) -> None:
    """u += Σ step × v over the tile's pairs. The sums stay in registers until they are whole."""
    width, steps = v.shape[1], scratch.steps[(1 + group) * TILE :]
    for column in range(0, scratch.columns - LANES, 2 * LANES):
        left, right = five_zeros(), five_zeros()
        for pair in range(tile.size):
            at, five = tile.inputs[pair] * width + column, splat_five(steps, pair, TILE)
            left, right = (
                fma_each(load(v, at), five, left),
                fma_each(load(v, at + LANES), five, right),
            )
        _add_five(u, tile.negatives[group:], column, left)
        _add_five(u, tile.negatives[group:], column + LANES, right)
    if scratch.columns // LANES % 2:
        last, column = five_zeros(), scratch.columns - LANES
        for pair in range(tile.size):
            at = tile.inputs[pair] * width + column
            last = fma_each(load(v, at), splat_five(steps, pair, TILE), last)
        _add_five(u, tile.negatives[group:], column, last)


@helper
def _add_five(u: Floats, rows: Ints, column: int, five: Five) -> None:
    for k in range(GROUP):
        at = rows[k] * u.shape[1] + column
        store(u, at, load(u, at) + five[k])


@helper
def _move_pairs(
    v: Floats,
    u: Floats,
    v_steps: Floats,
    tile: Tile,
    group: int,
    with_contexts: bool,
    scratch: Scratch,
) -> None:
    """v += Σ step × u over a group of negatives, and perhaps the steps with the context too."""
    width, noise = v.shape[1], scratch.noise[group * scratch.columns :]
    steps = scratch.steps[(1 + group) * TILE :]
    for pair in range(0, tile.size, 2):
        a, b = _two_rows(tile.inputs, pair, width)
        context_a, context_b = _two_rows(tile.outputs, pair, width)
        coming_a, coming_b = _two_rows(tile.outputs, TILE + pair, width)
        step_a, step_b = splat(scratch.steps[pair]), splat(scratch.steps[pair + 1])
        steps_a, steps_b = splat_five(steps, pair, TILE), splat_five(steps, pair + 1, TILE)
        for column in range(0, scratch.columns, LANES):
            five = load_five(noise, GROUP * column)
            moved = fma_all(steps_a, five, load(v_steps, a + column))
            if with_contexts:
                moved = _meet(load(v, a + column), u, context_a + column, step_a, moved)
                prefetch(u, coming_a + column)
            store(v_steps, a + column, moved)
            moved = fma_all(steps_b, five, load(v_steps, b + column))
            if with_contexts:
                moved = _meet(load(v, b + column), u, context_b + column, step_b, moved)
                prefetch(u, coming_b + column)
            store(v_steps, b + column, moved)


@helper
def _meet(word: Vector, u: Floats, at: int, step: Vector, moved: Vector) -> Vector:
    """Move the context toward the word, and return `moved` plus the word's step toward it."""
    context = load(u, at)
    store(u, at, fma(step, word, context))
    return fma(step, context, moved)
