"""What the public functions return, and how they report a query that fails."""

import functools
from collections import namedtuple
from collections.abc import Callable, Iterable, Sequence
from copy import copy
from typing import TYPE_CHECKING, Any, NamedTuple, SupportsIndex, TypeAlias, TypeVar, overload

from w2v_cli.base.errors import DataError
from w2v_cli.jobs import notebooks
from w2v_cli.model.model import Model

if TYPE_CHECKING:
    from matplotlib.figure import Figure

OnError: TypeAlias = Callable[[DataError], None]
"""Is told of each query that fails. Without one, the first failure is raised."""


Row = TypeVar("Row")
Fields = TypeVar("Fields", bound=NamedTuple)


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
    """A list of named tuples. A slice of it is shown as a table too."""

    @overload
    def __getitem__(self, at: SupportsIndex, /) -> Row: ...
    @overload
    def __getitem__(self, at: slice, /) -> list[Row]: ...
    def __getitem__(self, at: Any, /) -> Any:
        found = super().__getitem__(at)
        return Rows(found) if isinstance(at, slice) else found

    def _html(self) -> str:
        return notebooks.table(getattr(self[0], "_fields", ()), self) if self else "<p>No rows.</p>"


class Listing(NamedTuple):
    columns: Sequence[str]
    rows: Iterable[Sequence[Any]]

    def _repr_html_(self) -> str:
        return notebooks.framed(None, notebooks.table(self.columns, copy(self.rows)))


def report(error: DataError, on_error: OnError | None) -> None:
    if on_error is None:
        raise error
    on_error(error)


def extended(row: type[Fields], name: str, more: str) -> type[Fields]:
    """A named tuple with `more` fields after those of `row`, for what only some runs can give.

    A program may unpack the plain row, so that cannot gain them.
    """
    longer = namedtuple(name, [*row._fields, *more.split()])  # type: ignore[misc]
    return type(name, (longer, row), {"__slots__": (), "__module__": row.__module__})


def name_column(model: Model) -> tuple[str, ...]:
    return ("name",) if model.names else ()


def with_name(row: Fields, model: Model) -> Fields:
    """The row, ending in the name of its first field if the model has names."""
    return _named(row, model.name_of(row[0])) if model.names else row


def _named(row: Any, name: str | None) -> Any:
    kind: Any = type(row)
    return _kind_with_name(kind)(*row, name)


@functools.cache
def _kind_with_name(kind: Any) -> Any:
    longer: Any = extended(kind, f"Named{kind.__name__}", "name")
    longer.__reduce__ = lambda row: (_named, (kind(*row[:-1]), row[-1]))  # it is in no module
    return longer
