"""Sorting a word's uses into senses."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np

from w2v_cli.base.arrays import Array, Floats, Ints
from w2v_cli.embedding.means import UNKNOWN
from w2v_cli.model.matrices import unit_rows
from w2v_cli.statistics.kmeans import best_centres, centres_of, nearest_centres
from w2v_cli.statistics.unit_means import sums_by
from w2v_cli.uses.space import Space

SENSE_WINDOW = 12
_INNER_WINDOW = 4
"""The words this near to a use have double weight."""
_MOST_FITTED = 3000
_STARTS = 8
_MOST_SENSES, _USES_A_CLUSTER = 12, 15
_LEAST_SHARE = 0.04
_LEAST_DISTANCE = 0.4
"""A word has one sense unless two of its clusters are this far apart."""
_UNRELATED = 1.2
"""Clusters so far apart are senses, even if others are further."""
_SPLIT_RATIOS = {50: 0.9, 300: 0.62}
"""Further senses need this share of those two's distance, by the uses of the smallest."""


def sort_uses(space: Space, around: Ints, k: int | None, seed: int) -> tuple[Ints, Floats]:
    """Each use's sense, the commonest first, and its cosine with that sense's centre."""
    nearest = around.reshape(len(around), 2, -1)[:, :, :_INNER_WINDOW].reshape(len(around), -1)
    random = np.random.default_rng(seed)
    units = unit_rows(space.vectors(np.hstack([around, nearest])))
    fitted = random.permutation(len(units))[:_MOST_FITTED]
    if k and k <= 2:
        centres = _from_random_starts(units[fitted], k, random)
    else:
        centres = _distinct_centres(space, around[fitted], units[fitted], k, random)
    labels, cosines = nearest_centres(units, centres)
    _, labels, sizes = np.unique(labels, return_inverse=True, return_counts=True)
    return np.argsort(np.argsort(-sizes, kind="stable"))[labels], cosines


def _distinct_centres(
    space: Space, around: Ints, units: Floats, k: int | None, random: np.random.Generator
) -> Floats:
    """Make many clusters, and join the most alike until `k` are left, or else until all differ.

    Plain k-means would spend a third cluster on the uses that have only function words near them.
    """
    around = np.sort(around, axis=1)
    around[:, 1:][around[:, 1:] == around[:, :-1]] = UNKNOWN  # a word must not vouch for itself
    words = space.vectors(around.reshape(-1, 1)).reshape(*around.shape, -1)
    count = max(k or 2, min(_MOST_SENSES, len(units) // _USES_A_CLUSTER))
    centres = _from_random_starts(units, count, random)
    while len(centres) > (k or 1):
        sizes = np.bincount(nearest_centres(units, centres)[0], minlength=len(centres))
        if sizes.min() >= max(5, _LEAST_SHARE * len(units)):
            break
        centres = best_centres(units, [np.delete(centres, sizes.argmin(), axis=0)])
    labels = nearest_centres(units, centres)[0]
    steps = [*_joinings(words, around != UNKNOWN, units, labels)]
    if k:
        return centres_of(units, next((each for each, _ in steps if each.max() < k), labels))
    widest = max((distance for _, distance in steps), default=0)
    if widest < _LEAST_DISTANCE:
        return centres_of(units, np.zeros_like(labels))

    def is_distinct(labels: Ints, apart: float) -> bool:
        nearly = np.interp(
            np.bincount(labels).min(), list(_SPLIT_RATIOS), list(_SPLIT_RATIOS.values())
        )
        return bool(apart >= nearly * min(widest, _UNRELATED))

    return centres_of(units, next(step[0] for step in steps if is_distinct(*step)))


def _joinings(
    words: Floats, is_known: Array, units: Floats, labels: Ints
) -> Iterator[tuple[Ints, float]]:
    """Ever fewer clusters, each time with the distance of the nearest two, which are joined."""
    while count := (labels := np.unique(labels, return_inverse=True)[1]).max():
        judged = _labels_without_each(words, units, labels)
        means = [_mean_and_noise(words[(judged == n) & is_known]) for n in range(count + 1)]
        pairs = combinations(range(count + 1), 2)
        distances = {(a, b): _distance(*means[a], *means[b]) for a, b in pairs}
        kept, joined = min(distances, key=distances.__getitem__)
        yield labels, distances[kept, joined]
        labels = np.where(labels == joined, kept, labels)


def _labels_without_each(words: Floats, units: Floats, labels: Ints) -> Ints:
    """uses × neighbours: the cluster that a use would be in if it lacked that neighbour.

    k-means parts even uses that are all alike. A neighbour that had no say in the parting shows
    whether the clusters really differ.
    """
    totals = sums_by(labels, units, labels.max() + 1)
    rests = words.sum(axis=1, keepdims=True) - words
    cosines = rests @ unit_rows(totals).T
    own = unit_rows(totals[labels] - units)
    cosines[np.arange(len(labels)), :, labels] = np.einsum("und,ud->un", rests, own)
    found: Ints = cosines.argmax(axis=2)
    return found


def _mean_and_noise(vectors: Floats) -> tuple[Floats, float]:
    """The noise is what chance adds to the mean's squared length."""
    count = len(vectors)
    mean = vectors.sum(axis=0) / max(1, count)
    spread = np.einsum("ij,ij->", vectors, vectors) / max(1, count) - mean @ mean
    return mean, float(spread / (count - 1)) if count > 1 else np.inf


def _distance(first: Floats, first_noise: float, second: Floats, second_noise: float) -> float:
    """About 1 − the cosine of two means without their noise. It errs low, so doubt joins them."""
    noise = first_noise + second_noise
    gap = (first - second) @ (first - second) - 2 * noise
    return float(gap / (first @ first + second @ second - noise)) if gap > 0 else 0.0


def _from_random_starts(units: Floats, k: int, random: np.random.Generator) -> Floats:
    return best_centres(units, (units[random.permutation(len(units))[:k]] for _ in range(_STARTS)))
