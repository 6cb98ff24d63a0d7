"""The inner loop: `TILE` pairs share `GROUP` negatives, which then stay in registers.

All of a tile's scores are taken first, then all its sigmoids at once, then one pass updates
every row. More than `GROUP` negatives are so many passes over the same tile. The plain twin of
this file is in tests/training/test_tiles.py.
"""

from typing import Any, NamedTuple

import numpy as np

from w2v_cli.arrays import Floats, Ints
from w2v_cli.jit import helper
from w2v_cli.training.engines.compiled.simd import (
    LANES,
    Vector,
    fma,
    if_positive,
    load,
    maximum,
    prefetch,
    splat,
    store,
    sum_each,
)
from w2v_cli.training.weights import aligned_zeros

TILE, GROUP = 16, 5
_SCORES = (1 + GROUP) * TILE
"""A tile's scores: each pair's with its context, then each pair's with each negative."""


class Scratch(NamedTuple):
    """One thread's working space."""

    pairs: Ints
    """int64: input row << 32 | output row. It has room for `TILE` more after the last."""
    negatives: Ints
    products: Floats
    """For each score, a vector whose lanes add up to it."""
    steps: Floats
    """For each score, its weight, and later what to multiply the other row by."""


def groups_for(neg: int) -> int:
    return -(-neg // GROUP)


def new_scratch(pairs: int, neg: int) -> Scratch:
    negatives = np.zeros((pairs // TILE + 2) * groups_for(neg) * GROUP, np.int32)
    room = np.zeros(pairs + 2 * TILE, np.int64)
    return Scratch(room, negatives, aligned_zeros(_SCORES * LANES), aligned_zeros(_SCORES))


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
    losses, drawn = splat(0), 0
    for first in range(0, count, TILE):
        pairs, size = scratch.pairs[first:], min(TILE, count - first)
        for group in range(groups):
            negatives = scratch.negatives[drawn:]
            _score(v, u, pairs, size, negatives, dim, group == 0, each, scratch)
            losses = losses + _weigh(scratch, rate)
            _update(v, u, pairs, size, negatives, dim, scratch.steps)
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
def _group(negatives: Ints, first: int, stride: int) -> tuple[int, int, int, int, int]:
    rows = negatives[first:]
    return rows[0] * stride, rows[1] * stride, rows[2] * stride, rows[3] * stride, rows[4] * stride


@helper
def _score(
    v: Floats,
    u: Floats,
    pairs: Ints,
    size: int,
    negatives: Ints,
    dim: int,
    with_context: bool,
    each: float,
    scratch: Scratch,
) -> None:
    """Fill in the tile's products and weights, and fetch the rows of the next."""
    stride, products, weights = v.shape[1], scratch.products, scratch.steps
    n0, n1, n2, n3, n4 = _group(negatives, 0, stride)
    for offset in range(0, _SCORES, LANES):
        store(weights, offset, splat(0))
    for i in range(size):
        word, context = _offsets(pairs[i], stride)
        next_word, next_context = _offsets(pairs[i + TILE], stride)
        x = x0 = x1 = x2 = x3 = x4 = splat(0)
        for column in range(0, dim, LANES):
            h = load(v, word + column)
            x = fma(h, load(u, context + column), x)
            x0 = fma(h, load(u, n0 + column), x0)
            x1 = fma(h, load(u, n1 + column), x1)
            x2 = fma(h, load(u, n2 + column), x2)
            x3 = fma(h, load(u, n3 + column), x3)
            x4 = fma(h, load(u, n4 + column), x4)
            prefetch(v, next_word + column)
            prefetch(u, next_context + column)
        store(products, i * LANES, x)
        store(products, (i + TILE) * LANES, x0)
        store(products, (i + 2 * TILE) * LANES, x1)
        store(products, (i + 3 * TILE) * LANES, x2)
        store(products, (i + 4 * TILE) * LANES, x3)
        store(products, (i + 5 * TILE) * LANES, x4)
        weights[i] = with_context
        for k in range(GROUP):  # a negative that is the pair's own context counts for nothing
            weights[i + (k + 1) * TILE] = 0 if negatives[k] * stride == context else each


@helper
def _weigh(scratch: Scratch, rate: float) -> Vector:
    """Turn each weight into rate × weight × (t − σ(x)), and return the loss, spread over lanes.

    With z = −x for a context and x for a negative, the loss is log(1 + e^z) and t − σ(x) is ±σ(z).
    """
    losses = splat(0)
    for offset in range(0, _SCORES, LANES):
        sign = -1 if offset < TILE else 1
        weight = load(scratch.steps, offset)
        sigmoid, softplus = _logistic(sum_each(scratch.products, offset * LANES) * splat(sign))
        store(scratch.steps, offset, sigmoid * weight * splat(-sign * rate))
        losses = fma(softplus, weight, losses)
    return losses


@helper
def _logistic(z: Vector) -> tuple[Vector, Vector]:
    """σ(z) and log(1 + e^z), to about 1e-5, for any z."""
    zero, one = splat(0), splat(1)
    # e = exp(−|z|), from the series for its 32nd root. It is nil for our purposes past 20.
    y = maximum(splat(-20), zero - maximum(zero - z, z)) * splat(1 / 32)
    e = fma(fma(fma(fma(splat(1 / 120), y, splat(1 / 24)), y, splat(1 / 6)), y, splat(0.5)), y, one)
    e = fma(e, y, one)
    for _ in range(5):
        e = e * e
    # log(1 + e) = 2 atanh(s), where s = e / (2 + e) is at most 1/3.
    s = e / (splat(2) + e)
    square = s * s
    series = fma(
        fma(fma(splat(2 / 7), square, splat(2 / 5)), square, splat(2 / 3)), square, splat(2)
    )
    return if_positive(z, one, e) / (one + e), fma(series, s, maximum(zero, z))


@helper
def _update(
    v: Floats, u: Floats, pairs: Ints, size: int, negatives: Ints, dim: int, steps: Floats
) -> None:
    """v += Σ step × u and u += step × v, a column of vectors at a time."""
    stride = v.shape[1]
    n0, n1, n2, n3, n4 = _group(negatives, 0, stride)
    for column in range(0, dim, LANES):
        u0, u1, u2 = load(u, n0 + column), load(u, n1 + column), load(u, n2 + column)
        u3, u4 = load(u, n3 + column), load(u, n4 + column)
        d0 = d1 = d2 = d3 = d4 = splat(0)
        for i in range(size):
            word, context = _offsets(pairs[i], stride)
            h, target = load(v, word + column), load(u, context + column)
            step = splat(steps[i])
            store(u, context + column, fma(step, h, target))
            moved = fma(step, target, h)
            moved, d0 = _exchange(steps[i + TILE], h, u0, moved, d0)
            moved, d1 = _exchange(steps[i + 2 * TILE], h, u1, moved, d1)
            moved, d2 = _exchange(steps[i + 3 * TILE], h, u2, moved, d2)
            moved, d3 = _exchange(steps[i + 4 * TILE], h, u3, moved, d3)
            moved, d4 = _exchange(steps[i + 5 * TILE], h, u4, moved, d4)
            store(v, word + column, moved)
        # Added to what is there now, since a row may be in the tile more than once.
        store(u, n0 + column, load(u, n0 + column) + d0)
        store(u, n1 + column, load(u, n1 + column) + d1)
        store(u, n2 + column, load(u, n2 + column) + d2)
        store(u, n3 + column, load(u, n3 + column) + d3)
        store(u, n4 + column, load(u, n4 + column) + d4)
        for k in range(GROUP):
            prefetch(u, negatives[GROUP + k] * stride + column)


@helper
def _exchange(
    step: float, h: Vector, negative: Vector, moved: Vector, change: Vector
) -> tuple[Vector, Vector]:
    return fma(splat(step), negative, moved), fma(splat(step), h, change)
