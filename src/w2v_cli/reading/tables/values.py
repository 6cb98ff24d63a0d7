"""A column in the engine: its numbers and dates, which cells are one value, and their bins.

Most answers are pieces of SQL. The formats of dates are chosen here, and the engine parses them.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

from w2v_cli.base.errors import DataError
from w2v_cli.base.messages import flag, log
from w2v_cli.reading.tables.cells import normal_form, sql_normal_form
from w2v_cli.reading.tables.dates import CALENDAR, COMPACT, NO_DAY, YEAR_LAST, Format, format_of
from w2v_cli.reading.tables.engine import Engine
from w2v_cli.reading.tables.numbers import MISSING, MISSING_NAMES, Numbers, is_number
from w2v_cli.reading.tables.typed_cells import is_numeric, on_own_clock, sql_as_text

_SAMPLE = 1000
_DOTTED_DATE = re.compile(r"\d+\.\d\d?\.\d+")
EPOCH_TIMES, COMPACT_DATES = "epoch times", "compact dates"
_LAST_SHORT_YEAR = 2035
"""A year of two digits is this one, or one of the 99 before it."""
_MOST_FORMATS = 300
_ID = re.compile(r"[\w-]*[a-z]\d*[A-Z][\w-]*")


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
class Values:
    engine: Engine
    table: str
    sql: str
    kind: str
    """DuckDB's type."""
    name: str
    place_of: Callable[[int], str] | None = None
    """For messages: the file and the line of a `rowid`."""
    any_order: bool = False
    """Whether it does not matter if the day or the month comes first."""

    @classmethod
    def of(cls, engine: Engine, cells: Sequence[str], name: str) -> Self:
        return cls(engine, engine.table(engine.texts(cells)), "c0", "VARCHAR", name)

    @property
    def text(self) -> str:
        return f"trim(coalesce({sql_as_text(self.sql, self.kind)}, ''), E' \\t\\r\\n\xa0')"

    @cached_property
    def sample(self) -> list[str]:
        return self.cells("true", _SAMPLE)

    def cells(self, condition: str, most: int = 1) -> list[str]:
        """The first that meet the condition and have a value."""
        has_value = f"NOT list_contains({self.engine.value(sorted(MISSING))}, lower({self.text}))"
        chosen = f"FROM {self.table} WHERE CASE WHEN {condition} THEN {has_value} END LIMIT {most}"
        return [cell for (cell,) in self.engine.rows(f"SELECT {self.text} {chosen}")]

    def fault(self, cell: str, complaint: str) -> DataError:
        where = f"The column {self.name!r}"
        if self.place_of:
            query = f"SELECT rowid FROM {self.table} WHERE {self.text} = ? LIMIT 1"
            where = f"{self.place_of(self.engine.rows(query, cell)[0][0])}, column {self.name!r}"
        return DataError(f"{where}: {complaint}")

    @cached_property
    def number(self) -> str | None:
        """None unless every value is one. The engine reads the plain ones, and `Numbers` others."""
        if is_numeric(self.kind):
            shown = f"{self.sql}::VARCHAR" if self.kind == "FLOAT" else self.sql  # 0.1 stays 0.1
            return self.sql if "INT" in self.kind else f"nullif({shown}::DOUBLE, 'nan')"
        if not (self.sample and all(map(_is_number, self.sample))):
            return None
        plain = f"nullif(try_cast({self.sql} AS DOUBLE), 'nan')"
        if not (odd := self.cells(f"coalesce(abs({plain}) > {2**53}, true)")):
            return plain
        # A float would round a long id, or a time in nanoseconds.
        if re.fullmatch(r"-?\d+(\.0+)?", odd[0]):
            whole = f"try_cast({self.sql} AS HUGEINT)"
            return None if self.cells(f"{whole} IS NULL OR {plain} <> floor({plain})") else whole
        return self._read_by_us() if _is_number(odd[0]) else None

    def _read_by_us(self) -> str | None:
        distinct = self.engine.rows(f"SELECT DISTINCT {self.text} FROM {self.table} ORDER BY 1")
        cells = [cell for (cell,) in distinct if cell.casefold() not in MISSING]
        if not all(map(_is_number, cells)):
            return None
        numbers, values = Numbers(cells), []
        for cell in cells:
            try:
                values.append(repr(numbers.read(cell, "")))
            except DataError as error:
                raise self.fault(cell, str(error).lstrip(": ")) from None
        known = self.engine.table(f"FROM ({self.engine.texts(cells, values)}) AS t(cell, value)")
        return f"(SELECT value::DOUBLE FROM {known} WHERE cell = {self.text})"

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

    @cached_property
    def scale(self) -> str | None:
        """Its numbers, or its dates as years with a fraction. None unless all are one or other."""
        if self.number or not self.sample:
            return self.number
        has_days = all(each.kind != NO_DAY for each in self.dates.formats)
        return _in_years(self.dates.start) if has_days and not self.dates.unread else None

    @cached_property
    def key(self) -> str:
        """What is equal for cells that are the same value. NULL is no value."""
        with suppress(DataError):  # what is in doubt as a number or a date is still a name
            if self.number and not self._has_codes():
                return self.number
            if not self.number and self.scale:
                return f"{self.dates.utc}::VARCHAR || ({self.dates.end} - {self.dates.start})"
        is_missing = f"list_contains({self.engine.value(list(MISSING_NAMES))}, {self.text})"
        return f"if({is_missing}, NULL, {folded(self.text, self.keeps_case)})"

    def _has_codes(self) -> bool:
        """Numbers such as `007`, or `1.1` beside `1.10`, whose zeros are a part of a name."""
        text = f"{self.sql}::VARCHAR"
        padded = f"SELECT rtrim({text}, '0') FROM {self.table} WHERE {text} ~ '\\d+\\.10'"
        is_code = f"regexp_matches({text}, '^ *0\\d') OR {text} IN ({padded})"
        return self.kind == "VARCHAR" and bool(self.cells(is_code))

    @cached_property
    def keeps_case(self) -> bool:
        """Case counts only among ids such as `aB3x`, where it may be all that differs."""
        return 4 * sum(map(bool, map(_ID.fullmatch, self.sample))) > len(self.sample)

    def bins(self, size: str | float) -> tuple[str, str]:
        """Each cell's bin: its name, and where it starts on the `scale`."""
        if isinstance(size, str) and size in CALENDAR:
            dates = self.all_dates(flag.bin)
            for cell in self.cells(f"{dates.end} > {dates.start} + INTERVAL 1 {size}"):
                raise self.fault(
                    cell, f"{cell!r:.40} names no one {size}. Use a larger {flag.bin}."
                )
            start = f"date_trunc('{size}', {dates.start})"
            return f"strftime({start}, '{CALENDAR[size]}')", _in_years(start)
        width, value = float(size), self.number
        if not value or (self.numbers_are and width <= 100):
            value = _in_years(self.all_dates(flag.bin).start)
        start = f"round(floor({value}::DOUBLE / {width} + 1e-9) * {width}, 10)"
        return str(sql_as_text(start, "DOUBLE")), start


def folded(text: str, keeps_case: bool = False) -> str:
    spaced = rf"regexp_replace({sql_normal_form(text)}, '[\s\x{{a0}}]+', ' ', 'g')"
    return spaced if keeps_case else f"lower({spaced})"


def _in_years(moment: str) -> str:
    return f"(year({moment}) + epoch({moment} - date_trunc('year', {moment})) / {366 * 86_400})"


def _is_number(cell: str) -> bool:
    return is_number(cell) and not _DOTTED_DATE.fullmatch(cell)


def _digits(number: str) -> int:
    return len(re.split("[.,]", number.lstrip("-"))[0])
