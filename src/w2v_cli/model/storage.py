"""How a model holds its vectors. Rows that are taken out are plain matrices: see matrices.py."""

import functools
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from w2v_cli.base.arrays import Floats, Ints, Matrix
from w2v_cli.base.errors import DataError
from w2v_cli.base.messages import flag
from w2v_cli.model.matrices import as_array, inverse_norms, is_sparse, products, unit_rows

Rows: TypeAlias = Sequence[int] | Ints

_SMALLEST_SAFE_LENGTH = 1e-30
"""Below this, a row's float32 products with a unit vector have lost digits."""


class NotDenseError(DataError):
    """A job needs all the vectors as one dense matrix, which this storage cannot give."""


@dataclass(frozen=True, eq=False)
class Storage(ABC):
    matrix: Matrix
    """rows × dim, in the storage's own form."""

    def take(self, rows: Rows) -> Matrix:
        """A float32 copy of some rows, which is sparse if the storage is."""
        return self.matrix[np.asarray(rows, np.intp)]

    def row(self, row: int) -> Floats:
        """A float32 copy of one, with every zero written out."""
        vector: Floats = as_array(self.take([row]))[0]
        return vector

    @abstractmethod
    def whole(self, job: str) -> Floats:
        """All the rows as one dense matrix, for a `job` that cannot do without. It may refuse."""

    @functools.cached_property
    def inverse_norms(self) -> Floats:
        """1 / length for each row, and 0 for a zero vector."""
        return inverse_norms(self.matrix)

    @functools.cached_property
    def zero_rows(self) -> Ints:
        return np.flatnonzero(self.inverse_norms == 0)

    def cosines(self, queries: Matrix) -> Floats:
        """queries × rows: the cosine of each query with each row."""
        scores = self.products(units := unit_rows(queries))
        scores *= self.inverse_norms
        if len(tiny := self._tiny_rows):
            scores[:, tiny] = products(units, unit_rows(self.take(tiny)))
        return np.minimum(np.maximum(scores, -1, out=scores), 1, out=scores)

    @functools.cached_property
    def _tiny_rows(self) -> Ints:
        return np.flatnonzero(self.inverse_norms > 1 / _SMALLEST_SAFE_LENGTH)

    def products(self, queries: Matrix) -> Floats:
        return products(queries, self.matrix)


class Dense(Storage):
    """A NumPy array, which may be mapped from a file."""

    def take(self, rows: Rows) -> Matrix:
        is_packed = self.matrix.flags.c_contiguous  # or NumPy's quicker `take` would copy it all
        return self.matrix.take(np.asarray(rows, np.intp), 0) if is_packed else super().take(rows)

    def row(self, row: int) -> Floats:
        vector: Floats = self.matrix[row].copy()
        return vector

    def whole(self, job: str) -> Floats:
        return np.asarray(self.matrix)


class Sparse(Storage):
    """A SciPy sparse array: the long, mostly empty rows of tf-idf and PPMI."""

    def whole(self, job: str) -> Floats:
        raise not_dense(job)


def not_dense(job: str) -> NotDenseError:
    return NotDenseError(
        f"{job} needs dense vectors, and these are sparse. Make the model with {flag.svd}."
    )


def stored(matrix: Matrix) -> Storage:
    return Sparse(matrix) if is_sparse(matrix) else Dense(matrix)
