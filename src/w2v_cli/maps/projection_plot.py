"""A labelled scatter plot of words."""

import math
from typing import Any

import numpy as np

from w2v_cli.base.arrays import Floats
from w2v_cli.base.errors import OptionError
from w2v_cli.figures.arrows import ARROW_COLOR, draw_arrows, mark_origin
from w2v_cli.figures.drawing import Picture, drawing
from w2v_cli.figures.labels import label_points, plain
from w2v_cli.figures.palette import add_legend, height_for_legend, style_of
from w2v_cli.maps.colouring import Colouring, scatter_coloured
from w2v_cli.maps.projection import Projection

MAX_WORDS = 1000
_MOST_NAMED_DOCUMENTS = 50
_TINY = 1e-20
"""Matplotlib flattens a plot whose range is near 1e-30, so points below this are rescaled."""


def plot_projection(
    projection: Projection, picture: Picture, colouring: Colouring | None = None
) -> None:
    """All axes have the same scale. A word's neighbours share its colour and shape."""
    words, points, explained, arrows, groups, origin = projection
    is_labelled = not colouring or len(words) <= _MOST_NAMED_DOCUMENTS
    if is_labelled and len(words) > MAX_WORDS:
        raise OptionError(f"A plot takes at most {MAX_WORDS:,} words, not {len(words):,}.")
    grouped = len(set(groups)) < len(groups) and not colouring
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
    scale = max(1, math.sqrt(len(words) / 100)) if is_labelled else 1
    if colouring and not colouring.scale:
        scale = max(scale, height_for_legend(len({*map(colouring.cells.get, words)})) / 6)
    dots = {"s": 16 if len(words) <= MAX_WORDS else 4, "zorder": 3}
    dots |= {"depthshade": False} if in_space else {}
    with drawing(picture, (8 * scale, 6 * scale), in_space) as axes:
        axes.set(**names)
        if colouring:
            scatter_coloured(axes, points, words, colouring, **dots)
        else:
            marks = [
                axes.scatter(*points[numbers == number].T, **dots, **style_of(number))
                for number in range(numbers.max() + 1)
            ]
        if grouped:
            add_legend(axes, marks, [plain(words[head], 24) for head in heads], "Near")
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
        if is_labelled:
            label_points(axes, points, words, colors if grouped else None, avoid=shafts)


def _frame_in_a_cube(axes: Any, points: Floats) -> None:
    middle = (points.min(axis=0) + points.max(axis=0)) / 2
    half = 0.55 * np.ptp(points, axis=0).max() or 1
    axes.set(
        **{f"{axis}lim": (at - half, at + half) for axis, at in zip("xyz", middle, strict=True)}
    )
    axes.set_box_aspect((1, 1, 1), zoom=0.88)
    axes.locator_params(nbins=5)
