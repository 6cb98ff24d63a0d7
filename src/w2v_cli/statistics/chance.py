"""Whether a word differs between two models by more than chance would make it.

A word's spread over the runs says how noisy it is beside other words, but not how large the noise
is. Runs from other seeds all read the same text, and on real text fall short by a factor of up to
3.5, which depends on the word's count. Resampled runs come nearer, but overshoot for frequent
words. So the size is read from the comparison itself, as an empirical null (Efron 2004): most words
are taken not to have changed, and each is set against those of like count and spread.

That fit is not exact, least of all for the few commonest words. So a word is never taken to be
steadier than the steadiest hundredth of the words, and the tails are those of Student's t.
"""

import functools
import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from w2v_cli.base.arrays import Floats, Ints
from w2v_cli.base.messages import flag, log
from w2v_cli.model.model import Model
from w2v_cli.model.word_lists import NamedModel

FEWEST_WORDS = 30
_MOST_WORDS = 5000
_FREEDOM = 30
"""Of Student's t. It was chosen on halves of real corpora, where normal tails were too thin."""
_MEDIAN_SIZE = 0.6828
"""Half of that distribution lies within this distance of zero."""
_STEADIEST = 0.01
_TINY = 1e-6


def can_test(models: Sequence[NamedModel], words: int) -> bool:
    """Whether the models have runs, and share enough `words`. If they only nearly do, says why."""
    single = [named.name for named in models if named.model.runs is None]
    if 0 < len(single) < len(models):
        log.warning(f"There are no p-values, since {single[0]} was not trained with {flag.runs}.")
    elif not single and words < FEWEST_WORDS:
        log.warning(f"There are no p-values, which need {FEWEST_WORDS} words to compare.")
    return not single and words >= FEWEST_WORDS


def reference_words(rows: Ints) -> Ints:
    """Enough of the words in `rows`, models × words, to show what is usual."""
    return rows[:, :: math.ceil(rows.shape[1] / _MOST_WORDS)]


@dataclass(frozen=True)
class Chance:
    """What two models with runs usually differ by. Every `rows` here is 2 × words."""

    models: tuple[Model, Model]
    rows: Ints
    """The reference words."""
    values: Floats
    """What was measured of them."""

    def of_distances(self, rows: Ints, distances: Floats) -> Floats:
        """One-sided p-values, for distances between vectors. Their logarithms are near normal."""
        known, asked, logs = self._traits(self.rows), self._traits(rows), _log(self.values)
        usual = _median_fit(known, logs)
        scatter = _median_fit(known[:, :2], _log(logs - known @ usual))
        excess = (_log(distances) - asked @ usual) * _MEDIAN_SIZE / np.exp(asked[:, :2] @ scatter)
        return np.where(distances > _TINY, _upper_tail(excess), 1)

    def of_differences(self, rows: Ints, differences: Floats) -> Floats:
        """Two-sided p-values, for differences of a score. They are near normal about zero."""
        usual = np.exp(self._traits(rows) @ _median_fit(self._traits(self.rows), _log(self.values)))
        return 2 * _upper_tail(abs(differences) * _MEDIAN_SIZE / usual)

    def _traits(self, rows: Ints) -> Floats:
        """words × 4. A word rarer than every reference word counts as the rarest of them."""
        known = self._rarity(self.rows)
        rarity = self._rarity(rows).clip(*np.quantile(known, [_STEADIEST, 1])) - known.mean()
        spread = self._spreads(rows).clip(self._least_spread)
        return np.column_stack([np.ones(len(rarity)), rarity, rarity**2, _log(spread)])

    @functools.cached_property
    def _least_spread(self) -> float:
        return float(np.quantile(self._spreads(self.rows), _STEADIEST))

    def _spreads(self, rows: Ints) -> Floats:
        return _spread(self.models[0], rows[0]) + _spread(self.models[1], rows[1])

    def _rarity(self, rows: Ints) -> Floats:
        counts = [
            m.vocabulary.counts[own].clip(1) for m, own in zip(self.models, rows, strict=True)
        ]
        return _log(1 / counts[0] + 1 / counts[1])


def _spread(model: Model, rows: Ints) -> Floats:
    """Each word's mean cosine distance between two runs; 1 unless two runs trained it."""
    assert model.runs
    total, runs = np.zeros((len(rows), model.dim), np.float32), np.zeros(len(rows))
    squares = np.zeros(len(rows))
    for run in model.runs.vectors:
        units = run[rows].astype(np.float32)
        total += units
        runs += units.any(axis=1)
        squares += np.einsum("ij,ij->i", units, units)
    products = np.einsum("ij,ij->i", total, total) - squares
    spread: Floats = 1 - products / (runs * (runs - 1)).clip(1)
    return spread


def _median_fit(traits: Floats, values: Floats) -> Floats:
    """Least absolute deviations, by reweighting, so that changed words hardly move the fit."""
    weights = np.ones(len(values))
    for _ in range(30):
        fit: Floats = np.linalg.lstsq(traits * weights[:, None], values * weights, rcond=None)[0]
        weights = abs(values - traits @ fit).clip(0.01) ** -0.5
    return fit


def _log(values: Floats) -> Floats:
    logs: Floats = np.log(abs(values).clip(_TINY))
    return logs


def _upper_tail(deviations: Floats) -> Floats:
    from scipy.special import stdtr

    return np.asarray(stdtr(_FREEDOM, -deviations))
