"""How far a word's score might move if its model were made from another sample of the same text.

The runs of `train --bootstrap` are such samples. Runs that differ only in their seeds are not.

Without samples, this is a rule of thumb. Take the variance of the score over the model's
vocabulary. For a word seen n times, the share n^(−1/4) of that variance is noise: all of it for a
word seen once, half at 16, and a tenth at 10,000. The power was fitted to models of random halves
of real corpora, and tests/analysis/test_coverage.py measures how well it holds.
"""

import logging
import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from w2v_cli.analysis.groups import Estimate, Group
from w2v_cli.analysis.run_noise import Score, is_resampled, run_margin, scores_by_run
from w2v_cli.analysis.statistics import Z_95
from w2v_cli.analysis.word_lists import NamedModel
from w2v_cli.model.model import Model

log = logging.getLogger(__name__)

_NOISE_POWER = -0.25
_SAMPLE_WORDS = 2000
"""The variance is taken over about this many words, evenly spaced through the vocabulary."""


@dataclass(frozen=True)
class WordNoise:
    """The noise of one kind of score in one model."""

    model: Model
    variance: float
    measured: dict[int, float | None]
    """By row, the margins that resampled runs gave."""

    @classmethod
    def of(
        cls, named: NamedModel, score: Score, a: Group, b: Group, asked: Sequence[int]
    ) -> "WordNoise":
        model, measured = named.model, {}
        if not model.vocabulary.counts.any():
            log.info(f"{named.name} holds no counts, so a rare word's interval is too narrow.")
            return cls(model, 0, {})
        if is_resampled(model) and (trained := [row for row in asked if not model.is_guess(row)]):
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
