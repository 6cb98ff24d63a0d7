"""Answering thousands of analogies at once.

A benchmark asks about the same few hundred words over and over. So each word's cosines with the
candidates are computed once. Scoring a question then only takes adding three rows of cosines.
The candidates are taken in batches, to bound the memory.
"""

from collections.abc import Sequence
from itertools import chain

import numpy as np

from w2v_cli.base.arrays import Floats, Ints
from w2v_cli.model.matrices import products
from w2v_cli.model.model import Model
from w2v_cli.model.neighbours import Method
from w2v_cli.model.word_lists import SharedWords

_COSINES_PER_BATCH = 1 << 22


class CaselessWords(SharedWords):
    """As in gensim, words that differ only in case are one word, with the most frequent's row.

    They are sought among the `limit` most frequent of each model.
    """

    def __init__(self, models: Sequence[Model], limit: int | None) -> None:
        super().__init__(models)
        self._limit = limit
        self._first_rows: dict[Model, dict[str, int]] = {
            model: {model.words[row].upper(): row for row in self._rows_in(model)[::-1].tolist()}
            for model in models
        }

    def candidates(self, model: Model) -> tuple[Ints, Ints]:
        """The rows of each shared word in all its cases, and the row that each counts as."""
        first, rows = self._first_rows[model], self._rows_in(model)
        counts_as = np.array([first[model.words[row].upper()] for row in rows.tolist()], np.intp)
        if len(self.models) == 1:
            return rows, counts_as
        words = chain([*self._found], *(each.words[: self._limit] for each in self.models))
        is_shared = np.isin(counts_as, self.trained_rows(words)[self.models.index(model)])
        return rows[is_shared], counts_as[is_shared]

    def _rows_in(self, model: Model) -> Ints:
        return np.flatnonzero(model.storage.inverse_norms[: self._limit])

    def _row(self, model: Model, word: str) -> int | None:
        first = self._first_rows[model]
        if word.upper() in first:
            return first[word.upper()]
        row = super()._row(model, word)  # a stem, say, or a guess
        if row is None or (self._limit and row >= self._limit):
            return None
        return first.get(model.word(row).upper(), row)


def solve(model: Model, questions: Ints, candidates: Ints, counts_as: Ints, method: Method) -> Ints:
    """For each row (a, b, c), the candidate that is to c as b is to a, other than those three.

    Words are given as rows of the model, and `candidates` must be in ascending order. The answer
    is the best candidate of `w2v analogy b a c`, or −1 if there is none. A candidate is barred,
    and returned, as the row that it `counts_as`.
    """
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
    return np.split(order, changes)
