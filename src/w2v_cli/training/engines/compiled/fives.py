"""Arithmetic on five vectors at once, one for each negative. Tuples of them stay in registers."""

from typing import Any, TypeAlias

import numpy as np

from w2v_cli.base.arrays import Array, Ints
from w2v_cli.base.jit import helper
from w2v_cli.training.engines.compiled.simd import Vector, dot, load, scaled, wrapping_add

Five: TypeAlias = tuple[Vector, Vector, Vector, Vector, Vector]
Starts: TypeAlias = tuple[Any, Any, Any, Any, Any]


@helper
def five_of(vector: Vector) -> Five:
    return vector, vector, vector, vector, vector


@helper
def five_starts(starts: Array, first: int) -> Starts:
    some = starts[first:]
    return (
        np.int64(some[0]),
        np.int64(some[1]),
        np.int64(some[2]),
        np.int64(some[3]),
        np.int64(some[4]),
    )


@helper
def load_five(array: Ints, starts: Starts, column: int) -> Five:
    """One vector from each of five rows."""
    return (
        load(array, starts[0] + column),
        load(array, starts[1] + column),
        load(array, starts[2] + column),
        load(array, starts[3] + column),
        load(array, starts[4] + column),
    )


@helper
def dot_both(
    a: Vector, b: Vector, array: Ints, starts: Starts, column: int, of_a: Five, of_b: Five
) -> tuple[Five, Five]:
    """Each row is used up before the next is loaded, or the compiler runs out of registers."""
    row = load(array, starts[0] + column)
    a0, b0 = dot(a, row, of_a[0]), dot(b, row, of_b[0])
    row = load(array, starts[1] + column)
    a1, b1 = dot(a, row, of_a[1]), dot(b, row, of_b[1])
    row = load(array, starts[2] + column)
    a2, b2 = dot(a, row, of_a[2]), dot(b, row, of_b[2])
    row = load(array, starts[3] + column)
    a3, b3 = dot(a, row, of_a[3]), dot(b, row, of_b[3])
    row = load(array, starts[4] + column)
    a4, b4 = dot(a, row, of_a[4]), dot(b, row, of_b[4])
    return (a0, a1, a2, a3, a4), (b0, b1, b2, b3, b4)


@helper
def add_scaled(a: Vector, fractions: Five, sums: Five) -> Five:
    return (
        sums[0] + scaled(a, fractions[0]),
        sums[1] + scaled(a, fractions[1]),
        sums[2] + scaled(a, fractions[2]),
        sums[3] + scaled(a, fractions[3]),
        sums[4] + scaled(a, fractions[4]),
    )


@helper
def scaled_sum(a: Five, fractions: Five) -> Vector:
    first = wrapping_add(scaled(a[0], fractions[0]), scaled(a[1], fractions[1]))
    second = wrapping_add(scaled(a[2], fractions[2]), scaled(a[3], fractions[3]))
    return wrapping_add(wrapping_add(first, second), scaled(a[4], fractions[4]))
