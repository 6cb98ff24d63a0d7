"""From the words that a caller typed to rows of a model."""

from dataclasses import dataclass

from w2v_cli.base.errors import DataError, OptionError, UnknownWordError
from w2v_cli.model.model import Model

_MOST_EXPLAINED = 10


def checked_word(word: object) -> str:
    if not isinstance(word, str):
        raise OptionError(f"A word must be a string, not {word!r:.40}.")
    return word


@dataclass
class RowFinder:
    """`model.row`, but only the first unknown words get close spellings, which are slow to find."""

    model: Model
    zero_allowed: bool
    misses: int = 0

    def __call__(self, word: str) -> int:
        row = self.model.find(checked_word(word))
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
