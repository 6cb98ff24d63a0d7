"""How often a word is used, over time or by group."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from w2v_cli.base.arrays import Floats
from w2v_cli.base.messages import flag, log
from w2v_cli.figures.drawing import Picture, drawing
from w2v_cli.figures.labels import plain
from w2v_cli.figures.palette import add_legend, style_of
from w2v_cli.figures.trends import date_in
from w2v_cli.matching.passages import Usage

_MOST_BARS = 50
_SMALLEST_LEGIBLE = 5
"""A font size, in points."""
_RATE = "uses per million words"


def plot_usage(series: Mapping[str, Sequence[Usage]], groups: str | None, picture: Picture) -> None:
    """Lines if every name holds a year, and otherwise bars; or, for very many, lines in order."""
    names = [row.document for row in next(iter(series.values()))]
    dates = [date_in(name) for name in names]
    is_dated = None not in dates and len(set(dates)) > 1
    as_bars = not is_dated and len(names) <= _MOST_BARS
    height = max(3, 1.2 + len(names) * (1 + min(len(series), 5)) / 8) if as_bars else 4.5
    with drawing(picture, size=(8, height)) as axes:
        axes.set(title=plain(f"Use of {', '.join(series)}"), axisbelow=True)
        if as_bars:
            marks = [_bars(axes, rows, n, len(series)) for n, rows in enumerate(series.values())]
            axes.set_yticks(range(len(names)), list(map(plain, names)))
            axes.set(xlabel=_RATE, ylim=(len(names) - 0.4, -0.6), xlim=(0, None))
            _fit_names(axes, len(names))
        else:
            places = np.array(dates if is_dated else range(1, len(names) + 1))
            marks = [_line(axes, rows, places, n) for n, rows in enumerate(series.values())]
            unit = "year" if is_dated else "document, in order"
            axes.set(xlabel=plain(groups or unit), ylabel=_RATE, ylim=(0, None))
            axes.locator_params(axis="x", integer=True)
            axes.ticklabel_format(axis="x", useOffset=False)
        axes.grid(axis="x" if as_bars else "y")
        if len(series) > 1:
            add_legend(axes, marks, list(map(plain, series)))


def _bars(axes: Any, rows: Sequence[Usage], number: int, count: int) -> Any:
    places = np.arange(len(rows)) + 0.8 * ((number + 0.5) / count - 0.5)
    rates = [row.per_million for row in rows]
    return axes.barh(places, rates, 0.8 / count, color=style_of(number)["color"])


def _line(axes: Any, rows: Sequence[Usage], places: Floats, number: int) -> Any:
    """Documents at one place are pooled."""
    places, pooled = np.unique(places, return_inverse=True)
    counts = np.bincount(pooled, [row.count for row in rows])
    tokens = np.bincount(pooled, [row.tokens for row in rows])
    style = style_of(number) | ({} if len(places) <= 60 else {"marker": ""})
    return axes.plot(places, 1e6 * counts / tokens.clip(1), lw=1.3, clip_on=False, **style)[0]


def _fit_names(axes: Any, bars: int) -> None:
    """Shrink the bars' names until none touches the next."""
    axes.get_figure(root=True).draw_without_rendering()
    size = 0.85 * axes.bbox.height * 72 / axes.figure.dpi / bars
    if size < axes.get_yticklabels()[0].get_fontsize():
        axes.tick_params(axis="y", labelsize=size)
    if size < _SMALLEST_LEGIBLE:
        log.warning(f"The names of {bars} bars are too small to read. Give a taller {flag.size}.")
