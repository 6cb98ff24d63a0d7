"""`--group-by` and `--order-by`. SQLite does the sorting, on disk, so a log may be of any size."""

import json
import math
from collections.abc import Iterator
from contextlib import closing
from functools import lru_cache
from typing import TYPE_CHECKING

from w2v_cli.base.errors import DataError
from w2v_cli.base.messages import flag, log
from w2v_cli.reading.corpus.records import Record, Records
from w2v_cli.reading.tables.cells import normal_form, number_in, warn_of_doubtful
from w2v_cli.reading.tables.dates import DateColumn, lone_date
from w2v_cli.reading.tables.numbers import MISSING
from w2v_cli.reading.tables.scales import bins_of
from w2v_cli.reading.text.options import TextOptions

if TYPE_CHECKING:
    from sqlite3 import Connection

NO_GROUP = ("", "NA", "N/A", "#N/A", "NaN", "nan", "NULL", "null")
"""Fewer than the gaps among numbers, since a group may well be called None or Nan."""
_CREATE = """
    CREATE TABLE records (source, line, name, text, group_name, order_cell, place, cells);
    CREATE TABLE dates (order_cell PRIMARY KEY, place) WITHOUT ROWID;
"""
_PLACE_BY_DATE = """
    UPDATE records SET place = (SELECT place FROM dates WHERE order_cell = records.order_cell)
    WHERE order_cell IS NOT NULL
"""
_SELECT = "SELECT source, line, name, text, group_name, cells FROM records"
_BY_PLACE = f"{_SELECT} ORDER BY place, rowid"
# A group stands where its earliest record does. CROSS makes SQLite look each record's group up.
_FIND_GROUPS = """
    CREATE TABLE groups (group_name PRIMARY KEY, earliest, first) WITHOUT ROWID;
    INSERT INTO groups SELECT group_name, min(place), min(rowid) FROM records GROUP BY group_name;
"""
_BY_GROUP = (
    f"{_SELECT} CROSS JOIN groups USING (group_name) ORDER BY earliest, first, place, records.rowid"
)


def arranged(records: Records, options: TextOptions) -> Iterator[Record]:
    """Each group's records together, and in order. Equal ones stay in the order given."""
    import sqlite3

    try:
        with closing(sqlite3.connect("")) as database:  # a temporary file, with a small cache
            database.executescript(_CREATE)
            rows = _sortable(records, options)
            database.executemany("INSERT INTO records VALUES (?, ?, ?, ?, ?, ?, ?, ?)", rows)
            if database.execute("SELECT 1 FROM records WHERE place IS NULL").fetchone():
                _place_by_date(database, records.order_dates, options)
            if options.group_by and options.bin:
                _put_in_bins(database, options.bin, f"the column {options.group_by!r}")
            if options.group_by:
                database.executescript(_FIND_GROUPS)
                names = (name for (name,) in database.execute("SELECT group_name FROM groups"))
                warn_of_doubtful(names, f"values of {options.group_by!r}")
            query = _BY_GROUP if options.group_by else _BY_PLACE
            for source, line, name, text, group, cells in database.execute(query):
                asked = tuple(json.loads(cells)) if cells else ()
                yield Record(source, line, name, text, group, "", asked)
    except sqlite3.Error as error:
        raise DataError(
            f"Cannot sort the corpus in the temporary folder: {error}. Free some space, or set "
            "TMPDIR to another folder."
        ) from error


def _sortable(records: Records, options: TextOptions) -> Iterator[tuple[object, ...]]:
    """A cell that is no number gets its place later, when its whole column has been seen."""
    grouped = ungrouped = unplaced = 0
    name_of, place_of = lru_cache(4096)(GroupNames().of), lru_cache(4096)(_place_of_number)
    for source, line, name, text, group, order, cells in records:
        if options.group_by and group in NO_GROUP:
            ungrouped += 1
            continue
        grouped += 1
        packed = json.dumps(cells) if cells else None
        if order.casefold() in MISSING:
            unplaced += 1
            yield source, line, name, text, name_of(group), None, math.inf, packed
        else:
            yield source, line, name, text, name_of(group), order, place_of(order), packed
    if ungrouped and not grouped:
        raise DataError(f"{flag.group_by} {options.group_by!r} has no value for any row or file.")
    if ungrouped:
        log.warning(
            f"Left out {ungrouped:,} with no value for {flag.group_by} {options.group_by!r}."
        )
    if unplaced and options.order_by:
        log.warning(
            f"Put last {unplaced:,} with no value for {flag.order_by} {options.order_by!r}."
        )


def _put_in_bins(database: "Connection", size: int, where: str) -> None:
    values = [value for (value,) in database.execute("SELECT DISTINCT group_name FROM records")]
    database.create_function("bin_of", 1, bins_of(values, size, where).get)
    database.execute("UPDATE records SET group_name = bin_of(group_name)")


class GroupNames:
    """A date names its group as it was first spelt."""

    def __init__(self) -> None:
        self._of_dates: dict[object, str] = {}

    def of(self, cell: str) -> str:
        period = lone_date(cell) if not cell.isalnum() and number_in(cell) is None else None
        return self._of_dates.setdefault(period, cell) if period else normal_form(cell)


def _place_of_number(cell: str) -> float | None:
    if (number := number_in(cell)) is None:
        return None
    return int(number) if abs(number) < 2**63 and number == int(number) else float(number)


def _place_by_date(database: "Connection", dates: DateColumn, options: TextOptions) -> None:
    """Numbers among the dates must be dates too, as a bare year is."""
    order_by = f"{flag.order_by} {options.order_by!r}"
    example_of_kind: dict[str, str] = {}

    def place(cell: str) -> int:
        try:
            period = dates.read(cell)
        except ValueError as error:
            raise DataError(f"For {order_by}, {error}") from None
        if not period and number_in(cell) is None:
            raise DataError(
                f"{order_by} needs plain numbers, or dates such as 2024-01-31 14:05, not "
                f"{cell[:40]!r}. Export that column in that form."
            )
        example_of_kind.setdefault(period.kind if period else "numbers", cell)
        if len(example_of_kind) > 1 or not period:
            examples = (f"{kind} ({cell!r})" for kind, cell in example_of_kind.items())
            raise DataError(f"{order_by} mixes {' and '.join(examples)}. Use one kind.")
        return (period.start - period.offset) // 1000  # in microseconds, to fit in 64 bits

    # Those that are no numbers come first, so that a message can show both kinds.
    distinct = "SELECT order_cell FROM records WHERE order_cell IS NOT NULL GROUP BY order_cell"
    cells = database.execute(f"{distinct} ORDER BY min(place), min(rowid)")
    database.executemany("INSERT INTO dates VALUES (?, ?)", ((c, place(c)) for (c,) in cells))
    database.execute(_PLACE_BY_DATE)
