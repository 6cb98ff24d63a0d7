"""Pictures of change: against frequency, as a path among neighbours, and along an axis."""

import math
from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from w2v_cli.base.arrays import Floats
from w2v_cli.change.periods import Periods
from w2v_cli.change.trajectories import Stage, WordMap
from w2v_cli.figures.drawing import Picture, drawing, panels_in
from w2v_cli.figures.labels import label_points, plain
from w2v_cli.figures.palette import COLORS, add_legend
from w2v_cli.figures.trends import date_in, draw_trend, period_labels
from w2v_cli.model.ranking import best

MAX_MAPS = 10
"""The most words that one picture follows."""
_MAX_LABELS = 40
_SHARED = "#777777"


def plot_changes(periods: Periods, changes: Floats, top: int, picture: Picture) -> None:
    """Every compared word's change against its frequency, which shows the noise of rare words."""
    rows, newest = periods.compared, periods.models[-1]
    counts = np.min([periods.models[p].vocabulary.counts[rows[p]] for p in (0, -1)], axis=0)
    points = np.column_stack([counts if counts.all() else rows[-1] + 1, changes])
    named = best(changes, min(top, _MAX_LABELS))
    old, *_, new = labels = period_labels([period.name for period in periods.named])
    title = f"Change from {old} to {new}" if _is_timeline(labels) else f"{old} against {new}"
    with drawing(picture) as axes:
        axes.set(xscale="log", title=title)
        axes.set_xlabel("count, in the model with fewer" if counts.all() else f"rank in {new}")
        axes.set_ylabel(f"cosine distance ({periods.measure})")
        axes.xaxis.set_major_formatter("{x:,.0f}")
        axes.xaxis.set_minor_formatter("")
        every = axes.scatter(
            points[:, 0], changes, s=5, color="0.6", alpha=0.5, lw=0, rasterized=True
        )
        most = axes.scatter(points[named, 0], changes[named], s=14, color=COLORS[1])
        add_legend(axes, [most, every], ["most changed", "other words"])
        axes.margins(0.08)
        label_points(axes, points[named], [newest.label(newest.words[r]) for r in rows[-1, named]])


def plot_paths(
    maps: Sequence[WordMap], names: Sequence[str], label: Callable[[str], str], picture: Picture
) -> None:
    """A panel for each word. A neighbour has its model's colour, or grey if several have it."""
    import matplotlib

    shades = matplotlib.colormaps["plasma"](np.linspace(0, 0.75, len(names)))
    colors = [matplotlib.colors.to_hex(shade) for shade in shades]
    labels = period_labels(names)
    columns = min(2, len(maps))
    rows = math.ceil(len(maps) / columns)
    with drawing(picture, size=(2 + 6 * columns, 1 + 5 * rows)) as whole:
        panels = panels_in(whole, len(maps), columns)
        marks = [_draw_map(*pair, labels, colors, label) for pair in zip(panels, maps, strict=True)]
        entries = list(zip(labels, colors, strict=True))
        if any(_SHARED in shades for _, _, shades, _ in marks):
            entries.insert(0, ("both" if len(labels) == 2 else "several", _SHARED))
        keys = [panels[0].scatter([], [], color=color) for _, color in entries]
        add_legend(whole, keys, [name for name, _ in entries], "A neighbour in")
        for axes, labelled in zip(panels, marks, strict=True):
            label_points(axes, *labelled)


def _draw_map(
    axes: Any,
    word_map: WordMap,
    labels: Sequence[str],
    colors: Sequence[str],
    label: Callable[[str], str],
) -> tuple[Floats, list[str], list[str], Floats]:
    """Draw one panel without its labels, and return the arguments for `label_points`.

    Labelling freezes the layout, so it must wait until every panel is drawn.
    """
    word, path, neighbors = label(word_map.word), word_map.path, word_map.neighbors
    marks = [
        (point, f"{word} ({labels[period]})", colors[period]) for period, point in path.items()
    ]
    marks += [
        (np.mean([*at.values()], axis=0), label(other), _SHARED if len(at) > 1 else colors[min(at)])
        for other, at in neighbors.items()
    ]
    places, texts, shades = zip(*marks, strict=True)
    points = np.array(places)
    axes.scatter(*points.T, c=shades, s=[70] * len(path) + [10] * len(neighbors), zorder=3)
    style = "-|>" if _is_timeline(labels) else "-"
    for start, end in pairwise(path.values()):
        arrow = {"arrowstyle": style, "color": "0.35", "shrinkA": 6, "shrinkB": 6}
        axes.annotate("", end, start, arrowprops=arrow)
    axes.set(title=plain(word), xticks=[], yticks=[])
    axes.spines[:].set(visible=True, color="0.85")
    axes.margins(0.15)
    shafts = np.linspace(points[: len(path) - 1], points[1 : len(path)], 40).reshape(-1, 2)
    return points, list(texts), list(shades), shafts


def _is_timeline(labels: Sequence[str]) -> bool:
    """Whether the models are named by dates that ascend. Others may be groups, with no order."""
    dates = [date for label in labels if (date := date_in(label)) is not None]
    return len(dates) == len(labels) and all(a < b for a, b in pairwise(dates))


def plot_positions(
    histories: Sequence[Sequence[Stage]],
    poles: Mapping[str, Sequence[str]],
    label: Callable[[str], str],
    picture: Picture,
) -> None:
    """A line for each word, with its 95% intervals."""
    first, second = map(plain, poles)
    names = [stage.model for stage in histories[0]]
    with drawing(picture, size=(8, 5)) as axes:
        axes.set(ylabel=f"← {second}      position      {first} →")
        axes.axhline(0, color="0.8", lw=1)
        shifts = 0.03 * (np.arange(len(histories)) - (len(histories) - 1) / 2)
        lines = [
            draw_trend(axes, names, [(s.position, s.low, s.high) for s in stages], shifts[n], n)
            for n, stages in enumerate(histories)
        ]
        words = [plain(label(stages[0].word)) for stages in histories]
        add_legend(axes, lines, words)
