"""How far a word's score might move if its model were made from another sample of the same text.

The runs of `train --bootstrap` are such samples. Runs that differ only in their seeds are not.

Without samples, this is a rule of thumb. Take the variance of the score over the model's
vocabulary. For a word seen n times, the share n^(−1/4) of that variance is noise: all of it for a
word seen once, half at 16, and a tenth at 10,000. The power was fitted to models of random halves
of real corpora, and tests/statistics/test_coverage.py measures how well it holds.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from w2v_cli.base.arrays import Floats
from w2v_cli.base.messages import log
from w2v_cli.model.model import Model
from w2v_cli.model.word_lists import NamedModel
from w2v_cli.statistics.intervals import Z_95, t_95
from w2v_cli.statistics.word_groups import Estimate, Group

_NOISE_POWER = -0.25
_SAMPLE_WORDS = 2000
"""The variance is taken over about this many words, evenly spaced through the vocabulary."""
GroupScore: TypeAlias = Callable[[Sequence[int], Group, Group], Floats]


@dataclass(frozen=True)
class WordNoise:
    """The noise of one kind of score in one model."""

    model: Model
    variance: float
    measured: dict[int, float | None]
    """By row, the margins that resampled runs gave."""

    @classmethod
    def of(
        cls, named: NamedModel, score: GroupScore, a: Group, b: Group, asked: Sequence[int]
    ) -> "WordNoise":
        model, measured = named.model, {}
        if not model.vocabulary.counts.any():
            log.info(f"{named.name} holds no counts, so a rare word's interval is too narrow.")
            return cls(model, 0, {})
        if (
            model.runs
            and model.runs.resampled
            and (trained := [row for row in asked if not model.is_guess(row)])
        ):
            columns = zip(trained, scores_by_run(score, trained, a, b).T, strict=True)
            measured = {row: run_margin(model, values) for row, values in columns}
        rows = np.flatnonzero(model.storage.inverse_norms)
        sample = rows[:: math.ceil(len(rows) / _SAMPLE_WORDS)].tolist()
        return cls(model, float(score(sample, a.as_given(), b.as_given()).var()), measured)

    def widen(self, estimate: Estimate, row: int, bound: float) -> Estimate:
        """Add the word's noise to an interval, for a score that lies within ±`bound`."""
        margin = self.measured.get(row)
        count = 1 if self.model.is_guess(row) else self.model.count(row)  # a guess is all noise
        if margin is None and count:
            margin = Z_95 * math.sqrt(self.variance * count**_NOISE_POWER)
        return estimate.widened(margin, bound)


def scores_by_run(score: GroupScore, rows: Sequence[int], a: Group, b: Group) -> Floats:
    """runs × words; NaN where a run lacks the word. A group is the words that the run has."""
    runs = a.model.each_run
    scores = np.full((len(runs), len(rows)), np.nan)
    for number, run in enumerate(runs):
        groups = [[row for row in group.rows if run.has_vector(row)] for group in (a, b)]
        if all(groups):
            first, second = (Group(run, g, np.full((len(g), 1), 1 / len(g))) for g in groups)
            trained = [run.has_vector(row) for row in rows]
            scores[number, trained] = score(rows, first, second)[trained, 0]
    return scores


def run_margin(model: Model, values: Floats) -> float | None:
    """Half the 95% interval, by Student's t, of a value that each run gave. None without two.

    Averaging shrinks the noise of seeds. It cannot shrink that of the text, which resamples show.
    """
    if len(values := values[~np.isnan(values)]) < 2:
        return None
    margin = float(t_95(len(values) - 1) * values.std(ddof=1))
    return margin if model.runs and model.runs.resampled else margin / math.sqrt(len(values))
