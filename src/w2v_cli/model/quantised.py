"""Dense vectors held in 8 or 16 bits a number. Queries read them a block at a time."""

import functools
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

import numpy as np

from w2v_cli.arrays import Floats, Matrix
from w2v_cli.memory import require_memory
from w2v_cli.model.storage import Dense, Rows, Storage

Dtype: TypeAlias = Literal["float32", "float16", "int8"]
_NUMBERS_PER_BLOCK = 1 << 17
"""As float32 a block stays in the processor's cache until it has been multiplied."""


@dataclass(frozen=True, eq=False)
class Quantised(Dense):
    """A vector is its row of `matrix` times its scale. Whatever is made from it is float32."""

    scales: Floats

    def take(self, rows: Rows) -> Storage:
        rows = np.asarray(rows, np.intp)
        return Dense(self.matrix[rows] * self.scales[rows, None])

    def first(self, rows: int, job: str) -> Storage:
        return Quantised(self.matrix[:rows], self.scales[:rows])

    def products(self, queries: Storage) -> Floats:
        asked = queries.array()
        products = np.empty((len(asked), len(self)), np.result_type(asked, np.float32))
        # BLAS wakes its threads for each product of a batch, so those are fewer and larger.
        for rows in _blocks(self, 1 if len(asked) == 1 else 16):
            np.matmul(asked, _as_float32(self.matrix[rows]).T, out=products[:, rows])
        products *= self.scales
        return products

    def plus(self, other: Storage, sign: int = 1) -> Storage:
        return self._expanded.plus(other, sign)

    def in_float64(self) -> Storage:
        return self._expanded.in_float64()

    def row_products(self, other: Storage) -> Floats:
        return self._expanded.row_products(other)

    def weighted_sums(self, weights: Matrix) -> Floats:
        return self._expanded.weighted_sums(weights)

    def scaled(self, factors: Floats) -> Storage:
        return self._expanded.scaled(factors)

    def array(self) -> Floats:
        return self._expanded.array()

    def compact(self) -> Floats:
        return self._expanded.compact()

    def exposed(self) -> Matrix:
        return self._expanded.exposed()

    def summary(self) -> dict[str, Any]:
        return {**super().summary(), "dtype": self.matrix.dtype.name}

    def _squared_lengths(self) -> Floats:
        blocks = (Dense(self.matrix[rows].astype(np.float32)) for rows in _blocks(self))
        squares: Floats = np.concatenate([block._squared_lengths() for block in blocks])
        return squares * self.scales * self.scales

    @functools.cached_property
    def _expanded(self) -> Dense:
        """For the jobs that need every vector at once."""
        require_memory(4 * self.matrix.size, "Expanding the vectors", "Use fewer words.")
        return Dense(self.matrix * self.scales[:, None])

    def __reduce__(self) -> tuple[Any, ...]:
        """An expanded copy is left behind."""
        return Quantised, (self.matrix, self.scales)


def with_dtype(storage: Storage, dtype: Dtype) -> Storage:
    """The same vectors, as nearly as that type can hold them."""
    if storage.matrix.dtype == dtype:
        return storage
    vectors = storage.whole(f"--dtype {dtype}")
    if dtype == "float32":
        return Dense(vectors)
    storage.inverse_norms  # noqa: B018 (it refuses NaN, which int8 would hide)
    codes, scales = np.empty(vectors.shape, dtype), np.empty(len(vectors), np.float32)
    for rows in _blocks(storage):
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


def _blocks(storage: Storage, times: int = 1) -> Iterator[slice]:
    step = max(1, times * _NUMBERS_PER_BLOCK // storage.dim)
    return (slice(start, start + step) for start in range(0, len(storage), step))
