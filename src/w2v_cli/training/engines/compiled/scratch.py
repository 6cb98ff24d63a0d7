"""What the inner loop needs to train a list of pairs: its settings and its working space."""

from typing import Any, NamedTuple

import numpy as np

from w2v_cli.base.arrays import Array, Floats, Ints
from w2v_cli.base.jit import helper
from w2v_cli.training.engines.compiled.draws import advance, below, draw_negatives
from w2v_cli.training.engines.compiled.simd import FOLDED, LANES, SHORTS
from w2v_cli.training.step_sizes import LARGEST_SIZE
from w2v_cli.training.tables import Tables
from w2v_cli.training.weights import aligned_zeros

TILE = 32
GROUP = 5
"""Negatives are taken so many at a time, which is what the registers hold."""
_ENOUGH_FOR_LOSS = 200_000
"""A sample of so many pairs gives their mean loss to about 0.3%."""
_USUAL_SCALE = 1 / 8


class StepSettings(NamedTuple):
    """How one list of pairs is trained."""

    rate: float
    unit: float
    """What the integer 1 stands for in a row."""
    scale: float
    """A row's gradients are summed at this scale, and only the sum is multiplied by the rate.

    At a rate's own scale, each would round to almost nothing. At 1, their sum would overflow.
    """
    tile: int
    """How many pairs each tile has: `TILE`, or fewer where one word fills much of the text."""
    negatives: int
    """How many each tile has: `--neg`, rounded up to whole groups."""
    negative_weight: float
    """What each negative's loss and step are multiplied by."""
    loss_every: int
    """The loss is measured on every so-manyth tile, starting at `first_loss`."""
    first_loss: int
    first_dither: int


class Scratch(NamedTuple):
    """One thread's working space."""

    inputs: Array
    """uint32: where each pair's row starts in v. These three have room for two tiles more."""
    outputs: Array
    """uint32: where each pair's row starts in u."""
    negatives: Array
    """uint32: where each tile's negatives start in u."""
    sums: Ints
    """The gradient of each of a tile's negatives."""
    products: Ints
    """A folded vector for each score."""
    scores: Ints
    floats: Floats
    """A tile's losses, or the step sizes of its rows."""
    steps: Ints
    """What `find_steps` makes of a tile's scores."""
    columns: int
    """The dimension, rounded up to whole vectors. The rest of a row is padding."""


def in_whole_groups(neg: int) -> int:
    return -(-neg // GROUP) * GROUP


def new_scratch(pairs: int, neg: int, dim: int, least_tile: int = TILE) -> Scratch:
    negatives, columns = in_whole_groups(neg), -(-dim // SHORTS) * SHORTS
    return Scratch(
        inputs=np.zeros(pairs + 2 * TILE, np.uint32),
        outputs=np.zeros(pairs + 2 * TILE, np.uint32),
        negatives=np.zeros((pairs // min(TILE, least_tile) + 2) * negatives, np.uint32),
        sums=aligned_zeros(np.int16, negatives * -(-dim // (2 * SHORTS)) * 2 * SHORTS),
        products=aligned_zeros(np.int32, (1 + negatives) * TILE * FOLDED),
        scores=aligned_zeros(np.int32, (1 + negatives) * TILE),
        floats=aligned_zeros(np.float32, 2 * TILE + negatives + LANES),
        # Two numbers for each of a tile's rows, in whole tiles, and one for each of its scores.
        steps=aligned_zeros(np.int32, (2 * (3 + negatives // TILE) + 1 + negatives) * TILE),
        columns=columns,
    )


@helper
def prepare_steps(
    count: int,
    tile: int,
    in_round: int,
    rate: float,
    tables: Tables,
    shard: int,
    width: int,
    state: Any,
    drawn: Array,
) -> StepSettings:
    """Draw the negatives for `count` pairs, which are some of about `in_round` in their round."""
    noise, neg, unit = tables.noise, tables.neg, tables.unit
    tiles, negatives = -(-count // tile), -(-neg // GROUP) * GROUP  # as `in_whole_groups`
    loss_every = max(1, min(tiles, in_round // _ENOUGH_FOR_LOSS))
    first_loss, dither = int(below(advance(state), loss_every)), int(below(state, 1 << 16))
    state = advance(state)
    draw_negatives(drawn[: tiles * negatives], noise.keep[shard], noise.alias[shard], width, state)
    weight = noise.weight[shard] * neg / negatives
    scale = min(max(_USUAL_SCALE, rate * LARGEST_SIZE), 1 / max(1, weight))
    return StepSettings(rate, unit, scale, tile, negatives, weight, loss_every, first_loss, dither)
