"""The best few of many scores, with ties broken the same way every time."""

from collections.abc import Iterator, Sequence
from typing import TypeVar

import numpy as np

from w2v_cli.base.arrays import Floats, Ints

Item = TypeVar("Item")
LOWEST = float(np.finfo(np.float32).min)
"""As the `least` score, it leaves out those of −∞."""
_SCORES_PER_BATCH = 1 << 23


def best(
    scores: Floats, top: int | None, exclude: Sequence[int] = (), least: float = -np.inf
) -> Ints:
    """Indices of the `top` highest scores (None: all), best first; equals in index order.

    Scores below the `least` are left out.
    """
    if top == 0:
        return np.empty(0, np.intp)
    wanted = len(scores) if top is None else top + len(exclude)
    # Sorting every score is slow. The `wanted`-th best of a sample is quick to find, and it is no
    # higher than the `wanted`-th best of all, so only the scores that reach it need sorting.
    sample = scores[:: max(1, len(scores) // (200 * max(1, wanted)))]
    if wanted < len(sample):
        (sample := sample.copy()).partition(-wanted)
        least = max(least, sample[-wanted])
    (candidates,) = (scores >= least).nonzero()
    order = candidates[(-scores[candidates]).argsort(kind="stable")[:wanted]]
    for index in exclude:
        order = order[order != index]
    return order[:top]


def best_of_rows(scores: Floats, top: int) -> Ints:
    """rows × top: `best` for every row at once. `top` is from 1 to the length of a row."""
    count, length = scores.shape
    # A group is every `groups`-th score. The `top`-th best of the groups' maxima is a bar that
    # all the wanted scores reach, so only the few groups that reach it are read a second time.
    groups = max(top, length // 8)
    maxima = scores[:, :groups].copy()
    for start in range(groups, length, groups):
        part = scores[:, start : start + groups]
        np.maximum(maxima[:, : part.shape[1]], part, out=maxima[:, : part.shape[1]])
    bars = np.partition(maxima, -top, axis=1)[:, -top, None]
    rows, firsts = np.divmod(np.flatnonzero(maxima >= bars), groups)
    members = firsts[:, None] + np.arange(0, length, groups)
    values = scores.take(rows[:, None] * length + members, mode="clip")
    kept = (values >= bars[rows]) & (members < length)
    rows, columns = rows.repeat(kept.sum(axis=1)), members[kept]
    order = np.lexsort((columns, -values[kept], rows))
    found: Ints = columns[order[np.searchsorted(rows, np.arange(count))[:, None] + np.arange(top)]]
    return found


def batches(queries: Sequence[Item], candidates: int) -> Iterator[Sequence[Item]]:
    """The queries in batches whose score matrices take a bounded amount of memory."""
    size = max(1, _SCORES_PER_BATCH // max(1, candidates))
    return (queries[start : start + size] for start in range(0, len(queries), size))
