"""The files and the rows of tables that make up a corpus, chosen, sorted and grouped."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from enum import IntEnum
from functools import partial
from itertools import count, islice, starmap
from operator import itemgetter
from pathlib import PurePath
from typing import Any, NamedTuple

from w2v_cli.base.arrays import Ints
from w2v_cli.base.errors import OptionError
from w2v_cli.base.idle import idle, refuse
from w2v_cli.base.messages import flag, unlogged
from w2v_cli.reading.corpus.grouping import arranged
from w2v_cli.reading.corpus.hints import sniffed
from w2v_cli.reading.corpus.loading import Loaded, in_batches
from w2v_cli.reading.corpus.metadata import Metadata, refuse_as_text
from w2v_cli.reading.corpus.rows import TableRows
from w2v_cli.reading.corpus.text_column import usual_columns
from w2v_cli.reading.files.sources import Source
from w2v_cli.reading.tables.conditions import parse_condition
from w2v_cli.reading.tables.engine import Engine
from w2v_cli.reading.tables.names import naming
from w2v_cli.reading.tables.table import TABLE_SUFFIXES
from w2v_cli.reading.tables.values import Values
from w2v_cli.reading.text.decisions import Decisions
from w2v_cli.reading.text.options import TextOptions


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
        self.tables = self._find_tables()
        if not self.tables:
            idle("header", when="without a table")
        if not self._flags:
            users = f"an option that names a column, such as {flag.where} or {flag.group_by}"
            idle("metadata", when=f"without {users}; but its sheet is not read as text")
        self._metadata = None
        if options.metadata:
            needed = (
                self._flags.keys() - _own_cells(sources[0], self._flags)
                if len(self.tables) < len(set(sources))
                else ()
            )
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
                    yield [
                        self._record(
                            "",
                            number,
                            0,
                            1,
                            "",
                            *map(self._described(source).__getitem__, self.columns),
                        )
                    ]

    def _streamed(self, source: int, detail: Detail, spacers: bool) -> Iterator[list[Any]]:
        table, described, numbers = (
            self._open(source),
            self._described(self.sources[source]),
            count(1),
        )

        def record(text: str, line: int, id: str | None = None, *others: str) -> Record:
            if id is None:  # it takes no number, so that the others have theirs in every command
                return Record("", source, line, f"{self._prefix(source)}line {line}", ())
            cells = described | dict(zip(table.others, others, strict=True)) if self.columns else {}
            return self._record(
                text, source, line, next(numbers), id, *map(cells.__getitem__, self.columns)
            )

        def finished(batch: list[tuple[Any, ...]]) -> list[Any]:
            return list(
                starmap(record, batch) if detail >= Detail.RECORDS else map(itemgetter(0), batch)
            )

        done = 0
        with table.attempt():
            if scan := table.scan(detail is Detail.LINES or spacers):
                details = ["0", scan.id, *scan.others.values()] if detail >= Detail.RECORDS else []
                for part in scan.parts:
                    for batch in self._engine.batches(
                        f"SELECT {', '.join([scan.text, *details])} FROM {part}"
                    ):
                        done += len(batch)
                        yield finished(batch)
                return
        yield from map(finished, in_batches(islice(table.parsed(spacers), done, None)))

    def _arranged(self, detail: Detail) -> Iterator[list[Any]]:
        engine, is_sorted = self._engine, bool(self._options.group_by or self._options.order_by)
        loaded = Loaded(engine, self._flags, len(self.sources) == 1, is_sorted)
        for number, source in enumerate(self.sources):
            if source in self.tables:
                loaded.add_table(
                    self._open(number), self._described(source), detail is Detail.LINES
                )
            else:
                loaded.add_file(self._described(source))
        if not loaded.flush():
            return
        columns = {
            name: Values(engine, loaded.table, f"k{n}", kind, name, partial(self._place_of, loaded))
            for n, (name, kind) in enumerate(loaded.kinds.items())
        }
        query, groups = arranged(
            columns, self._conditions, self._options, "row" if self.tables else "file"
        )
        if groups:
            (self.group_sizes,) = engine.arrays(f"SELECT size FROM {groups}")
        if groups and detail >= Detail.GROUPS:
            self.group_names = engine.arrays(f"SELECT name FROM {groups}")[0].tolist()
        cells = (f"{columns[name].text} AS cell{n}" for n, name in enumerate(self.columns))
        details = (
            [f"{loaded.table}.rowid AS row", "line", "id", *cells]
            if detail >= Detail.RECORDS
            else []
        )
        for texts, *rest in engine.slices(
            engine.table(f"SELECT {', '.join(['text', *details])} {query}")
        ):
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

    def _described(self, source: Source) -> dict[str, str]:
        return _own_cells(source, self._flags) | (
            self._metadata.row(source)[1] if self._metadata else {}
        )

    def _open(self, number: int) -> TableRows:
        source, given = self.sources[number], self._metadata.columns if self._metadata else ()
        wanted = {name: option for name, option in self._flags.items() if name not in given}
        may_be_sheet = len(self.tables) < len(self.sources) and not self._options.metadata
        advice = (
            f", or if it describes the other files, use {flag.metadata}" if may_be_sheet else ""
        )
        table = TableRows(self._engine, source, self._options, advice)
        table.want(wanted, optional=_own_cells(source, wanted))
        is_usual = naming(usual_columns(self._options.of_items))
        if not self._options.column and not all(is_usual([name]) for name in table.text_columns):
            self._decisions.text_columns |= dict.fromkeys(table.text_columns)
        self.kinds, self.has_ids = table.kinds(), table.has_ids
        return table

    def _find_tables(self) -> set[Source]:
        """Known by their extensions, by how the first file starts, or by `--column`."""
        options, sources = self._options, self.sources
        tables = {source for source in sources if source.suffix in TABLE_SUFFIXES}
        if not tables and not options.column and options.markup != "none":
            sources[0], is_table = sniffed(sources[0], options.of_items)
            tables = {each for each in sources if is_table and each.suffix == sources[0].suffix}
        elif not tables and options.column:
            return set(sources)
        if not (options.column or options.metadata) and len(tables) < len(set(sources)):
            refuse_as_text(source for source in sources if source in tables)
        asked = self._flags.keys() - _own_cells(sources[0], self._flags)
        flags = (
            []
            if options.metadata
            else [option for name, option in self._flags.items() if name in asked]
        )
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


def _own_cells(source: Source, wanted: Iterable[str]) -> dict[str, str]:
    """Of these columns, those that a file has by its place: `file` and `folder`."""
    if not (asked := [name for name in wanted if name.lower() in ("file", "folder")]):
        return {}
    above = PurePath(os.path.abspath(source.path)).parent.name  # noqa: PTH100 (follows no link)
    cells = {"file": source.name, "folder": source.name.rpartition("/")[0] or above}
    return {name: cells[name.lower()] for name in asked}
