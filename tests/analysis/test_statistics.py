import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from w2v_cli.analysis.statistics import bootstrap_interval, proportion_interval, spearman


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


def test_a_proportions_interval_is_the_binomials():
    expected = np.array(stats.binom.interval(0.95, 1000, 0.3)) / 1000
    assert proportion_interval(300, 1000) == pytest.approx(expected, abs=0.004)
    assert all(map(math.isnan, proportion_interval(0, 0)))
