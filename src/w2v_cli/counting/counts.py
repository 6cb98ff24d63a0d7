"""Sparse counts of words in documents, and of words near words."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from w2v_cli.arrays import Floats, Ints, Matrix
from w2v_cli.corpus.reading import Corpus
from w2v_cli.corpus.vocabulary import Vocabulary
from w2v_cli.model.facts import Facts
from w2v_cli.model.model import Model
from w2v_cli.model.storage import Sparse
from w2v_cli.parallel import ordered_map, usable_cores
from w2v_cli.progress import OnProgress, Progress
from w2v_cli.text.options import TextOptions
from w2v_cli.text.tokens import TextRules

_CELLS_PER_BLOCK = 1 << 22
_CELLS_PER_FORMULA = 1 << 18
_ROUNDING_ERROR = 1e-12
_MAX_THREADS = 4  # each holds a block


@dataclass(frozen=True, eq=False, kw_only=True)
class Counts:
    vocabulary: Vocabulary
    rules: TextRules
    matrix: Matrix
    """Integers, words × columns, CSR with sorted rows."""
    columns: list[str]
    """The documents' names, or the context words."""
    options: Mapping[str, Any]
    """Those that shaped the counts, as a model keeps them."""
    tokens: int | None = None
    digest: str | None = None
    table_order: Sequence[int] | None = None
    """The rows as the user's table had them, if the counts came from one."""

    def model(self, kind: str, weights: Matrix, options: Mapping[str, Any]) -> Model:
        """The model of these counts, once they have been turned into `weights`."""
        facts = Facts(
            kind=kind, options={**self.options, **options}, tokens=self.tokens, digest=self.digest
        )
        return Model(
            vocabulary=self.vocabulary, storage=Sparse(weights), facts=facts, rules=self.rules
        )


def count_in_documents(corpus: Corpus, options: TextOptions, progress: OnProgress) -> Counts:
    """The term-document matrix of a corpus that was read `by_document`."""
    ends = corpus.document_ends

    def cells(start: int) -> Ints:
        ids = corpus.ids.read(start, start + _CELLS_PER_BLOCK)
        keys: Ints = ids.astype(np.int64) * len(ends) + _owners(ends, start, start + len(ids))
        return keys[ids >= 0]

    starts = _starts(corpus, _CELLS_PER_BLOCK, progress)
    matrix = _tally(cells, starts, (len(corpus.vocabulary), len(ends)), corpus.tokens_kept)
    return _counts_of(corpus, options, matrix, corpus.document_names)


def count_in_windows(
    corpus: Corpus, options: TextOptions, window: int, progress: OnProgress
) -> Counts:
    """How often each word has each other word within `window` places, on either side."""
    words, size = len(corpus.vocabulary), _CELLS_PER_BLOCK // window

    def cells(start: int) -> Ints:
        """The pairs whose first token is in the block; each once, in the upper triangle."""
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
            keys.append(pairs[unbroken])
        return np.concatenate(keys)

    most = 2 * window * int(corpus.vocabulary.counts[0])
    upper = _tally(cells, _starts(corpus, size, progress), (words, words), most)
    matrix = upper + upper.T.tocsr()
    return _counts_of(
        corpus, options, matrix, corpus.vocabulary.words, window=window, context=options.context
    )


def _starts(corpus: Corpus, size: int, progress: OnProgress) -> Iterator[int]:
    for start in range(0, corpus.ids.size, size):
        progress(Progress("Counting", start, corpus.ids.size, "words"))
        yield start


def _tally(
    cells: Callable[[int], Ints], starts: Iterable[int], shape: tuple[int, int], most: int
) -> Matrix:
    """Count the keys, row × width + column, that `cells` finds in the block at each start.

    No count may exceed `most`. Only sums of about equal size are added together, as in a merge
    sort, so the time is n log n and the memory a small multiple of the result.
    """
    from scipy.sparse import csr_array

    height, width = shape
    dtype = np.int32 if most < 2**31 else np.int64

    def count(start: int) -> Matrix:
        keys = cells(start)
        keys.sort()
        firsts = np.flatnonzero(np.diff(keys, prepend=-1))
        repeats, distinct = np.diff(firsts, append=len(keys)).astype(dtype), keys[firsts]
        row_starts = np.searchsorted(distinct, np.arange(height + 1) * width).astype(np.int32)
        return csr_array((repeats, (distinct % width).astype(np.int32), row_starts), shape=shape)

    sums: list[Matrix] = []
    for part in ordered_map(count, starts, min(usable_cores(), _MAX_THREADS)):
        while sums and sums[-1].nnz < 2 * part.nnz:
            part = sums.pop() + part
        sums.append(part)
    total = sums.pop()
    while sums:
        total = sums.pop() + total
    return total


def _counts_of(
    corpus: Corpus, options: TextOptions, matrix: Matrix, columns: list[str], **more: object
) -> Counts:
    return Counts(
        vocabulary=corpus.vocabulary,
        rules=corpus.rules,
        matrix=matrix,
        columns=columns,
        options={"min_count": corpus.min_count, "max_vocab": options.max_vocab, **more},
        tokens=corpus.tokens_read,
        digest=corpus.digest,
    )


def reweigh(matrix: Matrix, formula: Callable[[Floats, Ints, Ints], Floats]) -> Matrix:
    """float32 CSR of `formula(counts, rows, columns)` for the cells seen, less those not above 0.

    The formula gets a stretch of cells at a time, so its float64 temporaries stay small.
    """
    from scipy.sparse import csr_array

    weights = np.empty(matrix.nnz, np.float32)
    for start in range(0, matrix.nnz, _CELLS_PER_FORMULA):
        stop = min(start + _CELLS_PER_FORMULA, matrix.nnz)
        rows = _owners(matrix.indptr[1:], start, stop)
        values = formula(matrix.data[start:stop].astype(float), rows, matrix.indices[start:stop])
        weights[start:stop] = np.where(values > _ROUNDING_ERROR, values, 0)
    result = csr_array((weights, matrix.indices.copy(), matrix.indptr.copy()), shape=matrix.shape)
    result.eliminate_zeros()
    return result


def _owners(ends: Ints, start: int, stop: int) -> Ints:
    """For each position from `start` to `stop`, the number of the stretch that it lies in."""
    first, last = np.searchsorted(ends, [start, stop], side="right")
    lengths = np.diff(ends[first:last], prepend=start, append=stop)
    return np.repeat(np.arange(first, last + 1), lengths)
