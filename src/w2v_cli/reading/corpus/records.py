"""The files and the rows of tables that make up a corpus, chosen, sorted and grouped."""

import os
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from enum import IntEnum
from functools import partial
from itertools import chain, count, islice, starmap
from operator import itemgetter
from pathlib import PurePath
from typing import Any, NamedTuple

from w2v_cli.base.arrays import Ints
from w2v_cli.base.errors import OptionError
from w2v_cli.base.idle import idle, refuse
from w2v_cli.base.messages import flag, unlogged
from w2v_cli.reading.corpus.grouping import arranged
from w2v_cli.reading.corpus.loading import Loaded, in_batches
from w2v_cli.reading.corpus.metadata import Metadata, refuse_as_text
from w2v_cli.reading.corpus.rows import TableRows
from w2v_cli.reading.corpus.text_column import usual_columns
from w2v_cli.reading.extraction.extract import is_stored_as_text
from w2v_cli.reading.files.sources import Source
from w2v_cli.reading.tables.conditions import parse_condition
from w2v_cli.reading.tables.engine import Engine
from w2v_cli.reading.tables.names import naming
from w2v_cli.reading.tables.table import TABLE_SUFFIXES
from w2v_cli.reading.tables.values import Values
from w2v_cli.reading.text.decisions import Decisions
from w2v_cli.reading.text.options import TextOptions

_JSON_LINES = re.compile(r'\s*\{ ?"[^"\n]+": ?.*(\}\s*\n\{|\}\s*$|$)')


class Detail(IntEnum):
    """How much is wanted, each with those before it. Less is quicker."""

    TEXTS = 0
    GROUPS = 1
    """The names of any groups."""
    RECORDS = 2
    LINES = 3
    """The line where each row starts."""


class Record(NamedTuple):
    """A row or a whole file."""

    text: str | None
    """None for a file, which is read later and in blocks."""
    source: int
    """Its number among the sources."""
    line: int
    """Where a row starts, or else its number."""
    name: str
    cells: tuple[str, ...]
    """In the columns that the job asks for."""


class Records:
    def __init__(
        self,
        sources: Sequence[Source],
        options: TextOptions,
        columns: Mapping[str, str],
        decisions: Decisions,
        threads: int,
    ) -> None:
        self.sources, self._options, self._decisions = list(sources), options, decisions
        self.columns, self._engine = columns, Engine(threads)
        self._conditions = list(map(parse_condition, options.where))
        self._flags: dict[str, str] = {each.column: flag.where for each in self._conditions}
        """The columns that choose, arrange or describe records, each with the flag that asks."""
        self._flags |= dict.fromkeys(options.group_by, flag.group_by)
        self._flags |= {options.order_by: flag.order_by} if options.order_by else {}
        self._is_arranged = bool(self._flags)
        self._flags |= columns
        if not options.group_by:
            refuse("bin", when=f"without {flag.group_by}")
        asked = [name for name in self._flags if name.lower() not in ("file", "folder")]
        self.tables = self._find_tables(asked)
        if not self.tables:
            idle("header", when="without a table")
        if not self._flags:
            users = f"an option that names a column, such as {flag.where} or {flag.group_by}"
            idle("metadata", when=f"without {users}; but its sheet is not read as text")
        self._metadata = None
        if options.metadata:
            needed = asked if len(self.tables) < len(set(sources)) else ()
            self._metadata = Metadata(
                options.metadata, self.sources, self._flags, needed, options.encoding
            )
        self.group_names: Sequence[str] = ()
        self.group_sizes: Ints | None = None
        """These two are known by the first batch."""
        self.kinds: dict[str, str] = {}
        """For a frame: each column's type."""
        self.has_ids = False
        self._ids: Counter[str] = Counter()

    def batches(self, detail: Detail, spacers: bool = False) -> Iterator[list[Any]]:
        """Of records, or of their texts alone.

        With `spacers`, an empty row is a record too, unless columns are asked for.
        """
        with self._engine:
            if self._is_arranged:
                yield from self._arranged(detail)
                return
            for number, source in enumerate(self.sources):
                if source in self.tables:
                    yield from self._streamed(number, detail, spacers and not self.columns)
                else:
                    yield [self._record("", number, 0, 1, "", *self._cells_of(source))]

    def _streamed(self, source: int, detail: Detail, spacers: bool) -> Iterator[list[Any]]:
        table, numbers, only_text = self._open(source), count(1), detail < Detail.RECORDS

        def record(text: str, line: int, *cells: str) -> Record:
            if not cells:  # it takes no number, so that the others have theirs in every command
                return Record("", source, line, f"{self._prefix(source)}line {line}", ())
            return self._record(text, source, line, next(numbers), *cells)

        def finished(batch: list[tuple[Any, ...]]) -> list[Any]:
            return list(map(itemgetter(0), batch) if only_text else starmap(record, batch))

        done = 0
        with table.attempt():
            if queries := table.queries(detail is Detail.LINES or spacers, only_text):
                for batch in chain.from_iterable(map(self._engine.batches, queries)):
                    done += len(batch)
                    yield finished(batch)
                return
        yield from map(finished, in_batches(islice(table.parsed(spacers), done, None)))

    def _arranged(self, detail: Detail) -> Iterator[list[Any]]:
        engine, is_sorted = self._engine, bool(self._options.group_by or self._options.order_by)
        loaded = Loaded(engine, self._flags, len(self.sources) == 1, is_sorted)
        for number, source in enumerate(self.sources):
            if source in self.tables:
                loaded.add_table(self._open(number), detail is Detail.LINES)
            else:
                loaded.add_file(self._cells_of(source))
        if not loaded.flush():
            return
        columns = {
            name: Values(engine, loaded.table, f"k{n}", kind, name, partial(self._place_of, loaded))
            for n, (name, kind) in enumerate(loaded.kinds.items())
        }
        unit = "row" if self.tables else "file"
        query, groups = arranged(columns, self._conditions, self._options, unit)
        if groups:
            (self.group_sizes,) = engine.arrays(f"SELECT size FROM {groups}")
        if groups and detail >= Detail.GROUPS:
            self.group_names = engine.arrays(f"SELECT name FROM {groups}")[0].tolist()
        cells = (f"{columns[name].text} AS cell{n}" for n, name in enumerate(self.columns))
        details = [f"{loaded.table}.rowid AS row", "line", "id", *cells]
        wanted = ", ".join(["text", *details]) if detail >= Detail.RECORDS else "text"
        for texts, *rest in engine.slices(engine.table(f"SELECT {wanted} {query}")):
            if not rest:
                yield texts
                continue
            rows = zip(texts, map(loaded.origin, rest[0]), *rest[1:], strict=True)
            yield [
                self._record(text, at, line, number, *more)
                for text, (at, number), line, *more in rows
            ]

    def _place_of(self, loaded: Loaded, rowid: int) -> str:
        at, number = loaded.origin(rowid)
        if (source := self.sources[at]) not in self.tables:
            sheet = self._metadata
            return f"{sheet.path}, line {sheet.row(source)[0]}" if sheet else source.path
        ((line,),) = self._engine.rows(f"SELECT line FROM {loaded.table} WHERE rowid = {rowid}")
        with unlogged():
            return f"{source.path}, line {line or self._open(at).line_of(number)}"

    def _record(
        self, text: str, source: int, line: int, number: int, id: str, *cells: Any
    ) -> Record:
        """An id that was not asked for may repeat. The second `7` is then `7#2`."""
        if self.sources[source] not in self.tables:
            return Record(None, source, 0, self.sources[source].name, cells)
        if not (name := id.strip()):
            name = f"{self._prefix(source)}{number}"
        elif not (self._options.id_column or self._options.group_by):
            times = self._ids[name] = self._ids.get(name, 0) + 1
            name = f"{name}#{times}" if times > 1 else name
        return Record(text.strip(), source, line or number, name, tuple(map(str.strip, cells)))

    def _prefix(self, source: int) -> str:
        return f"{self.sources[source].name}:" if len(self.sources) > 1 else ""

    def _cells_of(self, file: Source) -> list[str]:
        described = self._metadata.row(file)[1] if self._metadata else {}
        return [
            described[name] if name in described else _cell_by_place(file, name) or ""
            for name in self._flags
        ]

    def _open(self, number: int) -> TableRows:
        source = self.sources[number]
        may_be_sheet = len(self.tables) < len(self.sources) and not self._options.metadata
        advice = f", or if it describes the other files, use {flag.metadata}"
        table = TableRows(self._engine, source, self._options, advice if may_be_sheet else "")
        described = self._metadata.row(source)[1] if self._metadata else {}
        for name, option in self._flags.items():
            if name in described:
                table.share(described[name])
            else:
                table.want(name, option, _cell_by_place(source, name))
        is_usual = naming(usual_columns(self._options.of_items))
        if not self._options.column and not all(is_usual([name]) for name in table.text_columns):
            self._decisions.text_columns |= dict.fromkeys(table.text_columns)
        self.kinds = {} if source.frame is None else table.kinds
        self.has_ids = table.has_ids
        return table

    def _find_tables(self, asked: list[str]) -> set[Source]:
        """Known by their extensions, by how the first file starts, or by `--column`."""
        options, sources = self._options, self.sources
        tables = {source for source in sources if source.suffix in TABLE_SUFFIXES}
        if not tables and not options.column and options.markup != "none":
            sources[0], is_table = _sniffed(sources[0], options.of_items)
            tables = {each for each in sources if is_table and each.suffix == sources[0].suffix}
        elif not tables and options.column:
            return set(sources)
        if not (options.column or options.metadata) and len(tables) < len(set(sources)):
            refuse_as_text(source for source in sources if source in tables)
        flags = [] if options.metadata else [self._flags[name] for name in asked]
        if options.column or options.id_column or flags:
            tables |= {source for source in sources if not source.suffix}
        flags += [flag.id_column] if options.id_column and not tables else []
        plain = next((source for source in sources if source not in tables), None)
        if plain and flags:
            raise OptionError(
                f"{flags[0]} needs a table, but {plain.path} is plain text, whose only columns are "
                f"'file' and 'folder'. If it is a table, name the text's {flag.column}. To "
                f"describe files in a spreadsheet, use {flag.metadata}."
            )
        return tables


def _cell_by_place(source: Source, column: str) -> str | None:
    """None unless the column is one that every file has."""
    if column.lower() == "folder":
        above = PurePath(os.path.abspath(source.path)).parent.name  # noqa: PTH100 (follows no link)
        return source.name.rpartition("/")[0] or above
    return source.name if column.lower() == "file" else None


def _sniffed(source: Source, of_items: bool) -> tuple[Source, bool]:
    """The source, and whether it starts with JSON Lines, or with a header that names the text."""
    if not is_stored_as_text(source):
        return source, False
    source, start = source.peeked()
    cells = [cell.strip('"') for cell in re.split("[,;\t|]", start.partition("\n")[0])]
    has_header = len(cells) > 1 and all(re.fullmatch(r"[\w:.-]*( \w+)?", cell) for cell in cells)
    return source, bool(
        _JSON_LINES.match(start) or (has_header and naming(usual_columns(of_items))(cells))
    )
