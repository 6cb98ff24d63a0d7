"""What the public functions return, and how they report a query that fails.

A result carries its own columns. So each one prints, pickles and goes into a data frame alike.
"""

import functools
from collections import namedtuple
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, fields
from itertools import chain
from operator import itemgetter
from typing import TYPE_CHECKING, Any, Generic, SupportsIndex, TypeAlias, TypeVar, overload

from w2v_cli.base.errors import DataError
from w2v_cli.jobs import notebooks
from w2v_cli.model.model import Model

if TYPE_CHECKING:
    from matplotlib.figure import Figure

OnError: TypeAlias = Callable[[DataError], None]
"""Is told of each query that fails. Without one, the first failure is raised."""
Cells: TypeAlias = Sequence[Any]
Item = TypeVar("Item")


class Row(tuple[Any, ...]):
    """A named tuple of a result's columns."""

    __slots__ = ()
    _fields: tuple[str, ...]

    if TYPE_CHECKING:
        word: str
        document: str
        score: float | Any  # None for a document with no known word
        count: Any

        def __getattr__(self, column: str) -> Any: ...

    def __reduce__(self) -> tuple[Any, ...]:
        return _row, (self._fields, tuple(self))


@functools.lru_cache(maxsize=256)
def _row_type(columns: tuple[str, ...]) -> type[Row]:
    """A column that a user named may be no name in Python. It is then only no attribute."""
    named = namedtuple("Row", columns, rename=True)  # type: ignore[misc]
    return type("Row", (named, Row), {"__slots__": (), "_fields": columns})


def _row(columns: tuple[str, ...], cells: Cells) -> Row:
    return tuple.__new__(_row_type(columns), cells)


class Shown:
    """A result that displays itself in a notebook, with any plot of its making."""

    _figure: "Figure | None" = None

    @property
    def figure(self) -> "Figure":
        """The Matplotlib figure that `plot` drew."""
        if self._figure is None:
            raise AttributeError("Nothing was drawn. Pass plot=True for a figure.")
        return self._figure

    def _html(self) -> str:
        raise NotImplementedError

    def _repr_html_(self) -> str:
        return notebooks.framed(self._figure, self._html())

    def __getstate__(self) -> dict[str, Any]:
        """A figure's pickle would open only with one version of Matplotlib."""
        return {name: value for name, value in vars(self).items() if name != "_figure"}


class Rows(Shown, list[Row]):
    """A list of named tuples, which knows its `columns` even when it is empty."""

    def __init__(self, columns: Iterable[str], rows: Iterable[Cells] = ()) -> None:
        self.columns = tuple(columns)
        super().__init__(map(functools.partial(tuple.__new__, _row_type(self.columns)), rows))

    @overload
    def __getitem__(self, at: SupportsIndex, /) -> Row: ...
    @overload
    def __getitem__(self, at: slice, /) -> "Rows": ...
    def __getitem__(self, at: Any, /) -> Any:
        found = super().__getitem__(at)
        return Rows(self.columns, found) if isinstance(at, slice) else found

    def _html(self) -> str:
        return notebooks.table(self.columns, self) if self else "<p>No rows.</p>"


@dataclass
class Pair(Shown, dict[str, Cells]):
    """A result that unpacks as the two fields that a subclass adds.

    pandas would take those for two rows, so it is also a dict of the columns of its `table`.
    """

    table: Rows = field(kw_only=True, repr=False)

    def __post_init__(self) -> None:
        for at, name in enumerate(self.table.columns):
            self[name] = [row[at] for row in self.table]

    def __iter__(self) -> Iterator[Any]:
        return (getattr(self, each.name) for each in fields(self)[1:3])

    def __getitem__(self, at: int | str) -> Any:
        return super().__getitem__(at) if isinstance(at, str) else [*self][at]

    def _html(self) -> str:
        return self.table._html()


@dataclass
class Listed(Pair):
    columns: Sequence[str]
    rows: Iterator[Row]


@dataclass
class Batches(Generic[Item]):
    """Items that come a few at a time, so that asking for the next few may mean waiting."""

    each: Iterable[Iterable[Item]]

    @classmethod
    def of(cls, items: Iterable[Item]) -> "Batches[Item]":
        return items if isinstance(items, Batches) else cls([items])

    def __iter__(self) -> Iterator[Item]:
        return chain.from_iterable(self.each)


@dataclass
class Listing:
    """Rows that are made as they are asked for."""

    columns: Sequence[str]
    rows: Iterable[Cells]
    is_matrix: bool = False
    """Its columns are labels, which it cannot be read without."""

    def table(self) -> Rows:
        return Rows(self.columns, self.rows)

    def map(self, columns: Sequence[str], edit: Callable[[Cells], Cells]) -> "Listing":
        return Listing(columns, Batches(map(edit, each) for each in Batches.of(self.rows).each))

    def without(self, *unwanted: str) -> "Listing":
        kept = [at for at, name in enumerate(self.columns) if name not in unwanted]
        pick = itemgetter(*kept) if kept[1:] else lambda row: (row[kept[0]],)
        return self.map([self.columns[at] for at in kept], pick)

    def with_columns(self, names: Sequence[str], cells: Iterable[Cells]) -> "Listing":
        rows = [(*row, *more) for row, more in zip(self.rows, cells, strict=True)]
        return Listing([*self.columns, *names], rows)

    def with_item_names(self, model: Model) -> "Listing":
        """Each row ends in the name of its first cell, if the model has names."""
        if not model.names:
            return self
        return self.map([*self.columns, "name"], lambda row: (*row, model.name_of(row[0])))


def report(error: DataError, on_error: OnError | None) -> None:
    if on_error is None:
        raise error
    on_error(error)
