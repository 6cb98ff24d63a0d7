"""Rank correlation and 95% intervals.

They are written out here because importing `scipy.stats` takes longer than running them.
"""

import math
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from w2v_cli.base.arrays import Array, Floats

RESAMPLES = 1000
_BORROWED = 4
Z_95 = 1.959963984540054
"""95% of a normal distribution lies within this many standard deviations of its mean."""


def average_ranks(values: Array) -> Floats:
    """Ranks from 1 up. Equal values share the mean of their ranks."""
    _, group, sizes = np.unique(values, return_inverse=True, return_counts=True)
    return (np.cumsum(sizes) - (sizes - 1) / 2)[group]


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


def mean_intervals(
    groups: Sequence[Floats],
) -> Iterator[tuple[float | None, float | None, float | None]]:
    """Each group's mean, and the ends of its 95% interval.

    Student's is too narrow for a few skewed values, which often lack the rare large one. So a
    group's variance is raised, if it is low, toward that within all the groups.
    """
    squares = [float(((own - own.mean()) ** 2).sum()) if len(own) else 0 for own in groups]
    pooled = sum(squares) / max(1, sum(max(0, len(own) - 1) for own in groups))
    for own, square in zip(groups, squares, strict=True):
        mean, freedom = float(own.mean()) if len(own) else None, len(own) - 1
        if mean is None or not freedom:
            yield mean, None, None
            continue
        variance = max(square / freedom, (square + _BORROWED * pooled) / (freedom + _BORROWED))
        margin = t_95(freedom) * math.sqrt(variance / len(own))
        yield mean, mean - margin, mean + margin
