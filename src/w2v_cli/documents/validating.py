"""`score --validate`: how well the scores agree with a column of labels or of ratings."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from w2v_cli.base.arrays import Array, Floats
from w2v_cli.base.errors import DataError
from w2v_cli.base.messages import flag, some_of
from w2v_cli.reading.corpus.groups import NO_VALUE, groups_of
from w2v_cli.reading.tables.cells import caseless, normal_form
from w2v_cli.statistics.intervals import Z_95, average_ranks, spearman


class Validation(NamedTuple):
    metric: str
    score: float
    low: float | None
    high: float | None
    documents: int


def validated(scores: Floats, cells: Sequence[str], column: str, value: str | None) -> Validation:
    groups = groups_of({column: cells}, flag.validate)
    known = (groups.of_documents != NO_VALUE) & ~np.isnan(scores)
    labels, scores = groups.of_documents[known], scores[known]
    if value is None and groups.positions and len(np.unique(labels)) > 1:
        rho, count = spearman(scores, np.array(groups.positions)[labels]), len(scores)
        if count < 4 or not abs(rho) < 1:
            return Validation("spearman", rho, None, None, count)
        margin = Z_95 * math.sqrt((1 + rho**2 / 2) / (count - 3))  # Bonett and Wright 2000
        low, high = (math.tanh(math.atanh(rho) + each) for each in (-margin, margin))
        return Validation("spearman", rho, low, high, count)
    names = [caseless(name) for name in groups.names]
    is_so = np.array([name == caseless(normal_form(value or "")) for name in names])[labels]
    if is_so.all() or not is_so.any():
        raise DataError(
            f"{flag.validate} needs a column of numbers, or COL=VALUE with a value that some "
            f"documents have and others lack. {column!r} has {some_of([*map(repr, groups.names)])}."
        )
    return Validation("auc", *_auc(scores, is_so), len(scores))


def _auc(scores: Floats, is_so: Array) -> tuple[float, float | None, float | None]:
    """With the interval of DeLong et al. (1988), taken on the scale of log odds."""
    ranks = average_ranks(scores)
    # For each document, the share of the other kind that score less.
    above = [(ranks[own] - average_ranks(scores[own])) / (~own).sum() for own in (is_so, ~is_so)]
    auc = float(above[0].mean())
    if auc in (0, 1) or min(map(len, above)) < 2:
        return auc, None, None
    error = math.sqrt(sum(each.var(ddof=1) / len(each) for each in above)) / (auc * (1 - auc))
    low, high = (1 / (1 + (1 / auc - 1) * math.exp(z * error)) for z in (Z_95, -Z_95))
    return auc, low, high
