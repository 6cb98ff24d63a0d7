"""Arithmetic on five vectors at once, one for each negative. Tuples of them stay in registers."""

from typing import TypeAlias

from w2v_cli.arrays import Floats
from w2v_cli.jit import helper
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
def splat_five(numbers: Floats, first: int, stride: int) -> Five:
    return (
        splat(numbers[first]),
        splat(numbers[first + stride]),
        splat(numbers[first + 2 * stride]),
        splat(numbers[first + 3 * stride]),
        splat(numbers[first + 4 * stride]),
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


@helper
def fma_all(a: Five, b: Five, c: Vector) -> Vector:
    """Σ a[k] × b[k] + c."""
    return fma(a[4], b[4], fma(a[3], b[3], fma(a[2], b[2], fma(a[1], b[1], fma(a[0], b[0], c)))))
