"""Finding a spec's words in a model. Every word that is left out is reported."""

import logging
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain

from w2v_cli.errors import DataError
from w2v_cli.model.model import Model

log = logging.getLogger(__name__)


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
            few = " With so few left, the result says little." * (2 * len(missing) > len(found))
            log.warning(f"{lacks}: {', '.join(missing)}.{few}")
        self._warn_of_lost_capitals(key, first_spelling)
        return {word: row for row, word in first_spelling.items()}

    def _warn_of_lost_capitals(self, key: str, spellings: Mapping[int, str]) -> None:
        """In a model that keeps capitals, `frank` is no stand-in for a missing `Frank`."""
        words, spelt = self.model.words, self.model.word
        lowered = [
            word for row, word in spellings.items() if word[0].isupper() > spelt(row)[0].isupper()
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


def known_to_all(
    models: Sequence[NamedModel], groups: Mapping[str, Sequence[str]]
) -> dict[str, list[str]]:
    """The groups, cut to the words that every model has.

    If a group's words differed from model to model, that would look like change over time.
    """
    shared = {}
    for key, words in groups.items():
        known = [named.find_all(key, words) for named in models]
        shared[key] = [word for word in known[0] if all(word in each for each in known)]
        if not shared[key]:
            raise DataError(f"No word of {key!r} is in every model, so they cannot be compared.")
        if any(len(each) > len(shared[key]) for each in known):
            log.info(f"Using the {len(shared[key])} words of {key!r} that every model has.")
    return shared
