"""The rows of one table of a corpus: the text, the id and some other cells of each.

The engine reads a sound file. Our own reader, which is slower, reads what the engine refuses, and
can name the line of a fault. It also reads a small file sooner than the engine is imported.
"""

from collections.abc import Container, Iterator, Mapping
from contextlib import AbstractContextManager, suppress
from itertools import islice
from typing import Any, NamedTuple

from w2v_cli.base.messages import log
from w2v_cli.reading.corpus.text_column import place_of, text_and_id, usual_columns
from w2v_cli.reading.files.sources import Source
from w2v_cli.reading.tables.engine import Engine, EngineError
from w2v_cli.reading.tables.names import naming
from w2v_cli.reading.tables.scans import delimited_scan, json_scan
from w2v_cli.reading.tables.table import open_table
from w2v_cli.reading.tables.typed_cells import (
    Absent,
    Joined,
    Nested,
    is_scaled,
    not_text,
    sql_as_text,
)
from w2v_cli.reading.tables.typed_files import SPREADSHEETS, TYPED, TypedTable
from w2v_cli.reading.text.options import TextOptions

NEXT_COLUMN, NEXT_ITEM = "\x1e", "\x1f"
"""These stand within a row's text."""
WORTH_THE_ENGINE = 1 << 20
"""Bytes."""


class Scan(NamedTuple):
    """SQL with which the engine reads a table."""

    parts: list[str]
    """Each is what follows FROM."""
    text: str
    id: str
    others: dict[str, str]
    """As text."""
    typed: dict[str, tuple[str, str]]
    """Those of them that the table has as numbers or times, each with its type."""


class TableRows:
    def __init__(
        self, engine: Engine, source: Source, options: TextOptions, advice: str = ""
    ) -> None:
        """The `advice` ends a message that asks for the text's column."""
        self._engine, self._source, self._options = engine, source, options
        self._typed = TypedTable(engine, source) if source.suffix in TYPED else None
        self.is_columnar = bool(self._typed)
        wanted = naming(options.column[:1] or usual_columns(options.of_items))
        self._table = open_table(
            source, options.encoding, wanted if options.header else None, typed=self._typed
        )
        self._texts, self._id = text_and_id(
            self._table, options, self._typed.index if self._typed else None, advice
        )
        self._between = NEXT_ITEM if options.of_items else NEXT_COLUMN
        self.others: dict[str, int] = {}

    @property
    def text_columns(self) -> list[str]:
        return [self._table.header[at] for at in self._texts]

    def want(self, columns: Mapping[str, str], optional: Container[str] = ()) -> None:
        """Also read these, each of which comes with the flag that asks for it."""
        for name, option in columns.items():
            if self._texts and (name not in optional or self._table.find(name) is not None):
                self.others[name] = place_of(name, self._table, option)

    def parsed(self, spacers: bool = False) -> Iterator[tuple[Any, ...]]:
        """Each row's text, line, id and other cells. With `spacers`, an empty row has only two."""
        table, texts, short = self._table, self._texts, []
        length, between = len(table.header), self._between
        places = [length if self._id is None else self._id, *self.others.values()]
        for line, cells in table.rows:
            if table.empty_rows:
                yield from self._empty_rows(line, spacers)
            if len(cells) != length:
                table.check_length(line, cells)
                short += [line] if len(cells) <= texts[-1] else []
            cells = cells + [""] * (length + 1 - len(cells))
            if not table.separator:  # JSON's cells have types
                for at in (*texts, *places):
                    if isinstance(cell := cells[at], Nested):
                        raise not_text(f"{table.path}, line {line}", table.header[at])
                    short += [line] if isinstance(cell, Absent) and at == texts[-1] else []
                    if isinstance(cell, Joined) and self._options.of_items:
                        cells[at] = NEXT_ITEM.join(cell.parts)
            yield between.join([cells[at] for at in texts]), line, *[cells[at] for at in places]
        yield from self._empty_rows(None, spacers)
        if short:
            log.warning(
                f"{table.path}, line {short[0]}: the row has no {table.header[texts[-1]]!r}, "
                f"so it counts as empty. Rows like that: {len(short):,}."
            )

    def line_of(self, number: int) -> int:
        return number if self._typed else int(next(islice(self.parsed(), number - 1, None))[1])

    def scan(self, needs_lines: bool) -> Scan | None:
        """None where our own reader is to be used."""
        table, engine = self._table, self._engine
        if not (self._typed or (not needs_lines and self._is_worth_the_engine())):
            return None
        plain = [(f"c{n}", "VARCHAR") for n in range(len(table.header))]
        columns = self._typed.columns if self._typed else plain
        in_list = engine.value(NEXT_ITEM if self._options.of_items else " ")

        def text(at: int) -> str:
            if not (sql := sql_as_text(columns[at][0], columns[at][1], in_list)):
                raise not_text(table.path, table.header[at])
            return f"coalesce({sql}, '')"

        file = engine, self._source, self._options.encoding, table
        if self._typed:
            parts = self._typed.scans(max([0, *(len("".join(row.cells)) for row in table.sample)]))
        elif table.separator:
            parts = [delimited_scan(*file, self._texts[-1])]
        else:
            places = {*self._texts, *self.others.values(), self._id}
            parts = [json_scan(*file, sorted(at for at in places if at is not None))]
        return Scan(
            parts,
            f" || {engine.value(self._between)} || ".join(map(text, self._texts)),
            "''" if self._id is None else text(self._id),
            {name: text(at) for name, at in self.others.items()},
            {name: columns[at] for name, at in self.others.items() if is_scaled(columns[at][1])},
        )

    def attempt(self) -> AbstractContextManager[None]:
        """For the engine's queries. If it refuses a file that `parsed` can read, the block ends."""
        return self._typed.explaining() if self._typed else suppress(EngineError)

    def kinds(self) -> dict[str, str]:
        """For a data frame: the type of each other column."""
        if not self._typed or self._source.frame is None:
            return {}
        return {name: self._typed.columns[at][1] for name, at in self.others.items()}

    @property
    def has_ids(self) -> bool:
        """A frame's index counts, unless it only numbers the rows."""
        is_index = self._typed and self._typed.is_numbered and self._id == 0
        return self._id is not None and not is_index

    def _is_worth_the_engine(self) -> bool:
        source, table = self._source, self._table
        is_other_kind = source.suffix in SPREADSHEETS or table.separator == " "
        if source.is_pipe or is_other_kind or not table.sample:
            return False
        with source.open_bytes() as stream:
            return len(stream.read(WORTH_THE_ENGINE)) >= WORTH_THE_ENGINE

    def _empty_rows(self, above: int | None, spacers: bool) -> Iterator[tuple[Any, ...]]:
        """In a lone column, an empty cell is a value, and a blank line between rows may be one."""
        is_lone, empty = len(self._table.header) == 1, self._table.empty_rows
        while empty and (above is None or empty[0].line < above):
            line, cells = empty.popleft()
            if line < self._table.header_line:
                continue
            if is_lone and len(cells) == 1:
                yield "", line, "", *[""] * len(self.others)
            elif spacers and (cells or (is_lone and above)):
                yield "", line
