"""The mean of vectors that come in units whose members are alike.

A unit is a document or a speaker. It is given by the sum of its vectors and their number.
"""

import numpy as np

from w2v_cli.base.arrays import Floats, Ints
from w2v_cli.statistics.intervals import t_95

_SHORTEST = 0.25
"""The correction takes at most the rest of a squared length, since with few units it is noisy."""


def sums_by(labels: Ints, rows: Floats, count: int) -> Floats:
    """count × columns: the sum of the rows that have each label."""
    from scipy.sparse import csr_array

    ones = np.ones(len(labels), rows.dtype)
    sums: Floats = csr_array((ones, (labels, np.arange(len(labels)))), (count, len(labels))) @ rows
    return sums


def directions_of(totals: Floats, sizes: Floats, own: Floats, own_sizes: Floats) -> Floats:
    """Each mean, over its length without the noise. Its product with a unit vector is a cosine.

    Noise makes a mean longer, so a small group would otherwise seem far from every word. `own` and
    `own_sizes` are the sums of its units' squares.
    """
    sizes = sizes.clip(1)
    squares = squared_length((totals**2).sum(axis=1), sizes, own, own_sizes)
    return totals / (sizes * np.sqrt(squares))[:, None]


def squared_length(square: Floats, size: Floats, own: Floats, own_size: Floats) -> Floats:
    """Of a mean, from the products of different units alone, whose noise is independent."""
    plain, pairs = square / size**2, size**2 - own_size
    unbiased = np.where(pairs > 0, (square - own) / np.maximum(pairs, 1), plain)
    return np.maximum(unbiased, _SHORTEST * plain + 1e-30)


def cosine_margins(sums: Floats, sizes: Ints, targets: Floats) -> Floats | None:
    """Half the width of each cosine's 95% interval, by leaving out one unit at a time."""
    if len(sums) < 3:
        return None
    rest, left, own = sums.sum(axis=0) - sums, sizes.sum() - sizes, (sums**2).sum(axis=1)
    squares = squared_length(
        (rest**2).sum(axis=1), left, own.sum() - own, (sizes**2).sum() - sizes**2
    )
    cosines = (rest @ targets.T / (left * np.sqrt(squares))[:, None]).clip(-1, 1)
    # A few large units make the sample smaller than their number says.
    freedom = max(2, sizes.sum() ** 2 / (sizes**2).sum() - 1)
    margins: Floats = t_95(freedom) * np.sqrt((len(sums) - 1) * cosines.var(axis=0))
    return margins
