"""Positive pointwise mutual information, with the smoothing of Levy, Goldberg and Dagan (2015)."""

import logging
import math
from collections.abc import Iterator, Sequence

import numpy as np

from w2v_cli.arrays import Floats, Ints, Matrix
from w2v_cli.counting.counts import Counts, reweigh
from w2v_cli.counting.options import PpmiOptions
from w2v_cli.errors import DataError
from w2v_cli.memory import require_memory
from w2v_cli.model.model import Model
from w2v_cli.model.ranking import best

log = logging.getLogger(__name__)


def ppmi_model(counts: Counts, options: PpmiOptions) -> Model:
    """max(0, log2(P(w, c) / (P(w) Pα(c))) − log2 shift), where Pα(c) ∝ count(c)^α.

    `add_k` is added to every cell, so a pair that was never seen can have a PPMI above 0.
    """
    matrix, k = counts.matrix, options.add_k
    if not matrix.nnz:
        raise DataError(
            "No two words share a line, so there is nothing to count. "
            "--context paragraphs lets windows cross lines."
        )
    word_totals = matrix.sum(axis=1) + k * matrix.shape[1]
    smoothed = (matrix.sum(axis=0) + k * matrix.shape[0]) ** options.alpha
    context_shares = smoothed / smoothed.sum()

    def shifted_pmi(n: Floats, word: Ints, context: Ints) -> Floats:
        ratio = (n + k) / (word_totals[word] * context_shares[context])
        pmi: Floats = np.log2(ratio) - math.log2(options.shift)
        return pmi

    if k:
        matrix = _with_unseen(matrix, context_shares, k / (word_totals * options.shift), options)
    weights = reweigh(matrix, shifted_pmi)
    if not weights.nnz:
        log.warning("No pair is more frequent than chance and --shift ask, so every PPMI is 0.")
    return counts.model(
        "ppmi", weights, {"alpha": options.alpha, "add_k": k, "shift": options.shift}
    )


def _with_unseen(matrix: Matrix, shares: Floats, limits: Floats, options: PpmiOptions) -> Matrix:
    """The counts, with a stored 0 wherever a context's share is below the word's limit."""
    from scipy.sparse import csr_array

    rarest = np.argsort(shares)
    lengths = np.searchsorted(shares[rarest], limits)
    if options.memory_check:
        remedy = "Lower it, raise --shift or --min-count, or pass --no-memory-check."
        require_memory(48 * (int(lengths.sum()) + matrix.nnz), f"--add-k {options.add_k:g}", remedy)
    columns = np.concatenate([np.sort(rarest[:length]) for length in lengths])
    starts = np.append(0, lengths.cumsum())
    marks = csr_array((np.ones(len(columns), np.int8), columns, starts), matrix.shape)
    # SciPy drops zeros from a sum, so each mark is a 1 beside a doubled count until the halving.
    union = 2 * matrix.astype(np.int64) + marks
    union.data //= 2
    return union


def default_min_pair_count(counts: Counts, rows: Sequence[int] = ()) -> int:
    """PMI favours rare pairs, and more text has more of them: 2 at 10k tokens, 83 at 17M.

    A word asked for by name may be too rare to reach that, so the rarest of `rows` lowers it.
    """
    if counts.table_order is not None:
        return 1
    frequencies = counts.vocabulary.counts
    for_corpus = math.sqrt(frequencies.sum()) / 50
    return math.ceil(min([for_corpus, *(math.sqrt(frequencies[row]) / 4 for row in rows)]))


def top_pairs(
    model: Model, counts: Counts, top: int | None, min_pair_count: int, rows: Sequence[int] = ()
) -> Iterator[tuple[str, str, float, int]]:
    """Word, context, PPMI and count of the highest cells, of all words or of `rows`."""
    if top == 0:
        return
    words = [model.words[row] for row in sorted(rows)] or model.words
    weights, seen = (m[sorted(rows)] if rows else m for m in (model.storage.matrix, counts.matrix))
    listed = weights.multiply(seen >= min_pair_count).tocoo()
    if counts.table_order is None:  # a word beside itself is no collocation, and counts twice
        listed.data[(np.sort(rows)[listed.row] if rows else listed.row) == listed.col] = 0
        listed.eliminate_zeros()
    if not listed.nnz:
        log.info(f"No pair with a PPMI above 0 reaches --min-pair-count {min_pair_count}.")
        return
    cells = best(listed.data, top)
    row, column = listed.row[cells], listed.col[cells]
    for word, context, ppmi, n in zip(
        row, column, listed.data[cells], seen[row, column], strict=True
    ):
        yield words[word], counts.columns[context], float(ppmi), int(n)
