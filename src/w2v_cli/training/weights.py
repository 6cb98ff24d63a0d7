"""The two matrices, laid out for training: split into shards, padded and aligned."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from w2v_cli.base.arrays import Floats, Ints
from w2v_cli.training.options import Recipe
from w2v_cli.training.rounds import Draw

CACHE_LINE_FLOATS = 16
SLICE = 2 * CACHE_LINE_FLOATS
"""Floats in a row of a slice of columns."""
SLICE_STRIDE = 2 * SLICE
"""From one word's row in a slice to the next word's."""
_FLOATS_AT_ONCE = 1 << 20


def padded(dim: int) -> int:
    return -(-dim // CACHE_LINE_FLOATS) * CACHE_LINE_FLOATS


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


def aligned_zeros(*shape: int) -> Floats:
    return _align(np.zeros(math.prod(shape) + CACHE_LINE_FLOATS, np.float32), shape)


def aligned_copy(matrix: Floats) -> Floats:
    copy = _align(np.empty(matrix.size + CACHE_LINE_FLOATS, np.float32), matrix.shape)
    copy[:] = matrix
    return copy


def _align(buffer: Floats, shape: tuple[int, ...]) -> Floats:
    """float32 that starts on a cache line, so that no vector load straddles two."""
    skip = -buffer.ctypes.data // 4 % CACHE_LINE_FLOATS
    return buffer[skip : skip + math.prod(shape)].reshape(shape)


@dataclass(frozen=True, eq=False)
class Weights:
    """`place_of` says where each word is. Padding stays zero."""

    inputs: Floats
    """v, the input vectors: shards × rows × padded dim, or more if the objective needs it."""
    outputs: Floats
    """u, the output vectors: the same shape."""
    words: int
    dim: int

    @classmethod
    def initial(cls, words: int, recipe: Recipe, spread: int, row_length: int) -> "Weights":
        shape = (recipe.shards, -(-words // recipe.shards), row_length)
        return cls(aligned_zeros(*shape), aligned_zeros(*shape), words, recipe.dim).started(
            recipe, spread
        )

    def started(self, recipe: Recipe, spread: int) -> "Weights":
        """With v uniform in ±0.5 × spread / dim. u stays zero."""
        for ranks, vectors in random_start(self.words, recipe, spread):
            self.inputs[self.at(ranks)] = vectors
        return self

    @property
    def shards(self) -> int:
        return len(self.inputs)

    def arrays(self) -> dict[str, Floats]:
        """Everything that training changes, by its name in a checkpoint."""
        return {"v": self.inputs, "u": self.outputs}

    def at(self, ranks: Ints) -> tuple[Any, ...]:
        """The index of these words' vectors in either matrix."""
        return *place_of(ranks, self.shards), slice(self.dim)

    def into_rank_order(self) -> tuple[Floats, Floats]:
        """v and u as words × dim. This reuses the matrices' memory, and so ends their training."""
        v, u = (_swapped(each) for each in (self.inputs, self.outputs))
        for rows in in_parts(np.arange(len(v)), v[0].size):
            shards = shard_of(rows[:, None] * self.shards + np.arange(self.shards), self.shards)
            v[rows], u[rows] = v[rows[:, None], shards], u[rows[:, None], shards]
        v, u = v.reshape(-1, v.shape[2]), u.reshape(-1, u.shape[2])
        return _unpadded(v[: self.words], self.dim), _unpadded(u[: self.words], self.dim)


@dataclass(frozen=True, eq=False)
class SlicedWeights(Weights):
    """slices × words × `SLICE`. The columns are spread evenly, and the rest of a row is padding."""

    both: Floats
    """A word's rows of v and u lie side by side, since it is a target where it is a context."""

    @classmethod
    def initial(cls, words: int, recipe: Recipe, spread: int, row_length: int) -> "Weights":
        both = aligned_zeros(row_length // SLICE, words, 2, SLICE)
        return cls(both[:, :, 0], both[:, :, 1], words, recipe.dim, both).started(recipe, spread)

    @property
    def shards(self) -> int:
        return 1

    def arrays(self) -> dict[str, Floats]:
        return {"both": self.both}

    def at(self, ranks: Ints) -> tuple[Any, ...]:
        columns, slices = np.divmod(np.arange(self.dim), len(self.inputs))
        return slices, ranks[:, None], columns

    def into_rank_order(self) -> tuple[Floats, Floats]:
        slices = len(self.both)
        by_word = _swapped(self.both.reshape(slices, self.words, SLICE_STRIDE))
        joined = by_word.reshape(self.words, 2, slices * SLICE)
        for ranks in in_parts(np.arange(self.words), joined[0].size):
            columns = by_word[ranks].swapaxes(1, 2)
            joined[ranks] = columns.reshape(len(ranks), 2, -1)
        v, u = _swapped(joined)
        return _unpadded(v, self.dim), _unpadded(u, self.dim)


def _unpadded(matrix: Floats, dim: int) -> Floats:
    """The first columns, packed in its own memory. BLAS then rounds as it does for a saved copy."""
    packed = matrix.reshape(-1)[: len(matrix) * dim].reshape(-1, dim)
    for rows in in_parts(np.arange(len(matrix)), dim):
        packed[rows] = matrix[rows, :dim]
    return packed


def _swapped(array: Floats) -> Floats:
    """Its first two axes exchanged, in its own memory. A strip at a time needs little room."""
    first, second, width = array.shape
    result, step = array.reshape(second, first, width), min(CACHE_LINE_FLOATS, -(-width // 8))
    for start in range(0, width, step):
        strip = slice(start, start + step)
        result[:, :, strip] = array[:, :, strip].swapaxes(0, 1).copy()
    return result


def random_start(
    words: int, recipe: Recipe, spread: int, draw: Draw = Draw.WEIGHTS
) -> Iterator[tuple[Ints, Floats]]:
    """Ranks with their initial input vectors, some at a time. They follow from the seed alone."""
    random = np.random.default_rng((recipe.seed, draw))
    for ranks in in_parts(np.arange(words), recipe.dim):
        uniform = random.random((len(ranks), recipe.dim), np.float32)
        yield ranks, spread * (uniform - 0.5) / recipe.dim


def in_parts(rows: Ints, dim: int) -> Iterator[Ints]:
    """The rows, a few megabytes of vectors at a time."""
    size = max(1, _FLOATS_AT_ONCE // dim)
    return (rows[start : start + size] for start in range(0, len(rows), size))
