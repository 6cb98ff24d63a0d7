"""Random draws inside a kernel, from a 64-bit state that the caller threads through."""

import math
from typing import Any

import numpy as np

from w2v_cli.base.arrays import Array, Floats, Ints
from w2v_cli.base.jit import helper


@helper
def advance(state: Any) -> Any:
    """Knuth's linear congruential generator. Only its high bits are used."""
    return state * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)


@helper
def below(state: Any, limit: int) -> Any:
    """Signed, since Numba would make a float of a sum of signed and unsigned numbers."""
    return np.int64((state >> np.uint64(32)) * np.uint64(limit) >> np.uint64(32))


@helper
def mixing_stride(count: int) -> int:
    """Putting each of so many items this far after the last, wrapping round, mixes them well.

    Pairs that share negatives should not share a sentence. A stride near the golden section
    spreads neighbours more evenly than a shuffle would, and one with no factor in common with the
    count fills every place.
    """
    stride = int(count * 0.618)
    while math.gcd(stride, count) > 1:
        stride += 1
    return stride


@helper
def draw_negatives(negatives: Array, keep: Floats, alias: Ints, width: int, state: Any) -> None:
    """Fill `negatives` with the starts of rows that are drawn from one shard's alias table."""
    for index in range(len(negatives)):
        state = advance(state)
        row = np.uintp(below(state, len(keep)))
        state = advance(state)
        own, other = np.int32(row), alias[row]
        negatives[index] = width * (own if below(state, 1 << 24) < keep[row] * (1 << 24) else other)
