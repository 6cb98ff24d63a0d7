"""Picking named columns out of a table of any format and any size."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, islice
from typing import TypeAlias

from w2v_cli.base.messages import flag, log
from w2v_cli.reading.files.sources import Source
from w2v_cli.reading.tables.delimited import MAX_COLUMNS, MAX_ROW, HeaderTest, first_lines
from w2v_cli.reading.tables.json_records import JSON, Record, json_records, looks_like_json
from w2v_cli.reading.tables.names import find_column, naming, no_column
from w2v_cli.reading.tables.table import Table, open_table, parse_table
from w2v_cli.reading.tables.typed_cells import as_text, not_text
from w2v_cli.reading.tables.typed_files import PARQUET, SPREADSHEETS, open_parquet

TABLES = (".csv", ".tsv", ".tab")
TABLE_SUFFIXES = (*TABLES, *JSON, *SPREADSHEETS, *PARQUET)
ID_COLUMNS = (
    *("id", "_id", "docid", "doc_id", "document_id", "docno"),
    *("qid", "query_id", "queryid", "query-id", "pid", "passage_id"),
)
"""What names a document or a query. The first that a table has is used."""
_LOOK_AHEAD = 1000
"""JSON has no header, so a column must occur within this many records."""
Cells: TypeAlias = list[str | None]
"""The wanted columns of a row. None is a cell that the row does not have."""
Name: TypeAlias = str | tuple[str, ...]
"""A column's name, or several, of which the first that is present counts."""


@dataclass(frozen=True)
class Columns:
    names: Sequence[Name]
    """The text's column comes first. A row that holds its name is taken for the header."""
    required: Mapping[str, str]
    """The columns that must exist, each with the flag, if any, that a message should suggest.

    One that has alternatives in `names` goes by the first of them."""
    header: bool = True
    """Without one, the columns are 1, 2, 3. JSON and Parquet always name theirs."""
    spacers: bool = False
    """Whether an empty row is given too, with no cells at all."""

    def rows(self, source: Source, encoding: str) -> Iterator[tuple[int, Cells]]:
        """Each row's line, and its cells in the order of `names`."""
        path, suffix, is_header = source.path, source.suffix, self._is_header
        if suffix in PARQUET:
            return self._parquet_rows(source)
        if suffix in SPREADSHEETS:
            return self._table_rows(open_table(source, encoding, is_header))
        lines = source.lines(encoding, MAX_ROW)
        head = first_lines(lines, 10)
        if suffix in JSON or (suffix not in TABLES and looks_like_json(head)):
            return self._json_rows(json_records(chain(head, lines), path, suffix, is_header), path)
        return self._table_rows(parse_table(chain(head, lines), path, is_header))

    @property
    def _is_header(self) -> HeaderTest | None:
        return naming(self.names[0]) if self.header else None

    def _table_rows(self, table: Table) -> Iterator[tuple[int, Cells]]:
        if not self.header:
            table.number_columns()
            remedy = "Name one by its number with {}."
            if self.names[0] == "1" and len(table.header) > 1:  # the default
                log.info(f"{table.path}: took column 1 of {len(table.header)}. See {flag.column}.")
        else:
            table.take_header()
            remedy = f"Name one with {{}}. If that row is no header, add {flag.header(False)}."
        if not table.header:
            return
        self._check(table.header, table.path, remedy)
        places, length = self._places(table.header, table.path), len(table.header)
        self._warn_of_number(table)
        for line, cells in table.rows:
            if table.empty_rows:
                yield from self._empty_rows(table, line)
            if len(cells) > length:
                table.check_length(line, cells)
            yield line, [None if at is None or at >= len(cells) else cells[at] for at in places]
        yield from self._empty_rows(table, None)

    def _empty_rows(self, table: Table, above: int | None) -> Iterator[tuple[int, Cells]]:
        """In a lone column, an empty cell is a value, and a blank line between rows may be one."""
        is_lone, empty = len(table.header) == 1, table.empty_rows
        while empty and (above is None or empty[0].line < above):
            line, cells = empty.popleft()
            if line < table.header_line:
                continue
            if is_lone and len(cells) == 1:
                yield line, [""] * len(self.names)
            elif self.spacers and (cells or (is_lone and above)):
                yield line, []

    def _warn_of_number(self, table: Table) -> None:
        """`--column 3` may mean the third column, and yet find a 3 in a row of data."""
        name, header = self.names[0], table.header
        is_place = any(name == str(at + 1) for at in range(len(header)))
        if is_place and not "".join(header).isdecimal():  # pandas heads columns 0, 1, 2
            log.warning(
                f"{table.path}: took line {table.header_line} for the header, and read the column "
                f"headed {name!r}. If the table has no header, add {flag.header(False)}."
            )

    def _parquet_rows(self, source: Source) -> Iterator[tuple[int, Cells]]:
        with open_parquet(source) as file:
            self._check(file.names, source.path)
            names = self._present(file.names, source.path)
            for line, row in enumerate(file.rows(names), 1):
                if None in row:
                    raise not_text(source.path, line, names[row.index(None)] or "")
                yield line, [None if name is None else row[n] for n, name in enumerate(names)]

    def _json_rows(
        self, records: Iterator[tuple[int, Record]], path: str
    ) -> Iterator[tuple[int, Cells]]:
        head, keys = [], dict[str, None]()
        for line, record in islice(records, _LOOK_AHEAD):
            head.append((line, record))
            known = len(keys)
            keys |= dict.fromkeys(record)
            if len(keys) > MAX_COLUMNS or (len(keys) > known and not self._missing([*keys], path)):
                break
        if head:
            self._check(list(keys), path)
        present = lru_cache(maxsize=256)(self._present)
        for line, record in chain(head, records):
            cells: Cells = []
            for name in present(tuple(record), path):
                cells.append(None if name is None else as_text(record[name]))
                if name is not None and cells[-1] is None:
                    raise not_text(path, line, name)
            yield line, cells

    def _places(self, header: Sequence[str], path: str) -> list[int | None]:
        return [find_column(_choices(name), header, path) for name in self.names]

    def _present(self, header: Sequence[str], path: str) -> list[str | None]:
        """The wanted columns as this header spells them."""
        return [None if at is None else header[at] for at in self._places(header, path)]

    def _missing(self, header: Sequence[str], path: str) -> list[str]:
        choices = {each[0]: each for each in map(_choices, reversed(self.names))}
        return [
            name
            for name in self.required
            if find_column(choices.get(name, _choices(name)), header, path) is None
        ]

    def _check(self, header: Sequence[str], path: str, remedy: str = "Name one with {}.") -> None:
        if missing := self._missing(header, path):
            option = self.required[missing[0]]
            remedy = remedy.format(option) if option else "Give the right one that name."
            raise no_column(_choices(missing[0])[0], header, path, remedy)


def _choices(name: Name) -> tuple[str, ...]:
    return (name,) if isinstance(name, str) else name
