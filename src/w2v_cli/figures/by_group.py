"""Values with their intervals, for each group of documents."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from w2v_cli.base.arrays import Array, Floats
from w2v_cli.figures.labels import plain
from w2v_cli.figures.palette import add_legend, style_of
from w2v_cli.reading.corpus.groups import Groups

_MOST_MARKED = 40
_MOST_NAMED = 60


def size_for(groups: Groups, series: int, panels: int = 1) -> tuple[float, float]:
    rows = min(len(groups.names), _MOST_NAMED)
    height = 4.2 if groups.positions else max(2.4, 1.2 + rows * (0.16 + 0.07 * series))
    return 8, min(60, height * panels)


def draw_by_group(
    axes: Any, groups: Groups, series: Mapping[str, Floats], small: Array, label: str
) -> list[Any]:
    """Lines if the groups are in order, and otherwise a row of dots for each.

    A series is groups × (value, low, high), with NaN where it has none. A `small` group's dots are
    hollow. Returns the marks for a legend.
    """
    marks, places = [], np.array(groups.positions or range(len(groups.names)), float)
    if not all(np.isnan(table[:, 1]).all() for table in series.values()):
        label += ", with its 95% interval"
    for number, table in enumerate(series.values()):
        (values, low, high), style = table.T, style_of(number)
        offset = (number + 0.5) / len(series) - 0.5  # so that no interval hides another
        if groups.positions:
            shift = 0 if np.isnan(low).all() else 0.4 * np.diff(places).min(initial=np.ptp(places))
            x, y, known = places + shift * offset, values, ~np.isnan(values)
            axes.plot(x[known], y[known], color=style["color"], lw=1.4)
            _draw_intervals(axes, x, low, high, style["color"], as_band=len(series) == 1)
        else:
            x, y = values, places + 0.7 * offset
            axes.hlines(y, low, high, color=style["color"], alpha=0.6, lw=1.4)
        look = {**style, "ms": 5 if len(places) <= _MOST_MARKED else 2.5, "ls": ""}
        marks += axes.plot(x[~small], y[~small], **look)
        axes.plot(x[small], y[small], mfc="white", **look)
    if groups.positions:
        axes.set(xlabel=plain(groups.column), ylabel=label)
        _zoom_to_large_groups(axes, list(series.values()), small)
        axes.locator_params(axis="x", integer=bool(np.ptp(places) > 3 or not (places % 1).any()))
        axes.ticklabel_format(axis="x", useOffset=False)
        if len(places) == 1:
            axes.set_xticks(places, [plain(groups.names[0])])
    else:
        step = -(-len(places) // _MOST_NAMED)
        axes.set_yticks(places[::step], [plain(name) for name in groups.names[::step]])
        axes.set(xlabel=label, ylim=(len(places) - 0.5, -0.5))
    axes.grid(axis="y" if groups.positions else "x")
    axes.set_axisbelow(True)
    return marks


def _draw_intervals(
    axes: Any, x: Floats, low: Floats, high: Floats, color: str, as_band: bool
) -> None:
    if as_band and not np.isnan(low).any():
        axes.fill_between(x, low, high, color=color, alpha=0.15, lw=0)
    else:
        axes.vlines(x, low, high, color=color, alpha=0.35, lw=1)


def _zoom_to_large_groups(axes: Any, tables: list[Floats], small: Array) -> None:
    """A small group's interval may run off the plot, or it would flatten every line."""
    shown = np.concatenate([[], *(np.append(table[:, 0], table[~small]) for table in tables)])
    if len(shown := shown[~np.isnan(shown)]) and not small.all() and (span := np.ptp(shown)):
        axes.set_ylim(shown.min() - 0.08 * span, shown.max() + 0.08 * span)


def legend_beside(
    axes: Any, marks: list[Any], names: list[str], small: str | None, title: str = ""
) -> None:
    """`small` says what a hollow dot means, if there is one."""
    if small:
        marks = [*marks, *axes.plot([], [], "o", color="0.3", mfc="white", ms=5)]
    if names := [*map(plain, names), *filter(None, [small])]:
        add_legend(axes, marks, names, title, shared=False)
