"""The margin that a model's runs give a score, against Student's t from SciPy."""

import numpy as np
import pytest
from scipy import stats
from support import make_model

from w2v_cli.model.parts import Runs
from w2v_cli.statistics.noise import run_margin

VALUES = np.array([0.3, 0.1, np.nan, 0.45, 0.2])


@pytest.mark.parametrize(("resampled", "spread"), [(False, stats.sem), (True, stats.tstd)])
def test_only_the_noise_of_seeds_shrinks_in_the_mean(resampled, spread):
    model = make_model({"a": [1]}, runs=Runs(np.ones((5, 1, 1), np.float16), resampled))
    _, high = stats.t.interval(0.95, df=3, scale=spread(VALUES[~np.isnan(VALUES)]))
    assert run_margin(model, VALUES) == pytest.approx(high)
