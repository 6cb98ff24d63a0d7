"""`--where COL=VALUE` and `--where COL=LOW..HIGH`."""

import math
import re
from abc import ABC, abstractmethod
from decimal import Decimal

from w2v_cli.base.errors import OptionError
from w2v_cli.base.messages import flag, log, some_of
from w2v_cli.reading.tables.cells import lookalike_key, normal_form, number_in
from w2v_cli.reading.tables.dates import EPOCH, DateColumn, has_year_last, lone_date
from w2v_cli.reading.tables.numbers import MISSING

_LEADING_ZEROS = re.compile(r"0*(?=\d)")


class Condition(ABC):
    """One `--where`. Its `dates` must `see` the column's cells before they are judged."""

    of_dates: bool

    def __init__(self, typed: str) -> None:
        self.typed, self.column = typed, typed.partition("=")[0].strip()
        self.dates = DateColumn()

    def can_judge(self, cell: str) -> bool:
        """False while the rest of the column may yet show how to read this cell."""
        return not self.of_dates or self.dates.is_sure_of(cell)

    @abstractmethod
    def holds(self, cell: str) -> bool:
        """Raises `ValueError` for a cell that cannot be compared."""

    @abstractmethod
    def warn(self) -> None:
        """After the last cell, report what was in doubt."""


def parse_condition(typed: str) -> Condition:
    column, equals, value = typed.partition("=")
    if not equals or not column.strip() or column[-1] in "<>!" or value.startswith("="):
        raise OptionError(f"{flag.where} {typed!r} must be COL=VALUE or COL=LOW..HIGH.")
    if ".." in value and "..." not in value:
        low, _, high = value.partition("..")
        return _Range(typed, low.strip(), high.strip())
    return _Value(typed, value.strip())


class _Value(Condition):
    """Finds any letter case and any decimals, but `7` is not `007`. A day covers its hours."""

    def __init__(self, typed: str, value: str) -> None:
        super().__init__(typed)
        self._lookalike_key, self._zeros = lookalike_key(value), _zeros(value)
        self._period = lone_date(value)
        self._value, self._unread = value, ""
        self.of_dates = self._period is not None or has_year_last(value)
        self._is_number = number_in(value) is not None
        self._kept: dict[str, bool] = {}
        """For each spelling that looks like the value, whether it counted."""

    def holds(self, cell: str) -> bool:
        if lookalike_key(cell) == self._lookalike_key:
            return self._kept.setdefault(normal_form(cell), _zeros(cell) == self._zeros)
        if not self._period:
            return self.of_dates and self.dates.is_within(cell, self._value)
        if self._is_number and number_in(cell) is not None and self.dates.numbers_are == EPOCH:
            return False  # `user=1999` must not find the ids that are times in that year
        period = self.dates.read(cell)
        if not (period or self._is_number or self._unread) and any(map(str.isdigit, cell)):
            self._unread = cell
        return period is not None and self._period.covers(period)

    def warn(self) -> None:
        if self._unread:
            log.warning(
                f"{flag.where} {self.typed} left out cells that it cannot read as dates, such as "
                f"{self._unread!r:.40}. Export the dates like 2024-01-31."
            )
        kept = [repr(cell) for cell, is_kept in self._kept.items() if is_kept]
        if len(kept) > 1:
            log.warning(f"{flag.where} {self.typed} kept several spellings: {some_of(kept)}.")
        if alike := [repr(cell) for cell, is_kept in self._kept.items() if not is_kept]:
            log.warning(
                f"{flag.where} {self.typed} left out {some_of(alike)}, which looks like it."
            )


class _Range(Condition):
    """Either end may be left out. Each covers its whole year, month or day, in any time zone."""

    def __init__(self, typed: str, low: str, high: str) -> None:
        super().__init__(typed)
        ends = [end for end in (low, high) if end]
        numbers = [number for number in map(number_in, ends) if number is not None]
        periods = [period for period in map(lone_date, ends) if period]
        self._of_numbers = 0 < len(numbers) == len(ends)
        self.of_dates = 0 < len(periods) == len(ends) and periods[0].has_day == periods[-1].has_day
        if not (self._of_numbers or self.of_dates):
            raise OptionError(
                f"{flag.where} {typed!r} needs a range of two numbers or two dates, such as "
                "1990..1999 or 2024-01-01..2024-06-30. A date such as 01/02/2024 is ambiguous."
            )
        if self._of_numbers:
            self._lowest = numbers[0] if low else Decimal("-inf")
            self._highest = numbers[-1] if high else Decimal("inf")
        if self.of_dates:
            self._start = periods[0].start if low else -math.inf
            self._end = periods[-1].end if high else math.inf
            self._has_day = periods[0].has_day
        if self._start >= self._end if self.of_dates else self._lowest > self._highest:
            raise OptionError(f"{flag.where} {typed!r} runs backwards. Put the lower end first.")
        self._doubtful = ""

    def holds(self, cell: str) -> bool:
        if cell.casefold() in MISSING:
            return False
        if self._of_numbers and (number := number_in(cell)) is not None:
            if not (self.of_dates and self.dates.numbers_are):
                return self._lowest <= number <= self._highest
            if self.dates.numbers_are == EPOCH or len(normal_form(cell)) == len("202401"):
                self._doubtful = cell
        period = self.dates.read(cell) if self.of_dates else None
        if period and period.has_day == self._has_day:
            return self._start < period.end and period.start < self._end
        wanted = "a plain number" if self._of_numbers else "a date"
        if self.of_dates and not self._has_day:
            wanted = "a time with no date"
        raise ValueError(f"{cell!r:.40} is not {wanted}. Export that column in that form.")

    def warn(self) -> None:
        if self._doubtful:
            log.warning(
                f"{flag.where} {self.typed} took numbers such as {self._doubtful} for "
                f"{self.dates.numbers_are}. A whole date, such as 2024-01-31, leaves no doubt."
            )


def _zeros(cell: str) -> int:
    zeros = _LEADING_ZEROS.match(cell)
    return zeros.end() if zeros else 0
