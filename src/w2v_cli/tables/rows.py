"""Rows of CSV and TSV files as spreadsheets export them, and as scripts print them."""

import csv
import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from statistics import median_high
from typing import NamedTuple

from w2v_cli.errors import DataError
from w2v_cli.files.sources import MAX_LINE

MAX_COLUMNS = 100_000
MAX_ROW = 200_000_000
"""Characters in one row. A cell may hold a whole book."""
MAX_ROW_LINES = 1_100_000
"""Lines in one row, and also empty rows on end: a spreadsheet may export 1,048,576 of those."""
_DELIMITERS = "\t;,|"
_ONE_COLUMN = "\0"
"""Stands in as the delimiter of a table with one column, so that its commas stay in the text."""
_TITLE_LINES = 30
_SAMPLE = 100_000
"""How many characters of each line are examined to find the header and the delimiter."""
_QUOTED = re.compile(r' *(?:"[^"]*+"?)++')
"""A quoted cell, in which `""` is a quotation mark. It may run on to the end of the line."""


class Row(NamedTuple):
    line: int
    cells: list[str]


def read_table(
    stream: Iterable[str], path: str, starts_table: Callable[[list[str]], bool]
) -> Iterator[Row]:
    """The rows that are not empty, from the first whose cells satisfy `starts_table`.

    `starts_table` recognises the header. Lines above the header are a title, and are skipped.
    The delimiter is the one that splits the header into the most cells. If no header is found,
    every row is returned, so that the caller can say what is missing.
    """
    csv.field_size_limit(MAX_ROW)
    lines = iter(stream)
    head = first_lines(lines, _TITLE_LINES)
    delimiters = _DELIMITERS
    if head and (declared := re.fullmatch(r'"?sep=(.)"?\s*', head[0], re.IGNORECASE)):
        head[0], delimiters = "\n", declared[1]  # Excel's way to name the delimiter
    start, delimiter = _find_start([line[:_SAMPLE] for line in head], delimiters, starts_table)
    empty = 0
    for row in _rows(chain(head[start:], lines), delimiter, start + 1, path):
        if len(row.cells) > MAX_COLUMNS:
            raise too_many_columns(path, row.line)
        if any(cells := [cell.strip() for cell in row.cells]):
            empty = 0
            yield Row(row.line, cells)
        elif (empty := empty + 1) > MAX_ROW_LINES:
            raise DataError(
                f"{path}, line {row.line}: over the limit of {MAX_ROW_LINES:,} empty rows on end."
            )


def first_lines(lines: Iterator[str], most: int) -> list[str]:
    """Take up to `most` lines to look at, but fewer if they are so long as to fill the memory."""
    head, size = [], 0
    for line in islice(lines, most):
        head.append(line)
        if (size := size + len(line)) > MAX_LINE:
            break
    return head


def too_many_columns(path: str, line: int) -> DataError:
    return DataError(
        f"{path}, line {line}: over the limit of {MAX_COLUMNS:,} columns. Is it the right file?"
    )


def _find_start(
    head: list[str], delimiters: str, starts_table: Callable[[list[str]], bool]
) -> tuple[int, str]:
    """The index of the header's line, and the delimiter."""

    def first_row(number: int, delimiter: str) -> list[str]:
        cells = next(csv.reader(head[number:], delimiter=delimiter, skipinitialspace=True), [])
        return [cell.strip() for cell in cells]

    def usual_width(delimiter: str) -> int:
        return median_high([line.count(delimiter) for line in head if line.strip()] or [0])

    for number in range(len(head)):
        rows = {delimiter: first_row(number, delimiter) for delimiter in delimiters}
        if widths := {d: len(cells) for d, cells in rows.items() if starts_table(cells)}:
            best = max(widths, key=widths.__getitem__)
            return number, best if widths[best] > 1 else _ONE_COLUMN
    return 0, max(delimiters, key=usual_width)


def _rows(lines: Iterator[str], delimiter: str, number: int, path: str) -> Iterator[Row]:
    """Split lines into rows. `number` is the number of the first line.

    Spreadsheets put quotes around a cell that holds a delimiter or a line break. Scripts that
    print a TSV or a single column often quote nothing, and their text may itself start with a
    quotation mark. So in those two kinds of table, a row whose quotes make no sense is read
    again: its first line is split as plain text, and its other lines go back to be read anew.
    """
    row_lines: list[str] = []
    put_back: deque[str] = deque()

    def feed() -> Iterator[str]:
        """Hand lines to the csv module, and refuse a row past a limit before it is split."""
        size = columns = 0
        while line := put_back.popleft() if put_back else next(lines, ""):
            if not row_lines:
                size = columns = 0
            size += len(line)
            if size > MAX_ROW or len(row_lines) >= MAX_ROW_LINES:
                raise csv.Error(
                    f"over the limit of {MAX_ROW:,} characters or {MAX_ROW_LINES:,} lines for a row"
                )
            if row_lines and '"' in line:  # a row goes on to another line only inside quotes
                columns += _count_delimiters(f'"{line}', delimiter)
            elif not row_lines and len(line) > MAX_COLUMNS:
                columns = _count_delimiters(line, delimiter)
            if columns >= MAX_COLUMNS:
                raise too_many_columns(path, number)
            row_lines.append(line)
            yield line

    may_be_unquoted, width = delimiter in ("\t", _ONE_COLUMN), 0
    while True:
        reader = csv.reader(feed(), delimiter=delimiter, strict=True, skipinitialspace=True)
        try:
            for cells in reader:
                if delimiter == "\t" and _are_whole_rows(row_lines, width):
                    break
                yield Row(number, cells)
                number, width = number + len(row_lines), width or len(cells)
                row_lines.clear()
            else:
                return
        except csv.Error as error:
            if not may_be_unquoted or not row_lines:
                raise DataError(
                    f"{path}, line {number}: {error}. Check the quotes in that row, and that "
                    "the file is whole."
                ) from error
        yield Row(number, row_lines[0].split(delimiter, MAX_COLUMNS))
        number += 1
        put_back.extendleft(reversed(row_lines[1:]))
        row_lines.clear()


def _count_delimiters(line: str, delimiter: str) -> int:
    """The delimiters that stand outside quotes, counted no further than `MAX_COLUMNS`."""
    count = end = 0
    while count < MAX_COLUMNS:
        if quoted := _QUOTED.match(line, end):
            end = quoted.end()
        if not (end := line.find(delimiter, end) + 1):
            break
        count += 1
    return count


def _are_whole_rows(lines: list[str], width: int) -> bool:
    """Two stray quotation marks can make several rows look like one with a quoted line break."""
    return len(lines) > 1 and all(line.count("\t") == width - 1 for line in lines if line.strip())
