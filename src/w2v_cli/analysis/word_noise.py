"""How far a word's score might move if its model were made from another sample of the same text.

A model holds no such samples, so this is a rule of thumb. Take the variance of the score over the
model's vocabulary. For a word seen n times, the share n^(−1/4) of that variance is noise: all of
it for a word seen once, half at 16, and a tenth at 10,000. The power was fitted to models of
random halves of real corpora, and tests/analysis/test_coverage.py measures how well it holds.
"""

import logging
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from w2v_cli.analysis.groups import Estimate, Group
from w2v_cli.analysis.statistics import Z_95
from w2v_cli.analysis.word_lists import NamedModel
from w2v_cli.arrays import Floats, Ints

log = logging.getLogger(__name__)

_NOISE_POWER = -0.25
_SAMPLE_WORDS = 2000
"""The variance is taken over about this many words, evenly spaced through the vocabulary."""


@dataclass(frozen=True)
class WordNoise:
    """The noise of one kind of score in one model."""

    counts: Ints
    variance: float

    @classmethod
    def of(
        cls,
        named: NamedModel,
        score: Callable[[Sequence[int], Group, Group], Floats],
        a: Group,
        b: Group,
    ) -> "WordNoise":
        counts = named.model.vocabulary.counts
        if not counts.any():
            log.info(f"{named.name} holds no counts, so a rare word's interval is too narrow.")
            return cls(counts, 0)
        rows = np.flatnonzero(named.model.storage.inverse_norms)
        sample = rows[:: math.ceil(len(rows) / _SAMPLE_WORDS)].tolist()
        return cls(counts, float(score(sample, a.as_given(), b.as_given()).var()))

    def widen(self, estimate: Estimate, row: int, bound: float) -> Estimate:
        """Add the word's noise to an interval, for a score that lies within ±`bound`.

        Independent errors add as squares, so each side grows to √(side² + margin²).
        """
        count = int(self.counts[row]) if row < len(self.counts) else 1  # a guess is all noise
        if not count:
            return estimate
        margin = Z_95 * math.sqrt(self.variance * count**_NOISE_POWER)
        value, low, high = estimate
        below, above = math.hypot(value - low, margin), math.hypot(high - value, margin)
        return Estimate(value, max(-bound, value - below), min(bound, value + above))
