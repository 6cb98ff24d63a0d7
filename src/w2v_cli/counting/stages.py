"""Some cells of the matrix at each stage between the counts and the weights."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from w2v_cli.base.arrays import Array
from w2v_cli.counting.counts import Counts
from w2v_cli.counting.options import PpmiOptions, TfidfOptions
from w2v_cli.counting.ppmi import margins, pmi
from w2v_cli.counting.tfidf import bm25_half_counts, log_odds_formula, term_weight
from w2v_cli.model.matrices import as_array
from w2v_cli.model.model import Model


class WeightedCounts(NamedTuple):
    """A sparse model, with the counts that it was made from and the options that weighed them."""

    model: Model
    counts: Counts
    options: TfidfOptions | PpmiOptions

    def cells_at(self, stage: str, rows: Sequence[int], columns: Sequence[int]) -> Array:
        """rows × columns. The PMI of a pair that was never seen is −∞."""
        options, counts, rows, columns = self.options, self.counts.matrix, list(rows), list(columns)
        scheme = options.scheme if isinstance(options, TfidfOptions) else None
        if stage == "weights" and scheme not in ("counts", "log-odds"):
            return as_array(self.model.storage.matrix[rows][:, columns])
        cells = as_array(counts[rows][:, columns])
        if stage == "counts" or (stage, scheme) == ("weights", "counts"):
            return cells
        with np.errstate(divide="ignore", invalid="ignore"):
            if isinstance(options, PpmiOptions):
                totals, shares = margins(counts, options.add_k, options.alpha)
                cells = cells + options.add_k
                if stage == "joint":
                    return np.asarray(cells / totals.sum())
                return pmi(cells, totals[rows, None], shares[columns])
            if stage == "weights":  # the model keeps only the log-odds above 0
                return log_odds_formula(counts, options.prior)(cells, *np.ix_(rows, columns))
            if scheme == "bm25":
                halves = bm25_half_counts(counts, options.k1, options.b)[columns]
                return np.where(cells > 0, cells / (cells + halves), 0)
            return np.where(cells > 0, term_weight(cells, np.ones(1), options.scheme), 0)

    def with_margins(self, joint: Array, rows: Sequence[int], columns: Sequence[int]) -> Array:
        """With a last column of P(word) and a last row of P(context), over the whole matrix."""
        assert isinstance(self.options, PpmiOptions)
        totals, shares = margins(self.counts.matrix, self.options.add_k, alpha=1)
        by_word = np.column_stack([joint, totals[list(rows)] / totals.sum()])
        return np.vstack([by_word, [*shares[list(columns)], 1]])
