"""`drift` and `bias` on models of several runs: few false calls, and planted changes found."""

import numpy as np
import pytest
from scipy import stats

import w2v_cli as w2v
from w2v_cli.model.ranking import best_of_rows

TOPICS, SIZE = 12, 40
SWAP = {"t0w3": "t1w3", "t1w3": "t0w3", "t4w9": "t7w9", "t7w9": "t4w9"}
GROUPS = {"a": [f"t0w{n}" for n in (0, 1, 2, 4)], "b": [f"t1w{n}" for n in (0, 1, 2, 4)]}


def called(rows):
    return np.mean([row.p_value < 0.05 for row in rows])


def documents(seed, swap=()):
    """Each mixes two topics, whose words have unequal frequencies."""
    random, shares = np.random.default_rng(seed), 1 / np.arange(4, 4 + SIZE)
    for _ in range(2000):
        topics = random.choice(random.integers(TOPICS, size=2), 20, p=[0.8, 0.2])
        ranks = random.choice(SIZE, 20, p=shares / shares.sum())
        words = (f"t{topic}w{rank}" for topic, rank in zip(topics, ranks, strict=True))
        yield [dict(swap).get(word, word) for word in words]


@pytest.fixture(scope="module", params=[False, True], ids=["seeds", "bootstrap"])
def pair(request):
    options = {"runs": 4, "bootstrap": request.param, "dim": 24, "epochs": 5}
    return [w2v.train(documents(1), **options), w2v.train(documents(2, SWAP), seed=2, **options)]


@pytest.mark.parametrize("measure", ["procrustes", "neighbors"])
def test_drift_finds_the_swapped_words_and_few_others(pair, measure):
    rows = w2v.drift(pair, None, measure=measure, neighbors=0)
    assert max(row.p_value for row in rows if row.word in SWAP) < 0.001
    # In a topic that lost or gained a word, every word's neighbours really have changed.
    touched = {word.split("w")[0] for word in SWAP}
    assert called(row for row in rows if row.word.split("w")[0] not in touched) < 0.08
    first, second = w2v.trajectory(pair, rows[50].word, measure=measure)
    assert (first.p_value, second.p_value) == (None, pytest.approx(rows[50].p_value, abs=1e-3))


@pytest.mark.parametrize("measure", ["procrustes", "neighbors"])
def test_two_groups_may_come_in_either_order(pair, measure, monkeypatch):
    monkeypatch.setattr("w2v_cli.change.periods.LANDMARKS", 200)
    one, other = (
        {row.word: row.change for row in w2v.drift(models, None, measure=measure)}
        for models in (pair, pair[::-1])
    )
    assert one == pytest.approx(other, abs=1e-5)


def test_bias_finds_the_words_that_changed_sides_and_few_others(pair):
    words = [word for word in pair[0] if word in pair[1]]
    rows = w2v.bias_score(pair, GROUPS | {"words": words}).words
    before, after = rows[: len(words)], rows[len(words) :]
    assert {row.p_value for row in before} == {None}
    changes = [y.score - x.score for x, y in zip(before, after, strict=True)]
    assert [row.change for row in after] == pytest.approx(changes)
    assert max(row.p_value for row in after if row.word in ("t0w3", "t1w3")) < 0.001
    assert 0.015 < called(row for row in after if row.word not in SWAP) < 0.1


def test_only_resampled_runs_replace_the_rule_of_thumb(pair, tmp_path):
    model, spec = pair[0], {"a": ["t0w0"], "b": ["t1w0"], "words": ["t2w5"]}
    (row,) = w2v.bias_score(model, spec).words
    if model.info()["bootstrap"]:
        model.save(tmp_path / "m.npz")
        with np.load(tmp_path / "m.npz") as file:
            a, b, word = (file["run_vectors"][:, model.index(w)] for (w,) in spec.values())
        distances = [np.linalg.norm(word.astype(float) - end, axis=1) for end in (a, b)]
        margin = stats.t.ppf(0.975, 3) * (distances[0] - distances[1]).std(ddof=1)
        assert (row.low, row.high) == pytest.approx(
            row.score + np.array([-1, 1]) * margin, abs=2e-3
        )
    else:
        mean = w2v.convert(model, tmp_path / "m.npz", vectors_only=True)
        assert row[3:5] == w2v.bias_score(mean, spec).words[0][3:5]


def test_the_runs_widen_weats_interval_and_leave_its_effect(pair, tmp_path):
    spec = GROUPS | {key: [f"t{t}w{n}" for n in range(6)] for key, t in (("x", 2), ("y", 3))}
    mean = w2v.convert(pair[0], tmp_path / "m.npz", vectors_only=True)
    with_runs, without = w2v.weat([pair[0], mean], spec)
    assert with_runs[1:4] == without[1:4]
    assert with_runs.high - with_runs.low > without.high - without.low


def test_a_model_without_runs_leaves_the_rows_as_they_were(pair, tmp_path, caplog):
    mean = w2v.convert(pair[0], tmp_path / "m.npz", vectors_only=True)
    assert "p_value" not in w2v.drift({"mean": mean, "runs": pair[1]}).columns
    assert "mean was not trained with `runs`" in caplog.text


def test_the_commands_add_columns_and_go_on_past_an_unknown_word(pair, w2v, tmp_path):
    for name, model in zip("ab", pair, strict=True):
        model.save(f"{name}.npz")
    header = w2v("drift", "a.npz", "b.npz", "--format", "csv").out.split()[0]
    assert header.endswith("count_after,p_value")
    result = w2v("drift", "a.npz", "b.npz", "--word", "nonesuch", "--word", "t0w3", status=1)
    assert "'nonesuch' is not in" in result.err
    assert [(row[0], len(row)) for row in result.rows] == [("t0w3", 6)] * 2
    (tmp_path / "spec.yaml").write_text(str(GROUPS | {"words": ["t0w3"]}))
    scores = w2v("bias", "score", "spec.yaml", "-m", "a.npz", "-m", "b.npz", "--format", "csv")
    assert scores.out.split()[0] == "word,score,model,low,high,change,p_value"


def test_random_halves_of_real_text_give_about_one_false_call_in_twenty(data):
    files = sorted((data / "state-of-the-union").glob("*.txt"))
    order = np.random.default_rng(3).permutation(len(files))
    options = {"runs": 3, "bootstrap": True, "epochs": 3, "dim": 48}
    halves = [w2v.train([files[n] for n in order[h::2]], seed=h, **options) for h in (0, 1)]
    assert 0.03 < called(w2v.drift(halves, None, neighbors=0)) < 0.07


def test_the_commonest_words_of_alternate_plays_stay_out_of_the_far_tail(data):
    files = sorted((data / "shakespeare").glob("*.txt"))
    halves = [w2v.train(files[h::2], runs=4, seed=h + 1, epochs=5, dim=50) for h in (0, 1)]
    rows = w2v.drift(halves, None, neighbors=0)
    assert min(row.p_value for row in rows) > 0.05 / len(rows)  # Bonferroni's bound


@pytest.mark.parametrize(("length", "top"), [(3, 2), (50, 25), (1013, 25)])
def test_the_best_of_many_rows_are_those_of_a_stable_sort(length, top):
    scores = np.random.default_rng(0).normal(size=(40, length)).round(1)
    expected = np.argsort(-scores, axis=1, kind="stable")[:, :top]
    np.testing.assert_array_equal(best_of_rows(scores, top), expected)
