"""What the inner loop needs to train a list of pairs: its settings and its working space."""

from typing import Any, NamedTuple

import numpy as np

from w2v_cli.base.arrays import Array, Floats
from w2v_cli.base.jit import helper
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


class StepSettings(NamedTuple):
    """How one list of pairs is trained."""

    rate: float
    tile: int
    """How many pairs each tile has: `TILE`, or fewer where one word fills much of the text."""
    negatives: int
    """How many each tile has: `--neg`, rounded up to whole groups."""
    negative_weight: float
    """What each negative's loss and step are multiplied by."""
    loss_every: int
    """The loss is measured on every so-manyth tile, starting at `first_loss`."""
    first_loss: int


class Scratch(NamedTuple):
    """One thread's working space."""

    inputs: Array
    """uint32: where each pair's row starts in v. These three have room for two tiles more."""
    outputs: Array
    """uint32: where each pair's row starts in u."""
    negatives: Array
    """uint32: where each tile's negatives start in u."""
    noise: Floats
    """A copy of a group of negatives, in the order of reading: by column, then by negative."""
    unmoved: Floats
    """One vector's width of a tile's input rows and then of its negatives, before their steps."""
    products: Floats
    """A folded vector for each score."""
    scores: Floats
    steps: Floats
    """For each score, what to multiply the other row by."""
    present: Floats
    """`TILE` ones and then zeros. A slice of it leaves out the empty places of the last tile."""
    columns: int
    """The dimension, rounded up to whole vectors. The rest of a row is padding."""


def in_whole_groups(neg: int) -> int:
    return -(-neg // GROUP) * GROUP


def new_scratch(pairs: int, neg: int, dim: int, least_tile: int = TILE) -> Scratch:
    negatives, columns = in_whole_groups(neg), -(-dim // LANES) * LANES
    return Scratch(
        inputs=np.zeros(pairs + 2 * TILE, np.uint32),
        outputs=np.zeros(pairs + 2 * TILE, np.uint32),
        negatives=np.zeros((pairs // min(TILE, least_tile) + 2) * negatives, np.uint32),
        noise=aligned_zeros(GROUP * columns),
        unmoved=aligned_zeros((TILE + negatives) * LANES),
        products=aligned_zeros((1 + negatives) * TILE * FOLDED),
        scores=aligned_zeros((1 + negatives) * TILE),
        steps=aligned_zeros((1 + negatives) * TILE),
        present=np.repeat(np.array([1, 0], np.float32), TILE),
        columns=columns,
    )


@helper
def prepare_steps(
    count: int,
    tile: int,
    in_round: int,
    neg: int,
    rate: float,
    noise: Noise,
    shard: int,
    width: int,
    state: Any,
    drawn: Array,
) -> StepSettings:
    """Draw the negatives for `count` pairs, which are some of about `in_round` in their round."""
    tiles, negatives = -(-count // tile), -(-neg // GROUP) * GROUP  # as `in_whole_groups`
    state = advance(state)
    loss_every = max(1, min(tiles, in_round // _ENOUGH_FOR_LOSS))
    first_loss = int(below(state, loss_every))
    draw_negatives(drawn[: tiles * negatives], noise.keep[shard], noise.alias[shard], width, state)
    return StepSettings(
        rate, tile, negatives, noise.weight[shard] * neg / negatives, loss_every, first_loss
    )
