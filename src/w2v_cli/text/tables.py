"""Rows of CSV and TSV files as spreadsheets export them."""

import csv
from collections.abc import Callable, Iterator
from itertools import chain, islice
from typing import NamedTuple, TextIO

from w2v_cli.errors import DataError

_DELIMITERS = "\t;,"
_TITLE_LINES = 30
MAX_CELL = 2**30


class Row(NamedTuple):
    line: int
    cells: list[str]


def read_table(
    stream: TextIO, path: str, starts_table: Callable[[list[str]], bool]
) -> Iterator[Row]:
    """The rows that are not empty, from the first whose cells satisfy `starts_table`.

    Whatever stands above that row is a title. The delimiter is the one that splits it into the
    most cells. Where no row qualifies, all come from the first on, for the caller to explain.
    """
    csv.field_size_limit(MAX_CELL)
    head = list(islice(stream, _TITLE_LINES))
    start, delimiter = _find_start(head, starts_table)
    reader = csv.reader(chain(head[start:], stream), delimiter=delimiter, strict=True)
    line = start + 1
    try:
        for cells in reader:
            if any(cell.strip() for cell in cells):
                yield Row(line, [cell.strip() for cell in cells])
            line = start + reader.line_num + 1
    except csv.Error as error:
        raise DataError(f"{path}, line {line}: {error}. Check the quotes there.") from error


def _find_start(head: list[str], starts_table: Callable[[list[str]], bool]) -> tuple[int, str]:
    def split(line: str, delimiter: str) -> list[str]:
        return [cell.strip() for cell in next(csv.reader([line], delimiter=delimiter))]

    def widest(line: str, delimiters: str) -> str:
        return max(delimiters, key=lambda delimiter: len(split(line, delimiter)))

    for number, line in enumerate(head):
        if fitting := "".join(d for d in _DELIMITERS if starts_table(split(line, d))):
            return number, widest(line, fitting)
    return 0, widest("".join(head[:1]), _DELIMITERS)
