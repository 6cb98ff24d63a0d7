"""On simulated units, whose true mean is known."""

import numpy as np
import pytest

from w2v_cli.statistics.permutation import difference
from w2v_cli.statistics.unit_means import cosine_margins, direction_of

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
        cosines.append((TARGET @ direction_of(sums, sizes))[0])
        held.append(abs(cosines[-1] - 0.6) <= cosine_margins(sums, sizes, TARGET)[0])
    assert np.mean(cosines) == pytest.approx(0.6, abs=0.015)  # uncorrected, it is 0.53
    assert np.mean(held) == pytest.approx(0.95, abs=0.025)


@pytest.mark.parametrize("count", [12, 60])
@pytest.mark.parametrize("controlled", [False, True])
def test_equal_groups_are_0_apart_and_differ_one_time_in_twenty(count, controlled, monkeypatch):
    monkeypatch.setattr("w2v_cli.statistics.permutation._MOST_PERMUTATIONS", 99)
    random, found = np.random.default_rng(0), []
    for seed in range(1200):
        years = random.normal(size=(count, int(controlled)))
        drift = np.tanh(years.sum(axis=1, keepdims=True)) * np.eye(DIM)[1]
        groups = years.sum(axis=1) + 2 * random.normal(size=count) > 0
        sums, sizes = units(random, count, MEAN + drift)
        found.append(difference(sums, sizes, groups, np.zeros(count, int), years, seed))
    found = list(filter(None, found))
    least = 0.02 if controlled and count < 20 else 0.035  # so few dealings seldom reach 0.05
    assert least < np.mean([each.p_value <= 0.05 for each in found]) < 0.07
    assert np.median([each.distance for each in found]) == pytest.approx(0, abs=0.7 / count)


def test_the_distance_is_one_less_the_cosine_of_the_true_means():
    random, groups = np.random.default_rng(0), np.arange(4000) % 2
    sums, sizes = units(random, 4000, MEAN + np.outer(groups - 0.5, np.eye(DIM)[1]))
    found = difference(sums, sizes, groups, np.zeros(4000, int), np.zeros((4000, 0)), 1)
    assert found.distance == pytest.approx(1 - 0.75 / 1.25, abs=0.03)
