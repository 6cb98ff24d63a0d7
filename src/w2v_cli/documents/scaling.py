"""Latent semantic scaling (Watanabe 2021): a text's score is the mean of its words'."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from w2v_cli.base.arrays import Floats, Ints
from w2v_cli.base.errors import DataError
from w2v_cli.documents.poles import Poles
from w2v_cli.embedding.annotated import AnnotatedCorpus
from w2v_cli.embedding.means import sif_weights
from w2v_cli.embedding.texts import Texts
from w2v_cli.model.matrices import unit_rows
from w2v_cli.model.model import Model
from w2v_cli.model.ranking import best
from w2v_cli.model.word_lists import NamedModel

_FREQUENT_WORDS = 30_000


class Driver(NamedTuple):
    word: str
    score: float
    share: float
    """Of the variance of the documents' scores."""


class Axis(NamedTuple):
    direction: Floats
    centre: Floats
    """What the words' vectors share, which would put them all on one side."""
    weights: Floats
    """For each word of the model."""


def axis_of(model: Model, poles: Poles) -> Axis:
    """Toward the first list, and away from the second if there is one. No text has a say in it."""
    model.require_dense("Scoring documents")
    counts = model.vocabulary.estimated_counts()
    weights = np.ones(len(counts), np.float32) if model.lengths_are_weights else sif_weights(counts)
    rows = np.arange(min(len(counts), _FREQUENT_WORDS))
    centre = np.average(model.take(rows), 0, (counts * weights)[rows] + 1e-9).astype(np.float32)
    named, ends = NamedModel("The model", model).with_guesses(*poles.values()), []
    for key, words in poles.items():
        found = named.find_all(key, [*words])
        vectors = unit_rows(named.model.take([*found.values()]) - centre)
        ends.append(np.average(vectors, 0, np.array([words[word] for word in found], np.float32)))
    direction = ends[0] - sum(ends[1:])
    if (length := np.linalg.norm(direction)) < 1e-6:
        raise DataError("The two ends are the same to this model, so they make no axis.")
    return Axis(direction / length, centre, weights)


class Scaling:
    """Use it while the corpus is open."""

    def __init__(self, read: AnnotatedCorpus, axis: Axis) -> None:
        self._read, vectors = read, read.words.vectors - axis.centre
        self._weights = np.linalg.norm(vectors, axis=1) * axis.weights[read.words.rows]
        # Squaring quiets the many words that have only a chance angle with the axis.
        cosines = unit_rows(vectors) @ axis.direction
        self._of_words = 100 * cosines * np.abs(cosines)
        sums, pulls = np.zeros((3, len(read.corpus.document_ends))), self._weights * self._of_words
        for documents, owners, places in self._tokens():
            for total, each in zip(sums, (pulls[places], self._weights[places], None), strict=True):
                total[documents] += np.bincount(owners, each, len(total[documents]))
        self._totals, self.tokens = sums[1], sums[2].astype(np.int64)
        self.scores = sums[0] / np.where(sums[1] > 0, sums[1], np.nan)
        """NaN for a document with no known word."""
        self._mean = np.nan_to_num(self.scores).sum() / max(1, np.count_nonzero(sums[1]))

    def drivers(self, sign: int, top: int | None) -> list[Driver]:
        """Of the words that raise a score, or with a sign of −1 of those that lower it."""
        side = np.flatnonzero((self._shares > 1e-9) & (sign * (self._of_words - self._mean) > 0))
        return [
            Driver(self._read.word(place), float(self._of_words[place]), float(self._shares[place]))
            for place in side[best(self._shares[side], top)]
        ]

    @cached_property
    def _shares(self) -> Floats:
        """A word's part of the variance is the covariance of the scores with what it adds."""
        deviations, sums = np.nan_to_num(self.scores - self._mean), np.zeros(len(self._weights))
        per_weight = deviations / self._totals.clip(1e-30)
        for documents, owners, places in self._tokens():
            sums += np.bincount(places, per_weight[documents][owners], len(sums))
        parts = sums * self._weights * (self._of_words - self._mean)
        shares: Floats = parts / max(deviations @ deviations, 1e-30)
        return shares

    def _tokens(self) -> Iterator[tuple[slice, Ints, Ints]]:
        """Some documents; and for each of their known tokens, which it is in and its word."""
        for documents, ids, bounds in Texts.of(self._read.corpus).blocks():
            places, bounds = self._read.words.within(ids, bounds)
            yield documents, np.repeat(np.arange(len(bounds) - 1), np.diff(bounds)), places
