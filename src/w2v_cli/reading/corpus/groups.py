"""`--by`: the documents in groups, by a column of their table or their metadata."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from w2v_cli.base.arrays import Ints
from w2v_cli.base.errors import DataError
from w2v_cli.base.messages import log
from w2v_cli.reading.corpus.grouping import NO_GROUP, GroupNames
from w2v_cli.reading.tables.cells import warn_of_doubtful
from w2v_cli.reading.tables.numbers import MISSING, is_number
from w2v_cli.reading.tables.scales import bins_of, positions_of, scale_of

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

    def warn_of_odd_value(self) -> None:
        """One slip, such as `199O`, turns a column of numbers into names."""
        odd = [name for name in self.names if not is_number(name)]
        if not self.positions and 0 < 2 * len(odd) < len(self.names):
            log.warning(
                f"{self.column!r} counts as a category, since it has {odd[0][:40]!r} among its "
                "numbers."
            )

    def warn_of_no_value(self, option: str) -> None:
        if missing := int((self.of_documents == NO_VALUE).sum()):
            log.warning(f"Left out {missing:,} with no value for {option} {self.column!r}.")


def groups_of(cells: Sequence[str], column: str, bin: int | None = None) -> Groups:
    where, name_of = f"the column {column!r}", GroupNames().of
    names = {cell: name_of(cell) for cell in dict.fromkeys(cells) if cell not in NO_GROUP}
    given = [name for name in dict.fromkeys(names.values()) if name.casefold() not in MISSING]
    if len(given) < len(set(names.values())) and scale_of(given, where):  # as Stata's `.` is
        names = {cell: name for cell, name in names.items() if name.casefold() not in MISSING}
    if not names:
        raise DataError(f"The column {column!r} has no value for any document.")
    if bin:
        names = bins_of(list(names), bin, where)
    ordered, positions = list(dict.fromkeys(names.values())), None
    warn_of_doubtful(ordered, f"values of {column!r}")
    with suppress(DataError):  # dates whose order is in doubt can still name groups
        positions = positions_of(ordered, where)
    if positions:
        ordered.sort(key=positions.__getitem__)
    numbers = {name: number for number, name in enumerate(ordered)}
    of_cell = {cell: numbers[name] for cell, name in names.items()}
    of_documents = np.array([of_cell.get(cell, NO_VALUE) for cell in cells], np.intp)
    return Groups(column, ordered, of_documents, sorted(positions.values()) if positions else None)
