"""Finding lists of words in one model or in several. Every word that is left out is reported."""

from collections.abc import Iterable, Mapping, Sequence, Sized
from dataclasses import dataclass
from itertools import chain

import numpy as np

from w2v_cli.base.arrays import Ints
from w2v_cli.base.errors import DataError
from w2v_cli.base.messages import flag, log, some_of
from w2v_cli.model.model import Model


@dataclass(frozen=True)
class NamedModel:
    """A model, and what rows and messages call it."""

    name: str
    model: Model

    def with_guesses(self, *lists: Iterable[str]) -> "NamedModel":
        return NamedModel(self.name, self.model.with_guesses(chain(*lists), name=self.name))

    def find(self, word: str) -> int | None:
        """Like `Model.find`, but a zero vector points nowhere, so its word counts as missing."""
        row = self.model.find(word)
        return row if row is not None and self.model.has_vector(row) else None

    def find_all(self, key: str, words: Sequence[str], least: int = 1) -> dict[str, int]:
        """The row of each word that the model knows. Two spellings of one row count once."""
        found = {word: self.find(word) for word in words}
        missing = [word for word, row in found.items() if row is None]
        first_spelling: dict[int, str] = {}
        for word in words:
            if (row := found[word]) in first_spelling:
                log.warning(f"{key!r} repeats {word!r}, as {self.name} reads it. It counts once.")
            elif row is not None:
                first_spelling[row] = word
        lacks = f"{self.name} lacks {len(missing)} of the {len(found)} words in {key!r}"
        if len(first_spelling) < least:
            cause = f"{lacks}: {', '.join(missing)}. " if missing else ""
            raise DataError(f"{cause}Too few words are left in {key!r}, which needs {least}.")
        if missing:
            log.warning(f"{lacks}: {', '.join(missing)}.{_if_few(missing, found)}")
        self._warn_of_lost_capitals(key, first_spelling)
        return {word: row for row, word in first_spelling.items()}

    def _warn_of_lost_capitals(self, key: str, spellings: Mapping[int, str]) -> None:
        """In a model that keeps capitals, `frank` is no stand-in for a missing `Frank`."""
        words, spelt = self.model.words, self.model.word
        lowered = [
            word
            for row, word in spellings.items()
            if word[0].isupper() and not spelt(row)[0].isupper()
        ]
        if lowered and any(word[:1].isupper() for word in words):
            log.warning(
                f"{self.name} has capitals, but {len(lowered)} of the words in {key!r} only in "
                f"lower case, which may mean something else: {', '.join(lowered)}."
            )

    def find_groups(
        self, groups: Mapping[str, Sequence[str]], least: int = 1
    ) -> tuple[list[int], list[int]]:
        """The rows of two groups. A word that is in both is an error."""
        first, second = (
            list(self.find_all(key, words, least).values()) for key, words in groups.items()
        )
        if both := set(first) & set(second):
            keys = " and ".join(map(repr, groups))
            raise DataError(
                f"{self.model.word(min(both))!r} is in both {keys}, as {self.name} reads them. "
                "Keep it in one."
            )
        return first, second

    def find_pairs(self, key: str, pairs: Sequence[tuple[str, str]]) -> list[tuple[int, int]]:
        """The rows of each pair whose words the model has and tells apart, without repeats."""
        known: dict[frozenset[int], tuple[int, int]] = {}
        missing = []
        for pair in pairs:
            first, second = map(self.find, pair)
            if first is None or second is None or first == second:
                missing.append("/".join(pair))
            else:
                known.setdefault(frozenset((first, second)), (first, second))
        if missing:
            log.warning(
                f"{self.name} lacks {len(missing)} of the {len(pairs)} pairs in {key!r}: "
                f"{', '.join(missing)}."
            )
        return list(known.values())


def guessing(models: Sequence[NamedModel], words: Sequence[str]) -> list[NamedModel]:
    """`with_guesses` for each model, with one warning for each word."""
    named = [NamedModel(m.name, m.model.with_guesses(words, quietly=True)) for m in models]
    for word in dict.fromkeys(words):
        if names := [each.name for each in named if word in each.model.guesses]:
            log.warning(f"Not in {some_of(names)}, so guessed from the spelling: {word[:40]!r}.")
    return named


def known_to_all(
    models: Sequence[NamedModel], groups: Mapping[str, Sequence[str]]
) -> dict[str, list[str]]:
    """The groups, cut to the words that every model has.

    If a group's words differed from model to model, that would look like change over time.
    """
    shared = {}
    for key, words in groups.items():
        kept = _in_every_model(models, key, words) if len(models) > 1 else list(words)
        for named in models:
            kept = list(named.find_all(key, kept))
        shared[key] = kept
    return shared


def _in_every_model(models: Sequence[NamedModel], key: str, words: Sequence[str]) -> list[str]:
    lacking = {word: [m.name for m in models if m.find(word) is None] for word in words}
    if not (kept := [word for word in words if not lacking[word]]):
        raise DataError(f"No word of {key!r} is in every model, so they cannot be compared.")
    if missing := [f"{word} (not in {some_of(at, 2)})" for word, at in lacking.items() if at]:
        log.warning(
            f"Using the {len(lacking) - len(missing)} words of {key!r} that every model has. "
            f"Left out: {', '.join(missing)}.{_if_few(missing, lacking)}"
        )
    return kept


def _if_few(missing: Sized, asked: Sized) -> str:
    return " With so few left, the result says little." if 2 * len(missing) > len(asked) else ""


class SharedWords:
    """The words that several models have. They are looked up as queries are.

    A word with a zero vector counts as missing, since the model knows nothing about it.
    """

    def __init__(self, models: Sequence[Model]) -> None:
        self.models = models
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

    def trained_rows(self, words: Iterable[str]) -> Ints:
        """`rows`, without the words that any model has only guessed."""
        rows = self.rows(words)
        return rows[:, np.all([len(model.words) for model in self.models] > rows.T, axis=1)]

    def _row(self, model: Model, word: str) -> int | None:
        row = model.find(word)
        return row if row is not None and model.has_vector(row) else None


def warn_of_teachers(named: Iterable[NamedModel], what: str) -> None:
    for each in named:
        if each.model.teacher:
            log.warning(
                f"{each.name} learned from the teacher {each.model.teacher.name}, so this measures "
                f"the teacher's {what} more than the corpus's. To study the corpus, train without "
                f"{flag.teacher}."
            )
