"""What the inner loop needs to train a list of pairs: its settings and its working space."""

from typing import Any, NamedTuple

import numpy as np

from w2v_cli.arrays import Floats, Ints
from w2v_cli.jit import helper
from w2v_cli.training.engines.compiled.draws import advance, below, draw_negatives
from w2v_cli.training.engines.compiled.simd import (
    FOLDED,
    LANES,
)
from w2v_cli.training.noise import Noise
from w2v_cli.training.weights import aligned_zeros

TILE = 32
GROUP = 5
"""Negatives are taken so many at a time, which is what the registers hold."""
_ENOUGH_FOR_LOSS = 200_000
"""A sample of so many pairs gives their mean loss to about 0.3%."""


class Lesson(NamedTuple):
    """How one list of pairs is trained."""

    rate: float
    negatives: int
    """How many each tile has: `--neg`, rounded up to whole groups."""
    negative_weight: float
    """What each counts for."""
    loss_every: int
    """The loss is measured on every so-manyth tile, starting at `first_loss`."""
    first_loss: int


class Scratch(NamedTuple):
    """One thread's working space. The caller fills in the first two."""

    inputs: Ints
    """int32: each pair's row of v. These three have room for two tiles more than there are."""
    outputs: Ints
    """int32: each pair's row of u."""
    negatives: Ints
    """int32: each tile's rows of u."""
    noise: Floats
    """A copy of the tile's negatives, in the order of reading: by group, column and negative."""
    products: Floats
    """A folded vector for each score: each pair's with its context, then with each negative."""
    steps: Floats
    """For each score, what to multiply the other row by."""
    present: Floats
    """`TILE` ones and then zeros. A slice of it leaves out the empty places of the last tile."""
    columns: int
    """The dimension, rounded up to whole vectors. The rest of a row is padding."""


def new_scratch(pairs: int, neg: int, dim: int) -> Scratch:
    negatives, columns = -(-neg // GROUP) * GROUP, -(-dim // LANES) * LANES
    return Scratch(
        inputs=np.zeros(pairs + 2 * TILE, np.int32),
        outputs=np.zeros(pairs + 2 * TILE, np.int32),
        negatives=np.zeros((pairs // TILE + 2) * negatives, np.int32),
        noise=aligned_zeros(negatives * columns),
        products=aligned_zeros((1 + negatives) * TILE * FOLDED),
        steps=aligned_zeros((1 + negatives) * TILE),
        present=np.repeat(np.array([1, 0], np.float32), TILE),
        columns=columns,
    )


@helper
def draw_lesson(
    count: int,
    in_round: int,
    neg: int,
    rate: float,
    noise: Noise,
    shard: int,
    state: Any,
    scratch: Scratch,
) -> Lesson:
    """Draw the negatives for `count` pairs, which are some of about `in_round` in their round."""
    tiles, negatives = -(-count // TILE), -(-neg // GROUP) * GROUP
    state = advance(state)
    loss_every = max(1, min(tiles, in_round // _ENOUGH_FOR_LOSS))
    first_loss = int(below(state, loss_every))
    drawn = scratch.negatives[: tiles * negatives]
    draw_negatives(drawn, noise.keep[shard], noise.alias[shard], state)
    return Lesson(rate, negatives, noise.weight[shard] * neg / negatives, loss_every, first_loss)
