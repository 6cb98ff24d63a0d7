"""Arithmetic on five vectors at once, one for each negative. Tuples of them stay in registers."""

from typing import TypeAlias

from w2v_cli.arrays import Floats, Ints
from w2v_cli.jit import helper
from w2v_cli.training.engines.compiled.simd import Vector, fma, load, splat

Five: TypeAlias = tuple[Vector, Vector, Vector, Vector, Vector]
Offsets: TypeAlias = tuple[int, int, int, int, int]


@helper
def five_zeros() -> Five:
    return splat(0), splat(0), splat(0), splat(0), splat(0)


@helper
def five_offsets(rows: Ints, stride: int) -> Offsets:
    return rows[0] * stride, rows[1] * stride, rows[2] * stride, rows[3] * stride, rows[4] * stride


@helper
def load_five(matrix: Floats, rows: Offsets, column: int) -> Five:
    return (
        load(matrix, rows[0] + column),
        load(matrix, rows[1] + column),
        load(matrix, rows[2] + column),
        load(matrix, rows[3] + column),
        load(matrix, rows[4] + column),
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
