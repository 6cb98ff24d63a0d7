"""From the words around a use to a vector among the model's words (Khodak et al. 2018).

A use is the weighted mean of its neighbours' vectors. One linear map, learned from the corpus's
frequent words, then takes a word's mean use to the word's own vector.
"""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from w2v_cli.base.arrays import Array, Floats, Ints
from w2v_cli.base.errors import DataError
from w2v_cli.base.messages import flag, reason
from w2v_cli.embedding.annotated import AnnotatedCorpus
from w2v_cli.embedding.means import UNKNOWN, sif_weights
from w2v_cli.model.matrices import unit_rows
from w2v_cli.model.model import Model
from w2v_cli.model.ranking import best
from w2v_cli.reading.files.sources import Source
from w2v_cli.reading.tables.limit import Limit
from w2v_cli.reading.tables.table import open_table
from w2v_cli.uses.finding import WINDOW, Uses, neighbours, padded_blocks

_FEWEST_USES, _SAMPLED_USES, _MOST_WORDS = 30, 60, 5000
"""The map is learned from words with so many uses, so many of each, and so many words at most."""
_RIDGE_PENALTY = 5
_CANDIDATE_COUNT = 5


class Space:
    def __init__(
        self, read: AnnotatedCorpus, window: int = WINDOW, transform: Floats | None = None
    ):
        """With conText's `transform`, a use is that matrix times its neighbours' plain mean."""
        self._read, self._window, words = read, window, read.words
        places, known = words.places[:-2], words.places[:-2] != UNKNOWN
        self.counts = np.bincount(places[known], read.corpus.vocabulary.counts[known]).astype(int)
        """Of each known word, in this corpus."""
        weights, units = sif_weights(self.counts), unit_rows(words.vectors)
        # What all words share says nothing of a use, and would bring every cosine near 1.
        self._centre = (self.counts * weights / (self.counts @ weights)).astype(np.float32) @ units
        self._centre *= transform is None
        self.units = unit_rows(units - self._centre)
        self.dim = read.model.dim
        self._table = self.units * weights[:, None]
        self._table = (
            self._table @ self._learn_map() if transform is None else words.vectors @ transform.T
        )

    def vectors(self, around: Ints) -> Floats:
        """A row for each use."""
        return self._sums(around, np.arange(len(around) + 1))

    def sums(self, around: Ints, labels: Ints) -> Floats:
        """A row for each label, from 0 up: the sum of its uses."""
        order = np.argsort(labels, kind="stable")
        bounds = np.append(0, np.bincount(labels).cumsum())
        return self._sums(around[order], bounds).astype(np.float64)

    def unit_of(self, rows: Sequence[int], model: Model) -> Floats:
        units: Floats = unit_rows(model.unit(rows) - self._centre)
        return units

    def word(self, place: int) -> str:
        return self._read.word(place)

    def candidates(self, uses: Uses) -> Ints:
        """The places of possible neighbours: not the query, nor a word that is rare here."""
        least = min(_CANDIDATE_COUNT, np.median(self.counts) if len(self.counts) < 2000 else np.inf)
        return np.setdiff1d(np.flatnonzero(self.counts >= least), uses.own_words)

    def _sums(self, around: Ints, bounds: Ints) -> Floats:
        """Of the uses between each bound and the next."""
        from scipy.sparse import csr_array

        known = around != UNKNOWN
        sizes = known.sum(axis=1)
        shares = np.repeat(1 / sizes.clip(1).astype(np.float32), sizes)
        ends = np.append(0, sizes.cumsum())[bounds]
        shape = len(bounds) - 1, len(self._table)
        sums: Floats = csr_array((shares, around[known], ends), shape) @ self._table
        return sums

    def _learn_map(self) -> Floats:
        """Ridge regression toward no change, which is what a small corpus is left with."""
        identity = np.eye(self.units.shape[1])
        owners, around = self._sample()
        if not len(owners):
            return identity.astype(np.float32)
        words, firsts, sizes = np.unique(owners, return_index=True, return_counts=True)
        means = self._sums(around, np.append(firsts, len(owners))) / sizes[:, None]
        length = np.sqrt((means**2).sum(axis=1).mean()) or 1
        means, weights = means / length, np.log(self.counts[words])
        gram = (means.T * weights) @ means
        penalty = _RIDGE_PENALTY * weights.mean() * identity
        fitted = np.linalg.solve(gram + penalty, (means.T * weights) @ self.units[words] + penalty)
        return (fitted / length).astype(np.float32)

    def _sample(self) -> tuple[Ints, Ints]:
        """Some uses of the frequent words: each one's word, ascending, and its neighbours."""
        places, random = self._read.words.places, np.random.default_rng(0)
        frequent = best(self.counts.astype(np.float64), _MOST_WORDS)
        frequent = frequent[self.counts[frequent] >= _FEWEST_USES]
        chances = np.zeros(len(self.counts) + 1, np.float32)  # the last is for `UNKNOWN`
        chances[frequent] = _SAMPLED_USES / self.counts[frequent]
        window = self._window
        of_ids, owners, around = chances[places], [], []
        for _, ids in padded_blocks(self._read.corpus.ids, window):
            own = ids[window:-window]
            starts = window + np.flatnonzero(random.random(len(own), np.float32) < of_ids[own])
            owners.append(places[ids[starts]])
            around.append(places[neighbours(ids, starts, 1, window)])
        order = np.argsort(np.concatenate(owners), kind="stable")
        return np.concatenate(owners)[order], np.concatenate(around)[order]


def read_transform(given: Path | Array, dim: int, encoding: str) -> Floats:
    """The matrix that conText's users download. It may have a header and row names, as in R."""
    if isinstance(given, np.ndarray):
        matrix = given
    elif given.suffix.lower() == ".npy":
        try:
            matrix = np.load(given)
        except (OSError, ValueError, EOFError) as error:
            raise DataError(f"Cannot read {given}: {reason(error)}.") from error
    else:
        table = open_table(Source.of(given), encoding, limit=Limit("a matrix"), separators=",\t; ")
        rows = [*table.rows]
        is_headed = len(rows) == dim + 1 or any(r.cells[-1] == str(dim - 1) for r in rows[:1])
        rows, width = rows[is_headed:], len(rows[-1].cells) if rows else 0
        matrix = np.array([table.numbers(rows, at) for at in range(width == dim + 1, width)]).T
    if matrix.shape != (dim, dim) or matrix.dtype.kind not in "fi" or not np.isfinite(matrix).all():
        shape = " × ".join(map(str, matrix.shape))
        raise DataError(
            f"{flag.transform} needs {dim} × {dim} numbers for this model, not {shape}."
        )
    return matrix.astype(np.float32)
