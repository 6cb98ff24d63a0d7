"""Rows of CSV and TSV files as spreadsheets export them, and as scripts print them."""

import csv
import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from statistics import median_high
from typing import NamedTuple

from w2v_cli.errors import DataError

_DELIMITERS = "\t;,|"
_ONE_COLUMN = "\0"
"""The delimiter of a table that needs none, and whose commas are therefore often not quoted."""
_TITLE_LINES = 30
MAX_CELL = 200_000_000


class Row(NamedTuple):
    line: int
    cells: list[str]


def read_table(
    stream: Iterable[str], path: str, starts_table: Callable[[list[str]], bool]
) -> Iterator[Row]:
    """The rows that are not empty, from the first whose cells satisfy `starts_table`.

    Whatever stands above that row is a title. The delimiter is the one that splits it into the
    most cells. Where no row qualifies, all come from the first on, for the caller to explain.
    """
    csv.field_size_limit(MAX_CELL)
    lines = iter(stream)
    head = list(islice(lines, _TITLE_LINES))
    delimiters = _DELIMITERS
    if head and (declared := re.fullmatch(r'"?sep=(.)"?\s*', head[0], re.IGNORECASE)):
        head[0], delimiters = "\n", declared[1]  # Excel's way to name the delimiter
    start, delimiter = _find_start(head, delimiters, starts_table)
    for row in _rows(chain(head[start:], lines), delimiter, start + 1, path):
        if any(cells := [cell.strip() for cell in row.cells]):
            yield Row(row.line, cells)


def _find_start(
    head: list[str], delimiters: str, starts_table: Callable[[list[str]], bool]
) -> tuple[int, str]:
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
    """A TSV or a lone column may come from a script that quotes nothing, and its text may start
    with a quotation mark. A row of those that makes no sense as quoted is taken as it stands.
    """
    taken: list[str] = []
    put_back: deque[str] = deque()

    def feed() -> Iterator[str]:
        while line := put_back.popleft() if put_back else next(lines, ""):
            taken.append(line)
            yield line

    may_be_raw, width = delimiter in ("\t", _ONE_COLUMN), 0
    while True:
        reader = csv.reader(feed(), delimiter=delimiter, strict=True, skipinitialspace=True)
        try:
            for cells in reader:
                if delimiter == "\t" and _are_whole_rows(taken, width):
                    break
                yield Row(number, cells)
                number, width = number + len(taken), width or len(cells)
                taken.clear()
            else:
                return
        except csv.Error as error:
            if not may_be_raw:
                raise DataError(
                    f"{path}, line {number}: {error}. Check the quotes in that row, and that "
                    "the file is whole."
                ) from error
        yield Row(number, taken[0].split(delimiter))
        number += 1
        put_back.extendleft(reversed(taken[1:]))
        taken.clear()


def _are_whole_rows(lines: list[str], width: int) -> bool:
    """Two stray quotation marks can make several rows look like one with a quoted line break."""
    return len(lines) > 1 and all(line.count("\t") == width - 1 for line in lines if line.strip())
