"""What calamine does not tell of a sheet. Rows and columns count from 0."""

import re
from collections import defaultdict
from contextlib import suppress
from datetime import datetime, timedelta

from w2v_cli.reading.tables.typed_cells import as_text

XLS_SIGNATURE = b"\xd0\xcf\x11\xe0"
_ZEROS = re.compile(r"(00+)(;.*)?")
_LITERAL = re.compile(r'"[^"]*"|\[[^]]*]|[\\_*].')


class Details:
    def __init__(self) -> None:
        self.shown: dict[int, dict[int, str]] = defaultdict(dict)
        """By row and column, the text of a cell where it differs from calamine's."""
        self.lacking: list[tuple[int, int]] = []
        """The cells with an error, or with a formula but no saved value."""
        self.merges: dict[int, list[tuple[int, int]]] = defaultdict(list)
        """By their first row: the last row and the column of merged cells."""

    def lacks_value(self, row: int, column: int) -> None:
        self.lacking.append((row, column))
        self.shown[row][column] = ""

    def has_number(self, row: int, column: int, number: float, format: str, is_1904: bool) -> None:
        """LibreOffice saves a date before 1900 as a negative number, which calamine loses."""
        if number >= 0 and number.is_integer() and (digits := padded_digits(format)):
            self.shown[row][column] = str(int(number)).zfill(digits)
        elif number < 0 and shows_a_date(format):
            origin = datetime(1904, 1, 1) if is_1904 else datetime(1899, 12, 30)
            with suppress(OverflowError):
                moment = origin + timedelta(seconds=round(number * 86_400))
                self.shown[row][column] = as_text(moment) or ""


def shows_a_date(number_format: str) -> bool:
    return bool(re.search("[dy]", _LITERAL.sub("", number_format), re.IGNORECASE))


def padded_digits(number_format: str) -> int:
    """5 for `00000`, which shows 7 as 00007. For any other kind of format, 0."""
    return len(match[1]) if (match := _ZEROS.fullmatch(number_format)) else 0


def cell_name(row: int, column: int) -> str:
    """`A1` for the first."""
    letters = ""
    while column >= 0:
        letters, column = chr(ord("A") + column % 26) + letters, column // 26 - 1
    return f"{letters}{row + 1}"


def cell_place(name: str) -> tuple[int, int]:
    """The inverse of `cell_name`."""
    letters = name.rstrip("0123456789")
    column = 0
    for letter in letters.upper():
        column = 26 * column + ord(letter) - ord("A") + 1
    return int(name[len(letters) :]) - 1, column - 1
