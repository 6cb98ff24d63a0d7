"""From a tile's scores to its loss, and to the 16-bit fractions by which its rows move.

Most steps are smaller than a row's last bit. So each is dithered: it is rounded up or down at
random, in proportion, and is right on average. The sigmoid and the loss need no table and no call
to `exp`: they use only the four operations that every processor rounds alike.
"""

from typing import NamedTuple

import numpy as np

from w2v_cli.base.arrays import Array, Floats, Ints
from w2v_cli.base.jit import helper
from w2v_cli.training.engines.compiled.scratch import TILE, Scratch, StepSettings
from w2v_cli.training.engines.compiled.simd import (
    LANES,
    Vector,
    as_floats,
    load,
    load_splat,
    maximum,
    minimum,
    scaled,
    splat,
    store,
    store_twice,
    unequal,
)
from w2v_cli.training.weights import LINE

ONE = 32767
"""The largest fraction."""
_SATURATED = 7.293
"""Where `sigmoid` reaches 0 and 1. The true sigmoid is within 0.0007 of those there."""


class Tile(NamedTuple):
    """Where the rows start in v and u, from this tile on."""

    inputs: Array
    outputs: Array
    negatives: Array
    size: int
    number: int


@helper
def start_of(starts: Array, index: int) -> int:
    """An unsigned index spares Numba its test of the sign."""
    return np.int64(starts[np.uintp(index)])  # type: ignore[return-value]


@helper
def tile_loss(tile: Tile, settings: StepSettings, scratch: Scratch) -> float:
    """log(1 + e^−x) for each context, and weight × log(1 + e^x) for each negative."""
    for pair in range(0, tile.size, LANES):
        own = softplus(splat(0) - _scores(scratch, pair, settings))
        for k in range(settings.negatives):
            counts = splat(settings.negative_weight) * unequal(
                tile.outputs, pair, tile.negatives[k]
            )
            own = own + counts * softplus(_scores(scratch, (1 + k) * TILE + pair, settings))
        store(scratch.floats, pair, own)
    loss = 0.0
    for pair in range(tile.size):  # in one order, whatever the width of a vector
        loss += scratch.floats[pair]
    return loss


@helper
def _scores(scratch: Scratch, at: int, settings: StepSettings) -> Vector:
    """They would overflow at ±128 or later, and the loss then shows that the run has diverged."""
    return as_floats(load(scratch.scores, at)) * splat(settings.unit * settings.unit)


@helper
def dither_of(settings: StepSettings, number: int) -> float:
    """Between −½ and ½. Multiples of the golden section cover that more evenly than chance does."""
    return ((settings.first_dither + number * 40503) % 65536 // 256 - 127.5) / 256


@helper
def find_steps(
    tile: Tile,
    v_sizes: Floats,
    u_sizes: Floats,
    settings: StepSettings,
    scratch: Scratch,
    steps: Ints,
) -> None:
    """The `sizes` have a row's step size at the number of its first cache line.

    A context's gradient is 1 − σ(x), and a negative's is −weight × σ(x).
    """
    sizes, gradients = scratch.floats, steps[first_gradient(settings) :]
    for pair in range(TILE):
        sizes[pair] = v_sizes[np.uintp(tile.inputs[pair]) // np.uintp(LINE)]
        sizes[TILE + pair] = u_sizes[np.uintp(tile.outputs[pair]) // np.uintp(LINE)]
    for k in range(settings.negatives):
        sizes[2 * TILE + k] = u_sizes[np.uintp(tile.negatives[k]) // np.uintp(LINE)]

    pull, push = (
        splat(ONE * settings.scale),
        splat(-ONE * settings.scale * settings.negative_weight),
    )
    for pair in range(0, TILE, LANES):
        store_twice(gradients, pair, pull - pull * sigmoid(_scores(scratch, pair, settings)))
    for k in range(settings.negatives):
        negative = tile.negatives[np.uintp(k)]
        for pair in range(0, TILE, LANES):
            at = (1 + k) * TILE + pair
            counts = unequal(tile.outputs, pair, negative)  # its own context is no negative
            store_twice(gradients, at, push * counts * sigmoid(_scores(scratch, at, settings)))

    rate = splat(ONE * settings.rate / settings.scale)
    dither = splat(ONE * dither_of(settings, tile.number))
    for row in range(0, 2 * TILE + settings.negatives, LANES):
        # Past 2^23 a float has no fraction, so this rounds them.
        rates = minimum(splat(ONE), rate * load(sizes, row)) + splat(2**23) - splat(2**23)
        store_twice(steps, 2 * row, rates)
        store_twice(steps, 2 * row + LANES, dither / maximum(splat(1), rates))


@helper
def first_gradient(settings: StepSettings) -> int:
    """The `steps` have two numbers for each row, and then a gradient for each score."""
    return 2 * TILE * (3 + settings.negatives // TILE)


@helper
def step_of(steps: Ints, row: int) -> tuple[Vector, Vector]:
    """A row's rate and its dither. The words come first, then the contexts and the negatives."""
    at = 2 * row - (row & LANES - 1)
    return load_splat(steps, at), load_splat(steps, at + LANES)


@helper
def moved(row: Vector, gradient: Vector, step: tuple[Vector, Vector]) -> Vector:
    return row + scaled(gradient + step[1], step[0])


@helper
def sigmoid(z: Vector) -> Vector:
    """σ(z) = (1 + tanh(z / 2)) / 2, by five terms of Lambert's continued fraction for tanh."""
    z = minimum(splat(_SATURATED), maximum(splat(-_SATURATED), z))
    square = z * z
    above = (square + splat(420)) * square + splat(15120)
    below = (splat(60) * square + splat(6720)) * square + splat(60480)
    return z * above / below + splat(0.5)


@helper
def softplus(z: Vector) -> Vector:
    """log(1 + e^z) = max(z, 0) + log(1 + e^−|z|), to about 1e-5, for any z."""
    zero = splat(0)
    # e = exp(−|z|), from the series for its 32nd root. It is nil for our purposes past 20.
    y = maximum(splat(-20), minimum(zero - z, z)) * splat(1 / 32)
    e = splat(1 / 120)
    for coefficient in (1 / 24, 1 / 6, 1 / 2, 1.0, 1.0):
        e = e * y + splat(coefficient)
    for _ in range(5):
        e = e * e
    # log(1 + e) = 2 atanh(s), where s = e / (2 + e) is at most 1/3.
    s = e / (splat(2) + e)
    series = splat(2 / 7)
    for coefficient in (2 / 5, 2 / 3, 2.0):
        series = series * (s * s) + splat(coefficient)
    return series * s + maximum(zero, z)
