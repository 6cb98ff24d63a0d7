"""`--group-by` and `--order-by`. SQLite does the sorting, on disk, so a log may be of any size."""

import logging
import math
from collections.abc import Iterable, Iterator
from contextlib import closing
from datetime import UTC, datetime

from w2v_cli.corpus.records import Record
from w2v_cli.errors import DataError
from w2v_cli.tables.numbers import MISSING, with_decimal_point
from w2v_cli.text.options import TextOptions

log = logging.getLogger(__name__)
_NO_GROUP = ("", "NA", "N/A", "#N/A", "NaN", "nan", "NULL", "null")
"""Fewer than the gaps among numbers, since a group may well be called None or Nan."""
_SELECT = "SELECT source, line, name, text, team FROM records"
_BY_PLACE = f"{_SELECT} ORDER BY place, rowid"
# A group stands where its earliest record does. CROSS makes SQLite look each record's group up.
_FIND_GROUPS = """
    CREATE TABLE teams (team PRIMARY KEY, earliest, first) WITHOUT ROWID;
    INSERT INTO teams SELECT team, min(place), min(rowid) FROM records GROUP BY team;
"""
_BY_GROUP = (
    f"{_SELECT} CROSS JOIN teams USING (team) ORDER BY earliest, first, place, records.rowid"
)


def arranged(records: Iterable[Record], options: TextOptions) -> Iterator[Record]:
    """Each group's records together, and in order. Equal ones stay in the order given."""
    import sqlite3

    try:
        with closing(sqlite3.connect("")) as database:  # a temporary file, with a small cache
            database.execute("CREATE TABLE records (source, line, name, text, team, place)")
            rows = _sortable(records, options)
            database.executemany("INSERT INTO records VALUES (?, ?, ?, ?, ?, ?)", rows)
            if options.group_by:
                database.executescript(_FIND_GROUPS)
            query = _BY_GROUP if options.group_by else _BY_PLACE
            yield from (Record(*row) for row in database.execute(query))
    except sqlite3.Error as error:
        raise DataError(
            f"Cannot sort the corpus in the temporary folder: {error}. Free some space, or set "
            "TMPDIR to another folder."
        ) from error


def _sortable(records: Iterable[Record], options: TextOptions) -> Iterator[tuple[object, ...]]:
    grouped = ungrouped = unplaced = 0
    places = _Places(options.order_by or "")
    for record in records:
        if options.group_by and record.group in _NO_GROUP:
            ungrouped += 1
            continue
        grouped += 1
        unplaced += bool(options.order_by) and record.order.casefold() in MISSING
        yield (*record[:5], places.of(record.order))
    if ungrouped and not grouped:
        raise DataError(f"--group-by {options.group_by!r} has no value for any row or file.")
    if ungrouped:
        log.warning(f"Left out {ungrouped:,} with no value for --group-by {options.group_by!r}.")
    if unplaced:
        log.warning(f"Put last {unplaced:,} with no value for --order-by {options.order_by!r}.")


class _Places:
    """Turns cells into numbers that sort as they should."""

    def __init__(self, column: str) -> None:
        self._column = column
        self._last: tuple[str, float] = ("", math.inf)
        self._example_of_kind: dict[bool, str] = {}

    def of(self, cell: str) -> float:
        if cell != self._last[0]:  # the rows of a log share their times
            self._last = cell, math.inf if cell.casefold() in MISSING else self._parse(cell)
        return self._last[1]

    def _parse(self, cell: str) -> float:
        try:
            place, is_time = _number(with_decimal_point(cell)), False
        except ValueError:
            place, is_time = self._seconds(cell), True
        self._example_of_kind.setdefault(is_time, cell)
        if len(self._example_of_kind) > 1:
            raise DataError(
                f"--order-by {self._column!r} mixes numbers and times, such as "
                f"{self._example_of_kind[False]!r} and {self._example_of_kind[True]!r}. Use one."
            )
        return place

    def _seconds(self, cell: str) -> float:
        try:
            time = datetime.fromisoformat(f"{cell}-01" if len(cell) == len("2024-01") else cell)
        except ValueError:
            raise DataError(
                f"--order-by {self._column!r} needs plain numbers or ISO times (2024-01-31 14:05), "
                f"not {cell[:40]!r}. Export that column in that form."
            ) from None
        return time.replace(tzinfo=time.tzinfo or UTC).timestamp()


def _number(cell: str) -> float:
    """A float would round a time in nanoseconds."""
    return int(cell) if cell.isdecimal() and len(cell) < 20 and int(cell) < 2**63 else float(cell)
