"""Some cells of the matrix at each stage between the counts and the weights."""

from collections.abc import Sequence

import numpy as np

from w2v_cli.arrays import Array
from w2v_cli.counting.counts import Counts
from w2v_cli.counting.log_odds import log_odds_formula
from w2v_cli.counting.ppmi import margins, pmi
from w2v_cli.counting.tfidf import bm25_half_counts, term_weight
from w2v_cli.model.model import Model


def cells_at(
    stage: str, model: Model, counts: Counts, rows: Sequence[int], columns: Sequence[int]
) -> Array:
    """rows × columns. The PMI of a pair that was never seen is −∞."""
    options, chosen = model.facts.options, (list(rows), list(columns))
    if stage == "weights" and options.get("scheme") == "log-odds":  # the model keeps those above 0
        seen = counts.matrix[chosen[0]][:, chosen[1]].toarray()
        return log_odds_formula(counts.matrix, options["prior"])(seen, *np.ix_(*chosen))
    is_weighed = stage == "weights" and options.get("scheme") != "counts"
    matrix = model.storage.matrix if is_weighed else counts.matrix
    cells: Array = matrix[chosen[0]][:, chosen[1]].toarray()
    with np.errstate(divide="ignore", invalid="ignore"):
        if stage == "tf" and options["scheme"] == "bm25":
            halves = bm25_half_counts(matrix, options["k1"], options["b"])[chosen[1]]
            return np.where(cells > 0, cells / (cells + halves), 0)
        if stage == "tf":
            return np.where(cells > 0, term_weight(cells, np.ones(1), options["scheme"]), 0)
        if stage in ("joint", "pmi"):
            totals, shares = margins(matrix, options["add_k"], options["alpha"])
            cells = cells + options["add_k"]
            if stage == "pmi":
                return pmi(cells, totals[chosen[0], None], shares[chosen[1]])
            cells = cells / totals.sum()
    return cells


def with_margins(
    joint: Array, model: Model, counts: Counts, rows: Sequence[int], columns: Sequence[int]
) -> Array:
    """With a last column of P(word) and a last row of P(context), which sum the whole matrix."""
    totals, shares = margins(counts.matrix, model.facts.options["add_k"], alpha=1)
    by_word = np.column_stack([joint, totals[list(rows)] / totals.sum()])
    return np.vstack([by_word, [*shares[list(columns)], 1]])
