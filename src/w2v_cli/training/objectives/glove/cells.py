"""GloVe's co-occurrence cells, kept on disk and split into rounds.

A hash of its two words gives each cell its round, so a round is a fair sample of the matrix.
Memory holds only a partial sum of the counts, or a few rounds.
"""

import functools
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from w2v_cli.base.arrays import Array, Ints, Matrix
from w2v_cli.base.progress import Progress, report_progress
from w2v_cli.base.threads import ordered_map
from w2v_cli.reading.corpus.reading import Corpus
from w2v_cli.reading.corpus.spill import Spill
from w2v_cli.reading.corpus.tallies import window_sums
from w2v_cli.training.options import Recipe
from w2v_cli.training.rounds import Draw
from w2v_cli.training.weights import place_of

_CELLS_IN_MEMORY = 6_000_000
_MOST_PAIRS_IN_A_ROUND = 1 << 24
_THREADS = 2  # each holds a round
_GOLDEN = np.uint64(0x9E3779B97F4A7C15)


class Cells(NamedTuple):
    """Block (p, q) is `table[starts[p, q]:][:counts[p, q]]`."""

    table: Ints
    """int32, cells × 3: the word's row in its shard, the context's, and a float32 count's bits."""
    starts: Ints
    counts: Ints
    seeds: Array

    def of_inputs(self, shards: slice) -> "Cells":
        starts, counts = self.starts[shards], self.counts[shards]
        table = self.table[starts[0, 0] :][: counts.sum()]
        return Cells(table, starts - starts[0, 0], counts, self.seeds[shards])

    def of_outputs(self, shards: slice) -> "Cells":
        return Cells(self.table, *(each[:, shards].copy() for each in self[1:]))


@dataclass(frozen=True, eq=False)
class CellRound:
    plan: "CellPlan"
    number: int
    part: int

    def read(self) -> Cells:
        first, counts = self.plan.parts[self.part]
        table = self.plan.spill.read(first, first + 3 * int(counts.sum())).reshape(-1, 3)
        seeds = self.random().integers(2**64, size=counts.shape, dtype=np.uint64)
        return Cells(table, counts.cumsum().reshape(counts.shape) - counts, counts, seeds)

    def random(self) -> np.random.Generator:
        return np.random.default_rng((self.plan.recipe.seed, Draw.TRAINING, self.number))


@dataclass(frozen=True, eq=False)
class CellPlan:
    """Each epoch takes the parts of the matrix in a new order."""

    recipe: Recipe
    spill: Spill
    parts: list[tuple[int, Ints]]
    """Where each starts in the spill, and how many cells each of its blocks has."""

    @property
    def rounds_per_epoch(self) -> int:
        return len(self.parts)

    @property
    def round_count(self) -> int:
        return len(self.parts) * self.recipe.epochs

    def rounds_from(self, first: int) -> Iterator[CellRound]:
        for number in range(first, self.round_count):
            epoch, place = divmod(number, len(self.parts))
            random = np.random.default_rng((self.recipe.seed, Draw.ORDER, epoch))
            yield CellRound(self, number, int(random.permutation(len(self.parts))[place]))


@contextmanager
def counted_cells(corpus: Corpus, recipe: Recipe) -> Iterator[CellPlan]:
    pairs = corpus.tokens_kept * recipe.window
    parts = max(
        -(-pairs // _MOST_PAIRS_IN_A_ROUND), min(1024, -(-pairs // 32 // recipe.round_size))
    )
    with closing(Spill("co-occurrence cells", 12)) as spill:
        with closing(Spill("co-occurrence cells", 12)) as partial:
            sums = window_sums(corpus, recipe.window, by_distance=True, most_cells=_CELLS_IN_MEMORY)
            bounds = np.array([_spill_by_part(upper, parts, partial) for upper in sums])
            merge = functools.partial(_merge, partial, len(corpus.vocabulary), recipe.shards)
            places = []
            for table, counts in ordered_map(
                merge, np.stack([bounds.T[:-1], bounds.T[1:]], 2), _THREADS
            ):
                places.append((spill.size, counts))
                spill.write(table.ravel(), at=spill.size)
                report_progress(Progress("Sorting", len(places), parts, "parts"))
        yield CellPlan(recipe, spill, places)


def _spill_by_part(upper: Matrix, parts: int, spill: Spill) -> Ints:
    """Append a partial sum's cells, sorted by part. Returns the parts' bounds in the spill."""
    cells = upper.tocoo()
    mixed = (cells.row.astype(np.uint64) * _GOLDEN + cells.col.astype(np.uint64)) * _GOLDEN
    part_of = (mixed >> np.uint64(32)) * np.uint64(parts) >> np.uint64(32)
    table, counts = _sorted_by(part_of, parts, cells.row, cells.col, cells.data)
    first = spill.size
    spill.write(table.ravel(), at=first)
    bounds: Ints = first + 3 * np.append(0, counts.cumsum())
    return bounds


def _merge(partial: Spill, words: int, shards: int, stretches: Ints) -> tuple[Ints, Ints]:
    """One part's cells, summed over the stretches that hold them, mirrored and sorted by block."""
    from scipy.sparse import csr_array

    found = np.concatenate([partial.read(*each) for each in stretches.tolist()]).reshape(-1, 3)
    upper = csr_array((found[:, 2].view(np.float32), (found[:, 0], found[:, 1])), (words, words))
    del found
    cells = (upper + upper.T).tocoo()
    shard = place_of(np.arange(words), shards)[0].astype(np.int32)
    (p, word_rows), (q, context_rows) = ((shard[side], side // shards) for side in cells.coords)
    table, counts = _sorted_by(p * shards + q, shards**2, word_rows, context_rows, cells.data)
    return table, counts.reshape(shards, shards)


def _sorted_by(
    keys: Array, kinds: int, rows: Ints, columns: Ints, data: Array
) -> tuple[Ints, Ints]:
    """The cells as a table in the order of their keys, and how many have each key."""
    keys = keys.astype(np.min_scalar_type(kinds - 1))  # NumPy sorts short integers in linear time
    table = np.stack([rows, columns, data.view(np.int32)], axis=1, dtype=np.int32)
    return table.take(np.argsort(keys, kind="stable"), axis=0), np.bincount(keys, minlength=kinds)
