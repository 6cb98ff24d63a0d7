"""`--by`: the documents in groups, by a column of their table or their metadata."""

from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from typing import NamedTuple

import numpy as np

from w2v_cli.base.arrays import Ints
from w2v_cli.base.errors import DataError
from w2v_cli.base.messages import log, some_of
from w2v_cli.reading.tables.cells import sql_normal_form, warn_of_doubtful
from w2v_cli.reading.tables.engine import Engine
from w2v_cli.reading.tables.numbers import is_number
from w2v_cli.reading.tables.values import Values

NO_VALUE = -1


class Groups(NamedTuple):
    column: str
    names: list[str]
    """Numbers and dates are in their order, and other names as they first came."""
    of_documents: Ints
    """Each document's group, or `NO_VALUE`."""
    positions: list[float] | None
    """Where each group lies on a line, if they are numbers or dates."""

    def members(self, labels: Ints) -> list[Ints]:
        """For each group, where the labels name it."""
        order = np.argsort(labels, kind="stable")
        return [*np.split(order, np.searchsorted(labels[order], np.arange(len(self.names))))[1:]]

    def in_quantiles(self, count: int) -> "Groups":
        """Of numbers: about equal shares of the documents, each named by its ends."""
        sizes = np.bincount(
            self.of_documents[self.of_documents != NO_VALUE], minlength=len(self.names)
        )
        quantiles = (count * (sizes.cumsum() - sizes / 2) / sizes.sum()).astype(int)
        _, firsts, labels = np.unique(quantiles, return_index=True, return_inverse=True)
        ends = zip(firsts, [*firsts[1:] - 1, -1], strict=True)
        names = ["..".join(dict.fromkeys([self.names[a], self.names[b]])) for a, b in ends]
        means = np.bincount(labels, sizes * np.array(self.positions)) / np.bincount(labels, sizes)
        return Groups(
            self.column, names, np.append(labels, NO_VALUE)[self.of_documents], means.tolist()
        )

    def warn_of_odd_value(self) -> None:
        """One slip, such as `199O`, turns a column of numbers into names."""
        odd = [name for name in self.names if not is_number(name)]
        if not self.positions and 0 < 2 * len(odd) < len(self.names):
            log.warning(
                f"{self.column!r} counts as a category, since it has {odd[0][:40]!r} among its "
                "numbers."
            )


class Keyed(NamedTuple):
    """SQL for a cell's group: what tells it from others, its name, and its place on a line."""

    key: str
    name: str
    position: str | None


def keys_and_names(columns: Sequence[Values], bin: str | float | None) -> list[Keyed]:
    """Of several columns, `bin` serves those of numbers or dates."""
    if not bin:
        return list(map(_by_value, columns))
    binned = [each for each in columns if each.scale] if columns[1:] else []
    return [_by_bin(c, bin) if c in (binned or columns) else _by_value(c) for c in columns]


def _by_bin(column: Values, bin: str | float) -> Keyed:
    name, start = column.bins(bin)
    return Keyed(start, name, start)


def _by_value(column: Values) -> Keyed:
    cell = f"{column.sql}::VARCHAR"
    unpadded = f"SELECT ltrim({cell}, '0') FROM {column.table} WHERE {cell} ^@ '0'"
    doubtful = column.cells(f"contains({cell}, 'E+') OR ltrim({cell}, '0') IN ({unpadded})", 1000)
    warn_of_doubtful(doubtful, f"values of {column.name!r}")
    position = None
    with suppress(DataError):  # dates whose order is in doubt can still name groups
        position = column.scale
    return Keyed(column.key, sql_normal_form(column.text), position)


def warn_of_no_value(counts: Mapping[str, int], option: str, column: str) -> None:
    if counts:
        cells = f", which have {some_of([*map(repr, filter(None, counts))])}" if any(counts) else ""
        log.warning(
            f"Left out {sum(counts.values()):,} with no value for {option} {column!r}{cells}."
        )


def groups_of(
    cells: Mapping[str, Sequence[str]], option: str, bin: str | float | None = None
) -> Groups:
    """`cells` has each document's value in each column. A group is a combination of values."""
    with Engine() as engine:
        columns = [Values.of(engine, [*dict.fromkeys(cells[name])], name) for name in cells]
        each = [
            _groups_in(column, keyed, cells[column.name], option)
            for column, keyed in zip(columns, keys_and_names(columns, bin), strict=True)
        ]
    if len(each) == 1:
        return each[0]
    table = np.column_stack([groups.of_documents for groups in each])
    has_all, of_documents = (table != NO_VALUE).all(axis=1), np.full(len(table), NO_VALUE)
    found, numbers = np.unique(table[has_all], axis=0, return_inverse=True)
    of_documents[has_all] = numbers.ravel()
    names = [" / ".join(each[at].names[n] for at, n in enumerate(row)) for row in found.tolist()]
    return Groups(" / ".join(cells), names, of_documents, None)


def _groups_in(column: Values, keyed: Keyed, cells: Sequence[str], option: str) -> Groups:
    values = column.engine.rows(f"""
        SELECT arg_min({keyed.name}, rowid), min({keyed.position or "NULL"})::DOUBLE, list(c0)
        FROM {column.table} WHERE {keyed.key} IS NOT NULL
        GROUP BY {keyed.key} ORDER BY 2, min(rowid)""")
    if not values:
        raise DataError(f"The column {column.name!r} has no value for any document.")
    names, positions, spellings = map(list, zip(*values, strict=True))
    numbers = {cell: number for number, some in enumerate(spellings) for cell in some}
    warn_of_no_value(Counter(cell for cell in cells if cell not in numbers), option, column.name)
    of_documents = np.array([numbers.get(cell, NO_VALUE) for cell in cells], np.intp)
    return Groups(column.name, names, of_documents, positions if keyed.position else None)


def scale_of(values: Sequence[str], name: str) -> dict[str, float] | dict[str, datetime] | None:
    """None unless all are numbers, or all are dates. Bare years are numbers."""
    with Engine() as engine:
        column = Values.of(engine, values, name)
        if not column.scale:
            return None
        sql = f"{column.number}::DOUBLE" if column.number else column.dates.start
        return dict(engine.rows(f"SELECT c0, {sql} FROM {column.table}"))
