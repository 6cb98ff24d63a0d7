"""The inner loop. A tile is `TILE` pairs that share `GROUP` negatives, which stay in registers.

All of a tile's scores are taken first, then all its sigmoids at once, then one pass updates
every row. More than `GROUP` negatives are so many passes over the same tile. The plain twin of
this file is in tests/training/test_tiles.py.
"""

from typing import Any, NamedTuple

import numpy as np

from w2v_cli.arrays import Floats, Ints
from w2v_cli.jit import helper
from w2v_cli.training.engines.compiled.fives import (
    Five,
    five_offsets,
    five_zeros,
    fma_all,
    fma_each,
    load_five,
    splat_five,
)
from w2v_cli.training.engines.compiled.logistic import logistic
from w2v_cli.training.engines.compiled.simd import (
    LANES,
    Vector,
    fma,
    load,
    prefetch,
    splat,
    store,
    sum_each,
    unequal,
)
from w2v_cli.training.weights import aligned_zeros

TILE, GROUP = 16, 5
_SCORES = (1 + GROUP) * TILE
"""A tile's scores: each pair's with its context, then each pair's with each negative."""


class Scratch(NamedTuple):
    """One thread's working space."""

    pairs: Ints
    """int64: input row << 32 | output row. It has room for two tiles more."""
    negatives: Ints
    offsets: Ints
    """Where each of the tile's input rows starts, and then each of its output rows."""
    contexts: Ints
    """int32: the tile's output rows."""
    present: Floats
    """1 for each of the tile's pairs, and 0 for each that only fills up the last tile."""
    products: Floats
    """For each score, a vector whose lanes add up to it."""
    steps: Floats
    """For each score, what to multiply the other row by."""


def new_scratch(pairs: int, neg: int) -> Scratch:
    return Scratch(
        pairs=np.zeros(pairs + 2 * TILE, np.int64),
        negatives=np.zeros((pairs // TILE + 2) * (neg + GROUP), np.int32),
        offsets=np.zeros(2 * TILE, np.int64),
        contexts=np.zeros(TILE, np.int32),
        present=aligned_zeros(TILE),
        products=aligned_zeros(_SCORES * LANES),
        steps=aligned_zeros(_SCORES),
    )


@helper
def negatives_needed(pairs: int, neg: int) -> int:
    return -(-pairs // TILE) * -(-neg // GROUP) * GROUP


@helper
def train_pairs(
    v: Floats,
    u: Floats,
    count: int,
    dim: int,
    neg: int,
    weight: float,
    rate: float,
    scratch: Scratch,
) -> float:
    """Train the first `count` pairs of `scratch` against its negatives, and return their loss.

    The negatives of a pair together count for `neg` × `weight`, however many are drawn.
    """
    groups = -(-neg // GROUP)
    each = weight * neg / (groups * GROUP)
    for index in range(count, count + TILE):
        scratch.pairs[index] = 0
    losses, drawn = splat(0), 0
    for first in range(0, count, TILE):
        pairs = scratch.pairs[first:]
        for i in range(TILE):
            scratch.offsets[i], scratch.offsets[TILE + i] = _offsets(pairs[i], v.shape[1])
            scratch.contexts[i] = pairs[i]
            scratch.present[i] = first + i < count
        for group in range(groups):
            negatives = scratch.negatives[drawn:]
            _score(v, u, negatives, dim, pairs[TILE:], scratch)
            losses = losses + _weigh(negatives, group == 0, each, rate, scratch)
            _update(v, u, negatives, dim, scratch)
            drawn += GROUP
    store(scratch.steps, 0, losses)
    loss = 0.0
    for lane in range(LANES):
        loss += scratch.steps[lane]
    return loss


@helper
def _offsets(pair: Any, stride: int) -> tuple[int, int]:
    return (pair >> 32) * stride, (pair & 0xFFFFFFFF) * stride


@helper
def _score(v: Floats, u: Floats, negatives: Ints, dim: int, coming: Ints, scratch: Scratch) -> None:
    """Fill in the tile's products, and fetch the `coming` rows. Two pairs share each load."""
    rows, offsets = five_offsets(negatives, u.shape[1]), scratch.offsets
    for i in range(0, TILE, 2):
        v_a, v_b, u_a, u_b = offsets[i], offsets[i + 1], offsets[TILE + i], offsets[TILE + i + 1]
        next_v_a, next_u_a = _offsets(coming[i], v.shape[1])
        next_v_b, next_u_b = _offsets(coming[i + 1], v.shape[1])
        true_a = true_b = splat(0)
        false_a = false_b = five_zeros()
        for column in range(0, dim, LANES):
            a, b, noise = load(v, v_a + column), load(v, v_b + column), load_five(u, rows, column)
            true_a = fma(a, load(u, u_a + column), true_a)
            true_b = fma(b, load(u, u_b + column), true_b)
            false_a, false_b = fma_each(a, noise, false_a), fma_each(b, noise, false_b)
            prefetch(v, next_v_a + column)
            prefetch(v, next_v_b + column)
            prefetch(u, next_u_a + column)
            prefetch(u, next_u_b + column)
        _keep(scratch.products, i, true_a, false_a)
        _keep(scratch.products, i + 1, true_b, false_b)


@helper
def _keep(products: Floats, i: int, true: Vector, false: Five) -> None:
    store(products, i * LANES, true)
    for k in range(GROUP):
        store(products, ((1 + k) * TILE + i) * LANES, false[k])


@helper
def _weigh(
    negatives: Ints, with_context: bool, each: float, rate: float, scratch: Scratch
) -> Vector:
    """Set each step to rate × weight × (t − σ(x)), and return the loss, spread over the lanes."""
    losses = splat(0)
    for i in range(0, TILE, LANES):
        present = load(scratch.present, i)
        losses = losses + _step(i, -1, present * splat(with_context), rate, scratch)
        for k in range(GROUP):  # a negative that is the pair's own context counts for nothing
            weight = present * unequal(scratch.contexts, i, negatives[k]) * splat(each)
            losses = losses + _step((1 + k) * TILE + i, 1, weight, rate, scratch)
    return losses


@helper
def _step(first: int, sign: int, weight: Vector, rate: float, scratch: Scratch) -> Vector:
    """With z = −x for a context and x for a negative, the loss is log(1 + e^z), of slope σ(z)."""
    sigmoid, loss = logistic(sum_each(scratch.products, first * LANES) * splat(sign))
    store(scratch.steps, first, sigmoid * weight * splat(-sign * rate))
    return loss * weight


@helper
def _update(v: Floats, u: Floats, negatives: Ints, dim: int, scratch: Scratch) -> None:
    """v += Σ step × u and u += step × v, a column of vectors at a time."""
    rows, coming = five_offsets(negatives, u.shape[1]), five_offsets(negatives[GROUP:], u.shape[1])
    for column in range(0, dim, LANES):
        noise, changes = load_five(u, rows, column), five_zeros()
        for i in range(TILE):
            word, context = scratch.offsets[i] + column, scratch.offsets[TILE + i] + column
            h, target = load(v, word), load(u, context)
            step, steps = splat(scratch.steps[i]), splat_five(scratch.steps, TILE + i, TILE)
            store(u, context, fma(step, h, target))
            changes = fma_each(h, steps, changes)
            store(v, word, fma_all(steps, noise, fma(step, target, h)))
        for k in range(GROUP):  # added to what is there now, since a row may be in the tile twice
            store(u, rows[k] + column, load(u, rows[k] + column) + changes[k])
            prefetch(u, coming[k] + column)
