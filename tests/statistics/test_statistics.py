import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from w2v_cli.statistics.intervals import bootstrap_interval, proportion_interval, spearman


@given(st.lists(st.tuples(st.integers(0, 5), st.integers(0, 9)), max_size=30))
def test_spearman_is_scipys_with_ties(pairs):
    first, second = np.array(pairs).reshape(-1, 2).T
    if len(set(first)) > 1 and len(set(second)) > 1:
        assert spearman(first, second) == pytest.approx(stats.spearmanr(first, second).statistic)
    else:
        assert math.isnan(spearman(first, second))


def test_the_interval_of_a_mean_is_the_normal_one_and_repeats():
    sample = np.random.default_rng(1).normal(size=400)
    margin = 1.96 * sample.std() / 20
    interval = bootstrap_interval(np.mean, sample)
    assert interval == pytest.approx((sample.mean() - margin, sample.mean() + margin), abs=0.012)
    assert interval == bootstrap_interval(np.mean, sample)


def test_resampling_keeps_rows_together():
    values = np.arange(50)
    assert bootstrap_interval(spearman, values, values**2) == pytest.approx((1, 1))


@pytest.mark.parametrize(("hits", "trials"), [(0, 1), (0, 20), (20, 20), (36, 37), (300, 1000)])
def test_a_proportions_interval_is_wilsons(hits, trials):
    expected = stats.binomtest(hits, trials).proportion_ci(method="wilson")
    low, high = proportion_interval(hits, trials)
    assert (low, high) == pytest.approx(expected)
    assert 0 <= low <= hits / trials <= high <= 1


def test_no_trials_give_no_interval():
    assert all(map(math.isnan, proportion_interval(0, 0)))
