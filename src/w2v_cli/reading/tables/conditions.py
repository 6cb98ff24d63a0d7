"""`--where COL=VALUE` and `--where COL=LOW..HIGH`, as SQL."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import compress
from typing import NamedTuple

from w2v_cli.base.errors import DataError, OptionError
from w2v_cli.base.messages import flag, log, some_of
from w2v_cli.reading.tables.dates import NO_DAY, YEAR_LAST, Format, format_of
from w2v_cli.reading.tables.numbers import Numbers, is_number
from w2v_cli.reading.tables.values import COMPACT_DATES, Dates, Values, folded, parsed


class Condition(NamedTuple):
    typed: str
    column: str
    value: str
    ends: tuple[str, ...]
    """Of a range. Either may be empty."""

    def __str__(self) -> str:
        return f"{flag.where} {self.typed}"


def parse_condition(typed: str) -> Condition:
    column, equals, value = typed.partition("=")
    if not equals or not column.strip() or column[-1] in "<>!" or value.startswith("="):
        raise OptionError(f"{flag.where} {typed!r} must be COL=VALUE or COL=LOW..HIGH.")
    is_range = ".." in value and "..." not in value
    ends = tuple(map(str.strip, value.split("..", 1))) if is_range else ()
    given = list(filter(None, ends))
    if is_range and not (given and (all(map(is_number, given)) or all(map(_is_date, given)))):
        raise OptionError(
            f"{flag.where} {typed!r} needs a range of two numbers or two dates, such as "
            "1990..1999 or 2024-01-01..2024-06-30. A date such as 01/02/2024 is ambiguous."
        )
    return Condition(typed, column.strip(), value.strip(), ends)


def sql_of(conditions: Iterable[Condition], column_called: Callable[[str], Values]) -> str:
    """The values of one column are alternatives. Other columns, and ranges, must all hold."""
    parts: dict[object, list[str]] = defaultdict(list)
    for each in conditions:
        column = column_called(each.column)
        sql = _in_range(each, column) if each.ends else _equal(each, column)
        parts[each if each.ends else each.column.casefold()].append(sql)
    return " AND ".join(f"({' OR '.join(each)})" for each in parts.values()) or "true"


def _is_date(text: str) -> bool:
    """By itself, with no doubt about its day, its month or its century."""
    format, found = format_of(text, bool), re.search(YEAR_LAST, text)
    is_clear = not found or found[1] == found[2] or max(map(int, found.groups())) > 12
    return bool(format and "%y" not in format.pattern and is_clear)


def _equal(condition: Condition, column: Values) -> str:
    """As groups are made, so `7` is `7.0` and not `007`. A day also covers its hours."""
    value = condition.value
    # `user=1999` must not find the ids that are times in that year.
    as_number = is_number(value) and column.number and column.numbers_are != COMPACT_DATES
    if as_number and not re.match(r"0\d", value) and column.key == column.number:
        return f"{column.number} = {_number(value, condition, column)}"
    within = not as_number and format_of(value, bool) and _within(condition, column)
    return within or _same_name(condition, column)


def _same_name(condition: Condition, column: Values) -> str:
    engine, text, typed = column.engine, column.text, column.engine.value(condition.value)
    distinct = engine.table(f"SELECT DISTINCT {column.sql} FROM {column.table}")
    is_same, is_alike = (
        f"{folded(text, case)} = {folded(typed, case)}" for case in (column.keeps_case, False)
    )
    found = engine.rows(f"""
        SELECT {text}, rowid, {is_same}, {is_alike} FROM {distinct}
        WHERE ltrim({folded(text)}, '0') = ltrim({folded(typed)}, '0') ORDER BY 1""")
    kept = {row: cell for cell, row, same, _ in found if same}
    kept = kept or {row: cell for cell, row, _, alike in found if alike}
    if len(spellings := dict.fromkeys(map(repr, kept.values()))) > 1:
        log.info(f"{condition} kept several spellings: {some_of([*spellings])}.")
    if others := [repr(cell) for cell, row, *_ in found if cell and row not in kept]:
        log.warning(f"{condition} left out {some_of(others)}, which looks like it.")
    cells = f"SELECT {column.sql} FROM {distinct} WHERE rowid IN {engine.value([*kept, -1])}"
    return f"{column.sql} IN ({cells})" if condition.value else f"{text} = ''"


def _within(condition: Condition, column: Values) -> str | None:
    """None for a column that holds no dates."""
    value = condition.value
    if re.search(YEAR_LAST, value) and not _is_date(value):  # it is in the column's own order
        if not any(re.search(YEAR_LAST, cell) for cell in column.sample):
            raise DataError(f"For {condition}, {value!r} is ambiguous. Write it like 2024-01-31.")
        column = replace(column, any_order=True)
    dates, period = column.dates, _period(value, column)
    if not period or (dates.unread and not dates.formats):
        return None
    has_digit = rf"{dates.start} IS NULL AND regexp_matches({column.text}, '\d')"
    for cell in column.cells(has_digit) if dates.unread and not is_number(value) else ():
        log.warning(
            f"{condition} left out cells that it cannot read as dates, such as {cell!r:.40}. "
            "Export the dates like 2024-01-31."
        )
    # A year or a month is not within its first day.
    is_no_longer = f"{dates.end} < {period.end} + INTERVAL 1 day"
    return f"{dates.start} >= {period.start} AND {dates.start} < {period.end} AND {is_no_longer}"


def _in_range(condition: Condition, column: Values) -> str:
    given = list(filter(None, condition.ends))
    are_numbers = all(map(is_number, given)) and column.number and not column.numbers_are
    if all(map(_is_date, given)) and not are_numbers:
        above, below, is_backwards = _between_dates(given[0], given[-1], condition, column)
    elif column.number or not column.sample:
        low, high = (_number(end, condition, column) for end in (given[0], given[-1]))
        above, below = (f"{column.number or 'NULL'} {test}" for test in (f">= {low}", f"<= {high}"))
        is_backwards = f"{low} > {high}"
    else:
        (cell,) = column.cells(f"try_cast({column.text} AS DOUBLE) IS NULL") or column.sample[:1]
        raise column.fault(cell, f"for {condition}, {cell!r:.40} is not a number. Correct it.")
    if column.engine.rows(f"SELECT {is_backwards}")[0][0]:
        raise OptionError(f"{condition} runs backwards. Put the lower end first.")
    return " AND ".join(compress((above, below), condition.ends))


def _between_dates(first: str, last: str, condition: Condition, column: Values) -> list[str]:
    """Each end covers its whole year, month or day, on the cell's own clock."""
    low, high = _period(first, column), _period(last, column)
    if not (low and high):
        raise OptionError(f"{condition} needs two dates, and names a day that there is not.")
    dates, cell = column.all_dates(str(condition)), "".join(column.sample[-1:])
    formats = (*low.formats, *high.formats, *(dates.formats or [Format("")]))
    if len({each.kind == NO_DAY for each in formats}) > 1:
        raise column.fault(cell, f"{condition} cannot be compared with {cell!r:.40}.")
    if column.numbers_are and is_number(first) and len(cell) != len("20240131"):
        log.warning(
            f"{condition} took numbers such as {cell} for {column.numbers_are}. A whole date, "
            "such as 2024-01-31, leaves no doubt."
        )
    return [
        f"{dates.end} > {low.start}",
        f"{dates.start} < {high.end}",
        f"{low.start} >= {high.end}",
    ]


def _period(typed: str, column: Values) -> Dates | None:
    """None for a day that there is not."""
    found = re.search(YEAR_LAST, typed)
    order = (lambda: int(found[1]) > 12) if found and _is_date(typed) else column.is_day_first
    formats = filter(None, [format_of(typed, order)])
    period = parsed(column.engine, column.engine.value(typed), formats)
    return period if column.engine.rows(f"SELECT {period.start}")[0][0] else None


def _number(typed: str, condition: Condition, column: Values) -> str:
    """`1,234` is read as its column would have it."""
    if whole := re.fullmatch(r"(-?\d{1,37})(\.00?)?", typed):  # a float would round a long id
        return column.engine.value(int(whole[1]))
    return column.engine.value(Numbers([typed, *column.sample]).read(typed, str(condition)))
