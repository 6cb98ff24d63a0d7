"""From the words that a caller typed to rows of a model."""

from collections.abc import Iterable
from dataclasses import dataclass

from w2v_cli.base.errors import DataError, OptionError, UnknownWordError
from w2v_cli.base.options import is_integer
from w2v_cli.model.model import Model

_MOST_EXPLAINED = 10


def checked_word(word: object) -> str:
    if not isinstance(word, str):
        if is_integer(word):  # an item's or a document's id
            return str(word)
        raise OptionError(f"A word must be a string, not {word!r:.40}.")
    return word


def as_words(given: object) -> list[str]:
    """One word or several."""
    if isinstance(given, Iterable) and not isinstance(given, str | bytes):
        return list(map(checked_word, given))
    return [checked_word(given)]


@dataclass
class RowFinder:
    """`model.row`, but only the first unknown words get close spellings, which are slow to find."""

    model: Model
    zero_allowed: bool
    misses: int = 0

    def __call__(self, word: str) -> int:
        row = self.model.find(word := checked_word(word))
        if row is None:
            self.misses += 1
            if self.misses > _MOST_EXPLAINED:
                raise UnknownWordError(f"{word[:80]!r} is not in the model.")
            row = self.model.row(word)
        if not self.zero_allowed and not self.model.has_vector(row):
            raise DataError(
                f"{word[:80]!r} has a zero vector, which is near nothing. That happens to a word "
                "that never had a neighbour, in tf-idf to one that is in every document, and to "
                "a document with no known word."
            )
        return row
