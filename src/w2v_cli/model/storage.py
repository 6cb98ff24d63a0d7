"""How a model's rows of numbers are held. Only this file knows dense from sparse.

Every storage offers the same arithmetic, so a query or an analysis is written once.
"""

import functools
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, TypeAlias

import numpy as np

from w2v_cli.arrays import Floats, Ints, Matrix
from w2v_cli.errors import DataError

Rows: TypeAlias = Sequence[int] | Ints
_MAX_COMPACT_WIDTH = 2000
"""Decomposing a table takes time in the cube of its shorter side, so that side is limited."""
_MAX_COMPACT_VALUES = 60_000_000
"""As float64, this many take 480 MB."""
_SMALLEST_SAFE_SQUARE = 1e-30
"""Below this, a float32 sum of squares has lost digits, or all of them."""
_SMALLEST_SAFE_LENGTH = 1e-30
"""Below this, so have a row's float32 products with a unit vector."""


class NotDenseError(DataError):
    """A job needs all the vectors as one dense matrix, which this storage cannot give."""


@dataclass(frozen=True, eq=False)
class Storage(ABC):
    matrix: Matrix
    """rows × dim, in the storage's own form."""
    has_short_rows: ClassVar[bool] = True
    """Whether `whole` can give them all."""

    def __len__(self) -> int:
        return int(self.matrix.shape[0])

    @property
    def dim(self) -> int:
        return int(self.matrix.shape[1])

    def take(self, rows: Rows) -> "Storage":
        return type(self)(self.matrix[np.asarray(rows, np.intp)])

    def first(self, rows: int, job: str) -> "Storage":
        """The first rows, which are not copied. It refuses the `job` where `whole` would."""
        return Dense(self.whole(job)[:rows])

    def like(self, vectors: Floats) -> "Storage":
        """A plain array, in the form that this storage takes its queries in."""
        return Dense(vectors)

    def plus(self, other: "Storage", sign: int = 1) -> "Storage":
        """Row by row, this one's vector plus `sign` times the other's."""
        return type(self)(self.matrix + sign * other.matrix)

    def in_float64(self) -> "Storage":
        return type(self)(self.matrix.astype(np.float64))

    @functools.cached_property
    def inverse_norms(self) -> Floats:
        """1 / length for each row, and 0 for a zero vector, whose cosines are then all 0."""
        with np.errstate(all="ignore"):
            squares = self._squared_lengths()
        if not np.isfinite(squares).all():
            raise DataError("The model is damaged: it holds NaN or huge values. Make it again.")
        tiny = np.flatnonzero(squares < _SMALLEST_SAFE_SQUARE)
        if len(tiny) and (exact := self.take(tiny).in_float64()._squared_lengths()).any():
            squares = squares.astype(np.float64)
            squares[tiny] = exact
        lengths = np.sqrt(squares)
        inverse: Floats = np.divide(1, lengths, out=np.zeros_like(lengths), where=lengths > 0)
        return inverse

    @functools.cached_property
    def zero_rows(self) -> Ints:
        return np.flatnonzero(self.inverse_norms == 0)

    def unit(self) -> "Storage":
        """A copy with each row at length 1. Zero rows stay zero."""
        return self.scaled(self.inverse_norms)

    def cosines(self, queries: "Storage") -> Floats:
        """queries × rows: the cosine of each query with each row."""
        scale, units = self.inverse_norms, queries.unit()
        scores = self.products(units)
        scores *= scale
        if len(tiny := np.flatnonzero(scale > 1 / _SMALLEST_SAFE_LENGTH)):
            scores[:, tiny] = self.take(tiny).unit().products(units)
        return np.clip(scores, -1, 1, out=scores)

    def row_products(self, other: "Storage") -> Floats:
        """The dot product of each row with the other's row of the same number."""
        products: Floats = (self.matrix * other.matrix).sum(axis=1)
        return products

    def weighted_sums(self, weights: Matrix) -> Floats:
        """A dense vector for each row of `weights`, which has a column for each row here."""
        sums: Floats = weights @ self.matrix
        return sums

    @abstractmethod
    def products(self, queries: "Storage") -> Floats:
        """queries × rows: the dot product of each query with each row."""

    @abstractmethod
    def scaled(self, factors: Floats) -> "Storage":
        """A copy with each row multiplied by its factor."""

    @abstractmethod
    def array(self) -> Floats:
        """The rows with every zero written out. Ask only for a few."""

    @abstractmethod
    def compact(self) -> Floats:
        """Short float64 rows with the same dot products, and so the same lengths and angles."""

    @abstractmethod
    def compact_limit(self) -> int:
        """The most rows that should be compacted at once, for the sake of memory and time."""

    @abstractmethod
    def whole(self, job: str) -> Floats:
        """All the rows as one dense matrix, for a `job` that cannot do without. It may refuse."""

    @abstractmethod
    def exposed(self) -> Matrix:
        """What a Python program gets as `model.vectors`."""

    @abstractmethod
    def summary(self) -> dict[str, Any]:
        """What `info` says of the storage."""

    @abstractmethod
    def _squared_lengths(self) -> Floats: ...


class Dense(Storage):
    """A NumPy array, which may be mapped from a file."""

    def products(self, queries: Storage) -> Floats:
        products: Floats = queries.matrix @ self.matrix.T
        return products

    def scaled(self, factors: Floats) -> Storage:
        return Dense((self.matrix * factors[:, None]).astype(self.matrix.dtype, copy=False))

    def array(self) -> Floats:
        return np.asarray(self.matrix)

    def compact(self) -> Floats:
        return np.array(self.matrix, np.float64)

    def compact_limit(self) -> int:
        fitting = _MAX_COMPACT_VALUES // self.dim
        return fitting if self.dim <= _MAX_COMPACT_WIDTH else min(fitting, _MAX_COMPACT_WIDTH)

    def whole(self, job: str) -> Floats:
        return self.array()

    def exposed(self) -> Matrix:
        view = self.matrix.view()
        view.flags.writeable = False
        return view

    def summary(self) -> dict[str, Any]:
        return {"sparse": False}

    def _squared_lengths(self) -> Floats:
        squares: Floats = np.einsum("ij,ij->i", self.matrix, self.matrix)
        return squares


class Sparse(Storage):
    """A SciPy sparse array: the long, mostly empty rows of tf-idf and PPMI."""

    has_short_rows = False

    def like(self, vectors: Floats) -> Storage:
        from scipy.sparse import csr_array

        return Sparse(csr_array(vectors))

    def products(self, queries: Storage) -> Floats:
        products: Floats = (self.matrix @ queries.matrix.T).toarray().T
        return products

    def scaled(self, factors: Floats) -> Storage:
        return Sparse((self.matrix * factors[:, None]).tocsr().astype(self.matrix.dtype))

    def array(self) -> Floats:
        array: Floats = self.matrix.toarray()
        return array

    def compact(self) -> Floats:
        """With the rows' dot products decomposed as Q Λ Qᵀ, the rows of Q √Λ have the same."""
        precise = self.in_float64()
        values, basis = np.linalg.eigh(precise.products(precise))
        short: Floats = basis * np.sqrt(np.maximum(values, 0))
        return short

    def compact_limit(self) -> int:
        return _MAX_COMPACT_WIDTH

    def whole(self, job: str) -> Floats:
        raise NotDenseError(
            f"{job} needs dense vectors, and these are sparse. Make the model with --svd."
        )

    def exposed(self) -> Matrix:
        return self.matrix

    def summary(self) -> dict[str, Any]:
        return {"sparse": True}

    def _squared_lengths(self) -> Floats:
        squares: Floats = self.matrix.power(2).sum(axis=1)
        return squares


def unit_rows(matrix: Floats) -> Floats:
    """A copy of a plain array with each row at length 1. Zero rows stay zero."""
    return Dense(matrix).unit().array()
