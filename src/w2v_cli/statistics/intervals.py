"""Rank correlation and 95% intervals.

They are written out here because importing `scipy.stats` takes longer than running them.
"""

import math
from collections.abc import Callable

import numpy as np

from w2v_cli.base.arrays import Array, Floats

RESAMPLES = 1000
Z_95 = 1.959963984540054
"""95% of a normal distribution lies within this many standard deviations of its mean."""


def average_ranks(values: Array) -> Floats:
    """Ranks from 1 up. Equal values share the mean of their ranks."""
    _, group, sizes = np.unique(values, return_inverse=True, return_counts=True)
    ranks: Floats = (np.cumsum(sizes) - (sizes - 1) / 2)[group]
    return ranks


def spearman(first: Array, second: Array) -> float:
    """Spearman's ρ, the correlation of the ranks. NaN unless both sides vary."""
    x, y = (average_ranks(values) - (len(values) + 1) / 2 for values in (first, second))
    spread = math.sqrt((x @ x) * (y @ y))
    return float(x @ y) / spread if spread else math.nan


def bootstrap_interval(statistic: Callable[..., float], *columns: Array) -> tuple[float, float]:
    """The 95% percentile interval of `statistic(*columns)`, over resamples of their rows."""
    return middle_95(bootstrap(statistic, *columns))


def bootstrap(statistic: Callable[..., float], *columns: Array) -> Floats:
    """The statistic of each resample. The seed is fixed, so that equal runs give equal values."""
    size, random = len(columns[0]), np.random.default_rng(0)
    resamples = (random.integers(size, size=size) for _ in range(RESAMPLES if size else 0))
    return np.array([statistic(*(c[rows] for c in columns)) for rows in resamples])


def proportion_interval(hits: int, trials: int) -> tuple[float, float]:
    """Wilson's 95% interval of hits / trials, which stays wide enough near 0 and 1."""
    if not trials:
        return math.nan, math.nan

    def lower_end(count: int) -> float:
        margin = Z_95 * math.sqrt(count * (trials - count) / trials + Z_95**2 / 4)
        return (count + Z_95**2 / 2 - margin) / (trials + Z_95**2) if count else 0.0

    return lower_end(hits), 1 - lower_end(trials - hits)


def middle_95(values: Floats) -> tuple[float, float]:
    """The values that cut off the lowest and the highest 2.5%. NaN is left out."""
    defined = np.sort(values[~np.isnan(values)])
    if not len(defined):
        return math.nan, math.nan
    tail = len(defined) // 40
    return float(defined[tail]), float(defined[-1 - tail])


def t_95(freedom: float) -> float:
    """`Z_95` for Student's t with so many degrees of freedom."""
    from scipy.special import stdtrit

    return float(stdtrit(freedom, 0.975))
