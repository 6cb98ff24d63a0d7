"""A benchmark's table, held whole, with what tells its columns apart."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from statistics import median_high
from typing import NamedTuple

from w2v_cli.base.errors import DataError
from w2v_cli.base.messages import log
from w2v_cli.reading.tables.delimited import Row
from w2v_cli.reading.tables.table import Table, width

CATEGORY = r"(sub)?(category|section|type|relation(ship)?|group|topic|class|task)([ _.]?name)?"
ASIDE = rf"{CATEGORY}|pos|notes?|comments?|index|(\w*[ _.#])?id|"
"""Headings of columns that are no part of an item."""


class Item(NamedTuple):
    """One row of a benchmark, of any kind."""

    words: tuple[str, ...]
    rating: float = 0
    group: str = ""
    """An analogy's section, or a word's category."""
    contexts: tuple[list[str], ...] = ()
    """The words near each of the `words`, where the benchmark has their passages."""


@dataclass(frozen=True)
class Sheet:
    path: str
    header: list[str]
    rows: list[Row]
    sections: dict[int, str]
    """By line, the names that lines such as `: family` give. They are not among the rows."""
    columns: list[int]
    """Those that a usual row reaches, and that are not empty."""
    numeric: list[int]
    """The columns in which half of the cells are numbers."""

    @classmethod
    def of(cls, table: Table) -> "Sheet":
        rows = list(table.rows)
        sections = {line: name for line, cells in rows if (name := _section(cells)) is not None}
        items = Table(table.path, (row for row in rows if row.line not in sections))
        items.header = table.header
        if not items.header and rows and rows[0].line not in sections:
            items.guess_header()
            if items.header:
                log.info(f"{table.path}: line {items.header_line} is taken as the header.")
        items.drop_index()
        usual = median_high([width(row.cells) for row in items.sample] or [0])
        layout = items.layout()
        columns = [n for n, cells in enumerate(layout.cells[:usual]) if cells]
        numeric = [n for n in layout.numbers if n < usual]
        return cls(table.path, items.header, list(items.rows), sections, columns, numeric)

    def headed(self, pattern: str) -> list[int]:
        return headed(self.header, pattern)

    def variety(self, column: int) -> int:
        """How many different cells the column has. One of categories has few."""
        return len({cell(row, column) for row in self.rows})

    def words(self, row: Row, columns: Iterable[int], complaint: str) -> tuple[str, ...]:
        if not all(words := tuple(cell(row, column) for column in columns)):
            raise DataError(f"{self.path}, line {row.line}: {complaint}.")
        return words


def headed(header: list[str], pattern: str) -> list[int]:
    """The columns whose whole heading matches, in any letter case."""
    matches = re.compile(pattern, re.IGNORECASE).fullmatch
    return [column for column, heading in enumerate(header) if matches(heading[:100])]


def cell(row: Row, column: int) -> str:
    return row.cells[column] if column < len(row.cells) else ""


def _section(cells: list[str]) -> str | None:
    first, *others = filter(None, cells)
    if first == ":" or (first.startswith(":") and not others):
        return " ".join([first[1:], *others]).strip()
    return None
