"""The words that several models all have, so that none is judged on an easier set."""

from collections.abc import Iterable, Sequence
from itertools import chain

import numpy as np

from w2v_cli.arrays import Ints
from w2v_cli.model.model import Model


class SharedWords:
    """Words are looked up as queries are, among the `limit` most frequent of each model.

    A word with a zero vector counts as missing, since the model knows nothing about it.
    """

    def __init__(self, models: Sequence[Model], limit: int | None = None) -> None:
        self.models, self._limit = models, limit
        self._found: dict[str, list[int]] = {}

    def __contains__(self, word: str) -> bool:
        if word not in self._found:
            found = (self._row(model, word) for model in self.models)
            self._found[word] = [row for row in found if row is not None]
        return len(self._found[word]) == len(self.models)

    def cover(self, words: Iterable[str]) -> bool:
        return all(map(self.__contains__, words))

    def rows(self, words: Iterable[str]) -> Ints:
        """models × words: each model's rows for those of the words that are shared."""
        found = [self._found[word] for word in words if word in self]
        return np.array(found, np.intp).reshape(-1, len(self.models)).T

    def guessed(self, items: Iterable[Iterable[str]]) -> list[int]:
        """For each model, how many of the items are covered only thanks to a guess."""
        rows = [self.rows(words) for words in items if self.cover(words)]
        return [sum(m.is_guess(r[n].max()) for r in rows) for n, m in enumerate(self.models)]

    def all_rows(self) -> list[Ints]:
        """Each model's rows for every shared word, in ascending order."""
        tops = [model.words[: self._limit] for model in self.models]
        if len(tops) == 1:
            return [np.flatnonzero(self.models[0].storage.inverse_norms[: self._limit])]
        rows = self.rows(chain(list(self._found), *tops))
        known = np.all([len(model.words) for model in self.models] > rows.T, axis=1)
        return [np.unique(own) for own in rows[:, known]]

    def _row(self, model: Model, word: str) -> int | None:
        row = model.find(word)
        if row is None or (self._limit and row >= self._limit):
            return None
        return row if model.has_vector(row) else None
