"""Real sentences are dealt to documents by chance, so whatever a test finds is a false alarm."""

import numpy as np
import pytest

import w2v_cli
from w2v_cli.embedding.annotated import read_annotated
from w2v_cli.jobs.inputs import inputs_of, word_model
from w2v_cli.reading.text.options import WholeTextForModel
from w2v_cli.statistics import contrasts, regression
from w2v_cli.statistics.intervals import mean_intervals
from w2v_cli.statistics.unit_means import sums_by
from w2v_cli.uses.finding import find_uses
from w2v_cli.uses.space import Space

TRIES = 800


@pytest.fixture(scope="module")
def addresses(data):
    return w2v_cli.train(corpus := data / "state-of-the-union", dim=24, epochs=2), corpus


@pytest.fixture(scope="module")
def uses(addresses):
    """A vector for each use of `people`, from 1790 to today; and some words' vectors."""
    model, corpus = addresses
    with read_annotated(
        word_model(model, "utf-8"), inputs_of(corpus), WholeTextForModel(), (), {}
    ) as read:
        space, found = Space(read), find_uses(read, "people", 1, 6)
        return space.vectors(found.around).astype(float), space.units[:400]


def dealt(vectors, sizes, random):
    chosen = random.choice(len(vectors), sizes.sum(), replace=False)
    return sums_by(np.arange(len(sizes)).repeat(sizes), vectors[chosen], len(sizes))


def design(name, vectors, random):
    """The units' sums and sizes, the tested column and the controls."""
    count = {"few units": 12, "many groups": 100}.get(name, 60)
    sizes, tested = random.integers(1, 9, count), np.arange(count) % 2
    if name == "unequal lengths":
        sizes = np.where(tested, 10 * sizes, 1 + sizes // 4)
    elif name == "unequal groups":
        tested = (np.arange(count) < 8).astype(int)
    elif name == "many groups":
        tested = np.arange(count) % 20
    elif name == "a number":
        tested = random.exponential(size=count)
    elif name == "a confounded control":  # each unit is of one time, which the group follows
        times = random.random(count)
        places = times.repeat(sizes) * (len(vectors) - 500) + random.integers(500, size=sizes.sum())
        sums = sums_by(np.arange(count).repeat(sizes), vectors[places.astype(int)], count)
        return sums, sizes, (random.random(count) < times).astype(int), [times]
    return dealt(vectors, sizes, random), sizes, tested, []


@pytest.mark.parametrize(
    "name",
    [
        "unequal lengths",
        "unequal groups",
        "few units",
        "many groups",
        "a number",
        "a confounded control",
    ],
)
def test_one_test_in_twenty_finds_a_difference(uses, monkeypatch, name):
    monkeypatch.setattr(regression, "_MOST_FLIPS", 99)
    random = np.random.default_rng(0)
    found = [regression.difference(*design(name, uses[0], random), seed) for seed in range(TRIES)]
    assert 0.03 <= np.mean([each.p_value <= 0.05 for each in found]) <= 0.07


@pytest.mark.parametrize("name", ["equal", "unequal lengths", "unequal groups", "few units"])
def test_a_coin_seldom_makes_any_word_distinctive(uses, monkeypatch, name):
    monkeypatch.setattr(contrasts, "_MOST_FLIPS", 199)
    random, (vectors, words), alarms = np.random.default_rng(0), uses, 0
    for seed in range(TRIES // 2):
        sums, sizes, groups, _ = design(name, vectors, random)
        found = contrasts.contrasts(sums, sizes, groups, np.arange(len(sizes)), words, seed)
        group, word = np.unravel_index(found.t.argmax(), found.t.shape)
        alarms += found.judged(group, word, 2)[2] <= 0.05
    assert alarms / (TRIES // 2) <= 0.07


@pytest.mark.parametrize("size", [3, 5, 10])
def test_a_small_groups_interval_holds_the_mean_score(addresses, size):
    rows = w2v_cli.score(*addresses, toward="war,enemy,army", away="peace,trade")
    scores, random = np.array([row.score for row in rows]), np.random.default_rng(0)
    found = [each for _ in range(400) for each in mean_intervals(random.choice(scores, (6, size)))]
    assert np.mean([low <= scores.mean() <= high for _, low, high in found]) >= 0.945
