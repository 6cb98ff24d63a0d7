"""Colours and shapes that colour-blind readers, and a printer with black ink, can tell apart."""

from collections.abc import Sequence
from typing import Any

COLORS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000")
"""Okabe and Ito's palette, without its yellow, which is lost on white."""
_MARKERS = "os^DvP"
STYLES = len(COLORS) * len(_MARKERS)
"""How many groups look different: 7 and 6 have no common factor, so every pairing comes up."""
_LEGEND_POINTS = 8
_ROW_INCHES = 1.6 * _LEGEND_POINTS / 72
_MARGIN_INCHES = 0.8


def style_of(group: int) -> dict[str, Any]:
    """The `color` and `marker` of a group's dots."""
    return {"color": COLORS[group % len(COLORS)], "marker": _MARKERS[group % len(_MARKERS)]}


def as_ink(color: str) -> tuple[float, ...]:
    """A darker shade, since thin letters need more contrast than dots do."""
    from matplotlib.colors import to_rgb

    return tuple(0.75 * part for part in to_rgb(color))


def add_legend(
    axes: Any,
    marks: Sequence[Any],
    names: Sequence[str],
    title: str = "",
    scale: float = 1,
    shared: bool = True,
) -> None:
    """A column beside the axes, where it covers nothing. It counts the entries that do not fit.

    `scale` enlarges the dots. A `shared` legend serves all the figure's panels.
    """
    from matplotlib.lines import Line2D

    room = min(max(int((inches_of(axes)[1] - _MARGIN_INCHES) / _ROW_INCHES), 2), STYLES + 1)
    if len(names) > room:
        marks = [*marks[: room - 1], Line2D([], [], linestyle="")]
        names = [*names[: room - 1], f"and {len(names) - room + 1:,} more"]
    sizes = {"fontsize": _LEGEND_POINTS, "title_fontsize": _LEGEND_POINTS}
    look = {"title": title or None, "markerscale": scale, "alignment": "left", "frameon": False}
    if shared and is_ours(axes):
        axes.figure.legend(marks, names, loc="outside right center", **sizes, **look)
    else:
        axes.legend(marks, names, loc="center left", bbox_to_anchor=(1, 0.5), **sizes, **look)


def height_for_legend(entries: int) -> float:
    """In inches, of a plot whose legend leaves none out."""
    return _MARGIN_INCHES + (entries + 0.5) * _ROW_INCHES


def is_ours(axes: Any) -> bool:
    """Whether the figure is the plot's alone. A caller's may hold other plots."""
    return hasattr(axes.figure, "titled")


def inches_of(axes: Any) -> tuple[float, float]:
    """The width and height of the room that the plot has, with its margins."""
    box = axes.figure.bbox if is_ours(axes) else axes.bbox.expanded(1.2, 1.2)
    return box.width / axes.figure.dpi, box.height / axes.figure.dpi
