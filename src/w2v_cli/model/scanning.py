"""The nearest rows to many queries, in one pass over dense vectors.

A block of rows meets all the queries while its scores fit in the cache. Each query has a bar, the
worst of its best cosines so far. Few rows reach it, so the scores are read once, for the maximum
of each small group of rows, and only a group that reaches the bar is read again.
"""

import math
from typing import TypeAlias

import numpy as np

from w2v_cli.base.arrays import Floats, Ints
from w2v_cli.base.threads import blas_threads, ordered_map, single_threaded
from w2v_cli.model.storage import Storage

_SCORES_PER_BLOCK = 1 << 21
_LONGEST_BLOCK = 1 << 13
_GROUP = 16
Among: TypeAlias = Ints | slice | None
"""The rows that may be answers, ascending; the first so many; or all."""
_Contenders: TypeAlias = tuple[Ints, Ints, Floats]
"""The query, the row and the cosine of each."""


def nearest_rows(
    storage: Storage, units: Floats, top: int, among: Among = None
) -> tuple[Ints, Floats]:
    """queries × top: the best rows that are not zero, and their cosines; equals in row order.

    `units` are the queries at length 1. Where there are fewer than `top` rows, it gives them all.
    """
    rows = np.arange(storage.matrix.shape[0])[slice(None) if among is None else among]
    rows = rows[storage.inverse_norms[rows] > 0]
    top = min(top, len(rows))
    size = _GROUP * -(-min(_LONGEST_BLOCK, _SCORES_PER_BLOCK // len(units)) // _GROUP)
    found = np.zeros((len(units), top), np.intp)
    cosines = np.full((len(units), top), -np.inf, np.float32)

    def contenders(start: int) -> _Contenders:
        block = rows[start : start + size]
        vectors = storage.take(block)
        vectors *= storage.inverse_norms[block, None]
        # Earlier blocks may not be merged yet. A lower bar only lets in rows that the merge drops.
        queries, places, scores = _reaching(vectors @ units.T, cosines[:, -1].copy(), top)
        return queries, block[places], np.clip(scores, -1, 1)

    starts, waiting = range(0, len(rows), size), list[_Contenders]()
    # The threads of BLAS would share only the products, and idle through the rest.
    with single_threaded():
        for start, new in zip(starts, ordered_map(contenders, starts, blas_threads()), strict=True):
            waiting.append(new)
            # A merge sorts all the best so far, so it waits for as many contenders.
            if start == starts[-1] or sum(len(each[0]) for each in waiting) >= found.size:
                found[:], cosines[:] = _merged(found, cosines, waiting)
                waiting.clear()
    return found, cosines


def _reaching(scores: Floats, bars: Floats, top: int) -> _Contenders:
    """Those of the scores, rows × queries, that reach their query's bar."""
    group = math.gcd(len(scores), _GROUP)
    while group > 1 and len(scores) < 4 * top * group:  # few maxima would set a low first bar
        group //= 2
    # A group's rows lie far apart, so that taking the maxima is one long vectorised loop.
    grouped = scores.reshape(group, -1)
    maxima = grouped.max(axis=0).reshape(-1, len(bars))
    if np.isinf(bars).any() and len(maxima) >= top:
        bars = np.partition(maxima, -top, axis=0)[-top]
    bars = np.minimum(bars, 1)
    reached = np.flatnonzero(maxima >= bars)
    members, which = np.nonzero(grouped[:, reached] >= bars[reached % len(bars)])
    places, queries = np.divmod(members * maxima.size + reached[which], len(bars))
    return queries, places, scores[places, queries]


def _merged(found: Ints, cosines: Floats, new: list[_Contenders]) -> tuple[Ints, Floats]:
    """Each query's best of its old rows and its new ones. A stable sort keeps equals in order."""
    count, top = found.shape
    old = np.arange(count).repeat(top), found.ravel(), cosines.ravel()
    queries, rows, scores = map(np.concatenate, zip(old, *new, strict=True))
    # One float64 key, exact to 1e-12, sorts faster than two: the old rows are already in its order.
    order = np.argsort(4.0 * queries - np.maximum(scores, -2), kind="stable")
    kept = order[np.searchsorted(queries[order], np.arange(count))[:, None] + np.arange(top)]
    return rows[kept], scores[kept]
