"""Rows of CSV and TSV files as spreadsheets export them, and as scripts print them."""

import csv
import re
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from statistics import median_high
from typing import NamedTuple, TypeAlias

from w2v_cli.base.errors import DataError
from w2v_cli.reading.files.sources import MAX_LINE

MAX_COLUMNS = 100_000
MAX_ROW = 200_000_000
"""Characters in one row. A cell may hold a whole book."""
MAX_ROW_LINES = 1_100_000
"""Lines in one row, and also empty rows on end: a spreadsheet may export 1,048,576 of those."""
SEPARATORS = "\t;|,"
"""Of two that fit equally, the earlier wins: commas also stand in prose and in numbers."""
TITLE_LINES = 30
ONE_COLUMN = "\0"
"""Stands in as the separator of a table with one column, so that its commas stay in the text."""
_SAMPLE = 100_000
"""How many characters of each line are examined to find the header and the separator."""
_QUOTED = re.compile(r' *(?:"[^"]*+"?)++')
"""A quoted cell, in which `""` is a quotation mark. It may run on to the end of the line."""
_QUOTED_CELLS = re.compile(r'(?<![^\t;|, \n])(?:"[^"]*+")++(?![^\t;|, \n])')
_FROM_R = re.compile(r'"[^"]*"( "[^"]*")+\n?')
"""The header that R's write.table makes, with spaces between the cells."""
_DOUBLE_COLONS = re.compile(r"\w+::[^\t]*$")
"""What parts the cells of MovieLens and of the logs that are modelled on it."""
HeaderTest: TypeAlias = Callable[[list[str]], bool]
_RawRow: TypeAlias = tuple[int, list[str]]


class Row(NamedTuple):
    line: int
    """In a file that has no lines, such as Parquet, the row's number."""
    cells: list[str]


def split_lines(
    stream: Iterable[str], path: str, is_header: HeaderTest | None, separators: str
) -> tuple[Iterator[Row], str, bool]:
    """Every row, title and header included; the separator; and whether there are stray commas.

    Those separate cells and have a space after them, as the commas of prose do.
    """
    csv.field_size_limit(MAX_ROW)
    lines = iter(stream)
    head = first_lines(lines, 2 * TITLE_LINES)
    if head and (declared := re.fullmatch(r'"?sep=([^"\n])"?\s*', head[0], re.IGNORECASE)):
        head[0], separators = "\n", declared[1]  # Excel's way to name the separator
    if has_colons := head and all(_DOUBLE_COLONS.match(line) for line in head if line.strip()):
        lines = (line.replace("\t", " ").replace("::", "\t") for line in chain(head, lines))
        head, separators = first_lines(lines, len(head)), "\t"
    sample = [line[:_SAMPLE] for line in head]
    if sample and _FROM_R.fullmatch(sample[0]):
        separators = " "
    bare = _QUOTED_CELLS.sub("x", "".join(sample))
    start, separator = _header_line(sample, separators, is_header) if is_header else (0, "")
    if separator in ("", ONE_COLUMN):
        steadiest = _steadiest(bare.split("\n"), separators)
        if not separator or (is_header and _heads_below(sample[start + 1 :], steadiest, is_header)):
            separator = steadiest
    # A title's quotes need not make sense, so it is split leniently.
    title = (Row(n + 1, _first_row([line], separator)) for n, line in enumerate(sample[:start]))
    counts = [line.count(separator) for line in bare.split("\n")[start:] if line.strip()]
    body = _rows(chain(head[start:], lines), separator, median_high(counts or [0]), start + 1, path)
    rows, stray_commas = trimmed_rows(chain(title, body), path), separator == "," and ", " in bare
    return rows, "::" if has_colons else separator, stray_commas


def trimmed_rows(rows: Iterable[_RawRow], path: str) -> Iterator[Row]:
    """The rows with no space around their cells. A blank line has no cells."""
    empty = 0
    for line, cells in rows:
        if len(cells) > MAX_COLUMNS:
            raise too_many_columns(path, line)
        empty = 0 if any(cells := [cell.strip() for cell in cells]) else empty + 1
        if empty > MAX_ROW_LINES:
            raise DataError(
                f"{path}, line {line}: over the limit of {MAX_ROW_LINES:,} empty rows on end."
            )
        yield Row(line, cells)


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


def _first_row(lines: list[str], separator: str) -> list[str]:
    # The csv module raises for a carriage return inside a line.
    spaced = (line.replace("\r", " ") for line in lines)
    cells = next(csv.reader(spaced, delimiter=separator, skipinitialspace=True), [])
    return [cell.strip() for cell in cells]


def _header_line(head: list[str], separators: str, is_header: HeaderTest) -> tuple[int, str]:
    """The index of the header's line, and the separator that splits it into the most cells."""
    for number in range(min(len(head), TITLE_LINES)):
        rows = {separator: _first_row(head[number:], separator) for separator in separators}
        if widths := {each: len(cells) for each, cells in rows.items() if is_header(cells)}:
            best = max(widths, key=widths.__getitem__)
            if widths[best] > 1:
                return number, best
            numbered = re.match(r'\s*"1"([\t;|, ])"', "".join(head[number + 1 :]))  # by R
            return number, numbered[1] if numbered else ONE_COLUMN
    return 0, ""


def _heads_below(lines: list[str], separator: str, is_header: HeaderTest) -> bool:
    """Whether a header of several columns follows a title that is just a column's name."""
    rows = [row for line in lines if len(row := _first_row([line], separator)) > 1]
    return len(rows) > 1 and is_header(rows[0]) and len(rows[0]) == len(rows[1])


def _steadiest(lines: list[str], separators: str) -> str:
    """The separator that gives the most lines the same number of cells, and more than one."""

    def agreeing(separator: str) -> int:
        counts = Counter(line.count(separator) for line in lines if separator in line.strip(" "))
        # A ragged table of tabs still has tabs; no other separator is so rare in a cell.
        return counts.total() if separator == "\t" else max(counts.values(), default=0)

    best = max(separators.replace(" ", "") or " ", key=agreeing)
    if " " in separators and 2 * agreeing(best) <= agreeing(" "):
        return " "
    prose = best == "," and all(", " in line for line in lines if "," in line)
    needed = sum(map(bool, lines)) / 2 if prose else 0
    return best if agreeing(best) > needed else ONE_COLUMN


def _rows(
    lines: Iterator[str], separator: str, usual: int, number: int, path: str
) -> Iterator[_RawRow]:
    """Split lines into rows. Most have the `usual` count of separators. The first has `number`.

    Spreadsheets put quotes around a cell that holds a separator or a line break. Scripts that
    print tabs, spaces or a single column often quote nothing, and their text may itself start with
    a quotation mark. So in those kinds of table, a row whose quotes make no sense is read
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
                columns += _count_separators(f'"{line}', separator)
            elif not row_lines and len(line) > MAX_COLUMNS:
                columns = _count_separators(line, separator)
            if columns >= MAX_COLUMNS:
                raise too_many_columns(path, number)
            row_lines.append(line)
            yield line

    may_be_unquoted = separator in ("\t", " ", ONE_COLUMN)
    while True:
        reader = csv.reader(feed(), delimiter=separator, strict=True, skipinitialspace=True)
        try:
            for cells in reader:
                if separator == "\t" and _are_whole_rows(row_lines, usual):
                    break
                yield number, cells
                number += len(row_lines)
                row_lines.clear()
            else:
                return
        except csv.Error as error:
            # In CSV too a cell may start with a quoted word, if the row has its cells without that.
            is_bare = (
                len(row_lines) == 1
                and "expected after" in str(error)
                and row_lines[0].count(separator) == usual
            )
            if not (may_be_unquoted or is_bare) or not row_lines:
                raise DataError(
                    f"{path}, line {number}: {error}. Check the quotes in that row, and that "
                    "the file is whole."
                ) from error
        yield number, row_lines[0].split(separator, MAX_COLUMNS)
        number += 1
        put_back.extendleft(reversed(row_lines[1:]))
        row_lines.clear()


def _count_separators(line: str, separator: str) -> int:
    """The separators that stand outside quotes, counted no further than `MAX_COLUMNS`."""
    count = end = 0
    while count < MAX_COLUMNS:
        if quoted := _QUOTED.match(line, end):
            end = quoted.end()
        if not (end := line.find(separator, end) + 1):
            break
        count += 1
    return count


def _are_whole_rows(lines: list[str], tabs: int) -> bool:
    """Two stray quotation marks can make several rows look like one with a quoted line break."""
    return (
        len(lines) > 1
        and tabs > 0
        and all(line.count("\t") == tabs for line in lines if line.strip())
    )
