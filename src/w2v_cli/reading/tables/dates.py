"""From one cell of dates or times to its format, with which the engine parses the column."""

import re
from collections.abc import Callable
from typing import NamedTuple

CALENDAR = {"year": "%Y", "month": "%Y-%m", "week": "%G-W%V", "day": "%Y-%m-%d"}
"""The bins of dates, each with how it is named."""
NO_DAY = "times with no date"
COMPACT = re.compile(
    r"(?:1\d{3}|2[01]\d\d)(?:0[1-9]|1[0-2])(?:[0-3]\d(?:[0-2]\d[0-5]\d(?:[0-5]\d)?)?)?(\.0)?"
)
YEAR_LAST = r"(?:^|[^\d./-])(\d\d?) ?[-./ ] ?(\d\d?) ?[-./ ] ?(?:\d{4}|\d\d)(?:[^\d./:-]|$)"
"""A date whose day and month could be either way round. The engine takes this pattern too."""
_CLOCK = re.compile(
    r"(?<!\d)(?P<clock>\d\d?(?::\d\d){1,2}|(?<=\d{4} )\d\d?(?:\.\d\d){1,2}"
    r"|(?<=\dT)(?:\d\d){1,3}(?![\d:])|\d\d?(?=\s?[AaPp][Mm]\b))"
    r"(?P<fraction>[.,]\d+)?(?P<half>\s?[AaPp][Mm]\b)?"
    r"(?P<zone>\s?(?P<name>Z\b|UTC?|MSK|[A-Z]{2,3}T)?"
    r"(?:(?P<hours>[-+]\d\d?):?(?P<minutes>\d\d)?(?: ?(?:\(\D+\)|\[\D+\]|[A-Z]{3,5}$))?)?)"
)
_MONTHS = "january february march april may june july august september october november december"
_DAYS = "monday tuesday wednesday thursday friday saturday sunday"
_WORDS = {
    word[:length]: code
    for words, codes in ((_MONTHS, "Bb"), (_DAYS, "Aa"))
    for word in words.split()
    for length, code in zip((None, 3), codes, strict=True)
}
_PLAIN_WORDS = ("t", "w", "at", "of", "st", "nd", "rd", "th", *"年月日년월일")
_LENGTHS = {"Y": "year", "y": "year", "G": "year", "m": "month", "b": "month", "B": "month"}
_LENGTHS |= {"V": "week", "d": "day", "u": "day", "H": "hour", "I": "hour", "M": "minute"}
_LENGTHS |= {"S": "second", "f": "microsecond", "n": "microsecond"}
_ZONES = {"Z": 0, "UT": 0, "UTC": 0, "GMT": 0, "WET": 0, "WEST": 1, "BST": 1, "CET": 1, "CEST": 2}
_ZONES |= {"EET": 2, "EEST": 3, "EDT": -4, "EST": -5, "CDT": -5, "CST": -6, "MDT": -6, "MST": -7}
_ZONES |= {"PDT": -7, "PST": -8}
"""Hours east of UTC. They matter only in a column of several zones, such as CST and CDT."""


class Format(NamedTuple):
    pattern: str
    """For `strptime`. A time zone is plain text in it, so each zone has a format of its own."""
    minutes_east: int = 0
    kind: str = "dates"
    """Only times of one kind can be put in order."""

    @property
    def length(self) -> str:
        """What a cell names: a year, a month, and so on down to a microsecond."""
        return [unit for code, unit in _LENGTHS.items() if f"%{code}" in self.pattern][-1]


def format_of(cell: str, is_day_first: Callable[[], bool]) -> Format | None:
    if compact := COMPACT.fullmatch(cell):
        return Format("%Y%m%d%H%M%S"[: len(cell.removesuffix(".0")) - 2] + (compact[1] or ""))
    if len(cell) > 80 or "%" in cell:
        return None
    if not (clock := _CLOCK.search(cell)):
        days = _pattern_of_days(cell, is_day_first)
        return Format(days) if days else None
    codes = iter(("%I" if clock["half"] else "%H", "%M", "%S"))
    time = re.sub(r"\d\d?", lambda _: next(codes), clock["clock"])
    if fraction := clock["fraction"]:
        time += fraction[0] + ("%n" if len(fraction) > 7 else "%f")
    time += (f"{clock['half'][:-2]}%p" if clock["half"] else "") + clock["zone"]
    zone, east = clock["name"] or "UTC", 60 * _ZONES.get(clock["name"], 0)
    if hours := clock["hours"]:
        east = 60 * int(hours) + int(hours[0] + (clock["minutes"] or "0"))
    if clock[0] == cell:
        return Format(time, east, NO_DAY)
    days = _pattern_of_days(cell.replace(clock[0], "\0"), is_day_first)
    if not days or Format(days).length != "day":
        return None
    kind = "dates" if zone in _ZONES or hours else f"times in the unknown zone {zone}"
    return Format(days.replace("\0", time), east, kind)


def _pattern_of_days(text: str, is_day_first: Callable[[], bool]) -> str | None:
    words, numbers = re.findall(r"[^\W\d]+", text.lower()), re.findall(r"[0-9]+", text)
    sizes = "".join({1: "2", 2: "2", 4: "4", 8: "8"}.get(len(each), "?") for each in numbers)
    if not all(word in _WORDS or word in _PLAIN_WORDS for word in words):
        return None
    if "w" in words:
        roles = {"42": "G V", "422": "G V u"}.get(sizes)
    elif any(_WORDS.get(word) in ("b", "B") for word in words):
        roles = {"4": "Y", "24": "d Y", "42": "Y d", "22": "d y"}.get(sizes)
    elif sizes in ("224", "222"):
        roles = ("d m " if is_day_first() else "m d ") + ("Y" if sizes == "224" else "y")
    elif re.fullmatch(r"[-+]\d+|\d+[.,]\d+", text):  # a number
        roles = None
    else:
        roles = {"4": "Y", "42": "Y m", "422": "Y m d", "24": "m Y", "8": "Y%m%d"}.get(sizes)
    if not roles:
        return None
    codes = iter(roles.split())

    def code(part: re.Match[str]) -> str:
        found = next(codes) if part[0].isdecimal() else _WORDS.get(part[0].lower())
        return f"%{found}" if found else part[0]

    return re.sub(r"[0-9]+|[A-Za-z]+", code, text)
