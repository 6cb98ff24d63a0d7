"""Random draws inside a kernel, from a 64-bit state that the caller threads through."""

from typing import Any

import numpy as np

from w2v_cli.arrays import Floats, Ints
from w2v_cli.jit import helper


@helper
def advance(state: Any) -> Any:
    """Knuth's linear congruential generator. Only its high bits are used."""
    return state * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)


@helper
def below(state: Any, limit: int) -> Any:
    return (state >> np.uint64(32)) * np.uint64(limit) >> np.uint64(32)


@helper
def draw_negatives(negatives: Ints, keep: Floats, alias: Ints, state: Any) -> None:
    """Fill `negatives` with rows drawn from one shard's alias table."""
    for index in range(len(negatives)):
        state = advance(state)
        row = below(state, len(keep))
        state = advance(state)
        own, other = np.int32(row), alias[row]
        negatives[index] = own if below(state, 1 << 24) < keep[row] * (1 << 24) else other
