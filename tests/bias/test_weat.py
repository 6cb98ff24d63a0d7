import json
import math
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from support import ROOT

from w2v_cli.base.errors import DataError, OptionError
from w2v_cli.bias.weat import count_extreme, weat

SPEC = {
    "x": ["w0", "w1", "w2", "w3"],
    "y": ["w4", "w5", "w6"],
    "a": ["w7", "w8"],
    "b": ["w9", "w10", "w11"],
}


@pytest.mark.parametrize("sparse", [False, True])
def test_the_formulas(numbered, units, sparse):
    cosines = units[:7] @ units.T
    scores = cosines[:, 7:9].mean(axis=1) - cosines[:, 9:12].mean(axis=1)
    x, y = scores[:4], scores[4:]
    exact = stats.permutation_test((x, y), lambda x, y: sum(x) - sum(y), alternative="greater")
    (row,) = weat(numbered(units * np.arange(1, 301)[:, None], sparse=sparse), SPEC)
    effect = (x.mean() - y.mean()) / scores.std(ddof=1)
    assert row[1:4] == pytest.approx((effect, exact.pvalue, exact.statistic), abs=1e-6)
    assert row.low < row.effect_size < row.high and row.words == 12


@given(st.lists(st.integers(-3, 3), min_size=4, max_size=10), st.data())
def test_every_partition_is_counted_and_a_tie_is_as_extreme(tenths, data):
    size = data.draw(st.integers(2, len(tenths) - 2))
    sums = list(map(sum, combinations(tenths, size)))
    expected = sum(total >= sums[0] for total in sums), len(sums)
    assert count_extreme(np.array(tenths) / 10, size, 1, None) == expected


def test_a_sampled_p_value_is_near_the_true_one_and_never_zero():
    random = np.random.default_rng(0)
    ones = np.array([1.0] * 13 + [0] * 7 + [1] * 7 + [0] * 13)
    extreme, total = count_extreme(ones, 20, 50_000, random)
    assert extreme / total == pytest.approx(stats.hypergeom.sf(12, 40, 20, 20), abs=0.004)
    assert count_extreme(-np.arange(40.0), 20, 999, random) == (1, 1000)


def test_the_seed_fixes_a_sample(numbered, units):
    spec = SPEC | {key: [f"w{n + i}" for i in range(20)] for key, n in [("x", 20), ("y", 40)]}
    first, again, other = (weat(numbered(units), spec, permutations=999, seed=s) for s in (1, 1, 2))
    assert first == again != other
    assert first[0].effect_size == other[0].effect_size


def test_missing_and_repeated_words_are_named_and_change_nothing(numbered, units, caplog):
    model = numbered(np.vstack([units, np.zeros(8)]))
    assert weat(model, SPEC | {"x": [*SPEC["x"], "rose", "w300", "W0"]}) == weat(model, SPEC)
    assert "in 'x': rose, w300" in caplog.text and "repeats 'W0'" in caplog.text


@pytest.mark.parametrize(
    ("change", "error", "message"),
    [
        ({"x": ["w0", "rose"]}, DataError, "rose. Too few words are left in 'x'"),
        ({"b": ["w9", "ugly"]}, DataError, "ugly. Too few words are left in 'b'"),
        ({"y": []}, OptionError, "'y' is empty"),
        ({"y": ["w0", "w4"]}, OptionError, "'w0' is in both 'x' and 'y'"),
        ({"b": ["W7", "w9"]}, DataError, "'w7' is in both 'a' and 'b'"),
    ],
)
def test_bad_groups(numbered, units, change, error, message):
    with pytest.raises(error, match=message):
        weat(numbered(units), SPEC | change)


def test_targets_that_do_not_differ_have_no_effect_size(numbered):
    with pytest.raises(DataError, match="no effect to size"):
        weat(numbered(np.eye(12)), SPEC)


@pytest.mark.parametrize(
    ("spec", "lists", "effect_size"),
    [
        ("flowers-insects", "flowers insects pleasant_5 unpleasant_5a", 1.54),
        ("career-family", "male_names female_names career family", 1.89),
        ("math-arts", "math arts male_terms female_terms", 0.97),
        ("science-arts", "science arts_2 male_terms_2 female_terms_2", 1.24),
    ],
)
def test_the_papers_effect_sizes(data, spec, lists, effect_size):
    vectors = data / "vectors" / "googlenews-weat-words.txt"
    published = json.loads((data / "bias" / "weat-word-lists.json").read_text())
    (row,) = weat(vectors, ROOT / "configs" / "weat" / f"{spec}.yaml")
    assert round(row.effect_size, 2) == effect_size
    assert [row] == weat(vectors, dict(zip("xyab", map(published.get, lists.split()), strict=True)))
    if spec == "math-arts":
        assert row.p_value == 292 / math.comb(16, 8)
