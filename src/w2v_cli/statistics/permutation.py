"""A permutation test of whether groups' mean vectors differ. It permutes whole units.

unit_means.py says what a unit is.
"""

import math
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from w2v_cli.base.arrays import Floats, Ints
from w2v_cli.statistics.unit_means import squared_length, sums_by

MOST_GROUPS = 200
_MOST_PERMUTATIONS, _FEWEST_PERMUTATIONS, _PERMUTED_CELLS = 9999, 199, 5_000_000
_ENOUGH_HITS = 100
_BLOCK = 6
"""With a numeric control, a unit is permuted among so many of like value."""
_HIGHEST_POWER = 3
_INTRACLASS_CORRELATION = 0.1
"""About how far two vectors of one unit are correlated."""


class Difference(NamedTuple):
    distance: float | None
    """None if no group has two units, whose difference would show the noise."""
    p_value: float
    least_p_value: float
    """What the number of permutations allows."""


def difference(
    sums: Floats, sizes: Ints, groups: Ints, strata: Ints, numbers: Floats, seed: int
) -> Difference | None:
    """Whether the groups differ within the `strata`, given a smooth trend in each of `numbers`.

    None if those leave nothing to compare.
    """
    groups, strata = (np.unique(each, return_inverse=True)[1] for each in (groups, strata))
    random, weights = (
        np.random.default_rng(seed),
        sizes / (1 + _INTRACLASS_CORRELATION * (sizes - 1)),
    )
    design = _Design(weights, strata, numbers)
    if leaves_nothing(groups, strata, numbers):
        return None
    indicators = np.eye(groups.max() + 1)[groups]
    contrasts = _basis(design.residuals(indicators), math.sqrt(weights.sum()))
    blocks = _blocks(strata, numbers, indicators, random)
    least = _least_p_value(groups, blocks)
    if not contrasts.shape[1]:
        return None
    residuals = design.residuals(sums / sizes[:, None])
    # The scatter between groups, less what the scatter within them would give by chance.
    between, leverage = contrasts.T @ residuals, (contrasts**2).sum(axis=1)
    errors = ((residuals - contrasts @ between) ** 2).sum(axis=1)
    room = 1 - design.leverage - leverage
    # A unit that is alone in its group shows no noise, so it is taken to have the others'.
    variances = errors / np.maximum(room, 1e-9)
    variances[room < 1e-9] = errors.sum() / max(room.sum(), 1e-9)
    noise = leverage @ variances
    spread = (design.residuals(indicators) ** 2).sum()
    total = sums.sum(axis=0)
    square = squared_length(total @ total, sizes.sum(), (sums**2).sum(), (sizes**2).sum())
    # Over the groups' own squared lengths, since the means of unlike groups cancel in the total.
    scatter = (between**2).sum() - noise
    distance = float(scatter / spread / (square + max(0, scatter) / weights.sum()))
    scores = residuals * np.sqrt(weights)[:, None]
    p_value = max(least, _p_value(scores, weights, groups, blocks, random))
    return Difference(distance if room.sum() > 0.5 else None, p_value, least)


class _Design:
    """Weighted regression on the strata, and on a polynomial in each numeric control."""

    def __init__(self, weights: Floats, strata: Ints, numbers: Floats) -> None:
        self._weights, self._strata = weights[:, None], strata
        self._totals = np.bincount(strata, weights)[:, None]
        standard = (numbers - numbers.mean(axis=0)) / (numbers.std(axis=0) + 1e-30)
        highest = min(_HIGHEST_POWER, 1 + len(weights) // 20)  # few units can bear only a line
        powers = np.hstack([standard**power for power in range(1, highest + 1)])
        self._trends = _basis(self._within(powers), math.sqrt(weights.sum()))
        self.leverage = weights / self._totals[strata, 0] + (self._trends**2).sum(axis=1)

    def residuals(self, values: Floats) -> Floats:
        """Times the root of each weight."""
        within = self._within(values)
        left: Floats = within - self._trends @ (self._trends.T @ within)
        return left

    def _within(self, values: Floats) -> Floats:
        means = sums_by(self._strata, values * self._weights, len(self._totals)) / self._totals
        within: Floats = (values - means[self._strata]) * np.sqrt(self._weights)
        return within


def _basis(columns: Floats, scale: float) -> Floats:
    """Orthonormal, and without what is only rounding error beside the `scale`."""
    basis, lengths, _ = np.linalg.svd(columns, full_matrices=False)
    kept: Floats = basis[:, lengths > 1e-8 * scale]
    return kept


def leaves_nothing(groups: Ints, strata: Ints, numbers: Floats) -> bool:
    """Whether no units of different groups are alike in the controls."""
    return any(_separates(groups, strata, values) for values in (np.zeros(len(groups)), *numbers.T))


def _separates(groups: Ints, strata: Ints, values: Floats) -> bool:
    """Whether no two groups of a stratum overlap in these values, as with periods and years."""
    cells, cell_of = np.unique(np.column_stack([strata, groups]), axis=0, return_inverse=True)
    lows, highs = np.full(len(cells), np.inf), np.full(len(cells), -np.inf)
    np.minimum.at(lows, cell_of.ravel(), values)
    np.maximum.at(highs, cell_of.ravel(), values)
    order = np.lexsort((lows, cells[:, 0]))
    overlaps = (lows[order][1:] <= highs[order][:-1]) & (np.diff(cells[order, 0]) == 0)
    return not overlaps.any()


def _blocks(strata: Ints, numbers: Floats, indicators: Floats, random: np.random.Generator) -> Ints:
    """The units that are permuted among each other. This allows for what the regression misses."""
    if not numbers.size:
        return strata
    centred = numbers - numbers.mean(axis=0)
    predicted = centred @ np.linalg.lstsq(centred, indicators)[0]
    along = predicted @ np.linalg.svd(predicted, full_matrices=False)[2][0]
    order = np.lexsort((random.random(len(strata)), along, strata))
    sizes = np.bincount(strata)
    places = np.arange(len(strata)) - (sizes.cumsum() - sizes)[strata[order]]
    counts = np.maximum(sizes // _BLOCK, 1)
    blocks = np.empty_like(strata)
    own = places * counts[strata[order]] // sizes[strata[order]]
    blocks[order] = (counts.cumsum() - counts)[strata[order]] + own
    return blocks


def _least_p_value(groups: Ints, blocks: Ints) -> float:
    """Groups of equal sizes may swap places and be the same permutation."""
    table = np.zeros((groups.max() + 1, blocks.max() + 1), np.int64)
    np.add.at(table, (groups, blocks), 1)

    def log_orders(counts: list[int]) -> float:
        return sum(math.lgamma(count + 1) for count in counts)

    permutations = log_orders(table.sum(axis=0).tolist()) - log_orders(table[table > 1].tolist())
    swaps = log_orders(list(Counter(row.tobytes() for row in table).values()))
    return min(1.0, round(math.exp(swaps - permutations), 9))


def _p_value(
    scores: Floats, weights: Floats, groups: Ints, blocks: Ints, random: np.random.Generator
) -> float:
    """It stops early once the answer is plainly not small (Besag and Clifford 1991)."""
    from scipy.sparse import csc_array

    count, own = int(groups.max()) + 1, (scores**2).sum(axis=1)
    columns = np.column_stack([scores, own, weights])

    def statistics(permutations: Ints) -> Floats:
        """How well different units of a group agree."""
        cells = (permutations + count * np.arange(len(permutations))[:, None]).T.ravel()
        bounds = np.arange(len(groups) + 1) * len(permutations)
        shape = count * len(permutations), len(groups)
        totals = csc_array((np.ones(len(cells)), cells, bounds), shape) @ columns
        agreement = (np.einsum("ij,ij->i", *[totals[:, :-2]] * 2) - totals[:, -2]) / totals[:, -1]
        summed: Floats = agreement.reshape(len(permutations), count).sum(axis=1)
        return summed

    seen = statistics(groups[None])[0] - 1e-9 * own.sum() / weights.sum()
    hits = tries = 1
    for permutations in _permutations(groups, blocks, random):
        hits, tries = (
            hits + int((statistics(permutations) >= seen).sum()),
            tries + len(permutations),
        )
        if hits > _ENOUGH_HITS:
            break
    return hits / tries


def _permutations(groups: Ints, blocks: Ints, random: np.random.Generator) -> Iterator[Ints]:
    """Batches of the groups, shuffled within each block."""
    total = min(_MOST_PERMUTATIONS, max(_FEWEST_PERMUTATIONS, _PERMUTED_CELLS // len(groups)))
    size, order = max(1, min(500, 200_000 // len(groups))), np.argsort(blocks, kind="stable")
    for done in range(0, total, size):
        keys = blocks + random.random((min(size, total - done), len(groups)))
        permutations = np.empty(keys.shape, np.intp)
        permutations[:, order] = groups[np.argsort(keys, axis=1)]
        yield permutations
