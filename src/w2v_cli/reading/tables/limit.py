"""How large a table may be, if it is held whole in memory."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from w2v_cli.base.errors import DataError
from w2v_cli.reading.files.sources import Source
from w2v_cli.reading.tables.delimited import Row


class Limit(NamedTuple):
    what: str
    """Such as "a table of counts"."""
    lines: int = 1_100_000
    """A spreadsheet may export 1,048,576 rows, most of them empty."""
    characters: int = 100_000_000

    def lines_of(self, source: Source, encoding: str) -> list[str]:
        """Read before any parsing, so that an endless file is refused quickly."""
        with source.open_text(encoding) as stream:
            text = stream.read(self.characters + 1)
        if "\0" in text:
            raise source.holds_nul()
        self._check(text.count("\n"), len(text), source.path)
        return re.findall(r".*\n|.+", text)

    def bound(self, rows: Iterable[Row], path: str) -> Iterator[Row]:
        """The rows of a file that has no lines, measured as they would be in CSV."""
        characters = 0
        for count, row in enumerate(rows, 1):
            characters += sum(map(len, row.cells)) + len(row.cells)
            self._check(count, characters, path)
            yield row

    def _check(self, lines: int, characters: int, path: str) -> None:
        if lines > self.lines or characters > self.characters:
            raise DataError(
                f"{path} is over the limit of {self.lines:,} lines or {self.characters:,} "
                f"characters for {self.what}. Is it the right file?"
            )
