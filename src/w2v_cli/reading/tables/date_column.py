"""A column of dates. Its formats are chosen here, and the engine parses it."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from w2v_cli.base.messages import log
from w2v_cli.reading.tables.cells import normal_form
from w2v_cli.reading.tables.column import Column
from w2v_cli.reading.tables.dates import COMPACT, YEAR_LAST, Format, format_of
from w2v_cli.reading.tables.engine import Engine
from w2v_cli.reading.tables.numbers import is_number
from w2v_cli.reading.tables.typed_cells import on_own_clock, sql_as_text

EPOCH_TIMES, COMPACT_DATES = "epoch times", "compact dates"
_LAST_SHORT_YEAR = 2035
"""A year of two digits is this one, or one of the 99 before it."""
_MOST_FORMATS = 300


class Dates(NamedTuple):
    start: str
    end: str
    """SQL for those of the year, the day or the second that a cell names, on its own clock."""
    utc: str
    formats: Sequence[Format] = ()
    unread: str | None = None
    """The first cell that is no date."""


def parsed(engine: Engine, text: str, formats: Iterable[Format]) -> Dates:
    # %Y would take a year of two digits too.
    formats = sorted(formats, key=lambda each: "%y" not in each.pattern)
    choices = [("NULL::TIMESTAMP",) * 3]
    for each in formats:
        start = f"try_strptime({text}, {engine.value(each.pattern)})::TIMESTAMP"
        if "%y" in each.pattern:
            start = f"({start} - to_years(if(year({start}) > {_LAST_SHORT_YEAR}, 100, 0)))"
        utc = f"{start} - to_minutes({each.minutes_east})" if each.minutes_east else start
        choices.append((start, f"{start} + INTERVAL 1 {each.length}", utc))
    start, end, utc = (f"coalesce({', '.join(each)})" for each in zip(*choices, strict=True))
    return Dates(start, end, utc, formats)


@dataclass(eq=False)
class DateColumn(Column):
    any_order: bool = False
    """Whether it does not matter if the day or the month comes first."""

    @cached_property
    def numbers_are(self) -> str | None:
        """What its numbers are, if most of them are dates and not mere years."""
        numbers = [normal_form(cell) for cell in self.sample if is_number(cell)]
        if 2 * sum(map(bool, map(COMPACT.fullmatch, numbers))) > len(numbers):
            return COMPACT_DATES
        are_long = 2 * sum(9 <= _digits(each) <= 19 for each in numbers) > len(numbers)
        return EPOCH_TIMES if are_long and self.number else None

    @cached_property
    def dates(self) -> Dates:
        """The formats are those of the first cells, and then of any that are left unread."""
        if self.kind.startswith(("TIMESTAMP", "DATE")):
            start = on_own_clock(self.sql, self.kind)
            unit = "day" if self.kind == "DATE" else "microsecond"
            return Dates(start, f"{start} + INTERVAL 1 {unit}", self.sql)
        if self.numbers_are == EPOCH_TIMES:  # today has 10 digits in seconds, and 13 in ms
            scale = 1000.0 ** (max(0, (19 - max(map(_digits, self.sample))) // 3) - 1)
            start = f"try(make_timestamp(({self.number}::DOUBLE * {scale})::BIGINT))"
            # Only seconds among milliseconds leave all years before 2001 empty but 1970.
            is_early = f"{start} < '1970-06-01'"
            is_between = f"{start} < '2001-01-01' AND NOT {is_early}"
            is_mixed = not self.cells(f"{start} < '1969-06-01' OR {is_between}")
            early = self.cells(f"{is_early} AND {self.number} > 1e9") if is_mixed else []
            return Dates(start, f"{start} + INTERVAL 1 microsecond", start, (), *early)
        text = str(sql_as_text(self.sql, self.kind))
        dates, cells = parsed(self.engine, text, ()), self.sample
        while len(dates.formats) < _MOST_FORMATS:
            found = dict.fromkeys(format_of(cell, self.is_day_first) for cell in cells)
            if not (new := [each for each in found if each and each not in dates.formats]):
                break
            dates = parsed(self.engine, text, [*dates.formats, *new])
            cells = self.cells(f"coalesce({dates.start} < '1000-01-01', true)", len(self.sample))
        return dates._replace(unread=next(iter(cells), None))

    def all_dates(self, option: str) -> Dates:
        """Where every value must be one."""
        if (cell := self.dates.unread) is not None:
            cause = f"{option} needs numbers, or dates such as 2024-01-31 14:05, not {cell!r:.40}"
            if self._evidence and cell in self.cells(self._has_day_first(not self.is_day_first())):
                both = f"{self._evidence[0]!r:.40} and {cell!r:.40}"
                cause = f"{both} have the day and the month in different orders"
            elif self.numbers_are == EPOCH_TIMES:
                cause = f"{cell} is a time in another unit than the others"
            elif re.fullmatch(r"[2-5]\d{4}([.,]\d+)?", cell):
                cause += ", which may be a spreadsheet's count of days"
            raise self.fault(cell, f"{cause}. Export that column in one such form.")
        if any("%y" in each.pattern for each in self.dates.formats):
            years = f"{_LAST_SHORT_YEAR - 99} to {_LAST_SHORT_YEAR}"
            log.warning(f"In {self.name!r}, years of two digits are taken as {years}.")
        return self.dates

    def is_day_first(self) -> bool:
        if self._evidence:
            return int(re.findall(YEAR_LAST, self._evidence[0])[0][0]) > 12
        for cell in () if self.any_order else self.cells(f"{self._part(1)} <> {self._part(2)}"):
            raise self.fault(
                cell,
                f"{cell!r:.40} is ambiguous, since no date in its column shows whether the day or "
                "the month comes first. Export the dates like 2024-01-31.",
            )
        return True

    @cached_property
    def _evidence(self) -> list[str]:
        """The first date that shows which comes first."""
        return self.cells(f"{self._has_day_first(True)} OR {self._has_day_first(False)}")

    def _has_day_first(self, is_so: bool) -> str:
        day, month = map(self._part, (1, 2) if is_so else (2, 1))
        return f"({day} > 12 AND {month} <= 12)"

    def _part(self, place: int) -> str:
        return f"try_cast(regexp_extract({self.text}, '{YEAR_LAST}', {place}) AS INT)"


def _digits(number: str) -> int:
    return len(re.split("[.,]", number.lstrip("-"))[0])
