"""The two matrices, laid out for training: split into shards, padded and aligned."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from w2v_cli.base.arrays import Array, Floats, Ints
from w2v_cli.training.options import Recipe
from w2v_cli.training.rounds import Draw

LINE = 32
"""16-bit numbers in a cache line."""
SLICE = LINE
"""Numbers in a row of a slice of columns."""
SLICE_STRIDE = 2 * SLICE
"""From one word's row in a slice to the next word's."""
_FLOATS_AT_ONCE = 1 << 18


def padded(dim: int, dtype: DTypeLike) -> int:
    """Rounded up to whole cache lines."""
    line = 2 * LINE // np.dtype(dtype).itemsize
    return -(-dim // line) * line


def shard_of(ranks: Any, shards: int) -> Any:
    """Each run of `shards` ranks is assigned round-robin, starting at a shard that a hash picks.

    Always starting at the first would follow any pattern in the ranks. Two catalogues with equal
    counts alternate, so each would get shards of its own, and never be the other's negative.
    """
    mixed = (ranks // shards) * 0x5BD1E995 & 0x7FFFFFFF
    return (ranks + ((mixed ^ mixed >> 15) * 0x2C1B3C6D >> 16 & 0xFFFF)) % shards


def place_of(ranks: Ints, shards: int) -> tuple[Ints, Ints]:
    """Each word's shard, and its row there."""
    return shard_of(ranks.astype(np.int64), shards), ranks // shards


def aligned_zeros(dtype: DTypeLike, *shape: int) -> Array:
    """It starts on a cache line, so that no load straddles two. A load may pass its end by one."""
    buffer = np.zeros(math.prod(shape) + 2 * LINE, dtype)
    skip = -buffer.ctypes.data % (2 * LINE) // buffer.itemsize
    return buffer[skip : skip + math.prod(shape)].reshape(shape)


def aligned_copy(matrix: Array) -> Array:
    copy = aligned_zeros(matrix.dtype, *matrix.shape)
    copy[:] = matrix
    return copy


@dataclass(frozen=True, eq=False)
class Weights:
    """v and u, each shards × rows × row length. `at` says where a word is. Padding stays zero.

    They are floats, or 16-bit integers in the first half of the room that those will need. The
    other half takes no memory until training has ended.
    """

    rooms: tuple[Floats, ...]
    words: int
    dim: int
    bound: float | None
    """Integers stand for numbers within ± this. None for floats."""

    @classmethod
    def zeros(cls, words: int, recipe: Recipe, row_length: int, bound: float | None) -> "Weights":
        shape = (recipe.shards, -(-words // recipe.shards), row_length)
        return cls(tuple(aligned_zeros(np.float32, *shape) for _ in "vu"), words, recipe.dim, bound)

    @property
    def unit(self) -> float:
        """What a stored 1 stands for."""
        return self.bound / 2**15 if self.bound else 1.0

    @property
    def inputs(self) -> Array:
        return self._stored_in(self.rooms[0])

    @property
    def outputs(self) -> Array:
        return self._stored_in(self.rooms[1])

    @property
    def shards(self) -> int:
        return len(self.inputs)

    def stored(self, vectors: Floats) -> Array:
        """The vectors as the matrices would hold them."""
        return np.rint(vectors / self.unit).astype(np.int16) if self.bound else vectors

    def arrays(self) -> dict[str, Array]:
        """Everything that training changes, by its name in a checkpoint."""
        return dict(zip("vu", map(self._stored_in, self.rooms), strict=False))

    def at(self, ranks: Ints) -> tuple[Any, ...]:
        """The index of these words' vectors in either matrix."""
        return *place_of(ranks, self.shards), slice(self.dim)

    def by_line(self, values: Floats) -> Floats:
        """At each cache line of a shard, the value of the middle word that has that row."""
        middles = np.arange(self.inputs.shape[1]) * self.shards + self.shards // 2
        return values.take(middles, mode="clip").repeat(self.inputs.strides[1] // (2 * LINE))

    def into_rank_order(self) -> tuple[Floats, Floats]:
        """v and u as words × dim. This reuses the matrices' memory, and so ends their training."""
        v, u = _swapped(self.inputs), _swapped(self.outputs)
        for rows in in_parts(np.arange(len(v)), v[0].size):
            shards = shard_of(rows[:, None] * self.shards + np.arange(self.shards), self.shards)
            v[rows], u[rows] = v[rows[:, None], shards], u[rows[:, None], shards]
        v, u = v.reshape(-1, v.shape[2]), u.reshape(-1, u.shape[2])
        return self._as_floats(v[: self.words], self.rooms[0]), self._as_floats(
            u[: self.words], self.rooms[1]
        )

    def _stored_in(self, room: Floats) -> Array:
        return np.ndarray(room.shape, np.int16, room) if self.bound else room

    def _as_floats(self, matrix: Array, room: Floats) -> Floats:
        """The first columns, packed in the matrix's own room, from where it starts there."""
        packed = matrix.reshape(-1)[: len(matrix) * self.dim].reshape(-1, self.dim)
        for rows in (parts := list(in_parts(np.arange(len(matrix)), self.dim))):
            packed[rows] = matrix[rows, : self.dim]
        start = (matrix.ctypes.data - room.ctypes.data) // matrix.itemsize
        floats = room.reshape(-1)[start:][: packed.size].reshape(packed.shape)
        for rows in reversed(parts if self.bound else ()):  # so that none is lost before it is read
            floats[rows] = packed[rows] * np.float32(self.unit)
        return floats


class SlicedWeights(Weights):
    """slices × words × `SLICE`. The columns are spread evenly, and the rest of a row is padding.

    A word's rows of v and u lie side by side, since it is a target where it is a context.
    """

    @classmethod
    def zeros(cls, words: int, recipe: Recipe, row_length: int, bound: float | None) -> "Weights":
        both = aligned_zeros(np.float32, row_length // SLICE, words, 2, SLICE)
        return cls((both,), words, recipe.dim, bound)

    @property
    def inputs(self) -> Array:
        return self._stored_in(self.rooms[0])[:, :, 0]

    @property
    def outputs(self) -> Array:
        return self._stored_in(self.rooms[0])[:, :, 1]

    @property
    def shards(self) -> int:
        return 1

    def at(self, ranks: Ints) -> tuple[Any, ...]:
        columns, slices = np.divmod(np.arange(self.dim), len(self.inputs))
        return slices, ranks[:, None], columns

    def into_rank_order(self) -> tuple[Floats, Floats]:
        slices = len(both := self._stored_in(self.rooms[0]))
        by_word = _swapped(both.reshape(slices, self.words, SLICE_STRIDE))
        joined = by_word.reshape(self.words, 2, slices * SLICE)
        for ranks in in_parts(np.arange(self.words), joined[0].size):
            columns = by_word[ranks].swapaxes(1, 2)
            joined[ranks] = columns.reshape(len(ranks), 2, -1)
        v, u = _swapped(joined)
        outputs = self._as_floats(u, self.rooms[0])  # first, since v will grow over its integers
        return self._as_floats(v, self.rooms[0]), outputs


def _swapped(array: Array) -> Array:
    """Its first two axes exchanged, in its own memory. A strip at a time needs little room."""
    first, second, width = array.shape
    result, step = array.reshape(second, first, width), min(LINE, -(-width // 8))
    for start in range(0, width, step):
        strip = slice(start, start + step)
        result[:, :, strip] = array[:, :, strip].swapaxes(0, 1).copy()
    return result


def random_start(
    words: int, recipe: Recipe, spread: float, draw: Draw = Draw.WEIGHTS
) -> Iterator[tuple[Ints, Floats]]:
    """Ranks with their initial input vectors, some at a time. They follow from the seed alone."""
    random = np.random.default_rng((recipe.seed, draw))
    for ranks in in_parts(np.arange(words), recipe.dim):
        uniform = random.random((len(ranks), recipe.dim), np.float32)
        yield ranks, spread * (uniform - 0.5) / recipe.dim


def in_parts(rows: Ints, dim: int) -> Iterator[Ints]:
    """The rows, a megabyte of vectors at a time."""
    size = max(1, _FLOATS_AT_ONCE // dim)
    return (rows[start : start + size] for start in range(0, len(rows), size))
