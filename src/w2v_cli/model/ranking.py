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
    """rows × top: `best` for every row. `top` is at most the length of a row."""
    return np.array([best(row, top) for row in scores], np.intp).reshape(len(scores), top)


def batches(queries: Sequence[Item], candidates: int) -> Iterator[Sequence[Item]]:
    """The queries in batches whose score matrices take a bounded amount of memory."""
    size = max(1, _SCORES_PER_BATCH // max(1, candidates))
    return (queries[start : start + size] for start in range(0, len(queries), size))
