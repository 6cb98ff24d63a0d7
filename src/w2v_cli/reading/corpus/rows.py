"""The rows of one table of a corpus: the text, the id and some other cells of each.

The engine reads a sound file. Our own reader, which is slower, reads what the engine refuses, and
can name the line of a fault. It also reads a small file sooner than the engine is imported.
"""

from collections.abc import Iterator
from contextlib import AbstractContextManager, suppress
from itertools import islice
from typing import Any

from w2v_cli.base.messages import log
from w2v_cli.reading.corpus.text_column import place_of, text_and_id, usual_columns
from w2v_cli.reading.files.sources import Source, is_utf8
from w2v_cli.reading.tables.delimited import ONE_COLUMN
from w2v_cli.reading.tables.engine import Engine, EngineError
from w2v_cli.reading.tables.names import naming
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


class TableRows:
    def __init__(
        self, engine: Engine, source: Source, options: TextOptions, advice: str = ""
    ) -> None:
        """The `advice` ends a message that asks for the text's column."""
        self._engine, self._source, self._options = engine, source, options
        typed = self.typed = TypedTable(engine, source) if source.suffix in TYPED else None
        wanted = naming(options.column[:1] or usual_columns(options.of_items))
        table = open_table(
            source, options.encoding, wanted if options.header else None, typed=typed
        )
        self._texts, self._id = text_and_id(table, options, typed.index if typed else None, advice)
        self._table, self._between = table, NEXT_ITEM if options.of_items else NEXT_COLUMN
        self.text_columns = [table.header[at] for at in self._texts]
        self.has_ids = self._id is not None and not (typed and typed.is_numbered and self._id == 0)
        """A frame's index counts, unless it only numbers the rows."""
        self.kinds: dict[str, str] = {}
        """The types of the other columns, where the table has types."""
        self._others: list[int | str] = []
        """Each one's place, or else the cell that all rows share."""

    def want(self, name: str, option: str, shared: str | None = None) -> None:
        """Also read this column, for which `option` asks. If there is none, `shared` fills it."""
        if not self._texts or (shared is not None and self._table.find(name) is None):
            self.share(shared or "")
            return
        self._others.append(at := place_of(name, self._table, option))
        if self.typed:
            self.kinds[name] = self.typed.columns[at][1]

    def share(self, cell: str) -> None:
        """Add a column in which every row has this cell."""
        self._others.append(cell)

    def parsed(self, spacers: bool = False) -> Iterator[tuple[Any, ...]]:
        """Each row's text, line, id and other cells. With `spacers`, an empty row has only two."""
        table, texts, short = self._table, self._texts, []
        length, between = len(table.header), self._between
        wanted = ["" if self._id is None else self._id, *self._others]
        own = self._places()
        for line, cells in table.rows:
            if table.empty_rows:
                yield from self._empty_rows(line, spacers)
            if len(cells) != length:
                table.check_length(line, cells)
                short += [line] if len(cells) <= texts[-1] else []
                cells = cells + [""] * (length - len(cells))
            if not table.separator:  # JSON's cells have types
                for at in own:
                    if isinstance(cell := cells[at], Nested):
                        raise not_text(f"{table.path}, line {line}", table.header[at])
                    short += [line] if isinstance(cell, Absent) and at == texts[-1] else []
                    if isinstance(cell, Joined) and self._options.of_items:
                        cells[at] = NEXT_ITEM.join(cell.parts)
            others = [cells[at] if isinstance(at, int) else at for at in wanted]
            yield between.join([cells[at] for at in texts]), line, *others
        yield from self._empty_rows(None, spacers)
        if short:
            log.warning(
                f"{table.path}, line {short[0]}: the row has no {self.text_columns[-1]!r}, "
                f"so it counts as empty. Rows like that: {len(short):,}."
            )

    def line_of(self, number: int) -> int:
        return number if self.typed else int(next(islice(self.parsed(), number - 1, None))[1])

    def queries(
        self, needs_lines: bool, only_text: bool = False, scaled: bool = False
    ) -> list[str]:
        """SQL for what `parsed` gives, in parts and with no lines; or none, if that is to be used.

        The other columns are text, but numbers and times keep their types if wanted `scaled`.
        """
        table, engine, typed = self._table, self._engine, self.typed
        if not (typed or (not needs_lines and self._is_worth_the_engine())):
            return []
        plain = [(f"c{n}", "VARCHAR") for n in range(len(table.header))]
        columns = typed.columns if typed else plain
        in_list = engine.value(NEXT_ITEM if self._options.of_items else " ")

        def text(at: int) -> str:
            if not (sql := sql_as_text(*columns[at], in_list)):
                raise not_text(table.path, table.header[at])
            return f"coalesce({sql}, '')"

        def other(at: int | str) -> str:
            if isinstance(at, str):
                return engine.value(at)
            return columns[at][0] if scaled and is_scaled(columns[at][1]) else text(at)

        whole = f" || {engine.value(self._between)} || ".join(map(text, self._texts))
        details = ["0", "''" if self._id is None else text(self._id), *map(other, self._others)]
        if typed:
            parts = typed.scans(max([0, *(len("".join(row.cells)) for row in table.sample)]))
        else:
            parts = [self._delimited_scan() if table.separator else self._json_scan()]
        wanted = whole if only_text else ", ".join([whole, *details])
        return [f"SELECT {wanted} FROM {part}" for part in parts]

    def attempt(self) -> AbstractContextManager[None]:
        """For the engine's queries. If it refuses a file that `parsed` can read, the block ends."""
        return self.typed.explaining() if self.typed else suppress(EngineError)

    def _places(self) -> list[int]:
        return [at for at in (*self._texts, self._id, *self._others) if isinstance(at, int)]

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
                yield "", line, "", *(at if isinstance(at, str) else "" for at in self._others)
            elif spacers and (cells or (is_lone and above)):
                yield "", line

    def _delimited_scan(self) -> str:
        """Without empty rows, and repeats of the header. It fails where `parsed` might differ."""
        engine, table, text = self._engine, self._table, self._texts[-1]
        names, skip = [f"c{n}" for n in range(len(table.header))], table.header_line
        if skip > 1 or "\n" in "".join(table.header) or not self._is_in_utf8():
            above = table.sample[0].line - 1 if names[1:] else skip
            file, skip = engine.file(self._source, self._options.encoding, above), 0
        else:
            file = engine.file(self._source)
        separator = engine.value("\x1f" if table.separator == ONE_COLUMN else table.separator)
        scan = f"""read_csv(
            {file}, columns = {dict.fromkeys(names, "VARCHAR")}, delim = {separator}, skip = {skip},
            quote = '"', escape = '"', header = false, auto_detect = false, compression = 'none',
            allow_quoted_nulls = false, hive_partitioning = false)"""
        if len(names) == 1:
            return f"{scan} WHERE c0 IS NOT NULL"
        whole, header = f"concat({', '.join(names)})", engine.value("".join(table.header))
        # Between tabs, two stray quotation marks can make several rows look like one.
        breaks = [f"contains({c}, chr(10))" for c in names if table.separator in ("\t", "::")]
        breaks += [f"{c} ^@ '  '" for c in names]  # it skips only one space before a quote
        return rf"""{scan} WHERE CASE
            WHEN {" OR ".join(breaks)} THEN error('')
            WHEN c{text} = {engine.value(table.header[text])} THEN {whole} <> {header}
            WHEN c{text} >= '!' THEN true
            ELSE regexp_matches({whole}, '\S') END"""

    def _json_scan(self) -> str:
        """Of JSON Lines. It fails if a value that is wanted is missing or nested."""
        engine, places = self._engine, sorted(set(self._places()))
        file = engine.file(self._source, None if self._is_in_utf8() else self._options.encoding)
        columns = engine.value({self._table.header[at]: "VARCHAR" for at in places})
        names = [f"c{at}" for at in places]
        are_plain = (
            f"if({c} ^@ '[' OR {c} ^@ '{{', NOT json_valid({c}), {c} IS NOT NULL)" for c in names
        )
        return f"""read_json(
            {file}, columns = {columns}, format = 'newline_delimited', compression = 'uncompressed',
            hive_partitioning = false) AS scanned({", ".join(names)})
            WHERE if({" AND ".join(are_plain)}, true, error(''))"""

    def _is_in_utf8(self) -> bool:
        with self._source.open_text(self._options.encoding) as text:
            return is_utf8(text.encoding)
