"""Vectors as arrows from the origin."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from w2v_cli.base.arrays import Floats
from w2v_cli.base.errors import OptionError
from w2v_cli.base.messages import flag
from w2v_cli.figures.drawing import Picture, drawing
from w2v_cli.figures.labels import label_points, plain

MAX_ARROWS = 1000
ARROW_COLOR = "0.35"


def plot_arrows(
    points: Floats, labels: Sequence[str], names: Sequence[str], picture: Picture
) -> None:
    """Both axes have the same scale, so the angles are those that a cosine measures."""
    if not 0 < len(points) <= MAX_ARROWS:
        raise OptionError(
            f"A plot takes 1 to {MAX_ARROWS:,} arrows, not {len(points):,}. Set {flag.top}."
        )
    with drawing(picture) as axes:
        axes.set(xlabel=plain(names[0]), ylabel=plain(names[1]))
        axes.scatter(points[:, 0], points[:, 1], s=16, zorder=3)
        origins = np.zeros_like(points)
        mark_origin(axes)
        draw_arrows(axes, origins, points)
        # A square from the lowest corner, so that counts get no negative half of an axis.
        low, high = np.minimum(points.min(axis=0), 0), np.maximum(points.max(axis=0), 0)
        axes.update_datalim([low + (high - low).max()])
        axes.margins(0.12)
        axes.set_aspect("equal", adjustable="box")
        label_points(axes, points, labels, avoid=np.linspace(origins, points, 40).reshape(-1, 2))


def mark_origin(axes: Any) -> None:
    axes.axhline(0, color="0.8", lw=0.8, zorder=1)
    axes.axvline(0, color="0.8", lw=0.8, zorder=1)
    axes.update_datalim([(0, 0)])


def draw_arrows(axes: Any, starts: Floats, ends: Floats) -> None:
    style = {"arrowstyle": "-|>", "color": ARROW_COLOR, "lw": 1, "shrinkA": 3, "shrinkB": 3}
    for start, end in zip(starts, ends, strict=True):
        axes.annotate("", end, start, arrowprops=style, zorder=2)
