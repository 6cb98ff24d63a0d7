"""Arithmetic on rows of numbers, whether they are in a NumPy array or a SciPy sparse one."""

import math
from collections.abc import Callable

import numpy as np

from w2v_cli.base.arrays import Floats, Ints, Matrix
from w2v_cli.base.errors import DataError

_MAX_COMPACT_WIDTH = 2000
"""Decomposing a table takes time in the cube of its shorter side, so that side is limited."""
_MAX_COMPACT_VALUES = 60_000_000
"""As float64, this many take 480 MB."""
_SMALLEST_SAFE_SQUARE = 1e-30
"""Below this, a float32 sum of squares has lost digits, or all of them."""


def is_sparse(matrix: Matrix) -> bool:
    return not isinstance(matrix, np.ndarray)


def as_array(matrix: Matrix) -> Floats:
    """With every zero written out."""
    return np.asarray(matrix.toarray() if is_sparse(matrix) else matrix)


def held_like(other: Matrix, vectors: Floats) -> Matrix:
    """The vectors, sparse if the other matrix is."""
    return type(other)(vectors) if is_sparse(other) else vectors


def squared_lengths(matrix: Matrix) -> Floats:
    with np.errstate(all="ignore"):
        squares: Floats = (
            matrix.power(2).sum(axis=1)
            if is_sparse(matrix)
            else np.einsum("ij,ij->i", matrix, matrix)
        )
    return squares


def inverse_norms(matrix: Matrix) -> Floats:
    """1 / length for each row, and 0 for a zero vector, whose cosines are then all 0."""
    return inverse_roots(squared_lengths(matrix), matrix.__getitem__)


def inverse_roots(squares: Floats, take: Callable[[Ints], Matrix]) -> Floats:
    """`inverse_norms`, given the squared lengths and a way to `take` the rows that are tiny."""
    if not np.isfinite(squares).all():
        raise DataError("The model is damaged: it holds NaN or huge values. Make it again.")
    tiny = np.flatnonzero(squares < _SMALLEST_SAFE_SQUARE)
    if len(tiny) and (exact := squared_lengths(take(tiny).astype(np.float64))).any():
        squares = squares.astype(np.float64)
        squares[tiny] = exact
    lengths = np.sqrt(squares)
    return np.divide(1, lengths, out=np.zeros_like(lengths), where=lengths > 0)


def scaled(matrix: Matrix, factors: Floats) -> Matrix:
    """A copy with each row multiplied by its factor."""
    product = matrix * factors[:, None]
    return (product.tocsr() if is_sparse(matrix) else product).astype(matrix.dtype, copy=False)


def unit_rows(matrix: Matrix) -> Matrix:
    """A copy with each row at length 1. Zero rows stay zero."""
    if type(matrix) is np.ndarray and len(matrix) == 1:  # a query, which must be quick
        square = float(np.vdot(matrix, matrix))
        if _SMALLEST_SAFE_SQUARE < square < math.inf:
            return matrix * square**-0.5
    return scaled(matrix, inverse_norms(matrix))


def products(queries: Matrix, rows: Matrix) -> Floats:
    """queries × rows: the dot product of each query with each row."""
    found: Floats = (rows @ queries.T).toarray().T if is_sparse(rows) else queries @ rows.T
    return found


def row_products(first: Matrix, second: Matrix) -> Floats:
    """The dot product of each row with the other's row of the same number."""
    found: Floats = (first * second).sum(axis=1)
    return found


def compact(matrix: Matrix) -> Floats:
    """Short float64 rows with the same dot products, and so the same lengths and angles.

    With sparse rows' dot products decomposed as Q Λ Qᵀ, the rows of Q √Λ have the same.
    """
    precise: Floats = matrix.astype(np.float64)
    if not is_sparse(matrix):
        return precise
    values, basis = np.linalg.eigh(products(precise, precise))
    short: Floats = basis * np.sqrt(np.maximum(values, 0))
    return short


def compact_limit(matrix: Matrix) -> int:
    """The most rows like these that should be compacted at once, for memory's and time's sake."""
    dim: int = matrix.shape[1]
    if is_sparse(matrix):
        return _MAX_COMPACT_WIDTH
    fitting = _MAX_COMPACT_VALUES // dim
    return fitting if dim <= _MAX_COMPACT_WIDTH else min(fitting, _MAX_COMPACT_WIDTH)


def best_rotation(product: Floats) -> Floats:
    """The orthogonal R that brings old·R nearest to new: U·Vᵀ, where U·Σ·Vᵀ = oldᵀ·new.

    Training fixes the angles between vectors, but not which way the whole space is turned.
    """
    u, _, vt = np.linalg.svd(product)
    rotation: Floats = (u @ vt).astype(np.float32)
    return rotation
