"""Arithmetic on five vectors at once, one for each negative. Tuples of them stay in registers."""

from typing import TypeAlias

from w2v_cli.base.arrays import Array, Floats
from w2v_cli.base.jit import helper
from w2v_cli.training.engines.compiled.simd import LANES, Vector, fma, load, splat

Five: TypeAlias = tuple[Vector, Vector, Vector, Vector, Vector]


@helper
def five_zeros() -> Five:
    return splat(0), splat(0), splat(0), splat(0), splat(0)


@helper
def load_five(array: Floats, offset: int) -> Five:
    """Five vectors that lie one after another."""
    return (
        load(array, offset),
        load(array, offset + LANES),
        load(array, offset + 2 * LANES),
        load(array, offset + 3 * LANES),
        load(array, offset + 4 * LANES),
    )


@helper
def gather_five(array: Floats, starts: Array, column: int) -> Five:
    """One vector from each of five rows."""
    return (
        load(array, starts[0] + column),
        load(array, starts[1] + column),
        load(array, starts[2] + column),
        load(array, starts[3] + column),
        load(array, starts[4] + column),
    )


@helper
def fma_each(a: Vector, b: Five, c: Five) -> Five:
    """a × b[k] + c[k], for each k."""
    return (
        fma(a, b[0], c[0]),
        fma(a, b[1], c[1]),
        fma(a, b[2], c[2]),
        fma(a, b[3], c[3]),
        fma(a, b[4], c[4]),
    )
