"""`pca --color-by`: documents in the colours of a column of their metadata."""

from collections.abc import Sequence
from datetime import datetime
from importlib import import_module
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from w2v_cli.base.arrays import Floats
from w2v_cli.base.errors import DataError
from w2v_cli.base.messages import flag
from w2v_cli.figures.labels import plain
from w2v_cli.figures.palette import COLORS, STYLES, add_legend, style_of
from w2v_cli.model.embedded import EmbeddedDocuments
from w2v_cli.model.model import Model
from w2v_cli.reading.corpus.groups import scale_of
from w2v_cli.reading.corpus.metadata import Metadata
from w2v_cli.reading.files.sources import Source
from w2v_cli.reading.tables.cells import normal_form, warn_of_doubtful
from w2v_cli.reading.tables.numbers import MISSING

_GREY = "0.75"


class Colouring(NamedTuple):
    column: str
    cells: dict[str, str]
    """By the document's name. A document with no value is left out."""
    scale: dict[str, float] | dict[str, datetime] | None
    """For each value, if they are many and all numbers or dates. They then get a colour scale."""


def read_colouring(model: Model, table: Path | None, column: str, encoding: str) -> Colouring:
    if not isinstance(model, EmbeddedDocuments):
        raise DataError(
            f"{flag.color_by} colours documents, and this model holds words. Make the documents' "
            "vectors with `w2v embed`."
        )
    if table:
        sources = [Source.of(Path(name), name) for name in model.words]
        numbered = all(name == str(n) for n, name in enumerate(model.words, 1))
        sheet = Metadata(table, sources, {column: flag.color_by}, [column], encoding, numbered)
        cells = {source.name: normal_form(sheet.row(source)[1][column]) for source in sources}
    else:
        stored = model.columns.needed(column, f"Without {flag.metadata}, {flag.color_by}")
        cells = dict(zip(model.words, stored, strict=True))
    cells = {name: cell for name, cell in cells.items() if cell.lower() not in MISSING}
    values = list(dict.fromkeys(cells.values()))
    if len(values) > len(COLORS) and (scale := scale_of(values, column)):
        return Colouring(column, cells, scale)
    if len(values) > STYLES:
        raise DataError(
            f"The column {column!r} has {len(values):,} values, and a plot can tell {STYLES} "
            "apart. Choose a column with fewer, or one of numbers or dates."
        )
    warn_of_doubtful(values, f"values of {column!r}")
    return Colouring(column, cells, None)


def scatter_coloured(
    axes: Any, points: Floats, names: Sequence[str], colouring: Colouring, **style: Any
) -> None:
    """With a legend, or a colour scale. No value is grey."""
    cells = np.array([colouring.cells.get(name, "") for name in names], object)
    known, title = cells != "", plain(colouring.column, 30)
    marks = {}
    if colouring.scale:
        dates = import_module("matplotlib.dates")
        values: list[Any] = [colouring.scale[cell] for cell in cells[known]]
        are_dates = any(isinstance(value, datetime) for value in values)
        shades = dates.date2num(values) if are_dates else values
        dots = axes.scatter(*points[known].T, c=shades, cmap="viridis", **style)
        bar = axes.figure.colorbar(dots, ax=axes, label=title, shrink=0.7)
        if are_dates:
            bar.locator = dates.AutoDateLocator()
            bar.formatter = dates.ConciseDateFormatter(bar.locator)
        else:
            bar.formatter.set_useOffset(False)
    else:
        groups = sorted(
            dict.fromkeys(cells[known]), key=lambda value: float(value) if value.isdecimal() else 0
        )
        turns = min(1 + len(names) // 250, 20)  # or the last group would cover the others
        for turn, (number, value) in product(range(turns), enumerate(groups)):
            some = points[cells == value][turn::turns]
            marks[value] = axes.scatter(*some.T, **style_of(number), **style)
    if not known.all():
        marks["(no value)"] = axes.scatter(*points[~known].T, color=_GREY, **style | {"zorder": 2})
    if marks:
        add_legend(axes, list(marks.values()), [plain(value, 30) for value in marks], title)
