"""On simulated units, whose true mean is known."""

import numpy as np
import pytest

from w2v_cli.statistics.regression import difference
from w2v_cli.statistics.unit_means import cosine_margins, directions_of

DIM = 20
MEAN = np.eye(DIM)[0]
TARGET = np.array([[0.6, 0.8, *np.zeros(DIM - 2)]])


def units(random, count, mean=MEAN):
    """Each has a leaning of its own, which all its vectors share."""
    sizes = random.integers(1, 9, count)
    noise = random.normal(size=(2, count, DIM))
    return (mean + 0.3 * noise[0]) * sizes[:, None] + 0.6 * noise[1] * sizes[:, None] ** 0.5, sizes


def test_cosines_are_unbiased_and_their_intervals_hold_95_in_100():
    random, cosines, held = np.random.default_rng(0), [], []
    for _ in range(1500):
        sums, sizes = units(random, 15)
        parts = sums.sum(axis=0), sizes.sum(), (sums**2).sum(), (sizes**2).sum()
        cosines.append(TARGET[0] @ directions_of(*(each[None] for each in parts))[0])
        held.append(abs(cosines[-1] - 0.6) <= cosine_margins(sums, sizes, TARGET)[0])
    assert np.mean(cosines) == pytest.approx(0.6, abs=0.015)  # uncorrected, it is 0.53
    assert np.mean(held) == pytest.approx(0.95, abs=0.025)


@pytest.mark.parametrize("count", [12, 60])
def test_equal_groups_are_0_apart(count, monkeypatch):
    monkeypatch.setattr("w2v_cli.statistics.regression._MOST_FLIPS", 1)
    random, groups = np.random.default_rng(0), np.arange(count) % 3 // 2
    found = [difference(*units(random, count), groups, [], 1).distance for _ in range(200)]
    assert np.median(found) == pytest.approx(0, abs=0.7 / count)


def test_the_distance_is_one_less_the_cosine_of_the_true_means():
    random, groups = np.random.default_rng(0), np.arange(4000) % 2
    sums, sizes = units(random, 4000, MEAN + np.outer(groups - 0.5, np.eye(DIM)[1]))
    found = difference(sums, sizes, groups, [], 1)
    assert found.distance == pytest.approx(1 - 0.75 / 1.25, abs=0.03)
