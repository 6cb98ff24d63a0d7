"""Groups of vectors that point the same way, by k-means."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from w2v_cli.base.arrays import Array, Floats, Ints, Matrix
from w2v_cli.base.errors import DataError, OptionError
from w2v_cli.base.messages import flag
from w2v_cli.base.threads import single_threaded
from w2v_cli.model.matrices import as_array, is_sparse, products, unit_rows
from w2v_cli.statistics.unit_means import sums_by

MAX_CLUSTERS = 2000
_MAX_AUTOMATIC = 100
_MAX_CENTRE_VALUES = 50_000_000
_MAX_STARTS, _MAX_ROUNDS, _ROWS_AT_ONCE = 10, 100, 4096
_UNSETTLED_SHARE, _SAME_DIRECTION = 0.002, 1e-6
_FEWEST_FITTED, _FITTED_EACH = 12_000, 256
_PRODUCTS_FOR_STARTS = 300_000_000
"""Starts × stored values × k stays near this, so a large job gets one start."""


class Clustering(NamedTuple):
    labels: Ints
    """Each vector's cluster. 0 is the largest."""
    scores: Floats
    """Each vector's cosine with the mean of its cluster."""

    @classmethod
    def of(cls, units: Matrix, labels: Ints) -> "Clustering":
        """Of two equal clusters, the one with the earlier vector comes first."""
        _, first, dense, sizes = np.unique(
            labels, return_index=True, return_inverse=True, return_counts=True
        )
        labels, scores = np.argsort(np.lexsort((first, -sizes)))[dense], np.empty(len(labels), "f4")
        for members in np.split(
            np.argsort(labels, kind="stable"), np.sort(sizes)[::-1].cumsum()[:-1]
        ):
            own = units[members]
            scores[members] = own @ unit_rows(own.sum(axis=0)[None])[0]
        return cls(labels, scores.clip(-1, 1))

    def members(self) -> list[Ints]:
        """For each cluster, the positions of its vectors, the most typical first."""
        order = np.lexsort((-self.scores.round(6), self.labels))
        return np.split(order, np.cumsum(np.bincount(self.labels))[:-1])


def cluster_vectors(vectors: Matrix, k: int | None = None, seed: int = 0) -> Clustering:
    """k-means on the vectors at length 1. With no `k`, it is √(n / 2), and at most 100.

    There are fewer than `k` clusters if there are fewer directions.
    """
    count, units = vectors.shape[0], unit_rows(vectors)
    k = min(k or automatic_count(count), count)
    if is_sparse(units):  # a centre has a value for every column
        units = units[:, np.unique(units.indices)]
    if k * units.shape[1] > _MAX_CENTRE_VALUES:
        raise OptionError(
            f"{k:,} clusters of vectors this long are over the limit of {_MAX_CENTRE_VALUES:,} "
            f"values. Ask for fewer, or shorten sparse vectors with {flag.svd}."
        )
    random, size = np.random.default_rng(seed), max(_FEWEST_FITTED, _FITTED_EACH * k)
    some = units[np.sort(random.permutation(count)[:size])] if count > 2 * size else units
    starts = min(max(_PRODUCTS_FOR_STARTS // (units.size * k), 1), _MAX_STARTS)
    with single_threaded():
        centres = best_centres(some, (_spread_out(some, k, random) for _ in range(starts)))
        if some is not units:  # a sample finds the centres, and one round on all settles them
            if len(centres) < k:  # the sample was of a few vectors, many times over
                centres = best_centres(units, [_spread_out(units, k, random)])
            centres = centres_of(units, nearest_centres(units, centres)[0])
        return Clustering.of(units, nearest_centres(units, centres)[0])


def best_centres(units: Matrix, starts: Iterable[Floats]) -> Floats:
    """Lloyd's algorithm on the sphere, from each start. The nearest fit wins.

    scikit-learn's takes longer to import than most of these jobs take to run.
    """
    fits = []
    for centres in starts:
        labels, cosines = nearest_centres(units, centres)
        for _ in range(_MAX_ROUNDS):
            last, centres = labels, centres_of(units, labels)
            labels, cosines = nearest_centres(units, centres)
            if np.count_nonzero(labels != last) <= _UNSETTLED_SHARE * len(labels):
                break
        fits.append((cosines.sum(), centres))
    return max(fits, key=lambda fit: fit[0])[1]


def centres_of(units: Matrix, labels: Ints) -> Floats:
    """A unit vector for each label that is in use."""
    sums = sums_by(labels, units, labels.max() + 1)
    return as_array(unit_rows(sums[np.flatnonzero(np.bincount(labels))]))


def nearest_centres(units: Matrix, centres: Floats) -> tuple[Ints, Floats]:
    """Each vector's nearest centre, and its cosine with that."""
    labels, best = np.empty(units.shape[0], np.intp), np.empty(units.shape[0])
    columns = np.ascontiguousarray(centres.T)
    for start in range(0, len(labels), _ROWS_AT_ONCE):
        rows = slice(start, start + _ROWS_AT_ONCE)
        cosines = units[rows] @ columns
        labels[rows] = cosines.argmax(axis=1)
        best[rows] = cosines[np.arange(len(cosines)), labels[rows]]
    return labels, best


def _spread_out(units: Matrix, k: int, random: np.random.Generator) -> Floats:
    """Greedy k-means++: each centre is the best of a few drawn far from the earlier ones."""
    chosen, gaps = list[int](), np.full(units.shape[0], 2, np.float32)
    while len(chosen) < k and gaps.max() > _SAME_DIRECTION:
        weights = gaps.cumsum(dtype=float)
        drawn = weights.searchsorted(weights[-1] * random.random(2 + int(math.log(k))))
        new_gaps = (1 - products(units[drawn], units)).clip(0, gaps)
        chosen.append(drawn[winner := new_gaps.sum(axis=1).argmin()])
        gaps = new_gaps[winner]
    return as_array(units[chosen])


def in_majority(vectors: Matrix, categories: Sequence[str]) -> Array:
    """Whether each vector is of its cluster's commonest category. The share that are is the purity.

    There are as many clusters as categories. One category would always be pure, so it is refused.
    """
    names, truth = np.unique(categories, return_inverse=True)
    if not len(truth):
        return np.zeros(0, bool)
    if not 1 < len(names) <= MAX_CLUSTERS:
        raise DataError(
            f"Purity needs 2 to {MAX_CLUSTERS:,} categories, and {len(names):,} are covered."
        )
    labels = cluster_vectors(vectors, len(names)).labels
    counts = np.zeros((len(names), len(names)), np.int64)
    np.add.at(counts, (labels, truth), 1)
    return np.asarray(truth == counts.argmax(axis=1)[labels])


def automatic_count(vectors: int) -> int:
    return min(max(round(math.sqrt(vectors / 2)), 2), _MAX_AUTOMATIC)
