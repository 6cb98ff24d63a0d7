import numpy as np
import pytest
from scipy import stats
from support import ROOT

from w2v_cli.base.errors import DataError, OptionError
from w2v_cli.bias.score import bias_score

SPEC = {"a": ["w0", "w1", "w2"], "b": ["w3", "w4"], "words": [f"w{n}" for n in range(5, 105)]}


def norm_differences(units):
    means = units[:3].mean(axis=0), units[3:5].mean(axis=0)
    to_a, to_b = (np.linalg.norm(units[5:105] - mean, axis=1) for mean in means)
    return to_a - to_b


@pytest.mark.parametrize("sparse", [False, True])
def test_a_score_is_the_relative_norm_difference(numbered, units, sparse):
    rows = bias_score(numbered(units * np.arange(1, 301)[:, None], sparse=sparse), SPEC).words
    assert [row.word for row in rows] == SPEC["words"]
    assert [row.score for row in rows] == pytest.approx(norm_differences(units), abs=1e-6)
    assert all(row.low < row.high for row in rows)


def test_negative_is_nearer_a(numbered):
    spec = {"a": ["w0"], "b": ["w1"], "words": ["w2"]}
    (row,) = bias_score(numbered([[1, 0], [0, 1], [1, 0]]), spec).words
    assert (row.low, row.score, row.high) == pytest.approx([-(2**0.5)] * 3)


def test_the_trend_is_over_the_words_that_every_model_has(numbered, units, caplog):
    scores = bias_score({"old": numbered(units[:95]), "new": numbered(units)}, SPEC)
    common = norm_differences(units)[:90]
    assert len(scores.words) == 190 and "old lacks 10 of the 100" in caplog.text
    for row, name in zip(scores.models, ["old", "new"], strict=True):
        assert (row.model, row.mean, row.words) == (name, pytest.approx(common.mean()), 90)


def test_the_means_interval_resamples_all_three_lists(numbered, units):
    random = np.random.default_rng(1)
    lists = [np.arange(3), np.arange(3, 5), np.arange(5, 105)]
    resamples = (np.hstack([random.choice(rows, len(rows)) for rows in lists]) for _ in range(4000))
    expected = np.percentile(
        [norm_differences(units[rows]).mean() for rows in resamples], [2.5, 97.5]
    )
    (row,) = bias_score(numbered(units), SPEC).models
    assert (row.low, row.high) == pytest.approx(expected, abs=0.02)


def test_a_group_word_that_one_period_lacks_is_no_change(numbered, units):
    spec = SPEC | {"b": [*SPEC["b"], "w200"]}
    old, new = bias_score([numbered(units[:200]), numbered(units)], spec).models
    assert old.mean == new.mean == pytest.approx(norm_differences(units).mean())


def test_falling_back_on_lower_case_is_told_where_the_model_has_capitals(tmp_path, caplog):
    spec = {"a": ["he"], "b": ["she"], "words": ["Frank"]}
    for other, told in (("mary", False), ("Mary", True)):
        (tmp_path / "v.txt").write_text(f"he 1 0\nshe 0 1\nfrank 1 1\n{other} 1 2\n")
        bias_score(tmp_path / "v.txt", spec)
        assert ("something else: Frank" in caplog.text) == told


def test_choosing_from_no_table_is_refused(numbered, units):
    with pytest.raises(OptionError, match="`against`"):
        bias_score(numbered(units), SPEC, column="Female")


def test_correlations_are_scipys(numbered, units, tmp_path, caplog):
    scores = norm_differences(units)[:-1]
    figures = scores + np.random.default_rng(1).normal(0, 0.2, 99)
    table = tmp_path / "figures.csv"
    table.write_text("".join(f"w{n},{figure}\n" for n, figure in enumerate(figures, 5)))
    (row,) = bias_score(numbered(units), SPEC, against=table).models
    pearson = stats.pearsonr(scores, figures)
    assert (row.pearson, row.compared) == (pytest.approx(pearson.statistic), 99)
    assert row.spearman == pytest.approx(stats.spearmanr(scores, figures).statistic)
    interval = pytest.approx(pearson.confidence_interval(), abs=0.03)
    assert (row.pearson_low, row.pearson_high) == interval
    assert "no figure for 1 words: w104" in caplog.text


@pytest.mark.parametrize(
    ("text", "message"), [("w5,1\nw6,2\n", "needs 3 words"), ("w5,1\nw6,1\nw7,1\n", "figure is 1")]
)
def test_figures_that_give_no_correlation(numbered, units, tmp_path, text, message):
    (tmp_path / "figures.csv").write_text(text)
    with pytest.raises(DataError, match=message):
        bias_score(numbered(units), SPEC, against=tmp_path / "figures.csv")


def test_occupations_follow_the_census(data, googlenews):
    (row,) = bias_score(
        googlenews,
        ROOT / "configs" / "bias" / "occupations.yaml",
        against=data / "bias" / "garg" / "occupation_percentages_gender_occ1950.csv",
        column="Female",
        where="Census year=2015",
    ).models
    assert (round(row.pearson, 2), row.compared) == (0.68, 59)
