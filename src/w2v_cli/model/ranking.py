"""The best few of many scores, with ties broken the same way every time."""

from collections.abc import Iterator, Sequence
from typing import TypeVar

import numpy as np

from w2v_cli.arrays import Floats, Ints

Item = TypeVar("Item")
_SCORES_PER_BATCH = 1 << 23


def best(scores: Floats, top: int | None, exclude: Sequence[int] = ()) -> Ints:
    """Indices of the `top` highest scores (None: all), best first; equals in index order."""
    if top == 0:
        return np.empty(0, np.intp)
    wanted = len(scores) if top is None else top + len(exclude)
    # Sorting every score is slow. The `wanted`-th best of a sample is quick to find, and it is no
    # higher than the `wanted`-th best of all, so only the scores that reach it need sorting.
    sample = scores[:: max(1, len(scores) // (200 * max(1, wanted)))]
    if wanted < len(sample):
        candidates = np.flatnonzero(scores >= np.partition(sample, -wanted)[-wanted])
    else:
        candidates = np.arange(len(scores))
    order = candidates[np.argsort(-scores[candidates], kind="stable")][:wanted]
    for index in exclude:
        order = order[order != index]
    return order[:top]


def batches(queries: Sequence[Item], candidates: int) -> Iterator[Sequence[Item]]:
    """The queries in batches whose score matrices take a bounded amount of memory."""
    size = max(1, _SCORES_PER_BATCH // max(1, candidates))
    return (queries[start : start + size] for start in range(0, len(queries), size))
