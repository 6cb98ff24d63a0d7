"""The inner loop. A tile is up to `TILE` pairs that share their negatives.

Sharing makes most of the work small matrix products, on rows that are already in the cache. A
tile is first scored, and then takes the steps that its scores call for. Each loop holds at most
16 vectors, so it stays in the registers of AVX2, and in ARM's 32 of half the width. Rows are
16-bit integers. The plain twin of this file is in tests/training/test_tiles.py.
"""

from typing import Any, NamedTuple, TypeAlias

import numpy as np

from w2v_cli.base.arrays import Array, Floats, Ints
from w2v_cli.base.jit import helper
from w2v_cli.training.engines.compiled.scratch import GROUP, TILE, Scratch, StepSettings
from w2v_cli.training.engines.compiled.simd import (
    FOLDED,
    LANES,
    SHORTS,
    Vector,
    dot,
    load,
    load_splat,
    prefetch,
    scaled,
    splat_int,
    splat_short,
    store,
    store_folded,
    sum_each,
    wrapping_add,
)
from w2v_cli.training.engines.compiled.steps import (
    Tile,
    find_steps,
    first_gradient,
    moved,
    start_of,
    step_of,
    tile_loss,
)
from w2v_cli.training.weights import LINE

Five: TypeAlias = tuple[Vector, Vector, Vector, Vector, Vector]
"""A vector for each negative of a group. Tuples of them stay in registers."""
Starts: TypeAlias = tuple[Any, Any, Any, Any, Any]


class Coming(NamedTuple):
    """Rows that are needed soon. They are fetched during a tile's steps, which hides the wait."""

    v: Ints
    inputs: Array
    outputs: Array


@helper
def train_pairs(
    v: Ints,
    u: Ints,
    sizes: Floats,
    count: int,
    settings: StepSettings,
    scratch: Scratch,
) -> float:
    """Train the first `count` pairs of `scratch`, and return an estimate of their summed loss."""
    loss, measured = 0.0, 0
    for number, first in enumerate(range(0, count, settings.tile)):
        negatives = scratch.negatives[number * settings.negatives :]
        size = min(settings.tile, count - first)
        tile = Tile(scratch.inputs[first:], scratch.outputs[first:], negatives, size, number)
        score_tile(v, u, tile, settings, scratch.scores, scratch)
        if number % settings.loss_every == settings.first_loss:
            loss += tile_loss(tile, settings, scratch)
            measured += size
        find_steps(tile, sizes, sizes, settings, scratch, scratch.steps)
        coming = Coming(v, tile.inputs[size:], tile.outputs[size:])
        take_steps(v, u, v, tile, coming, settings, scratch.steps, scratch)
    return loss * count / max(1, measured)


@helper
def score_tile(
    v: Ints, u: Ints, tile: Tile, settings: StepSettings, scores: Ints, scratch: Scratch
) -> None:
    """Fill `scores`: `TILE` of the pairs with their contexts, and as many for each negative."""
    products = scratch.products
    _score(v, u, tile, 0, products, scratch.columns)
    for group in range(GROUP, settings.negatives, GROUP):
        _score(v, u, tile, group, products, scratch.columns)
    for at in range(0, (1 + settings.negatives) * TILE, LANES):
        store(scores, at, sum_each(products, at * FOLDED))


@helper
def _score(v: Ints, u: Ints, tile: Tile, group: int, products: Ints, columns: int) -> None:
    """Multiply two words at a time by five negatives, and with the first five by their contexts."""
    noise = _five_starts(tile.negatives, group)
    for pair in range(0, tile.size, 2):
        a, b = start_of(tile.inputs, pair), start_of(tile.inputs, pair + 1)
        context_a, context_b = start_of(tile.outputs, pair), start_of(tile.outputs, pair + 1)
        true_a = true_b = splat_int(0)
        false_a = false_b = _five_of(splat_int(0))
        for column in range(0, columns, SHORTS):
            v_a, v_b = load(v, a + column), load(v, b + column)
            false_a, false_b = _dot_both(v_a, v_b, u, noise, column, false_a, false_b)
            if group == 0:
                true_a = dot(v_a, load(u, context_a + column), true_a)
                true_b = dot(v_b, load(u, context_b + column), true_b)
        _keep(products, (1 + group) * TILE + pair, false_a)
        _keep(products, (1 + group) * TILE + pair + 1, false_b)
        if group == 0:
            store_folded(products, pair * FOLDED, true_a)
            store_folded(products, (pair + 1) * FOLDED, true_b)


@helper
def _keep(products: Ints, score: int, five: Five) -> None:
    store_folded(products, score * FOLDED, five[0])
    store_folded(products, (score + TILE) * FOLDED, five[1])
    store_folded(products, (score + 2 * TILE) * FOLDED, five[2])
    store_folded(products, (score + 3 * TILE) * FOLDED, five[3])
    store_folded(products, (score + 4 * TILE) * FOLDED, five[4])


@helper
def take_steps(
    v: Ints,
    u: Ints,
    v_steps: Ints,
    tile: Tile,
    coming: Coming,
    settings: StepSettings,
    steps: Ints,
    scratch: Scratch,
) -> None:
    """Move the rows of u, and add the steps of the input rows to `v_steps`, which may be `v`.

    The negatives' gradients are found first and applied last. If each group of them started from
    where the last had left a common word, its two rows would push each other to infinity.
    """
    gradients, sums, columns = steps[first_gradient(settings) :], scratch.sums, scratch.columns
    width = len(sums) // settings.negatives
    for group in range(0, settings.negatives, GROUP):
        _sum_words(
            v, u, tile, coming, gradients[(1 + group) * TILE :], sums[group * width :], width
        )
    _move_pairs(v, u, v_steps, tile, 0, steps, gradients, columns)
    for group in range(GROUP, settings.negatives, GROUP):
        _move_pairs(v, u, v_steps, tile, group, steps, gradients, columns)
    for k in range(settings.negatives):
        row, soon = start_of(tile.negatives, k), start_of(tile.negatives, settings.negatives + k)
        step = step_of(steps, 2 * TILE + k)
        for column in range(0, columns, SHORTS):
            store(
                u, row + column, moved(load(u, row + column), load(sums, k * width + column), step)
            )
            prefetch(u, soon + column)


@helper
def _sum_words(
    v: Ints, u: Ints, tile: Tile, coming: Coming, pushes: Ints, sums: Ints, width: int
) -> None:
    """The gradients of five negatives, two vectors wide at a time."""
    for column in range(0, width, 2 * SHORTS):
        left = right = _five_of(splat_short(0))
        for pair in range(tile.size):
            at, push = start_of(tile.inputs, pair) + column, _pushes(pushes, pair)
            for line in range(0, 2 * SHORTS, LINE):
                prefetch(coming.v, start_of(coming.inputs, pair) + column + line)
                prefetch(u, start_of(coming.outputs, pair) + column + line)
            left = _add_scaled(load(v, at), push, left)
            right = _add_scaled(load(v, at + SHORTS), push, right)
        for k in range(GROUP):
            store(sums, k * width + column, left[k])
            store(sums, k * width + column + SHORTS, right[k])


@helper
def _move_pairs(
    v: Ints,
    u: Ints,
    v_steps: Ints,
    tile: Tile,
    group: int,
    steps: Ints,
    gradients: Ints,
    columns: int,
) -> None:
    """Each word steps away from five negatives. With the first five, it meets its context too."""
    noise = _five_starts(tile.negatives, group)
    for pair in range(tile.size):
        word, context = start_of(tile.inputs, pair), start_of(tile.outputs, pair)
        pull, push = load_splat(gradients, pair), _pushes(gradients[(1 + group) * TILE :], pair)
        word_step, context_step = step_of(steps, pair), step_of(steps, TILE + pair)
        for column in range(0, columns, SHORTS):
            gradient = _scaled_sum(_load_five(u, noise, column), push)
            own, row = load(v, word + column), load(v_steps, word + column)
            if group == 0:
                other = load(u, context + column)
                gradient = wrapping_add(gradient, scaled(other, pull))
                store(u, context + column, moved(other, scaled(own, pull), context_step))
            store(v_steps, word + column, moved(row, gradient, word_step))


@helper
def _pushes(pushes: Ints, pair: int) -> Five:
    return (
        load_splat(pushes, pair),
        load_splat(pushes, pair + TILE),
        load_splat(pushes, pair + 2 * TILE),
        load_splat(pushes, pair + 3 * TILE),
        load_splat(pushes, pair + 4 * TILE),
    )


@helper
def _five_of(vector: Vector) -> Five:
    return vector, vector, vector, vector, vector


@helper
def _five_starts(starts: Array, first: int) -> Starts:
    some = starts[first:]
    return (
        np.int64(some[0]),
        np.int64(some[1]),
        np.int64(some[2]),
        np.int64(some[3]),
        np.int64(some[4]),
    )


@helper
def _load_five(array: Ints, starts: Starts, column: int) -> Five:
    """One vector from each of five rows."""
    return (
        load(array, starts[0] + column),
        load(array, starts[1] + column),
        load(array, starts[2] + column),
        load(array, starts[3] + column),
        load(array, starts[4] + column),
    )


@helper
def _dot_both(
    a: Vector, b: Vector, array: Ints, starts: Starts, column: int, of_a: Five, of_b: Five
) -> tuple[Five, Five]:
    """Each row is used up before the next is loaded, or the compiler runs out of registers."""
    row = load(array, starts[0] + column)
    a0, b0 = dot(a, row, of_a[0]), dot(b, row, of_b[0])
    row = load(array, starts[1] + column)
    a1, b1 = dot(a, row, of_a[1]), dot(b, row, of_b[1])
    row = load(array, starts[2] + column)
    a2, b2 = dot(a, row, of_a[2]), dot(b, row, of_b[2])
    row = load(array, starts[3] + column)
    a3, b3 = dot(a, row, of_a[3]), dot(b, row, of_b[3])
    row = load(array, starts[4] + column)
    a4, b4 = dot(a, row, of_a[4]), dot(b, row, of_b[4])
    return (a0, a1, a2, a3, a4), (b0, b1, b2, b3, b4)


@helper
def _add_scaled(a: Vector, fractions: Five, sums: Five) -> Five:
    return (
        sums[0] + scaled(a, fractions[0]),
        sums[1] + scaled(a, fractions[1]),
        sums[2] + scaled(a, fractions[2]),
        sums[3] + scaled(a, fractions[3]),
        sums[4] + scaled(a, fractions[4]),
    )


@helper
def _scaled_sum(a: Five, fractions: Five) -> Vector:
    first = wrapping_add(scaled(a[0], fractions[0]), scaled(a[1], fractions[1]))
    second = wrapping_add(scaled(a[2], fractions[2]), scaled(a[3], fractions[3]))
    return wrapping_add(wrapping_add(first, second), scaled(a[4], fractions[4]))
