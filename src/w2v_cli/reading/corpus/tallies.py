"""Counting cells of a sparse matrix in a corpus, a block of text at a time."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np

from w2v_cli.base.arrays import Ints, Matrix
from w2v_cli.base.progress import Progress, report_progress
from w2v_cli.base.threads import ordered_map, usable_cores
from w2v_cli.reading.corpus.reading import Corpus

_CELLS_PER_BLOCK = 1 << 22
_MAX_THREADS = 4  # each holds a block
_DISTANCE_BITS = 10


def document_sums(corpus: Corpus) -> Matrix:
    """words × documents, of a corpus that was read `by_document`."""
    ends = corpus.document_ends

    def cells(start: int) -> Ints:
        ids = corpus.ids.read(start, start + _CELLS_PER_BLOCK)
        keys: Ints = ids.astype(np.int64) * len(ends) + owners(ends, start, start + len(ids))
        return keys[ids >= 0]

    starts = _block_starts(corpus, _CELLS_PER_BLOCK)
    shape = (len(corpus.vocabulary), len(ends))
    return next(_tally(cells, starts, shape, _count_type(corpus.tokens_kept)))


def owners(ends: Ints, start: int, stop: int) -> Ints:
    """For each position from `start` to `stop`, the number of the stretch that it lies in."""
    first, last = np.searchsorted(ends, [start, stop], side="right")
    lengths = np.diff(ends[first:last], prepend=start, append=stop)
    return np.repeat(np.arange(first, last + 1), lengths)


def window_sums(
    corpus: Corpus,
    window: int,
    *,
    by_distance: bool = False,
    most_cells: int | None = None,
) -> Iterator[Matrix]:
    """How often two words are within `window` places, in the upper triangle of words × words.

    With `by_distance`, a pair counts 1 / its distance. See `_tally` for `most_cells`.
    """
    words, size = len(corpus.vocabulary), _CELLS_PER_BLOCK // window

    def cells(start: int) -> Ints:
        """The pairs whose first token is in the block."""
        ids = corpus.ids.read(start, start + size + window)
        unbroken = ids[:size] >= 0
        keys = [np.empty(0, np.int64)]
        for distance in range(1, min(window + 1, len(ids))):
            right = ids[distance : distance + size]
            left = ids[: len(right)]
            unbroken = unbroken[: len(right)] & (right >= 0)
            if not unbroken.any():
                break
            pairs = np.minimum(left, right).astype(np.int64) * words + np.maximum(left, right)
            keys.append(
                pairs[unbroken] << _DISTANCE_BITS | distance if by_distance else pairs[unbroken]
            )
        return np.concatenate(keys)

    kind = np.float32 if by_distance else _count_type(2 * window * int(corpus.vocabulary.counts[0]))
    return _tally(cells, _block_starts(corpus, size), (words, words), kind, most_cells)


def _count_type(most: int) -> Any:
    return np.int32 if most < 2**31 else np.int64


def _block_starts(corpus: Corpus, size: int) -> Iterator[int]:
    for start in range(0, corpus.ids.size, size):
        report_progress(Progress("Counting", start, corpus.ids.size, "words"))
        yield start


def _tally(
    cells: Callable[[int], Ints],
    starts: Iterable[int],
    shape: tuple[int, int],
    kind: Any,
    most_cells: int | None = None,
) -> Iterator[Matrix]:
    """Count the keys, row × width + column, that `cells` finds in the block at each start.

    This yields one matrix or, to hold no more than about `most_cells`, several that add up to it.
    If `kind` is np.float32, each key has a distance in its lowest bits, and counts 1 / distance.
    Only sums of about equal size are added together, as in a merge sort, so the time is n log n.
    """
    from scipy.sparse import csr_array

    height, width = shape

    def count(start: int) -> Matrix:
        keys = cells(start)
        keys.sort()
        if kind == np.float32:
            shares, keys = 1 / (keys & (1 << _DISTANCE_BITS) - 1), keys >> _DISTANCE_BITS
        firsts = np.flatnonzero(np.diff(keys, prepend=-1))
        if kind == np.float32:
            repeats = np.add.reduceat(shares, firsts)
        else:
            repeats = np.diff(firsts, append=len(keys))
        distinct = keys[firsts]
        row_starts = np.searchsorted(distinct, np.arange(height + 1) * width).astype(np.int32)
        columns = (distinct % width).astype(np.int32)
        return csr_array((repeats.astype(kind), columns, row_starts), shape=shape)

    sums: list[Matrix] = []
    for part in ordered_map(count, starts, min(usable_cores(), _MAX_THREADS)):
        if most_cells and sum(each.nnz for each in sums) > most_cells:
            yield _take_total(sums)
        while sums and sums[-1].nnz < 2 * part.nnz:
            part = sums.pop() + part
        sums.append(part)
    yield _take_total(sums)


def _take_total(sums: list[Matrix]) -> Matrix:
    total = sums.pop()
    while sums:
        total = sums.pop() + total
    return total
