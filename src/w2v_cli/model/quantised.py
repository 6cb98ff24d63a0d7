"""Dense vectors held in 8 or 16 bits a number. Queries read them a block at a time."""

import functools
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np

from w2v_cli.base.arrays import Floats, Matrix
from w2v_cli.base.memory import require_memory
from w2v_cli.base.messages import flag
from w2v_cli.model.matrices import inverse_roots, squared_lengths
from w2v_cli.model.storage import Dense, Rows, Storage

Dtype: TypeAlias = Literal["float32", "float16", "int8"]
_NUMBERS_PER_BLOCK = 1 << 17
"""As float32 a block stays in the processor's cache until it has been multiplied."""


@dataclass(frozen=True, eq=False)
class Quantised(Storage):
    """A vector is its row of `matrix` times its scale."""

    scales: Floats
    rounded_from: str | None = None
    """The fingerprint of the model that these were rounded from."""

    def take(self, rows: Rows) -> Matrix:
        rows = np.asarray(rows, np.intp)
        return _as_float32(self.matrix[rows]) * self.scales[rows, None]

    def whole(self, job: str) -> Floats:
        return self._expanded

    @functools.cached_property
    def inverse_norms(self) -> Floats:
        blocks = (self.matrix[rows].astype(np.float32) for rows in _blocks(self.matrix))
        with np.errstate(all="ignore"):
            squares = np.concatenate(list(map(squared_lengths, blocks))) * self.scales * self.scales
        return inverse_roots(squares, self.take)

    def products(self, queries: Matrix) -> Floats:
        products = np.empty((len(queries), len(self.matrix)), np.result_type(queries, np.float32))
        # BLAS wakes its threads for each product of a batch, so those are fewer and larger.
        for rows in _blocks(self.matrix, 1 if len(queries) == 1 else 16):
            np.matmul(queries, _as_float32(self.matrix[rows]).T, out=products[:, rows])
        products *= self.scales
        return products

    @functools.cached_property
    def _expanded(self) -> Floats:
        require_memory(4 * self.matrix.size, "Expanding the vectors", "Use fewer words.")
        vectors: Floats = self.matrix * self.scales[:, None]
        return vectors


def with_dtype(storage: Storage, dtype: Dtype) -> Storage:
    """The same vectors, as nearly as that type can hold them."""
    if storage.matrix.dtype == dtype:
        return storage
    vectors = storage.whole(flag.dtype(dtype))
    if dtype == "float32":
        return Dense(vectors)
    storage.inverse_norms  # noqa: B018 (it refuses NaN, which int8 would hide)
    codes, scales = np.empty(vectors.shape, dtype), np.empty(len(vectors), np.float32)
    for rows in _blocks(vectors):
        largest = np.abs(vectors[rows]).max(axis=1)
        # A power of two changes no digit of a float, and brings any row into float16's range.
        scale = largest / 127 if dtype == "int8" else np.ldexp(1.0, np.frexp(largest)[1])
        scales[rows] = np.maximum(scale, np.finfo(np.float32).tiny)
        scaled = vectors[rows] / scales[rows, None]
        codes[rows] = np.rint(scaled) if dtype == "int8" else scaled
    return Quantised(codes, scales)


def _as_float32(codes: Matrix) -> Floats:
    """For finite numbers this equals `astype`, which is several times slower for float16."""
    if codes.dtype != np.float16:
        return np.asarray(codes, np.float32)
    bits = codes.view(np.int16).astype(np.int32)
    bits <<= 13  # lines up the fraction and the exponent with float32's
    bits &= ~(0b111 << 28)  # leaves one copy of the sign
    numbers: Floats = bits.view(np.float32)
    numbers *= 2.0 ** (127 - 15)  # the two types' exponent biases
    return numbers


def _blocks(matrix: Matrix, times: int = 1) -> Iterator[slice]:
    step = max(1, times * _NUMBERS_PER_BLOCK // matrix.shape[1])
    return (slice(start, start + step) for start in range(0, len(matrix), step))
