"""`--where` on a stream of rows, whose columns may show only later how their dates are read."""

import pickle
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from typing import IO, NamedTuple

from w2v_cli.base.errors import DataError
from w2v_cli.base.messages import flag, log, reason
from w2v_cli.reading.tables.conditions import Condition

_HELD_IN_MEMORY = 16 << 20


class Candidate(NamedTuple):
    """A row or a file, with the cells that choose and arrange it."""

    source: int
    line: int
    name: str
    text: str | None
    cells: dict[str, str]
    table: str
    """The path of the table that holds the cells."""


def filtered(
    rows: Iterable[Candidate], conditions: Sequence[Condition], unit: str
) -> Iterator[Candidate]:
    """The rows that meet every condition, in their order."""
    seen = kept = 0
    first: list[str] = []
    for row in _once_settled(rows, conditions):
        first = first or [row.cells[condition.column] for condition in conditions]
        seen += 1
        if all(_holds(condition, row) for condition in conditions):
            kept += 1
            yield row
    for condition in conditions:
        condition.warn()
    where = " ".join(f"{flag.where} {condition.typed}" for condition in conditions)
    if seen and not kept:
        values = ", ".join(repr(cell[:40]) for cell in first)
        raise DataError(f"No {unit} matches {where}. The first of {seen:,} has {values}.")
    log.info(f"{where} kept {kept:,} of {seen:,} {unit}s.")


def _holds(condition: Condition, row: Candidate) -> bool:
    try:
        return condition.holds(row.cells[condition.column])
    except ValueError as error:
        raise DataError(
            f"{row.table}, line {row.line}: for {flag.where} {condition.typed}, {error}"
        ) from None


def _once_settled(
    rows: Iterable[Candidate], conditions: Sequence[Condition]
) -> Iterator[Candidate]:
    """Rows wait behind a date such as 01/02/2024, until one such as 13/02/2024 or the end comes."""
    dated = [condition for condition in conditions if condition.of_dates]
    if not dated:
        yield from rows
        return
    with tempfile.SpooledTemporaryFile(_HELD_IN_MEMORY) as held:
        doubts: dict[Condition, str] = {}
        waiting = 0
        for row in rows:
            for condition in dated:
                condition.dates.see(cell := row.cells[condition.column])
                if condition.can_judge(doubts.get(condition, cell)):
                    doubts.pop(condition, None)
                if not condition.can_judge(cell):
                    doubts.setdefault(condition, cell)
            if doubts:
                _hold(row, held)
                waiting += 1
                continue
            if waiting:
                yield from _released(held, waiting)
                waiting = 0
            yield row
        yield from _released(held, waiting)


def _hold(row: Candidate, held: IO[bytes]) -> None:
    try:
        pickle.dump(tuple(row), held)
    except OSError as error:
        raise DataError(
            f"Cannot keep rows in the temporary folder: {reason(error)}. Free some space, or set "
            "TMPDIR to another folder."
        ) from error


def _released(held: IO[bytes], count: int) -> Iterator[Candidate]:
    held.seek(0)
    yield from (Candidate(*pickle.load(held)) for _ in range(count))
    held.seek(0)
