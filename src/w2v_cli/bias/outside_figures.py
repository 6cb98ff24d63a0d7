"""A table of outside figures about words, such as census shares or ratings."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from w2v_cli.base.errors import DataError
from w2v_cli.base.messages import flag
from w2v_cli.reading.files.sources import Source
from w2v_cli.reading.tables.cells import caseless
from w2v_cli.reading.tables.conditions import Condition, parse_condition, sql_of
from w2v_cli.reading.tables.delimited import Row
from w2v_cli.reading.tables.engine import Engine
from w2v_cli.reading.tables.limit import Limit
from w2v_cli.reading.tables.names import naming, no_column
from w2v_cli.reading.tables.numbers import MISSING, is_number
from w2v_cli.reading.tables.table import Table, open_table
from w2v_cli.reading.tables.values import Values

LIMIT = Limit("a table of figures", 1_000_000, 20_000_000)
_NO_FIGURE = MISSING | {"(x)"}  # as the US census has it


class Figures(NamedTuple):
    name: str
    values: dict[str, float]


def read_figures(
    path: Path,
    words: Sequence[str],
    column: str | None = None,
    where: Sequence[str] = (),
    encoding: str = "utf-8",
) -> Figures:
    """The figure of each of `words` that has one.

    The words are looked for in whichever column holds most of them. The figures are in `column`,
    or else in the only column of numbers.
    """
    conditions = list(map(parse_condition, where))
    named = [*filter(None, [column]), *(condition.column for condition in conditions)]
    table = open_table(Source.of(path), encoding, naming(*named) if named else None, LIMIT)
    if named:
        table.take_header()
    else:
        table.guess_header()
        table.drop_index()
    headed = bool(table.header)
    table.number_columns()
    header, rows = table.header, list(LIMIT.bound(table.even_rows(), table.path))
    place = {name: _place(name, table) for name in named}
    if conditions:
        rows = _matching(rows, place, conditions, table.path)
    wanted = set(map(_key, words))
    hits = [[row for row in rows if _key(row.cells[n]) in wanted] for n in range(len(header))]
    if not any(hits):
        raise DataError(f"No column of {path} holds any of the spec's words.")
    rows = max(hits, key=len)
    word_column = hits.index(rows)
    taken = {word_column, *place.values()}
    chosen = place[column] if column else _only_numbers(header, rows, taken, path)

    rows = [row for row in rows if row.cells[chosen].casefold() not in _NO_FIGURE]
    values: dict[str, float] = {}
    for row, number in zip(rows, table.numbers(rows, chosen), strict=True):
        if values.setdefault(_key(row.cells[word_column]), number) != number:
            raise DataError(
                f"{path}, line {row.line}: {row.cells[word_column]!r} has a second figure. Choose "
                f"the rows with {flag.where}, or remove one."
            )
    found = {word: values[_key(word)] for word in words if _key(word) in values}
    return Figures((headed and header[chosen]) or path.name, found)


def _key(text: str) -> str:
    """A table has `Police officer` where a model has `police_officer`."""
    return caseless(text).replace(" ", "_")


def _matching(
    rows: list[Row], place: dict[str, int], conditions: list[Condition], path: str
) -> list[Row]:
    with Engine() as engine:
        table = engine.table(
            engine.texts(*([row.cells[at] for row in rows] for at in place.values()))
        )
        columns = {
            name: Values(
                engine, table, f"c{n}", "VARCHAR", name, lambda at: f"{path}, line {rows[at].line}"
            )
            for n, name in enumerate(place)
        }
        kept = engine.rows(
            f"SELECT rowid FROM {table} WHERE {sql_of(conditions, columns.__getitem__)} ORDER BY 1"
        )
    if not kept:
        raise DataError(f"No row of {path} is left by {' '.join(map(str, conditions))}.")
    return [rows[at] for (at,) in kept]


def _place(name: str, table: Table) -> int:
    if (place := table.find(name)) is None:
        raise no_column(name, table.header, table.path, "Name one of those.")
    return place


def _only_numbers(header: list[str], rows: list[Row], taken: set[int], path: Path) -> int:
    others = [n for n in range(len(header)) if n not in taken]
    numeric = [n for n in others if any(is_number(row.cells[n]) for row in rows)]
    if not numeric:
        raise DataError(f"{path} has no column of plain numbers beside the words.")
    if len(numeric) > 1:
        names = ", ".join(header[n] or f"column {n + 1}" for n in numeric)
        raise DataError(
            f"{path} has several columns of numbers: {names}. Name one by its heading in "
            f"{flag.column}."
        )
    return numeric[0]
