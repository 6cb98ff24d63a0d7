"""Where words stand between two groups of words, and how far that depends on the groups' words.

Everything is computed from cosines, so that a sparse model's rows are never made dense. A result
has a row for each word. Its first column is for the groups as given, and each further column is
for one bootstrap resample: the groups' words drawn again at random, with replacement.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from w2v_cli.base.arrays import Floats
from w2v_cli.model.matrices import products, unit_rows
from w2v_cli.model.model import Model
from w2v_cli.statistics.intervals import RESAMPLES, middle_95


class Estimate(NamedTuple):
    """A value and its 95% interval."""

    value: float
    low: float
    high: float

    @classmethod
    def of(cls, columns: Floats) -> "Estimate":
        """The first column's value, and the middle 95% of the resamples' values."""
        return cls(float(columns[0]), *middle_95(columns[1:]))

    def widened(self, margin: float | None, bound: float) -> "Estimate":
        """With a further error, for a value that lies within ±`bound`.

        Independent errors add as squares, so each side grows to √(side² + margin²).
        """
        if margin is None:
            return self
        value, low, high = self
        below, above = math.hypot(value - low, margin), math.hypot(high - value, margin)
        return Estimate(value, max(value - below, -bound), min(value + above, bound))


def resampling_weights(size: int, random: np.random.Generator) -> Floats:
    """size × (1 + RESAMPLES): each item's share of the sample, and then of each resample."""
    evenly = np.full(size, 1 / size)
    return np.column_stack([evenly, random.multinomial(size, evenly, RESAMPLES).T / size])


@dataclass(frozen=True)
class Group:
    """The mean of some words' unit vectors."""

    model: Model
    rows: Sequence[int]
    weights: Floats

    @classmethod
    def of(cls, model: Model, rows: Sequence[int], random: np.random.Generator) -> "Group":
        return cls(model, rows, resampling_weights(len(rows), random))

    def as_given(self) -> "Group":
        """The group without its resamples, for results of one column."""
        return Group(self.model, self.rows, self.weights[:, :1])

    def dot_words(self, rows: Sequence[int]) -> Floats:
        """words × columns: each word's mean cosine with the group's words."""
        words, members = (
            unit_rows(self.model.take(some).astype(float)) for some in (rows, self.rows)
        )
        return products(words, members) @ self.weights

    def dot(self, other: "Group") -> Floats:
        """For each column, the dot product of the two groups' means."""
        dots: Floats = (self.dot_words(other.rows) * other.weights).sum(axis=0)
        return dots


def association(rows: Sequence[int], a: Group, b: Group) -> Floats:
    """s(w, A, B) = mean cos(w, a) − mean cos(w, b) (Caliskan et al. 2017). Positive: nearer A."""
    return a.dot_words(rows) - b.dot_words(rows)


def relative_norm_difference(rows: Sequence[int], a: Group, b: Group) -> Floats:
    """|w − mean A| − |w − mean B| on unit vectors (Garg et al. 2018). Positive: nearer B."""

    def distance(group: Group) -> Floats:
        return np.sqrt(np.maximum(0, 1 - 2 * group.dot_words(rows) + group.dot(group)))

    return distance(a) - distance(b)


def axis_position(rows: Sequence[int], a: Group, b: Group) -> Floats:
    """cos(w, mean A − mean B), from −1 to 1. Positive: nearer A."""
    length = np.sqrt(np.maximum(1e-12, a.dot(a) - 2 * a.dot(b) + b.dot(b)))
    return association(rows, a, b) / length
