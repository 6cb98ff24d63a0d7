"""How near words are to each of two groups, model by model (Garg et al. 2018)."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from w2v_cli.base.arrays import Floats, Ints
from w2v_cli.base.errors import DataError
from w2v_cli.base.messages import flag, log
from w2v_cli.jobs.results import Listing, Pair, Rows
from w2v_cli.model.ranking import batches
from w2v_cli.model.word_lists import NamedModel, SharedWords, known_to_all
from w2v_cli.statistics.chance import Chance, can_test, reference_words
from w2v_cli.statistics.intervals import (
    RESAMPLES,
    bootstrap,
    bootstrap_interval,
    middle_95,
    spearman,
)
from w2v_cli.statistics.noise import WordNoise, run_margin, scores_by_run
from w2v_cli.statistics.word_groups import Estimate, Group, relative_norm_difference


class WordScore(NamedTuple):
    """The interval covers the choice of the groups' words, and the word's own noise."""

    word: str
    score: float
    model: str
    low: float
    high: float
    figure: float | None


class ModelScore(NamedTuple):
    """A summary of the scores of the words that every model knows.

    The mean's interval resamples those words and the groups' words, and covers any runs. That of
    Pearson's correlation resamples only the scored words.
    """

    model: str
    mean: float
    low: float
    high: float
    words: int
    pearson: float | None = None
    pearson_low: float | None = None
    pearson_high: float | None = None
    spearman: float | None = None
    compared: int | None = None


@dataclass
class BiasScores(Pair):
    words: Rows
    """Models of several runs add the `change` from the first, and its two-sided `p_value`."""
    models: Rows

    def _html(self) -> str:
        return self.models._html() + self.words._html()


def score_bias(
    models: Sequence[NamedModel],
    groups: Mapping[str, Sequence[str]],
    words: Sequence[str],
    figures: Mapping[str, float] | None,
    seed: int,
) -> BiasScores:
    """Scores are negative nearer the first group, and positive nearer the second."""
    models = [named.with_guesses(words, *groups.values()) for named in models]
    groups = known_to_all(models, groups) if len(models) > 1 else groups
    found = [named.find_all("words", words) for named in models]
    common = [word for word in found[0] if all(word in rows for rows in found)]
    if not common:
        raise DataError("No word of 'words' is in every model, so they cannot be compared.")
    if figures is not None:
        _check_figures(common, figures)
    by_word: list[WordScore] = []
    by_model: list[ModelScore] = []
    pairs = [_groups(named, groups, seed) for named in models]
    for named, rows, pair in zip(models, found, pairs, strict=True):
        known, means = _estimates(named, pair, rows, set(common))
        by_word.extend(
            WordScore(word, value, named.name, low, high, (figures or {}).get(word))
            for word, (value, low, high) in known.items()
        )
        values = {word: known[word].value for word in common}
        by_run = scores_by_run(relative_norm_difference, [rows[word] for word in common], *pair)
        # A run that lacks a word takes its score in the mean, so that all average the same words.
        run_means = np.where(np.isnan(by_run), list(values.values()), by_run).mean(axis=1)
        margin = run_margin(named.model, run_means)
        by_model.append(_summary(named.name, values, means, margin, figures))
    scores, summaries = Listing(WordScore._fields, by_word), Listing(ModelScore._fields, by_model)
    if changes := _changes(models, pairs, found):
        scores = scores.with_columns(["change", "p_value"], changes)
    if figures is None:
        scores, summaries = scores.without("figure"), summaries.without(*ModelScore._field_defaults)
    table = scores.table()
    return BiasScores(table, summaries.table(), table=table)


def _groups(
    named: NamedModel, groups: Mapping[str, Sequence[str]], seed: int
) -> tuple[Group, Group]:
    random = np.random.default_rng(seed)
    a, b = (Group.of(named.model, rows, random) for rows in named.find_groups(groups))
    return a, b


def _estimates(
    named: NamedModel, groups: tuple[Group, Group], words: Mapping[str, int], common: set[str]
) -> tuple[dict[str, Estimate], Floats]:
    """Each word's score, and the mean of the `common` ones under each resample of the groups."""
    a, b = groups
    noise = WordNoise.of(named, relative_norm_difference, a, b, list(words.values()))
    estimates: dict[str, Estimate] = {}
    means = np.zeros(RESAMPLES)
    for batch in batches(list(words), RESAMPLES + len(a.rows) + len(b.rows)):
        scores = relative_norm_difference([words[word] for word in batch], a, b)
        for word, columns in zip(batch, scores, strict=True):
            estimates[word] = noise.widen(Estimate.of(columns), words[word], bound=2)
        means += scores[[word in common for word in batch], 1:].sum(axis=0) / len(common)
    return estimates, means


def _changes(
    named: Sequence[NamedModel],
    groups: Sequence[tuple[Group, Group]],
    words: Sequence[Mapping[str, int]],
) -> list[tuple[float | None, float | None]]:
    """For each word of each model in turn: its change from the first model, and the p-value.

    The list is empty unless the models can be tested.
    """
    models = [each.model for each in named]
    if len(models) < 2 or not any(model.runs for model in models):
        return []
    shared = SharedWords(models).trained_rows(models[0].words)
    if not can_test(named, shared.shape[1]):
        return []
    usual = reference_words(shared)

    def differences(later: int, rows: Ints) -> Floats:
        before, after = (
            relative_norm_difference(own.tolist(), *map(Group.as_given, groups[number]))[:, 0]
            for number, own in zip((0, later), rows, strict=True)
        )
        return after - before

    changes: list[tuple[float | None, float | None]] = [(None, None)] * len(words[0])
    for later in range(1, len(models)):
        pair, reference = (models[0], models[later]), usual[[0, later]]
        trained = {
            word: (words[0][word], row)
            for word, row in words[later].items()
            if word in words[0] and pair[0].count(words[0][word]) and pair[1].count(row)
        }
        rows = np.array(list(trained.values()), np.intp).reshape(-1, 2).T
        chance = Chance(pair, reference, differences(later, reference))
        moved = differences(later, rows)
        found = zip(moved.tolist(), chance.of_differences(rows, moved).tolist(), strict=True)
        by_word = dict(zip(trained, found, strict=True))
        changes += [by_word.get(word, (None, None)) for word in words[later]]
    return changes


def _check_figures(words: Sequence[str], figures: Mapping[str, float]) -> None:
    if missing := [word for word in words if word not in figures]:
        log.warning(f"The table has no figure for {len(missing)} words: {', '.join(missing)}.")
    values = [figures[word] for word in words if word in figures]
    if len(values) < 3:
        raise DataError(
            f"A correlation needs 3 words with a score and a figure, not {len(values)}."
        )
    if len(set(values)) == 1:
        raise DataError(f"Every word's figure is {values[0]:g}. Choose another {flag.column}.")


def _summary(
    name: str,
    scores: Mapping[str, float],
    by_groups: Floats,
    margin: float | None,
    figures: Mapping[str, float] | None,
) -> ModelScore:
    values = np.array(list(scores.values()))
    # Other words in the groups would move all the scores together, so that error does not shrink
    # in the mean. It is added to the error from the choice of the scored words.
    resampled = by_groups + bootstrap(np.mean, values - values.mean())
    estimate = Estimate(float(values.mean()), *middle_95(resampled)).widened(margin, bound=2)
    mean = (name, *estimate, len(values))
    if figures is None:
        return ModelScore(*mean)
    x, y = np.array([(score, figures[w]) for w, score in scores.items() if w in figures]).T
    interval = bootstrap_interval(_pearson, x, y)
    return ModelScore(*mean, _pearson(x, y), *interval, spearman(x, y), len(x))


def _pearson(x: Floats, y: Floats) -> float:
    return float(np.corrcoef(x, y)[0, 1]) if np.ptp(x) and np.ptp(y) else math.nan
