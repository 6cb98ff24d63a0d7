"""Guessing an unseen word's vector from its spelling."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from w2v_cli.base.arrays import Array, Floats, Ints
from w2v_cli.model.matrices import unit_rows
from w2v_cli.model.ngrams import Lengths, encoded, hash_ngrams
from w2v_cli.model.storage import Storage
from w2v_cli.reading.corpus.vocabulary import Vocabulary

_CANDIDATES = 200_000
"""Close spellings are sought among this many of the most frequent words."""
_ODDS_OF_AN_EDIT = 0.05
_WORDS_AT_ONCE = 64


@dataclass(frozen=True, eq=False)
class Subwords(ABC):
    lengths: Lengths
    vectors: Floats
    """n-grams × dim. It may be mapped from a file, and a guess reads only its own rows."""

    @abstractmethod
    def rows_of(self, words: Sequence[str]) -> tuple[Ints, Ints]:
        """For each n-gram that has a vector: its word's number, and its row."""

    @abstractmethod
    def guess(self, words: Sequence[str], vocabulary: Vocabulary, known: Storage) -> Floats:
        """A vector for each word, which is zero where there is nothing to go on."""

    def _means(self, words: Sequence[str]) -> Floats:
        owners, rows = self.rows_of(words)
        sums = np.zeros((len(words), self.vectors.shape[1]), np.float32)
        np.add.at(sums, owners, self.vectors[rows].astype(np.float32))
        sums /= np.bincount(owners, minlength=len(words)).clip(1)[:, None]
        return sums


@dataclass(frozen=True, eq=False)
class HashedSubwords(Subwords):
    """fastText's: an n-gram's hash picks its row, and a word is the mean of its n-grams."""

    def rows_of(self, words: Sequence[str]) -> tuple[Ints, Ints]:
        return bucket_ngrams(encoded(words), self.lengths, len(self.vectors))

    def guess(self, words: Sequence[str], vocabulary: Vocabulary, known: Storage) -> Floats:
        return self._means(words)


def bucket_ngrams(words: Sequence[bytes], lengths: Lengths, buckets: int) -> tuple[Ints, Ints]:
    owners, hashes = hash_ngrams(words, lengths, np.uint32)
    return owners, (hashes % np.uint32(buckets)).astype(np.int32)


@dataclass(frozen=True, eq=False)
class FittedSubwords(Subwords):
    """Ours: a row for each n-gram that several words share, helped by close spellings."""

    hashes: Array
    """uint64, ascending: each row's n-gram."""

    def rows_of(self, words: Sequence[str]) -> tuple[Ints, Ints]:
        owners, hashes = hash_ngrams(encoded(words), self.lengths, np.uint64)
        rows = np.searchsorted(self.hashes, hashes)
        is_known = rows < len(self.hashes)
        is_known[is_known] = self.hashes[rows[is_known]] == hashes[is_known]
        return owners[is_known], rows[is_known]

    def guess(self, words: Sequence[str], vocabulary: Vocabulary, known: Storage) -> Floats:
        """The two sources count equally. A guess is as long as a typical known vector."""
        both = unit_rows(self._means(words)) + unit_rows(_by_spelling(words, vocabulary, known))
        inverse_lengths = known.inverse_norms[known.inverse_norms > 0]
        typical = 1 / np.median(inverse_lengths) if len(inverse_lengths) else 0
        guesses: Floats = unit_rows(both) * np.float32(typical)
        return guesses


def _by_spelling(words: Sequence[str], vocabulary: Vocabulary, known: Storage) -> Floats:
    """The sum of the unit vectors of close spellings, each weighted by √count × odds^edits.

    Close is within two edits, and within a third of the word's length, since in a short word one
    edit makes quite another.
    """
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    candidates, counts = vocabulary.words[:_CANDIDATES], vocabulary.estimated_counts()
    sums = np.zeros((len(words), known.matrix.shape[1]), np.float32)
    for start in range(0, len(words), _WORDS_AT_ONCE):
        some = words[start : start + _WORDS_AT_ONCE]
        table = process.cdist(some, candidates, scorer=OSA.distance, score_cutoff=2, dtype=np.int8)
        for number, edits in enumerate(table, start):
            close = np.flatnonzero(edits <= min(2, len(words[number]) // 3))
            weights = np.sqrt(counts[close]) * _ODDS_OF_AN_EDIT ** edits[close]
            sums[number] = weights @ unit_rows(known.take(close))
    return sums
