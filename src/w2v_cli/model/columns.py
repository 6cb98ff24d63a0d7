"""The columns that saved documents keep, and choosing documents by them."""

import functools
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, pairwise
from typing import Self

import numpy as np

from w2v_cli.base.arrays import Array, Ints
from w2v_cli.base.errors import DataError
from w2v_cli.base.idle import refuse, used
from w2v_cli.base.messages import flag, log, some_of
from w2v_cli.reading.corpus.reading import Corpus
from w2v_cli.reading.corpus.stretches import Stretch, contexts_of
from w2v_cli.reading.tables.conditions import Condition, parse_condition, sql_of
from w2v_cli.reading.tables.engine import Engine
from w2v_cli.reading.tables.typed_cells import as_values, is_numeric
from w2v_cli.reading.tables.values import Values

TEXT = "text"
"""Stands for a document's text, whatever its column was called."""


@dataclass(frozen=True, eq=False)
class Column:
    """A cell for each document. Each is decoded only when it is asked for."""

    name: str
    kind: str
    """Its type in a data frame, or nothing."""
    data: Array
    """The cells in UTF-8, end to end."""
    ends: Ints

    @classmethod
    def of(cls, name: str, kind: str, cells: Iterable[str]) -> Self:
        encoded = [cell.encode(errors="replace") for cell in cells]
        ends = np.cumsum([*map(len, encoded)], dtype=np.int64)
        return cls(name, kind, np.frombuffer(b"".join(encoded), np.uint8), ends)

    def __getitem__(self, number: int) -> str:
        start = self.ends[number - 1] if number else 0
        return self.data[start : self.ends[number]].tobytes().decode(errors="replace")

    def __iter__(self) -> Iterator[str]:
        data, bounds = self.data.tobytes(), pairwise([0, *self.ends.tolist()])
        return (data[start:end].decode(errors="replace") for start, end in bounds)

    def values(self, numbers: Iterable[int]) -> Sequence[object]:
        return as_values([self[number] for number in numbers], self.kind)

    def arranged(self, order: Ints, more: "Column | None" = None) -> "Column":
        """The cells that `order` names, among these and then `more`. Runs are copied whole."""
        data = np.concatenate([self.data, more.data]) if more else self.data
        bounds = np.concatenate([[0], self.ends, more.ends + len(self.data) if more else []])
        starts, ends = bounds.astype(np.int64)[[order, order + 1]]
        cuts = pairwise([0, *np.flatnonzero(np.diff(order) != 1) + 1, len(order)])
        runs = [data[starts[first] : ends[last - 1]] for first, last in cuts]
        kinds = {self.kind, more.kind if more else self.kind}
        kind = self.kind if len(kinds) == 1 else "DOUBLE" if all(map(is_numeric, kinds)) else ""
        kind = self.kind if all(each.startswith("TIMESTAMP") for each in kinds) else kind
        return Column(self.name, kind, np.concatenate(runs), np.cumsum(ends - starts))

    @functools.cached_property
    def meeting(self) -> Callable[[tuple[Condition, ...]], Array]:
        """Whether each cell meets some conditions. A server asks the same few again and again."""
        distinct: dict[str, int] = {}
        places = np.array([distinct.setdefault(cell, len(distinct)) for cell in self])

        @functools.lru_cache(maxsize=64)
        def meeting(conditions: tuple[Condition, ...]) -> Array:
            with Engine() as engine:
                values = Values.of(engine, [*distinct], self.name)
                met = f"coalesce({sql_of(conditions, lambda _: values)}, false)"
                (found,) = engine.arrays(f"SELECT {met} FROM {values.table} ORDER BY rowid")
            if not found.any():
                some = some_of([repr(cell[:40]) for cell in islice(distinct, 6)])
                log.warning(f"No document matches {conditions[0]}. That column has {some}.")
            return np.asarray(found[places])

        return meeting


class Columns(tuple[Column, ...]):
    __slots__ = ()

    @classmethod
    def of(cls, corpus: Corpus, keep: Sequence[str]) -> Self:
        """Of a corpus that was read with the `columns_to_read`."""
        cells = dict(
            zip(columns_to_read(keep), zip(*corpus.document_cells, strict=True), strict=False)
        )
        kinds = corpus.cell_kinds
        return cls(
            Column.of(name, kinds.get(name, ""), cells.get(name) or corpus.document_texts)
            for name in dict.fromkeys(keep)
        )

    def find(self, name: str) -> Column | None:
        alike = [each for each in self if each.name.casefold() == name.casefold()]
        return next((each for each in alike if each.name == name), alike[0] if alike else None)

    def needed(self, name: str, option: str) -> Column:
        if column := self.find(name):
            return column
        others = f", only {some_of([repr(each.name) for each in self])}" if self else ""
        raise DataError(
            f"{option} needs the column {name!r:.60}, and these documents do not keep it{others}. "
            f"Save them again with {flag.keep(name)}."
        )

    def matching(self, where: Sequence[str], may_reread: bool = False) -> Array | None:
        """Whether each document meets `--where`. None if that is not for these columns to say."""
        asked: dict[Column, tuple[Condition, ...]] = {}
        for each in map(parse_condition, where):
            if not (column := self.find(each.column)):
                when = f"to documents that were saved without {flag.keep(each.column)}"
                if not may_reread:
                    refuse("where", when=when)
                return None
            asked[column] = (*asked.get(column, ()), each)
        used("where")
        met = (column.meeting(conditions) for column, conditions in asked.items())
        return functools.reduce(np.logical_and, met) if asked else None

    def stretches(
        self, names: Sequence[str], numbers: Iterable[int], keep: Sequence[str] = ()
    ) -> Iterator[Stretch]:
        """The paragraphs of these documents' text, as their corpus would give them."""
        texts, shown = self.needed(TEXT, "Quoting"), [self.needed(n, flag.keep) for n in keep]
        for number in numbers:
            name, cells = names[number], tuple(each[number] for each in shown)
            for line, _, text, own in contexts_of([texts[number]], bool, bool):
                yield Stretch(name, name, line, text, own, "", cells)


NO_COLUMNS = Columns()


def columns_to_read(keep: Sequence[str]) -> dict[str, str]:
    """Each with the flag that asks for it. The text is asked for apart."""
    return {name: flag.keep for name in keep if name != TEXT}
