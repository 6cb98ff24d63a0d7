"""Positive pointwise mutual information, with the smoothing of Levy, Goldberg and Dagan (2015)."""

import math
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from w2v_cli.base.arrays import Floats, Ints, Matrix
from w2v_cli.base.errors import DataError
from w2v_cli.base.memory import require_memory
from w2v_cli.base.messages import flag, log
from w2v_cli.counting.counts import Counts, reweigh
from w2v_cli.counting.options import PpmiOptions
from w2v_cli.model.model import Model
from w2v_cli.model.ranking import best


def ppmi_model(counts: Counts, options: PpmiOptions) -> Model:
    """max(0, log2(P(w, c) / (P(w) Pα(c))) − log2 shift), where Pα(c) ∝ count(c)^α.

    `add_k` is added to every cell, so a pair that was never seen can have a PPMI above 0.
    A word with no counts at all keeps a zero vector. Otherwise all such words would be identical.
    """
    matrix, k = counts.matrix, options.add_k
    if not matrix.nnz:
        raise DataError(
            "No two words share a line, so there is nothing to count. "
            f"{flag.context('paragraphs')} lets windows cross lines."
        )
    word_totals, context_shares = margins(matrix, k, options.alpha)

    def shifted_pmi(n: Floats, word: Ints, context: Ints) -> Floats:
        return pmi(n + k, word_totals[word], context_shares[context]) - math.log2(options.shift)

    if k:
        limits = np.where(matrix.sum(axis=1) > 0, k / (word_totals * options.shift), 0)
        matrix = _with_unseen(matrix, context_shares, limits, options)
    weights = reweigh(matrix, shifted_pmi)
    if not weights.nnz:
        log.warning(
            f"No pair is more frequent than chance and {flag.shift} ask, so every PPMI is 0."
        )
    return counts.model(
        "ppmi", weights, {"alpha": options.alpha, "add_k": k, "shift": options.shift}
    )


def margins(matrix: Matrix, k: float, alpha: float) -> tuple[Floats, Floats]:
    """Each word's total, and each context's share Pα(c), with k added to every cell."""
    smoothed = (matrix.sum(axis=0) + k * matrix.shape[0]) ** alpha
    return matrix.sum(axis=1) + k * matrix.shape[1], smoothed / smoothed.sum()


def pmi(counts: Floats, word_totals: Floats, context_shares: Floats) -> Floats:
    return np.log2(counts / (word_totals * context_shares))


def _with_unseen(matrix: Matrix, shares: Floats, limits: Floats, options: PpmiOptions) -> Matrix:
    """The counts, with a 0 stored for each unseen pair whose PPMI add-k lifts above 0.

    That happens where the context's share of all contexts is below the word's entry in `limits`.
    Storing those cells is enough for `reweigh` to score them, and the matrix stays sparse.
    """
    from scipy.sparse import csr_array

    rarest = np.argsort(shares)
    lengths = np.searchsorted(shares[rarest], limits)
    if options.memory_check:
        remedy = (
            f"Lower it, raise {flag.shift} or {flag.min_count}, or pass {flag.memory_check(False)}."
        )
        require_memory(48 * (int(lengths.sum()) + matrix.nnz), flag.add_k(options.add_k), remedy)
    columns = np.concatenate([np.sort(rarest[:length]) for length in lengths])
    starts = np.append(0, lengths.cumsum())
    marks = csr_array((np.ones(len(columns), np.int8), columns, starts), matrix.shape)
    # SciPy drops zeros from a sum, so they cannot be added directly. Add 1 to the doubled counts
    # in the marked cells, and then halve: the counts come back, and a lone 1 becomes a stored 0.
    union = 2 * matrix.astype(np.int64) + marks
    union.data //= 2
    return union


def default_min_pair_count(counts: Counts, rows: Sequence[int] = ()) -> int | dict[int, int]:
    """How often a pair must occur to be listed: one number, or one for each of the `rows`.

    PMI favours rare pairs and more text has more of them, so the minimum grows from 2 at 10,000
    tokens to 83 at 17 million. A word asked for by name may be too rare to reach that, so its own
    count sets a lower one.
    """
    if counts.table_order is not None:
        return 1
    frequencies = counts.vocabulary.counts
    for_corpus = math.ceil(math.sqrt(frequencies.sum()) / 50)
    for_words = {row: min(for_corpus, math.ceil(math.sqrt(frequencies[row]) / 4)) for row in rows}
    return for_words or for_corpus


def top_pairs(
    model: Model,
    counts: Counts,
    top: int | None,
    min_pair_count: int | Mapping[int, int],
    rows: Sequence[int] = (),
) -> Iterator[tuple[str, str, float, int]]:
    """Word, context, PPMI and count of the `top` cells of the matrix, or of each of the `rows`.

    A minimum that is given row by row is an automatic one. It is lowered if it would hide all
    of its word's pairs.
    """
    if top == 0:
        return
    asked: Sequence[int | None] = rows or (None,)
    for row in asked:
        weights, seen = _listable(model, counts, row)
        if isinstance(min_pair_count, int):
            least = min_pair_count
        else:
            assert row is not None
            least = min(min_pair_count[row], int(seen.multiply(weights > 0).max()) or 1)
        listed = weights.multiply(seen >= least).tocoo()
        whose = f" of {model.words[row]!r}" if row is not None and len(rows) > 1 else ""
        if not listed.nnz:
            log.info(f"No pair{whose} with a PPMI above 0 reaches {flag.min_pair_count(least)}.")
            continue
        if least > 1:
            log.info(f"Listing the pairs{whose} that reach {flag.min_pair_count(least)}.")
        cells = best(listed.data, top)
        words, contexts = listed.row[cells], listed.col[cells]
        found = zip(words, contexts, listed.data[cells], seen[words, contexts], strict=True)
        for word, context, ppmi, n in found:
            name = model.words[word if row is None else row]
            yield name, counts.columns[context], float(ppmi), int(n)


def _listable(model: Model, counts: Counts, row: int | None) -> tuple[Matrix, Matrix]:
    """The weights and the counts of one row, or of all rows for None.

    A word beside itself is no collocation, so in a corpus's matrix that cell's count becomes 0.
    """
    weights, seen = (m if row is None else m[[row]] for m in (model.storage.matrix, counts.matrix))
    if counts.table_order is None:
        from scipy.sparse import diags_array

        offset = row or 0
        seen = seen - diags_array(
            seen.diagonal(offset), offsets=offset, shape=seen.shape, dtype=seen.dtype
        )
    return weights, seen
