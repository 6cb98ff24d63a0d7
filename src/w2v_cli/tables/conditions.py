"""`--where COL=VALUE` and `--where COL=LOW..HIGH`."""

import re
import unicodedata
from datetime import datetime
from decimal import Decimal

from w2v_cli.errors import OptionError
from w2v_cli.tables.numbers import MISSING, with_decimal_point

_NUMBER = re.compile(r"[-+]?(\d+(\.\d*)?|\.\d+)(e[-+]?\d{1,9})?", re.IGNORECASE | re.ASCII)
_DATE = re.compile(r"\d{4}(-\d\d(-\d\d([T ]\d\d:\d\d.*)?)?)?", re.ASCII)


def fold(text: str) -> str:
    """The form in which names and values are compared: any case, any kind of space."""
    return " ".join(unicodedata.normalize("NFC", text.casefold()).replace("\ufeff", "").split())


class Condition:
    """One `--where`. Either end of a range may be left out."""

    def __init__(self, typed: str) -> None:
        self.typed = typed
        column, equals, value = typed.partition("=")
        if not equals or not column.strip() or column[-1] in "<>!" or value.startswith("="):
            raise OptionError(f"--where {typed!r} must be COL=VALUE or COL=LOW..HIGH.")
        self.column, self._value = column.strip(), _plain(value)
        self._ends = [end.strip() for end in value.split("..")] if "..." not in value else []
        self._is_range = len(self._ends) > 1
        if self._is_range:
            given = list(filter(None, self._ends))
            self._of_numbers = all(map(_NUMBER.fullmatch, given))
            self._of_dates = all(map(_iso, given))
            if len(self._ends) > 2 or not given or not (self._of_numbers or self._of_dates):
                raise OptionError(
                    f"--where {typed!r} needs a range of two numbers or two ISO dates, "
                    "such as 1990..1999 or 2024-01-01..2024-06-30."
                )
            if not any(map(self.holds, given)):
                raise OptionError(f"--where {typed!r} runs backwards. Put the lower end first.")

    def holds(self, cell: str) -> bool:
        """Raises `ValueError` for a cell that a range cannot be compared with."""
        if not self._is_range:
            return _plain(cell) == self._value
        low, high = self._ends
        if self._of_numbers and _NUMBER.fullmatch(number := with_decimal_point(cell)):
            return Decimal(low or "-inf") <= Decimal(number) <= Decimal(high or "inf")
        if self._of_dates and (date := _iso(cell)):
            # Compare only as many characters as both have, so `..2024-06` includes all of June.
            low, high = _iso(low), _iso(high)
            return low[: len(date)] <= date and date[: len(high)] <= high
        if cell.casefold() in MISSING:
            return False
        raise ValueError("a plain number" if self._of_numbers else "an ISO date (2024-01-31)")


def _plain(value: str) -> str:
    """A column of whole numbers with gaps is often exported as `2020.0`."""
    return re.sub(r"^(-?\d+)\.0+$", r"\1", fold(value))


def _iso(text: str) -> str:
    """A year, month, day or time, in a form that sorts and without its zone; or else ""."""
    if not _DATE.fullmatch(text):
        return ""
    try:
        moment = datetime.fromisoformat(text + "-01-01"[len(text) - 4 :])
    except ValueError:
        return ""
    return moment.isoformat()[: min(len(text), 19)]
