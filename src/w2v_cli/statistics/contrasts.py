"""Which words set a group apart, allowing for the choice among many (Westfall and Young 1993)."""

from typing import NamedTuple

import numpy as np

from w2v_cli.base.arrays import Floats, Ints
from w2v_cli.statistics.regression import random_signs
from w2v_cli.statistics.unit_means import sums_by

_MOST_FLIPS, _FEWEST_FLIPS, _PRODUCTS = 1999, 199, 2e10
_FLIPS_AT_ONCE = 100


class Contrasts(NamedTuple):
    """Of each group's cosine with each word, against that of all the other groups."""

    t: Floats
    """groups × words: the difference, to first order, over its standard error."""
    errors: Floats
    largest: Floats
    """For each flip of the units' signs, the largest |t| of them all."""

    def judged(self, group: int, word: int, score: float) -> tuple[float, float, float]:
        """The ends of a simultaneous 95% interval, and the p-value."""
        own, error = self.t[group, word], self.errors[group, word]
        t, bar = min(own, score / error), np.quantile(self.largest, 0.95, method="higher")
        margin = bar * score / t if t > 0 else bar * error + max(0, score)
        p_value = (1 + int(np.count_nonzero(self.largest >= t))) / (1 + len(self.largest))
        return float(max(-2, score - margin)), float(min(2, score + margin)), p_value


def contrasts(
    sums: Floats, sizes: Ints, groups: Ints, units: Ints, words: Floats, seed: int
) -> Contrasts:
    """Each row is one unit's part of one group. `words` are unit vectors."""
    mean = sums.sum(axis=0) / sizes.sum()
    # Only what turns the mean changes a cosine.
    residuals = (sums - np.outer(sums @ mean / (mean @ mean), mean)) / np.linalg.norm(mean)
    residuals, count = residuals.astype(np.float32), groups.max() + 1
    work = count * sums.shape[1] * (len(sums) + len(words))
    flips = int(np.clip(_PRODUCTS / work, _FEWEST_FLIPS, _MOST_FLIPS))
    units = np.unique(units, return_inverse=True)[1]
    t, errors, largest = *np.zeros((2, count, len(words))), np.zeros(flips)
    for group in np.unique(groups):
        own = sizes[groups == group].sum()
        shares = np.where(groups == group, 1 / own, -1 / (sizes.sum() - own)).astype(np.float32)
        parts = sums_by(units, residuals * shares[:, None], units.max() + 1)
        errors[group] = np.sqrt(((words @ (parts.T @ parts)) * words).sum(axis=1).clip(1e-24))
        scaled = (words / errors[group, :, None]).astype(np.float32)
        random = np.random.default_rng(seed)  # the same flips for every group
        t[group] = scaled @ parts.sum(axis=0)
        for at in range(0, flips, _FLIPS_AT_ONCE):
            some = largest[at : at + _FLIPS_AT_ONCE]
            flipped = random_signs(random, len(some), len(parts)) @ parts @ scaled.T
            np.maximum(some, np.abs(flipped).max(axis=1) * (1 + 1e-5), out=some)
    return Contrasts(t, errors, largest)
