"""How often a word is used, over time or by group."""

import logging
import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from w2v_cli.plots.figure import drawing, plain
from w2v_cli.plots.picture import Picture
from w2v_cli.retrieval.concordance import Usage

log = logging.getLogger(__name__)
_MOST_BARS = 50
_SMALLEST_LEGIBLE = 5
"""A font size, in points."""
_RATE = "uses per million words"
_YEAR = re.compile(r"(?<!\d)(1\d|20)\d\d(?!\d)")
_MONTH = re.compile(r"-(0[1-9]|1[0-2])(?!\d)(?:-([0-3]\d))?")


def plot_usage(rows: Sequence[Usage], sought: str, groups: str | None, picture: Picture) -> None:
    """A line if every name holds a year, and otherwise bars; or, for very many, a line in order."""
    dates = [_date_in(row.document) for row in rows]
    is_dated = None not in dates and len(set(dates)) > 1
    as_bars = not is_dated and len(rows) <= _MOST_BARS
    with drawing(picture, size=(8, max(3, 1.2 + len(rows) / 4) if as_bars else 4.5)) as figure:
        axes: Any = figure.add_subplot(title=plain(f"Use of {sought}"), axisbelow=True)
        if as_bars:
            axes.barh(range(len(rows)), [row.per_million for row in rows])
            axes.set_yticks(range(len(rows)), [plain(row.document) for row in rows])
            axes.set(xlabel=_RATE, ylim=(len(rows) - 0.4, -0.6), xlim=(0, None))
            _fit_names(axes, len(rows))
        else:
            places, pooled = np.unique(
                np.array(dates if is_dated else range(1, len(rows) + 1)), return_inverse=True
            )
            counts = np.bincount(pooled, [row.count for row in rows])
            tokens = np.bincount(pooled, [row.tokens for row in rows])
            rates = 1e6 * counts / np.maximum(tokens, 1)
            axes.plot(places, rates, marker="o" if len(places) <= 60 else "", lw=1.3, clip_on=False)
            unit = "year" if is_dated else "document, in order"
            axes.set(xlabel=plain(groups or unit), ylabel=_RATE, ylim=(0, None))
            axes.locator_params(axis="x", integer=True)
            axes.ticklabel_format(axis="x", useOffset=False)
        axes.grid(axis="x" if as_bars else "y")


def _fit_names(axes: Any, bars: int) -> None:
    """Shrink the bars' names until none touches the next."""
    axes.figure.draw_without_rendering()
    size = 0.85 * axes.bbox.height * 72 / axes.figure.dpi / bars
    if size < axes.get_yticklabels()[0].get_fontsize():
        axes.tick_params(axis="y", labelsize=size)
    if size < _SMALLEST_LEGIBLE:
        log.warning(f"The names of {bars} bars are too small to read. Give a taller --size.")


def _date_in(name: str) -> float | None:
    """In years, with a fraction for an ISO month and day."""
    if not (year := _YEAR.search(name)):
        return None
    rest = _MONTH.match(name, year.end())
    return int(year[0]) + ((int(rest[1]) - 1) / 12 + (int(rest[2] or 1) - 1) / 372 if rest else 0)
