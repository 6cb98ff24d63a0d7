"""A column in the engine, and its numbers. Most answers are pieces of SQL."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from w2v_cli.base.errors import DataError
from w2v_cli.reading.tables.engine import Engine
from w2v_cli.reading.tables.numbers import MISSING, Numbers, is_number
from w2v_cli.reading.tables.typed_cells import is_numeric, sql_as_text

_SAMPLE = 1000
_DOTTED_DATE = re.compile(r"\d+\.\d\d?\.\d+")


@dataclass(eq=False)
class Column:
    engine: Engine
    table: str
    sql: str
    kind: str
    """DuckDB's type."""
    name: str
    place_of: Callable[[int], str] | None = None
    """For messages: the file and the line of a `rowid`."""

    @classmethod
    def of(cls, engine: Engine, cells: Sequence[str], name: str) -> Self:
        return cls(engine, engine.table(engine.texts(cells)), "c0", "VARCHAR", name)

    @property
    def text(self) -> str:
        return f"trim(coalesce({sql_as_text(self.sql, self.kind)}, ''), E' \\t\\r\\n\xa0')"

    @cached_property
    def sample(self) -> list[str]:
        return self.cells("true", _SAMPLE)

    def cells(self, condition: str, most: int = 1) -> list[str]:
        """The first that meet the condition and have a value."""
        has_value = f"NOT list_contains({self.engine.value(sorted(MISSING))}, lower({self.text}))"
        chosen = f"FROM {self.table} WHERE CASE WHEN {condition} THEN {has_value} END LIMIT {most}"
        return [cell for (cell,) in self.engine.rows(f"SELECT {self.text} {chosen}")]

    def fault(self, cell: str, complaint: str) -> DataError:
        where = f"The column {self.name!r}"
        if self.place_of:
            query = f"SELECT rowid FROM {self.table} WHERE {self.text} = ? LIMIT 1"
            where = f"{self.place_of(self.engine.rows(query, cell)[0][0])}, column {self.name!r}"
        return DataError(f"{where}: {complaint}")

    @cached_property
    def number(self) -> str | None:
        """None unless every value is one. The engine reads the plain ones, and `Numbers` others."""
        if is_numeric(self.kind):
            shown = f"{self.sql}::VARCHAR" if self.kind == "FLOAT" else self.sql  # 0.1 stays 0.1
            return self.sql if "INT" in self.kind else f"nullif({shown}::DOUBLE, 'nan')"
        if not (self.sample and all(map(_is_number, self.sample))):
            return None
        plain = f"nullif(try_cast({self.sql} AS DOUBLE), 'nan')"
        if not (odd := self.cells(f"coalesce(abs({plain}) > {2**53}, true)")):
            return plain
        if re.fullmatch(
            r"-?\d+(\.0+)?", odd[0]
        ):  # a float would round a long id, or a time in nanoseconds
            whole = f"try_cast({self.sql} AS HUGEINT)"
            return None if self.cells(f"{whole} IS NULL OR {plain} <> floor({plain})") else whole
        return self._read_by_us() if _is_number(odd[0]) else None

    def _read_by_us(self) -> str | None:
        distinct = self.engine.rows(f"SELECT DISTINCT {self.text} FROM {self.table} ORDER BY 1")
        cells = [cell for (cell,) in distinct if cell.casefold() not in MISSING]
        if not all(map(_is_number, cells)):
            return None
        numbers, values = Numbers(cells), []
        for cell in cells:
            try:
                values.append(repr(numbers.read(cell, "")))
            except DataError as error:
                raise self.fault(cell, str(error).lstrip(": ")) from None
        known = self.engine.table(f"FROM ({self.engine.texts(cells, values)}) AS t(cell, value)")
        return f"(SELECT value::DOUBLE FROM {known} WHERE cell = {self.text})"


def _is_number(cell: str) -> bool:
    return is_number(cell) and not _DOTTED_DATE.fullmatch(cell)
