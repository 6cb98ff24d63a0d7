"""The two matrices, laid out for training: dealt into shards, padded and aligned."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from w2v_cli.arrays import Floats, Ints
from w2v_cli.training.options import Recipe
from w2v_cli.training.rounds import Draw

CACHE_LINE_FLOATS = 16
_FLOATS_AT_ONCE = 1 << 20


def padded(dim: int) -> int:
    return -(-dim // CACHE_LINE_FLOATS) * CACHE_LINE_FLOATS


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
    """The word of rank r has row `r // shards` of shard `r % shards`. Padding stays zero."""

    inputs: Floats
    """v, the input vectors: shards × rows × padded dim, or more if the objective needs it."""
    outputs: Floats
    """u, the output vectors: the same shape."""
    words: int
    dim: int

    @classmethod
    def initial(cls, words: int, recipe: Recipe, spread: int, row_length: int) -> "Weights":
        """v uniform in ±0.5 × spread / dim, and u zero."""
        shape = (recipe.shards, -(-words // recipe.shards), row_length)
        weights = cls(aligned_zeros(*shape), aligned_zeros(*shape), words, recipe.dim)
        for ranks, vectors in random_start(words, recipe, spread):
            weights.inputs[weights.at(ranks)] = vectors
        return weights

    def arrays(self) -> dict[str, Floats]:
        """Everything that training changes, by its name in a checkpoint."""
        return {"v": self.inputs, "u": self.outputs}

    def at(self, ranks: Ints) -> tuple[Ints, Ints, slice]:
        """The index of these words' vectors in either matrix."""
        rows, shards = np.divmod(ranks, len(self.inputs))
        return shards, rows, slice(self.dim)

    def into_rank_order(self) -> tuple[Floats, Floats]:
        """v and u as words × dim. This reuses the matrices' memory, and so ends their training."""
        return self._unshard(self.inputs), self._unshard(self.outputs)

    def _unshard(self, matrix: Floats) -> Floats:
        shards, rows, width = matrix.shape
        by_rank = matrix.reshape(rows, shards, width)
        # A strip at a time, to need little room.
        for start in range(0, self.dim, CACHE_LINE_FLOATS):
            strip = slice(start, start + CACHE_LINE_FLOATS)
            by_rank[:, :, strip] = matrix[:, :, strip].swapaxes(0, 1).copy()
        return by_rank.reshape(-1, width)[: self.words, : self.dim]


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
