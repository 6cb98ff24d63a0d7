"""What every plot shares: its style, its file, and labels that can be read.

A plot is drawn like this:

    with drawing(picture) as figure:
        axes = figure.add_subplot()
        axes.scatter(*points.T)
        axes.set_title(plain(title))
        label_points(axes, points, words)
"""

import logging
import re
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from w2v_cli.arrays import Floats
from w2v_cli.errors import OptionError
from w2v_cli.files.atomic import check_output, write_atomically
from w2v_cli.plots.palette import COLORS, as_ink
from w2v_cli.plots.picture import Inches, Picture, check_pixels

if TYPE_CHECKING:
    from matplotlib.figure import Figure

log = logging.getLogger(__name__)

# Dates are left out, and the salt fixes an SVG's ids, so that equal runs give equal files.
_METADATA: dict[str, dict[str, Any]] = {
    "png": {},
    "svg": {"Date": None},
    "pdf": {"CreationDate": None},
}
_STYLE: dict[Any, Any] = {
    "svg.hashsalt": "w2v",
    "svg.fonttype": "none",
    "pdf.fonttype": 42,
    "text.parse_math": False,
    "text.usetex": False,
    "axes.formatter.use_mathtext": False,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.prop_cycle": f"cycler(color={COLORS})",
    "axes.titlesize": "medium",
    "grid.color": "0.9",
    "savefig.dpi": "figure",
}
_UNDRAWABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
_LONGEST_LABEL, _LONGEST_TITLE = 60, 300
# A label tries each of these distances from its dot (in points, 1/72 inch) at each angle, in order.
# If it ends up farther away than _NEEDS_LINE, a thin line joins it to the dot.
_DISTANCES = np.array([4, 7, 11, 16, 22, 30, 40, 52, 66, 82, 100, 125, 155, 190, 230])
_NEEDS_LINE = 10
_ANGLES = np.radians([0, 180, 90, 270, 45, 135, 315, 225, 22, 158, 338, 202, 68, 112, 292, 248])


def check_plot_path(path: Path) -> None:
    """Raise now, before any work, if no picture could be written to `path`."""
    if _format(path) not in _METADATA:
        raise OptionError(f"The plot {path} must end in .png, .svg or .pdf.")
    check_output(path)


@contextmanager
def drawing(picture: Picture, size: Inches = (8, 6)) -> Iterator["Figure"]:
    """A figure that is saved when the block ends. `$x$` is plain text in it.

    `size` serves unless the picture has its own.
    """
    path, size = picture.path, picture.size or size
    check_plot_path(path)
    check_pixels(size, picture.dpi)
    import matplotlib
    from matplotlib.backends.backend_agg import FigureCanvasAgg
    from matplotlib.figure import Figure

    with matplotlib.rc_context(_STYLE), warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        figure = Figure(figsize=size, dpi=picture.dpi, layout="constrained")
        # Without a canvas, every label that is measured keeps a blank image of the whole figure.
        FigureCanvasAgg(figure)
        if picture.title:
            lines = (plain(line, _LONGEST_TITLE) for line in picture.title.splitlines())
            figure.suptitle("\n".join(lines), wrap=True, fontweight="bold")
        yield figure
        if picture.size:
            _shrink_long_names(figure)
        with write_atomically(path) as file:
            figure.savefig(file, format=_format(path), metadata=_METADATA[_format(path)])
    messages = [str(warning.message) for warning in caught]
    _warn_of_missing_glyphs(messages, path)
    if any("collapsed to zero" in message for message in messages):
        log.warning("The plot's text does not fit. Give it a larger --size.")


def plain(text: str, longest: int = _LONGEST_LABEL) -> str:
    """A user's text, shortened, and with escapes for the control characters that break an SVG."""
    text = _UNDRAWABLE.sub(lambda match: ascii(match[0])[1:-1], text)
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
    Call this once and last: it freezes the layout.
    """
    figure = axes.figure
    figure.draw_without_rendering()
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
    frame = axes.bbox.get_points() * to_points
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
            f"{left_out:,} labels found no room in the plot. Draw fewer words, or raise --size."
        )


def _shrink_long_names(figure: Any) -> None:
    """A small picture would cut off the ends of its axes' names and titles."""
    figure.draw_without_rendering()
    for axes in figure.axes:
        for text, along in ((axes.title, 0), (axes.xaxis.label, 0), (axes.yaxis.label, 1)):
            start, end = text.get_window_extent().get_points()[:, along]
            room = 0.94 * min(start + end, 2 * figure.bbox.size[along] - start - end)
            if text.get_text() and 0 < room < end - start:
                text.set_fontsize(text.get_fontsize() * room / (end - start))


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


def _format(path: Path) -> str:
    return path.suffix[1:].lower()


def _warn_of_missing_glyphs(messages: list[str], path: Path) -> None:
    """Matplotlib warns for each character, each time that it is measured. Say it once."""
    codes = re.findall(r"^Glyph (\d+) ", "\n".join(messages), re.MULTILINE)
    if missing := [chr(int(code)) for code in dict.fromkeys(codes)]:
        remedy = (
            "The viewer of the SVG will need a font that has them."
            if _format(path) == "svg"
            else "Write an .svg, which uses the viewer's fonts, or set font.family in matplotlibrc."
        )
        log.warning(f"The plot's font lacks characters such as {' '.join(missing[:5])}. {remedy}")
