"""Users' words on a plot: as plain text, and placed where they can be read."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from w2v_cli.base.arrays import Floats
from w2v_cli.base.messages import flag, log, printable
from w2v_cli.figures.palette import as_ink, is_ours

_LONGEST_LABEL = 60
# A label tries each of these distances from its dot (in points, 1/72 inch) at each angle, in order.
# If it ends up farther away than _NEEDS_LINE, a thin line joins it to the dot.
_DISTANCES = np.array([4, 7, 11, 16, 22, 30, 40, 52, 66, 82, 100, 125, 155, 190, 230])
_NEEDS_LINE = 10
_ANGLES = np.radians([0, 180, 90, 270, 45, 135, 315, 225, 22, 158, 338, 202, 68, 112, 292, 248])


def plain(text: str, longest: int = _LONGEST_LABEL) -> str:
    """A user's text, shortened, and with escapes for the control characters that break an SVG."""
    text = printable(text)
    return text if len(text) <= longest else text[: longest - 1] + "…"


def label_points(
    axes: Any,
    points: Floats,
    labels: Sequence[str],
    colors: Sequence[str] | None = None,
    avoid: Floats | None = None,
    backed: bool = False,
) -> None:
    """Write each label near its point (n × 2, or n × 3 on 3D axes), covering no label or point.

    Earlier labels get the better places. `avoid` has more points to keep clear, as along an arrow.
    A label that is `backed` has white behind it, to be read over dots that it may cover.
    Call this once and last: it freezes the layout of a figure of ours.
    """
    figure = axes.get_figure(root=True)
    figure.draw_without_rendering()
    if is_ours(axes):
        figure.set_layout_engine("none")
    if avoid is not None:
        points = np.vstack([points, avoid])
    scales = []
    if points.shape[1] == 3:
        from mpl_toolkits.mplot3d.proj3d import proj_transform

        points = np.column_stack(proj_transform(*points.T, axes.get_proj())[:2])
        scales = _scales_in_space(axes)
    to_points = 72 / figure.dpi
    dots = axes.transData.transform(points) * to_points
    # A caller's axes may yet shrink, to make room for the next plot's legend.
    frame = axes.bbox.expanded(1 if is_ours(axes) else 0.9, 1).get_points() * to_points
    taken = np.vstack([np.hstack([dots - 2.5, dots + 2.5]), *(box * to_points for box in scales)])
    left_out = 0
    for index, (point, dot, label) in enumerate(zip(points, dots, labels, strict=False)):
        color = as_ink(colors[index]) if colors else "0.1"
        style = {"fontsize": 9, "color": color, "ha": "center", "va": "center", "zorder": 5}
        text = axes.annotate(plain(label), point, (0, 0), textcoords="offset points", **style)
        if backed:
            text.set_bbox({"facecolor": "white", "alpha": 0.8, "lw": 0, "pad": 0.6})
        half = text.get_window_extent().size * to_points / 2 + 0.75
        place = _free_place(dot, half, taken, frame)
        if place is None:
            text.remove()
            left_out += 1
            continue
        text.set_position(place - dot)
        taken = np.vstack([taken, [*(place - half), *(place + half)]])
        edge = np.clip(dot, place - half, place + half) - dot
        if np.hypot(*edge) > _NEEDS_LINE:
            line = {"arrowstyle": "-", "color": "0.7", "lw": 0.5, "shrinkA": 0, "shrinkB": 2}
            axes.annotate("", point, edge, textcoords="offset points", arrowprops=line, zorder=2)
    if left_out:
        log.warning(
            f"{left_out:,} labels found no room in the plot. Draw fewer words, or raise "
            f"{flag.size}."
        )


def _scales_in_space(axes: Any) -> list[Floats]:
    """The boxes of the numbers and names along 3D axes, which stand inside the frame."""
    texts = [
        t
        for axis in (axes.xaxis, axes.yaxis, axes.zaxis)
        for t in (axis.label, *axis.get_ticklabels())
    ]
    return [text.get_window_extent().extents for text in texts if text.get_text()]


def _free_place(dot: Floats, half: Floats, taken: Floats, frame: Floats) -> Floats | None:
    """The centre of the nearest place for a label that is inside `frame` and covers nothing.

    `half` is half the label's width and height. `taken` has a row (left, bottom, right, top) for
    each dot and each label so far.
    """
    directions = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])
    clearance = np.clip(1.5 * directions, -1, 1) * half  # puts the box's edge at the distance
    for distance in _DISTANCES:
        centres: Floats = dot + distance * directions + clearance
        low, high = centres - half, centres + half
        inside = ((low >= frame[0]) & (high <= frame[1])).all(axis=1)
        meets = np.all((low[:, None] < taken[:, 2:]) & (high[:, None] > taken[:, :2]), axis=2)
        if (free := inside & ~np.any(meets, axis=1)).any():
            return np.asarray(centres[free.argmax()])
    return None
