"""The figure of `compare`, which shows the rows that it prints."""

from collections.abc import Sequence
from itertools import groupby
from typing import Any

import numpy as np

from w2v_cli.base.errors import OptionError
from w2v_cli.base.messages import flag
from w2v_cli.figures.by_group import draw_by_group, legend_beside, size_for
from w2v_cli.figures.drawing import Picture, drawing, panels_in
from w2v_cli.figures.labels import plain
from w2v_cli.figures.palette import COLORS, style_of
from w2v_cli.jobs.results import Row, Rows
from w2v_cli.reading.corpus.groups import Groups
from w2v_cli.uses.grouped import FEW_USES

MOST_PANELS, MOST_LINES, _MOST_ROWS = 6, 14, 260
_SMALL = f"under {FEW_USES} uses"


def plot_rows(table: Rows, groups: Groups, is_distinctive: bool, picture: Picture) -> None:
    """A panel for each word that was asked about, or one for all their tests."""
    is_test, is_to = "distance" in table.columns, "to" in table.columns
    panels = [[*table]] if is_test else [[*own] for _, own in groupby(table, lambda row: row.word)]
    are_many = len(groups.names) > len(COLORS)
    is_by_group = is_to and bool(groups.positions or are_many)
    if len(table) > _MOST_ROWS and not is_by_group:
        raise OptionError(
            f"{flag.plot} draws up to {_MOST_ROWS} rows, and there are {len(table):,}. "
            f"Ask for fewer with {flag.top}, or name the words with {flag.to}."
        )
    height = len(panels) * (1.5 + 0.2 * max(map(len, panels)))
    size = (
        size_for(groups, len({row[2] for row in table}), len(panels))
        if is_by_group
        else (8, height)
    )
    with drawing(picture, size) as whole:
        for axes, rows in zip(panels_in(whole, len(panels), 1), panels, strict=True):
            if is_test:
                _draw_tests(axes, rows)
                continue
            axes.set_title(f"Uses of “{plain(rows[0].word)}”", loc="left")
            if is_by_group:
                _draw_groups(axes, rows, groups)
            else:
                _draw_words(axes, rows, are_many, is_distinctive)


def _draw_tests(axes: Any, rows: Sequence[Row]) -> None:
    has_several = len({row.by for row in rows}) > 1
    labels = [
        plain(row.word + f" by {row.by}" * has_several, 50)
        + (f", p = {row.p_value:.2g}" if row.p_value else ", not tested")
        for row in rows
    ]
    axes.plot(
        np.array([row.distance for row in rows], float), range(len(rows)), "o", color=COLORS[0]
    )
    _name_rows(axes, labels, "distance" + f" by {plain(rows[0].by)}" * (not has_several), True)


def _draw_words(axes: Any, rows: Sequence[Row], are_many: bool, is_distinctive: bool) -> None:
    """A row for each word, with the groups side by side. Many groups are named in the rows."""
    names = [f"{row.group}: {row[2]}" if are_many else row[2] for row in rows]
    places = {name: at for at, name in enumerate(dict.fromkeys(names))}
    groups, marks = [*dict.fromkeys(row.group for row in rows)], {}
    for row, name in zip(rows, names, strict=True):
        number, is_shared = groups.index(row.group), names.count(name) > 1
        y = places[name] + 0.6 * ((number + 0.5) / len(groups) - 0.5) * is_shared
        style = style_of(number)
        if getattr(row, "low", None) is not None:
            axes.hlines(y, row.low, row.high, color=style["color"], alpha=0.6, lw=1.4)
        hollow = {"mfc": "white"} if row.uses < FEW_USES else {}
        (marks[row.group],) = axes.plot(np.array([row.score], float), y, ls="", **style, **hollow)
    label = "cosine, less the other groups'" if is_distinctive else "cosine"
    if any(getattr(row, "low", None) is not None for row in rows):
        label += (
            ", with a 95% interval for all words at once"
            if is_distinctive
            else ", with its 95% interval"
        )
    _name_rows(axes, [plain(name, 50) for name in places], label, is_distinctive)
    small = _SMALL if any(0 < row.uses < FEW_USES for row in rows) else None
    marks = {} if are_many else marks
    legend_beside(axes, [*marks.values()], [*marks], small)


def _name_rows(axes: Any, names: list[str], label: str, from_zero: bool) -> None:
    axes.set_yticks(range(len(names)), names)
    axes.set(xlabel=label, ylim=(len(names) - 0.5, -0.5), axisbelow=True)
    axes.grid(axis="x")
    if from_zero:
        axes.axvline(0, color="0.3", lw=1)


def _draw_groups(axes: Any, rows: Sequence[Row], groups: Groups) -> None:
    """A line for each word, through groups that are in order; or else a row for each group."""
    words = [*dict.fromkeys(row.to for row in rows)]
    series = {word: np.array([row[3:6] for row in rows if row.to == word], float) for word in words}
    sizes = np.array([row.uses for row in rows[:: len(words)]])
    marks = draw_by_group(axes, groups, series, small := sizes < FEW_USES, "cosine")
    legend_beside(axes, marks, words, _SMALL if sizes[small].any() else None, "Closeness to")
