"""GloVe's co-occurrence cells, kept on disk and split into rounds.

A hash of its two words gives each cell its round, so a round is a fair sample of the matrix.
Memory holds only a partial sum of the counts, or a few rounds.
"""

import functools
from collections.abc import Iterator
from contextlib import closing, contextmanager

import numpy as np

from w2v_cli.base.arrays import Array, Ints, Matrix
from w2v_cli.base.progress import Progress, report_progress
from w2v_cli.base.threads import ordered_map
from w2v_cli.reading.corpus.reading import Corpus
from w2v_cli.reading.corpus.spill import Spill
from w2v_cli.reading.corpus.tallies import window_sums
from w2v_cli.training.options import Recipe
from w2v_cli.training.rounds import AnyPlan
from w2v_cli.training.weights import place_of

_CELLS_IN_MEMORY = 6_000_000
_MOST_PAIRS_IN_A_ROUND = 1 << 24
_THREADS = 2  # each holds a round
_GOLDEN = np.uint64(0x9E3779B97F4A7C15)


class CellPlan(AnyPlan):
    """A round is one part of the matrix, which the spill holds as a table sorted by block.

    A cell is three int32: the word's row in its shard, the context's, and a float32 count's bits.
    """

    def __init__(self, recipe: Recipe, spill: Spill, places: list[tuple[int, Ints]]) -> None:
        super().__init__(recipe, len(places), rounds_per_epoch=len(places))
        self.spill, self._places = spill, places

    def place_of(self, round: int) -> tuple[int, Ints]:
        """Where its table starts in the spill, and how many cells each of its blocks has."""
        return self._places[self.parts_of(round).item()]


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
