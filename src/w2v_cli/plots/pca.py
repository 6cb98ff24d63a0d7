"""A labelled scatter plot of words."""

import math
from typing import Any

import numpy as np

from w2v_cli.analysis.pca import Projection
from w2v_cli.arrays import Floats
from w2v_cli.errors import OptionError
from w2v_cli.plots.arrows import ARROW_COLOR, draw_arrows, mark_origin
from w2v_cli.plots.figure import drawing, label_points
from w2v_cli.plots.picture import Picture

MAX_WORDS = 1000
# Dark enough to read as text.
_COLORS = ("#0077bb", "#cc3311", "#117733", "#882255", "#ee7733", "#332288", "#009988", "#999933")
_TINY = 1e-20
"""Matplotlib flattens a plot whose range is near 1e-30, so points below this are rescaled."""


def plot_projection(projection: Projection, picture: Picture) -> None:
    """All axes have the same scale. A word's neighbours share its colour."""
    words, points, explained, arrows, groups, origin = projection
    if len(words) > MAX_WORDS:
        raise OptionError(f"A plot takes at most {MAX_WORDS:,} words, not {len(words):,}.")
    grouped = len(set(groups)) < len(groups)
    colors = [_COLORS[group % len(_COLORS) if grouped else 0] for group in groups]
    unit = ""
    if 0 < (largest := np.abs(points).max()) < _TINY:
        power = math.floor(math.log10(largest))
        points, unit = points / 10.0**power, f", in units of 1e{power}"
    whole = "squared lengths" if origin else "variance"
    names = {
        f"{axis}label": f"PC{number} ({share:.0%} of the {whole}){unit}"
        for number, (axis, share) in enumerate(zip("xyz", explained, strict=False), 1)
    }
    scale = max(1, math.sqrt(len(words) / 100))
    with drawing(picture, size=(8 * scale, 6 * scale)) as figure:
        axes: Any = figure.add_subplot(projection="3d" if len(explained) == 3 else None, **names)
        axes.scatter(*points.T, s=16, c=colors, zorder=3)
        starts, ends = points[[a for a, _ in arrows]], points[[b for _, b in arrows]]
        if origin:
            starts, ends = np.vstack([starts, np.zeros_like(points)]), np.vstack([ends, points])
        if len(explained) == 3:
            axes.quiver(
                *starts.T, *(ends - starts).T, color=ARROW_COLOR, lw=1, arrow_length_ratio=0.12
            )
            _frame_in_a_cube(axes, np.vstack([points, starts]))
        else:
            if origin:
                mark_origin(axes)
            draw_arrows(axes, starts, ends)
            axes.margins(0.12)
            axes.set_aspect("equal", adjustable="datalim")
        shafts = np.linspace(starts, ends, 40).reshape(-1, len(explained))
        label_points(axes, points, words, colors if grouped else None, avoid=shafts)


def _frame_in_a_cube(axes: Any, points: Floats) -> None:
    middle = (points.min(axis=0) + points.max(axis=0)) / 2
    half = 0.55 * np.ptp(points, axis=0).max() or 1
    axes.set(
        **{f"{axis}lim": (at - half, at + half) for axis, at in zip("xyz", middle, strict=True)}
    )
    axes.set_box_aspect((1, 1, 1), zoom=0.92)
    axes.locator_params(nbins=5)
