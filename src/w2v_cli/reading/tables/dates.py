"""Dates and times in any spelling that has one reading, or that the rest of a column settles."""

import re
from calendar import monthrange
from contextlib import suppress
from datetime import date, datetime, timedelta
from decimal import Decimal
from functools import cached_property, lru_cache
from typing import NamedTuple

from w2v_cli.base.messages import log
from w2v_cli.reading.tables.cells import normal_form, number_in

EPOCH, COMPACT = "epoch times", "compact dates"
_NO_DAY = "times with no date"
_SECOND = 10**9
_DAY = 86_400 * _SECOND
_LONGEST = 80
_SAMPLE = 1000
"""How many of a column's numbers decide whether they are dates."""
_CLOCK = re.compile(
    r"(?:^|[\s,T:_]+|\s+at\s+)(?P<h>\d{1,2}):(?P<m>[0-5]\d)(?::(?P<s>[0-6]\d)(?P<part>[.,]\d+)?)?"
    r"\s*(?:(?P<half>[AaPp])\.?[Mm]\b\.?)?\s*(?P<zone>Z\b|[A-Z]{2,3}T\b|UTC?|MSK)?"
    r"\s*(?:(?P<sign>[-+])(?P<zone_h>\d\d?):?(?P<zone_m>\d\d)?)?(?=\s|$)",
    re.ASCII,
)
_HOUR_ALONE = re.compile(r"(?<=\s)\d\d?(?= ?[AaPp]\.?[Mm]\b)|(?<=-\d\dT)\d\d(?=Z?$)")
_ZONE_NAME = re.compile(r"(?:(?<=[-+]\d{4})|(?<=[-+]\d\d:\d\d)) ?(?:\(\D+\)|\[\D+\]|[A-Z]{3,5})$")
"""After an offset, as JavaScript, Java and Go write it."""
_COMPACT = re.compile(
    r"(1\d{3}|2[01]\d\d)(0[1-9]|1[0-2])(?:([0-3]\d)(?:[T ]?([0-2]\d)([0-5]\d)([0-5]\d.*)?)?)?",
    re.ASCII,
)
_YEAR_LAST = re.compile(
    r"(?<![\d./-])(\d\d?) ?([-./]) ?(\d\d?) ?\2 ?(\d{4}|\d\d)(?![\d./-])", re.ASCII
)
_WEEKDAY = re.compile(r"^(mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? ", re.IGNORECASE)
_HAS_ONE_ORDER = re.compile(r"\d{4}\D(0?[1-9]|1[0-2]|W\d\d)(\D.*)?|\d\d?[-/]\d{4}|.*[A-Za-z]{3}.*")
"""The year leads, or there is no day, or the month has its name. The library would guess others."""
_EXCEL_DAY = re.compile(r"\d\d?-[A-Za-z]{3}-\d\d")
_CJK_MARKS = re.compile(r"\s*[年月日년월일]\s*")
_ZONES = {"Z": 0, "UT": 0, "UTC": 0, "GMT": 0, "WET": 0, "WEST": 1, "BST": 1, "CET": 1, "CEST": 2}
_ZONES |= {"EET": 2, "EEST": 3, "EDT": -4, "EST": -5, "CDT": -5, "CST": -6, "MDT": -6, "MST": -7}
_ZONES |= {"PDT": -7, "PST": -8}
"""Hours east of UTC. They matter only in a column of several zones, such as CST and CDT."""


class Period(NamedTuple):
    """The year, month, day, minute or second that a cell names, in nanoseconds on its own clock."""

    start: int
    end: int
    offset: int = 0
    """How far that clock is ahead of UTC."""
    kind: str = "dates"
    """Only periods of one kind can be put in order."""

    @property
    def has_day(self) -> bool:
        return self.kind != _NO_DAY

    @property
    def beginning(self) -> datetime:
        return datetime.min + timedelta(microseconds=(self.start - _DAY) // 1000)

    def covers(self, other: "Period") -> bool:
        """A year or a month is not within its first day."""
        return self.start <= other.start < self.end and other.end - self.end < _DAY


class _AmbiguousError(Exception):
    """The day and the month could be either way round."""


class DateColumn:
    """Reads a column's cells as dates. It must first `see` enough of them to be sure how."""

    def __init__(self) -> None:
        self._day_first: bool | None = None
        self._evidence = self._last = ""
        self._numbers: list[str] = []
        self._has_warned = False

    def see(self, cell: str) -> None:
        if cell == self._last and len(self._numbers) in (0, _SAMPLE):  # a log's rows share times
            return
        self._last = cell
        if self._day_first is None and (found := _YEAR_LAST.search(cell, 0, _LONGEST)):
            first, second = int(found[1]), int(found[3])
            if min(first, second) <= 12 < max(first, second):
                self._day_first, self._evidence = first > 12, cell
        if len(self._numbers) < _SAMPLE and number_in(cell) is not None:
            self._numbers.append(normal_form(cell))

    def is_sure_of(self, cell: str) -> bool:
        """Whether more of the column could not change how this cell is read."""
        if _YEAR_LAST.search(cell, 0, _LONGEST):
            return self._day_first is not None
        return len(self._numbers) == _SAMPLE or number_in(cell) is None

    @cached_property
    def numbers_are(self) -> str | None:
        """What the column's numbers are, if most of them are dates and not mere years."""
        if 2 * sum(map(bool, map(_COMPACT.fullmatch, self._numbers))) > len(self._numbers):
            return COMPACT
        return EPOCH if self._epoch_unit else None

    def read(self, cell: str) -> Period | None:
        """None for a cell that is no date. Raises `ValueError` for one that is in doubt."""
        if (number := number_in(cell)) is not None and self.numbers_are == EPOCH:
            start = _midnight(date(1970, 1, 1)) + int(number * self._epoch_unit)
            return Period(start, start + 1)
        if number is not None and not self.numbers_are and len(normal_form(cell)) != len("2024"):
            return None
        try:
            period, short_year = _read(cell, self._day_first)
        except _AmbiguousError:
            raise ValueError(
                f"{cell!r:.40} is ambiguous, since no date in its column shows whether the day or "
                "the month comes first. Export the dates like 2024-01-31."
            ) from None
        if not period and self._day_first is not None and _read(cell, not self._day_first)[0]:
            raise ValueError(
                f"{self._evidence!r:.40} and {cell!r:.40} have the day and the month in different "
                "orders. Export the dates like 2024-01-31."
            )
        if period and short_year and not self._has_warned:
            self._has_warned = True
            day = date.fromordinal(period.start // _DAY)
            log.warning(
                f"Took {cell!r:.40} for {day}, and all years of two digits as 1969 to 2068."
            )
        return period

    def is_within(self, cell: str, typed: str) -> bool:
        """For a typed date such as 01/02/2024, whose day and month are in the column's order."""
        answers = set()
        for day_first in (True, False) if self._day_first is None else (self._day_first,):
            whole, part = _read(typed, day_first)[0], _read(cell, day_first)[0]
            answers.add(bool(whole and part and whole.covers(part)))
        if len(answers) > 1:
            raise ValueError(f"{typed!r} is ambiguous. Write it like 2024-01-31.")
        return answers.pop()

    @cached_property
    def _epoch_unit(self) -> int:
        """Nanoseconds in a unit of epoch time, or 0. Today has 10 digits in seconds, 13 in ms."""
        digits = [(number_in(number) or Decimal(0)).adjusted() + 1 for number in self._numbers]
        if 2 * sum(9 <= count <= 19 for count in digits) <= len(digits):
            return 0
        return int(1000 ** max(0, (19 - max(digits)) // 3))


def lone_date(text: str) -> Period | None:
    """The period that a text names by itself, with no doubt about its day, month or century."""
    with suppress(_AmbiguousError):
        period, short_year = _read(text, None)
        return None if short_year else period
    return None


def has_year_last(text: str) -> bool:
    return bool(_YEAR_LAST.search(text, 0, _LONGEST))


def _read(cell: str, day_first: bool | None) -> tuple[Period | None, bool]:
    """Also whether the year has only two digits. The clock is cut off, since the days repeat."""
    if len(cell) > _LONGEST:
        return None, False
    text = normal_form(cell).replace("\u202f", " ").replace("\xa0", " ")
    text = _HOUR_ALONE.sub(r"\g<0>:00", _ZONE_NAME.sub("", text))
    if compact := _COMPACT.fullmatch(text):
        year, month, day, hour, minute, rest = compact.groups()
        text = "-".join(filter(None, (year, month, day)))
        text += f" {hour}:{minute}:{rest or ''}".rstrip(":") if hour else ""
    if not (clock := _CLOCK.search(text)):
        return _days(text, day_first)
    time = _time_of_day(clock)
    if not (rest := f"{text[: clock.start()]} {text[clock.end() :]}".strip()):
        return time._replace(kind=_NO_DAY), False
    days, short_year = _days(rest, day_first)
    if not days or days.end - days.start > _DAY or time.start > _DAY:
        return None, False
    return Period(days.start + time.start, days.start + time.end, *time[2:]), short_year


def _time_of_day(clock: re.Match[str]) -> Period:
    hour = int(clock["h"])
    if clock["half"]:
        hour = hour % 12 + (12 if clock["half"] in "Pp" else 0)
    start = (3600 * hour + 60 * int(clock["m"]) + int(clock["s"] or 0)) * _SECOND
    length = _SECOND if clock["s"] else 60 * _SECOND
    if clock["part"]:
        start, length = start + int(clock["part"][1:10].ljust(9, "0")), 1
    zone = clock["zone"] or "UTC"
    minutes = 60 * _ZONES.get(zone, 0)
    if clock["sign"]:
        minutes = int(f"{clock['sign']}1") * (60 * int(clock["zone_h"]) + int(clock["zone_m"] or 0))
    kind = "dates" if zone in _ZONES or clock["sign"] else f"times in the unknown zone {zone}"
    return Period(start, start + length, 60 * minutes * _SECOND, kind)


@lru_cache(maxsize=1 << 16)
def _days(text: str, day_first: bool | None) -> tuple[Period | None, bool]:
    """A year, a month or a day, and whether the year has only two digits."""
    with suppress(ValueError, OverflowError):
        text = _CJK_MARKS.sub("-", text).strip("-.")
        if len(text) == 4 and text.isdecimal():
            return _between(date(int(text), 1, 1), date(int(text), 12, 31)), False
        if found := _YEAR_LAST.fullmatch(_WEEKDAY.sub("", text)):
            return _year_last(found, day_first), len(found[4]) == 2
        if _EXCEL_DAY.fullmatch(text):
            day = datetime.strptime(text, "%d-%b-%y")
            return _between(day, day), True
        return _spelt_out(text), False
    return None, False


def _year_last(found: re.Match[str], day_first: bool | None) -> Period:
    first, second = int(found[1]), int(found[3])
    if (
        day_first is None
        and first != second
        and min(first, second) > 0
        and max(first, second) <= 12
    ):
        raise _AmbiguousError
    is_day_first = first > 12 if day_first is None else day_first
    form = ("%d %m " if is_day_first else "%m %d ") + ("%Y" if len(found[4]) == 4 else "%y")
    day = datetime.strptime(f"{first} {second} {found[4]}", form)
    return _between(day, day)


def _spelt_out(text: str) -> Period | None:
    """The library fills what a text leaves out from a default, so two defaults show what it has."""
    from dateutil import parser

    year = re.search(r"(?<!\d)\d{4}(?!\d)", text)
    if not year or not _HAS_ONE_ORDER.fullmatch(text) or number_in(text) is not None:
        return None
    with suppress(ValueError):
        day = date.fromisoformat(text)
        return _between(day, day)
    early, late = (parser.parse(text, default=datetime(n, n, n), ignoretz=True) for n in (1, 3))
    if early.year != int(year[0]) or early.month != late.month or early.hour or early.minute:
        return None
    if early.day == late.day:
        return _between(early, early)
    return _between(early, early.replace(day=monthrange(early.year, early.month)[1]))


def _between(first: date, last: date) -> Period:
    return Period(_midnight(first), _midnight(last) + _DAY)


def _midnight(day: date) -> int:
    return day.toordinal() * _DAY
