"""Groups of vectors that point the same way, by k-means."""

import math
import warnings
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from w2v_cli.base.arrays import Array, Floats, Ints, Matrix
from w2v_cli.base.errors import DataError, OptionError
from w2v_cli.base.messages import flag
from w2v_cli.base.threads import single_threaded
from w2v_cli.model.matrices import is_sparse, unit_rows

MAX_CLUSTERS = 2000
_MAX_AUTOMATIC = 100
_MAX_CENTRE_VALUES = 50_000_000
_MAX_STARTS = 10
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
    from sklearn.cluster import KMeans
    from sklearn.exceptions import ConvergenceWarning

    count = vectors.shape[0]
    k = min(k or automatic_count(count), count)
    units = _for_scikit_learn(unit_rows(vectors))
    if k * units.shape[1] > _MAX_CENTRE_VALUES:
        raise OptionError(
            f"{k:,} clusters of vectors this long are over the limit of {_MAX_CENTRE_VALUES:,} "
            f"values. Ask for fewer, or shorten sparse vectors with {flag.svd}."
        )
    random, size = np.random.default_rng(seed), max(_FEWEST_FITTED, _FITTED_EACH * k)
    some = units[np.sort(random.permutation(count)[:size])] if count > 2 * size else units
    starts = min(max(_PRODUCTS_FOR_STARTS // (units.size * k), 1), _MAX_STARTS)
    # Threads would add up the centres in an order of their own, and so round them differently.
    with single_threaded(), warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)  # of too few directions
        fitted = KMeans(k, n_init=starts, random_state=seed).fit(some)
        if some is not units:  # a sample finds the centres, and one round on all settles them
            fitted = KMeans(k, init=fitted.cluster_centers_, max_iter=1, tol=0, copy_x=False).fit(
                units
            )
        return Clustering.of(units, fitted.labels_)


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


def _for_scikit_learn(units: Matrix) -> Matrix:
    """Its sparse k-means wants 32-bit indices, and gives every centre a value for each column."""
    if is_sparse(units):
        units = units[:, np.unique(units.indices)]
        units.indices, units.indptr = units.indices.astype(np.int32), units.indptr.astype(np.int32)
    return units
