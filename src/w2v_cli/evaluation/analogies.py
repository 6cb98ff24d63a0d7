"""Answering thousands of analogies at once.

A benchmark asks about the same few hundred words over and over. So each word's cosines with the
candidates are computed once. Scoring a question then only takes adding three rows of cosines.
The candidates are taken in batches, to bound the memory.
"""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from w2v_cli.base.arrays import Floats, Ints
from w2v_cli.model.matrices import products
from w2v_cli.model.model import Model
from w2v_cli.model.neighbours import Method
from w2v_cli.model.word_lists import SharedWords

_COSINES_PER_BATCH = 1 << 22


class CaselessWords(SharedWords):
    """As in gensim, words that differ only in case are one word, with the most frequent's row."""

    def __init__(self, models: Sequence[Model], limit: int | None = None) -> None:
        super().__init__(models, limit)
        self._first_rows: dict[Model, dict[str, int]] = {model: {} for model in models}
        for model, first in self._first_rows.items():
            for row in self._rows_with_vectors(model):
                first.setdefault(model.words[row].upper(), row)

    def candidates(self, model: Model) -> tuple[Ints, Ints]:
        """The rows of each shared word in all its cases, and the row that each counts as."""
        first, rows = self._first_rows[model], self._rows_with_vectors(model)
        counts_as = np.array([first[model.words[row].upper()] for row in rows], np.intp)
        is_shared = np.isin(counts_as, self.all_rows()[self.models.index(model)])
        return np.array(rows, np.intp)[is_shared], counts_as[is_shared]

    def _rows_with_vectors(self, model: Model) -> list[int]:
        rows: list[int] = np.flatnonzero(model.storage.inverse_norms[: self._limit]).tolist()
        return rows

    def _row(self, model: Model, word: str) -> int | None:
        first = self._first_rows[model]
        if word.upper() in first:
            return first[word.upper()]
        row = super()._row(model, word)  # a stem, say, or a guess
        return None if row is None else first.get(model.word(row).upper(), row)


def solve(
    model: Model, questions: Ints, candidates: Ints, method: Method, counts_as: Ints | None = None
) -> Ints:
    """For each row (a, b, c), the candidate that is to c as b is to a, other than those three.

    Words are given as rows of the model, and `candidates` must be in ascending order. The answer
    is the best candidate of `w2v analogy b a c`, or −1 if there is none. A word with a zero vector
    is never an answer. A candidate is barred, and returned, as the row that it `counts_as`.
    """
    has_vector = model.storage.inverse_norms[candidates] > 0
    counts_as = (candidates if counts_as is None else counts_as)[has_vector]
    candidates = candidates[has_vector]
    asked, positions = np.unique(questions, return_inverse=True)
    positions = positions.reshape(questions.shape)
    groups = _groups_by_pair(positions)
    units = model.unit(asked)
    answers, highest = np.full(len(questions), -1), np.full(len(questions), -np.inf, np.float32)
    size = max(1, _COSINES_PER_BATCH // max(len(asked), *map(len, groups)))
    for start in range(0, len(candidates), size):
        batch, words = candidates[start : start + size], counts_as[start : start + size]
        plus, minus = _terms(products(units, model.unit(batch)), method)
        columns = np.flatnonzero(np.isin(words, asked))
        rows = np.searchsorted(asked, words[columns])
        plus[rows, columns] = minus[rows, columns] = -np.inf  # no word answers its own question
        for group in groups:
            a, b, _ = positions[group[0]]
            scores = plus[positions[group, 2]]
            scores += plus[b] + minus[a]
            winners = scores.argmax(axis=1)
            best = scores[np.arange(len(group)), winners]
            better = best > highest[group]
            answers[group[better]], highest[group[better]] = words[winners[better]], best[better]
    return answers


def _terms(cosines: Floats, method: Method) -> tuple[Floats, Floats]:
    """What a word gives each candidate's score when it is added, and when it is subtracted.

    `mul` (3CosMul) multiplies and divides cosines. Taking logarithms turns that into a sum too.
    """
    if method == "add":
        return cosines, -cosines
    shifted = (1 + np.maximum(cosines, -1)) / 2
    with np.errstate(divide="ignore"):
        return np.log(shifted), -np.log(shifted + 1e-6)


def _groups_by_pair(questions: Ints) -> list[Ints]:
    """The questions' indices, grouped by their a and b."""
    order = np.lexsort((questions[:, 1], questions[:, 0]))
    changes = np.flatnonzero(np.diff(questions[order, :2], axis=0).any(axis=1)) + 1
    return [order[start:stop] for start, stop in pairwise([0, *changes, len(order)])]
