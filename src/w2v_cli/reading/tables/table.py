"""The one reader of users' tables, whatever their format and whichever program wrote them."""

import re
from collections import deque
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from itertools import chain, islice, zip_longest
from statistics import median_high

from w2v_cli.base.errors import DataError
from w2v_cli.base.messages import log
from w2v_cli.reading.files.sources import FRAME, MAX_LINE, Source
from w2v_cli.reading.tables.delimited import (
    MAX_ROW,
    MAX_ROW_LINES,
    SEPARATORS,
    TITLE_LINES,
    HeaderTest,
    Row,
    first_lines,
    split_lines,
    trimmed_rows,
)
from w2v_cli.reading.tables.json_records import JSON, json_records, json_rows, looks_like_json
from w2v_cli.reading.tables.layout import WORD_HEADINGS, Layout, counts_up
from w2v_cli.reading.tables.limit import Limit
from w2v_cli.reading.tables.names import find_column
from w2v_cli.reading.tables.numbers import MISSING, Numbers, is_number
from w2v_cli.reading.tables.sheets.rows import sheet_rows
from w2v_cli.reading.tables.typed_files import PARQUET, SPREADSHEETS, TYPED, TypedTable, typed_cells

TABLES = (".csv", ".tsv", ".tab")
TABLE_SUFFIXES = (*TABLES, *JSON, *SPREADSHEETS, *PARQUET, FRAME)
_LOOK_AHEAD = 1000
"""JSON has no header, so a column must occur within this many records."""
_FIGURE = re.compile(r"[-+]?\d[\d\W]*([TZ][\d\W]*)*")
"""A number, a date or a time."""


class Table:
    """A header, which is empty if none is known, and the rows below it.

    Empty rows and repeats of the header are left out. `sample` holds the first rows, to look at.
    """

    def __init__(
        self,
        path: str,
        rows: Iterable[Row],
        separator: str = "",
        stray_commas: bool = False,
        keeps_empty: bool = False,
    ) -> None:
        self.separator = separator
        """Empty unless it is delimited text."""
        self.path, self._stray_commas = path, stray_commas
        self._rest = iter(rows) if keeps_empty else self._not_empty(rows)
        self.empty_rows: deque[Row] = deque(maxlen=MAX_ROW_LINES)
        """Those that have been passed so far, for a caller that must account for every row."""
        self.header: list[str] = []
        self.header_line = 0
        self.sample: list[Row] = []
        size = 0
        for row in islice(self._rest, 2 * TITLE_LINES):
            self.sample.append(row)
            if (size := size + sum(map(len, row.cells))) > MAX_LINE:
                break

    @property
    def rows(self) -> Iterator[Row]:
        """Streamed, so to be read once. They may differ in length."""
        return chain(self.sample, self._rest)

    def even_rows(self) -> Iterator[Row]:
        """The rows, each padded to the header's length. One that is longer is an error."""
        length = len(self.header)
        for line, cells in self.rows:
            if len(cells) != length:
                self.check_length(line, cells)
                cells = cells[:length] + [""] * (length - len(cells))
            yield Row(line, cells)

    def check_length(self, line: int, cells: list[str]) -> None:
        if any(cells[len(self.header) :]):
            raise DataError(
                f"{self.path}, line {line}: the row has {width(cells)} cells, but the table has "
                f"{len(self.header)} columns. Put quotes around a cell that holds the separator."
            )

    def find(self, *names: str) -> int | None:
        """The place of the first of these columns that the header has."""
        return find_column(names, self.header, self.path)

    def numbers(self, rows: Sequence[Row], column: int) -> list[float]:
        """The column's number in each of these rows. Any other cell is an error."""
        cells = ["".join(row.cells[column : column + 1]) for row in rows]
        read = Numbers(cells).read
        return [
            read(c, f"{self.path}, line {row.line}") for row, c in zip(rows, cells, strict=True)
        ]

    def layout(self) -> Layout:
        return Layout.of(self.header, self.sample)

    def seek_header(self, is_header: HeaderTest) -> None:
        """Take the first row that passes the test and is no title, unless it is a row of data."""
        for at, (_, cells) in enumerate(self.sample[:TITLE_LINES]):
            if is_header(cells) and not self._is_title(at, is_header):
                if not self._is_data(at):
                    self.use_header(at)
                return

    def take_header(self) -> None:
        """If no header is known, the first row below any title is the header."""
        if not self.header and self.sample:
            at = self._first_full_row()
            self.use_header(at - 1 if self._is_below_cornerless_header(at) else at)

    def starts_with_data(self) -> bool:
        """A header holds no figure, unless pandas has numbered the columns."""
        first = self.sample[self._first_full_row()]
        return _has_figure(first) and not counts_up([*filter(None, first.cells)])

    def guess_header(self) -> None:
        """Drop any title. The next row is the header if it has text above a column of numbers."""
        if not self.header and self.sample:
            at = self._first_full_row()
            if self._heads_numbers(at) or self._is_below_cornerless_header(at):
                self.take_header()
            else:
                del self.sample[:at]

    def number_columns(self) -> None:
        """If no header is known, call the columns 1, 2, 3."""
        if not self.header:
            length = max((len(row.cells) for row in self.sample), default=0)
            self.header = [str(number + 1) for number in range(length)]

    def use_header(self, at: int) -> None:
        """Make that row of the sample the header. R leaves out the cell above its row names."""
        self.header_line, header = self.sample[at]
        self.header, self.sample = header, self.sample[at + 1 :]
        if len(header) > 1:  # files that were joined repeat it
            self._change_rows(lambda rows: (row for row in rows if row.cells != header))
        if self._lacks_corner(header, self.sample):
            log.info(f"{self.path}: the header is a cell short, so the first column has no name.")
            self.header = ["", *header]

    def drop_index(self) -> None:
        """A row that holds nothing else goes with it."""
        if index := self.layout().index:
            self.drop_columns(index)
            self._change_rows(lambda rows: (row for row in rows if any(row.cells)))

    def drop_columns(self, places: Container[int]) -> None:
        def kept(cells: list[str]) -> list[str]:
            return [cell for at, cell in enumerate(cells) if at not in places]

        self.header = kept(self.header)
        self._change_rows(lambda rows: (Row(line, kept(cells)) for line, cells in rows))

    def _not_empty(self, rows: Iterable[Row]) -> Iterator[Row]:
        for row in rows:
            if any(row.cells):
                yield row
            else:
                self.empty_rows.append(Row(row.line, row.cells[:2]))

    def _change_rows(self, change: Callable[[Iterable[Row]], Iterator[Row]]) -> None:
        self.sample, self._rest = list(change(self.sample)), change(self._rest)

    def _first_full_row(self, start: int = 0) -> int:
        """A title has fewer cells than most rows. Past the last full row, this is `start`."""
        widths = [width(row.cells) for row in self.sample]
        usual = median_high([each for each in widths if each > 1] or [1])
        return next((at for at in range(start, len(widths)) if widths[at] >= usual), start)

    def _is_title(self, at: int, is_header: HeaderTest) -> bool:
        """A title is narrower than the table or set apart from it, and a header may follow."""
        row, top = self.sample[at], self._first_full_row(at + 1)
        if not (rows := self.sample[top:]):
            return False
        is_narrow = width(row.cells) < width(rows[0].cells)
        is_apart = not _adjoin(self.sample[top - 1], rows[0]) and _adjoin(rows[0], rows[:2][-1])
        if rows[0].cells != row.cells and is_header(rows[0].cells) and not _has_figure(rows[0]):
            return is_narrow or (is_apart and len(row.cells) > 1)
        return is_narrow and is_apart and not self._lacks_corner(row.cells, rows)

    def _is_data(self, at: int) -> bool:
        """A row is data if it continues a table: a value there happens to be a column's name."""
        row = self.sample[at]
        above = [each for each in self.sample[:at] if width(each.cells) >= len(row.cells) > 1]
        has_header = not all(map(_has_figure, above)) and _adjoin(self.sample[at - 1], row)
        return bool(above) and (has_header or _has_figure(row) or len(above) > 2)

    def _heads_numbers(self, at: int) -> bool:
        cells, rows = self.sample[at].cells, self.sample[at + 1 :][:10]
        below = list(zip_longest(*(row.cells for row in rows), fillvalue=""))
        if below and not cells[0] and all(below[0]):
            return True
        return any(
            2 * sum(map(is_number, column)) > sum(map(bool, column))
            for cell, column in zip(cells, below, strict=False)
            if cell.casefold() not in MISSING and not is_number(cell)
        )

    def _is_below_cornerless_header(self, at: int) -> bool:
        above = self.sample[at - 1]
        adjoins = above.line + 1 == self.sample[at].line
        short = self._lacks_corner(above.cells, self.sample[at:])
        title = len(above.cells) == 1 and self.sample[at].cells[0].casefold() in WORD_HEADINGS
        return adjoins and short and all(above.cells) and not (title or self._heads_numbers(at))

    def _lacks_corner(self, header: list[str], rows: list[Row]) -> bool:
        longer = all(len(row.cells) == len(header) + 1 and row.cells[0] for row in rows)
        return longer and any(row.cells[-1] for row in rows) and not self._stray_commas


def open_table(
    source: Source,
    encoding: str = "utf-8",
    is_header: HeaderTest | None = None,
    limit: Limit | None = None,
    separators: str = SEPARATORS,
    typed: TypedTable | None = None,
) -> Table:
    """The table in delimited text, a spreadsheet, JSON, Parquet or a data frame.

    `is_header` recognises the header, below any title. If it finds none, `take_header`,
    `guess_header` or `number_columns` can follow. The last three kinds always have a header.
    A table with no `limit` is streamed, and a workbook's later sheets go on with it.
    """
    path, suffix = source.path, source.suffix
    if suffix in SPREADSHEETS:
        rows = sheet_rows(source, is_header, goes_on=not limit)
    elif suffix in TYPED:
        rows = trimmed_rows(enumerate(typed.cells() if typed else typed_cells(source)), path)
    else:
        lines = iter(limit.lines_of(source, encoding)) if limit else source.lines(encoding, MAX_ROW)
        head = first_lines(lines, 10)
        lines = chain(head, lines)
        if suffix not in JSON and (suffix in TABLES or not looks_like_json(head)):
            return parse_table(lines, path, is_header, separators)
        rows = json_rows(
            json_records(lines, path, suffix, is_header), None if limit else _LOOK_AHEAD
        )
    are_records = not limit and suffix not in SPREADSHEETS  # which are no less so for being empty
    table = Table(path, limit.bound(rows, path) if limit else rows, keeps_empty=are_records)
    if suffix not in SPREADSHEETS and table.sample:
        table.use_header(0)
    elif is_header:
        table.seek_header(is_header)
    return table


def parse_table(
    lines: Iterable[str],
    path: str,
    is_header: HeaderTest | None = None,
    separators: str = SEPARATORS,
) -> Table:
    """Like `open_table`, for lines that end in a line break. `separators` may include a space."""
    table = Table(path, *split_lines(lines, path, is_header, separators))
    if is_header:
        table.seek_header(is_header)
    return table


def width(cells: list[str]) -> int:
    """The number of cells up to and including the last one that is not empty."""
    return next((count for count in range(len(cells), 0, -1) if cells[count - 1]), 0)


def _has_figure(row: Row) -> bool:
    return any(map(_FIGURE.fullmatch, row.cells))


def _adjoin(above: Row, below: Row) -> bool:
    """Whether no empty row lies between them."""
    return below.line <= above.line + 1 + sum(cell.count("\n") for cell in above.cells)
