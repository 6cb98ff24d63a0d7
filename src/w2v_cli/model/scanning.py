"""The nearest rows to many queries, in one pass over dense vectors.

A block of rows meets all the queries while its scores fit in the cache. Each query keeps its best
rows so far, and most blocks hold none better, which one look at the scores shows.
"""

import numpy as np

from w2v_cli.base.arrays import Floats, Ints
from w2v_cli.base.threads import ordered_map, single_threaded, usable_cores
from w2v_cli.model.storage import Storage

_SCORES_PER_BLOCK = 1 << 21
_LONGEST_BLOCK = 1 << 13


def nearest_rows(storage: Storage, units: Floats, top: int, rows: Ints) -> tuple[Ints, Floats]:
    """queries × top: the best of the ascending `rows`, and their cosines; equals in row order.

    `units` are the queries at length 1. There must be at least `top` rows, and none may be zero.
    """
    size = max(top, min(_LONGEST_BLOCK, _SCORES_PER_BLOCK // len(units)))
    found = np.zeros((len(units), top), np.intp)
    cosines = np.full((len(units), top), -np.inf, np.float32)

    def contenders(start: int) -> tuple[Ints, tuple[Ints, Ints, Floats]]:
        """The queries that gain, and for each gain its place among them, its row and its cosine."""
        block = rows[start : start + size]
        vectors = storage.take(block)
        vectors *= storage.inverse_norms[block, None]
        scores = units @ vectors.T
        # Earlier blocks may not be merged yet. A lower bar only lets in rows that the merge drops.
        bars = cosines[:, -1].copy()
        if np.isinf(bars).any() and len(block) >= top:
            bars = np.partition(scores, -top)[:, -top]
        bars = np.minimum(bars, 1)
        gaining = np.flatnonzero(scores.max(axis=1) >= bars)
        scores = scores[gaining]
        queries, places = np.divmod(np.flatnonzero(scores >= bars[gaining, None]), len(block))
        return gaining, (queries, block[places], np.clip(scores[queries, places], -1, 1))

    # The threads of BLAS would share only the products, and idle through the rest.
    with single_threaded():
        for gaining, gains in ordered_map(contenders, range(0, len(rows), size), usable_cores()):
            found[gaining], cosines[gaining] = _merged(found[gaining], cosines[gaining], *gains)
    return found, cosines


def _merged(
    found: Ints, cosines: Floats, queries: Ints, new_rows: Ints, new_cosines: Floats
) -> tuple[Ints, Floats]:
    """Each query's best of its old rows and its new ones. A stable sort keeps equals in order."""
    count, top = found.shape
    queries = np.concatenate([np.arange(count).repeat(top), queries])
    rows, scores = np.append(found, new_rows), np.append(cosines, new_cosines)
    order = np.lexsort((-scores, queries))
    kept = order[np.searchsorted(queries[order], np.arange(count))[:, None] + np.arange(top)]
    return rows[kept], scores[kept]
