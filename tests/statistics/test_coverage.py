"""The interval of a word's position or score. Run with -s for the table in docs/benchmarks.md."""

import numpy as np
import pytest
from threadpoolctl import threadpool_limits

import w2v_cli as w2v

AXES = [
    ("war army enemy military battle arms", "peace treaty friendship trade commerce agreement"),
    ("good great happy best love free honor hope", "bad evil danger fear death loss crime wrong"),
    ("he his him man men father", "she her woman women mother wife"),
    ("money tax debt gold pay", "land water sea river country"),
]
BANDS = [(5, 20), (20, 200), (200, np.inf)]
MAKERS = {
    "train": lambda files, seed: w2v.train(files, epochs=5, seed=seed),
    "ppmi --svd": lambda files, seed: w2v.ppmi(files, svd=100, seed=seed),
}


def positions(models, groups, words):
    """models × words × (value, low, high)."""
    stages = w2v.trajectory(models, words, toward=groups, neighbors=0, min_count=0)
    rows = [(stage.position, stage.low, stage.high) for stage in stages]
    return np.reshape(rows, (len(words), len(models), 3)).swapaxes(0, 1)


def scores(models, groups, words):
    rows = w2v.bias_score(models, groups | {"words": words}).words
    return np.reshape([(row.score, row.low, row.high) for row in rows], (len(models), -1, 3))


@pytest.mark.parametrize("measure", [positions, scores])
@pytest.mark.parametrize("sparse", [False, True])
def test_a_words_margin_follows_its_count(numbered, units, measure, sparse):
    models = [numbered(units, np.full(300, count), sparse) for count in (0, 16, 10_000)]
    words = models[0].words
    uncounted, rare, common = measure(models, {"a": ["w0"], "b": ["w1"]}, words)
    spread = uncounted[:, 0].std()
    assert np.ptp(uncounted, axis=1).max() < 1e-9  # lists of one word leave nothing to resample
    inner = abs(uncounted[:, 0]) < 0.3
    for found, share in ((rare, 0.5), (common, 0.1)):
        expected = uncounted + 1.96 * spread * share**0.5 * np.array([0, -1, 1])
        assert found[inner] == pytest.approx(expected[inner], abs=1e-4)
    assert abs(rare).max() <= (1 if measure is positions else 2)


@pytest.mark.parametrize("measure", [positions, scores])
def test_the_lists_and_the_count_both_widen_an_interval(numbered, units, measure, caplog):
    caplog.set_level("INFO", "w2v_cli")
    models = {"file": numbered(units), "ours": numbered(units, np.full(300, 50))}
    groups = {"a": ["w0", "w1", "w2"], "b": ["w3", "w4", "w5"]}
    lists_only, both = measure(models, groups, ["w9"])[:, 0]
    assert both[1] < lists_only[1] < both[0] < lists_only[2] < both[2]
    assert "file holds no counts, so a rare word's interval is too narrow" in caplog.text


@pytest.mark.parametrize("maker", MAKERS)
def test_random_halves_of_a_corpus_agree_within_their_intervals(data, maker, tmp_path):
    files = sorted((data / "state-of-the-union").glob("*.txt"))
    order = np.random.default_rng(7).permutation(len(files))
    models = [MAKERS[maker]([files[n] for n in sorted(order[h::2])], h + 1) for h in (0, 1)]
    counts = {
        row.word: min(row.count_before, row.count_after)
        for row in w2v.drift(models, None, min_count=0, neighbors=0)
    }
    bands = [sorted(w for w, count in counts.items() if low <= count < high) for low, high in BANDS]
    for half, model in enumerate(models):
        model.save(tmp_path / f"{half}.bin")
    uncounted = [w2v.load(tmp_path / f"{half}.bin") for half in (0, 1)]

    def shares(case, measure, pair, size=None):
        found = [agreement(measure, pair, band[:: len(band) // 100], size) for band in bands]
        print(f"\n{maker}, {measure.__name__}, {case}:", *(f"{share:.0%}" for share in found))
        return found

    for measure in (positions, scores):
        assert min(shares("whole lists", measure, models)) > 0.93
        assert min(shares("one word a list", measure, models, size=1)) > 0.8
    assert shares("no counts", positions, uncounted)[0] < 0.9


@threadpool_limits.wrap(1, "blas")  # threads only slow these thousands of small products
def agreement(measure, models, words, size):
    """The share of words whose two values differ by no more than their intervals allow."""
    agree = []
    for a, b in AXES:
        first, second = measure(models, {"a": a.split()[:size], "b": b.split()[:size]}, words)
        margins = [(half[:, 2] - half[:, 1]) / 2 for half in (first, second)]
        agree.append(abs(first[:, 0] - second[:, 0]) <= np.hypot(*margins))
    return np.mean(agree)
