"""Numbers as spreadsheets show them: `0,5`, `1 234`, `1,234.5`, `−3` and `12%`."""

import re
from collections.abc import Iterable

from w2v_cli.base.errors import DataError

MISSING_NAMES = ("", "NA", "N/A", "#N/A", "NaN", "nan", "NULL", "null", "\\N", "<NA>")
"""What stands for no value in any column."""
MISSING = frozenset((*map(str.lower, MISSING_NAMES), "none", "-", "–", "—", ".", ".."))
"""And, in any letter case, among numbers and dates. A group may well be called None or Nan."""
_NUMBER = re.compile(
    r"(?P<sign>[-+−]?)(?P<digits>[.,]?\d(?:[\d.,]|[\s'’](?=\d{3}(?!\d)))*+)"
    r"(?P<power>[eE][-+]?\d{1,3})?\s?(?P<percent>%?)"
)
_SPACING = re.compile(r"[\s'’]")
_PLAIN = re.compile(r"\d*[.,]?\d*")
_GROUPED = re.compile(r"[1-9]\d{0,2}([.,])\d{3}(?:\1\d{3})*(?:(?!\1)[.,]\d*)?")
_EITHER = re.compile(r"[1-9]\d{0,2}([.,])\d{3}")
"""A number such as `1,234`, whose mark could part thousands or start decimals."""


def is_number(cell: str) -> bool:
    """The words "nan" and "infinity" are words."""
    return _NUMBER.fullmatch(cell) is not None


class Numbers:
    """Reads cells that belong together, such as a column's.

    `1,234` could be thousands or decimals, so it is refused unless the others settle that, as
    `0,5` or `1,234.5` would. `1.234` has a decimal point unless the others speak against it.
    """

    def __init__(self, cells: Iterable[str] = ()) -> None:
        self._decimal: set[str] = set()
        self._thousands: set[str] = set()
        for number in filter(None, map(_NUMBER.fullmatch, cells)):
            if not _in_doubt(number):
                digits = number["digits"]
                if grouped := _grouped(number):
                    self._thousands.add(grouped[1])
                    digits = digits.replace(grouped[1], "")
                self._decimal.update(mark for mark in ".," if mark in digits)

    def read(self, cell: str, where: str) -> float:
        """`where` starts the message, such as "a.csv, line 3"."""
        if number := _NUMBER.fullmatch(cell):
            digits = _SPACING.sub("", number["digits"])
            if not _in_doubt(number):
                if grouped := _grouped(number):
                    digits = digits.replace(grouped[1], "")
            elif self._marks_thousands(digits[-4], f"{where}: {cell!r}"):
                digits = digits[:-4] + digits[-3:]
            if _PLAIN.fullmatch(digits):
                value = float(digits.replace(",", ".") + (number["power"] or ""))
                if value < float("inf"):
                    value /= 100 if number["percent"] else 1
                    return -value if number["sign"] in ("-", "−") else value
        raise DataError(f"{where}: {cell[:40]!r} is not a number. Correct it, or remove the row.")

    def _marks_thousands(self, mark: str, where: str) -> bool:
        if self._thousands == {mark} and mark not in self._decimal:
            return True
        if mark not in self._thousands and (self._decimal or {"."}) == {mark}:
            return False
        if mark == "." and "." in self._decimal and "." not in self._thousands:
            return False
        raise DataError(
            f"{where} could have thousands or decimals. "
            "Write the numbers like 1234.5, with no thousands separator."
        )


def _grouped(number: re.Match[str]) -> re.Match[str] | None:
    return None if number["power"] else _GROUPED.fullmatch(number["digits"])


def _in_doubt(number: re.Match[str]) -> bool:
    return not number["power"] and _EITHER.fullmatch(number["digits"]) is not None
