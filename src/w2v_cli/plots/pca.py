"""A labelled scatter plot of words."""

import math
from typing import Any

import numpy as np

from w2v_cli.analysis.pca import Projection
from w2v_cli.arrays import Floats
from w2v_cli.errors import OptionError
from w2v_cli.plots.arrows import ARROW_COLOR, draw_arrows, mark_origin
from w2v_cli.plots.figure import drawing, label_points, plain
from w2v_cli.plots.palette import add_legend, style_of
from w2v_cli.plots.picture import Picture

MAX_WORDS = 1000
_TINY = 1e-20
"""Matplotlib flattens a plot whose range is near 1e-30, so points below this are rescaled."""


def plot_projection(projection: Projection, picture: Picture) -> None:
    """All axes have the same scale. A word's neighbours share its colour and shape."""
    words, points, explained, arrows, groups, origin = projection
    if len(words) > MAX_WORDS:
        raise OptionError(f"A plot takes at most {MAX_WORDS:,} words, not {len(words):,}.")
    grouped = len(set(groups)) < len(groups)
    heads = {head: n for n, head in enumerate(sorted(set(groups)))}
    numbers = np.array([heads[group] if grouped else 0 for group in groups])
    in_space = points.shape[1] == 3
    unit = ""
    if 0 < (largest := np.abs(points).max()) < _TINY:
        power = math.floor(math.log10(largest))
        points, unit = points / 10.0**power, f", in units of 1e{power}"
    whole = "squared lengths" if origin else "variance"
    names: dict[str, Any] = {
        f"{axis}label": f"PC{number} ({share:.0%} of the {whole}){unit}"
        for number, (axis, share) in enumerate(zip("xyz", explained, strict=False), 1)
    }
    if not len(explained):
        axis_names = "xyz"[: points.shape[1]]
        names = {f"{axis}label": f"t-SNE {n}" for n, axis in enumerate(axis_names, 1)}
        names |= {f"{axis}{'ticklabels' if in_space else 'ticks'}": [] for axis in axis_names}
    scale = max(1, math.sqrt(len(words) / 100))
    with drawing(picture, size=(8 * scale, 6 * scale)) as figure:
        axes: Any = figure.add_subplot(projection="3d" if in_space else None, **names)
        marks = [
            axes.scatter(
                *points[numbers == number].T,
                s=16,
                zorder=3,
                **style_of(number),
                **({"depthshade": False} if in_space else {}),
            )
            for number in range(numbers.max() + 1)
        ]
        if grouped:
            add_legend(figure, marks, [plain(words[head], 24) for head in heads], "Near")
        starts, ends = points[[a for a, _ in arrows]], points[[b for _, b in arrows]]
        if origin:
            starts, ends = np.vstack([starts, np.zeros_like(points)]), np.vstack([ends, points])
        if in_space:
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
        shafts = np.linspace(starts, ends, 40).reshape(-1, points.shape[1])
        colors = [style_of(number)["color"] for number in numbers]
        label_points(axes, points, words, colors if grouped else None, avoid=shafts)


def _frame_in_a_cube(axes: Any, points: Floats) -> None:
    middle = (points.min(axis=0) + points.max(axis=0)) / 2
    half = 0.55 * np.ptp(points, axis=0).max() or 1
    axes.set(
        **{f"{axis}lim": (at - half, at + half) for axis, at in zip("xyz", middle, strict=True)}
    )
    axes.set_box_aspect((1, 1, 1), zoom=0.88)
    axes.locator_params(nbins=5)
