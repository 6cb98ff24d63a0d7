"""How large a table may be, if it is held whole in memory."""

from collections.abc import Callable, Iterable
from typing import NamedTuple, TypeVar

from w2v_cli.errors import DataError

T = TypeVar("T")


class Limit(NamedTuple):
    what: str
    """Such as "a table of counts"."""
    lines: int = 1_100_000
    """A spreadsheet may export 1,048,576 rows, most of them empty."""
    characters: int = 100_000_000

    def hold(self, lines: Iterable[T], length: Callable[[T], int], path: str) -> list[T]:
        """All the lines or rows. An endless file is refused quickly, before it is parsed."""
        held, characters = [], 0
        for line in lines:
            held.append(line)
            characters += length(line)
            if len(held) > self.lines or characters > self.characters:
                raise DataError(
                    f"{path} is over the limit of {self.lines:,} lines or {self.characters:,} "
                    f"characters for {self.what}. Is it the right file?"
                )
        return held
