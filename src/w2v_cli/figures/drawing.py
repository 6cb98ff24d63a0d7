"""What every plot shares: its axes, which may be the caller's, and its file.

A plot is drawn like this:

    with drawing(picture) as axes:
        axes.scatter(*points.T)
        axes.set_title(plain(title))
        label_points(axes, points, words)
"""

import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import Any, NamedTuple, Protocol, TypeAlias, runtime_checkable

from w2v_cli.base.errors import OptionError
from w2v_cli.base.messages import flag, log
from w2v_cli.figures.labels import plain
from w2v_cli.reading.files.atomic import write_atomically
from w2v_cli.reading.files.outputs import FileKind, check_output

# Dates are left out, and the salt fixes an SVG's ids, so that equal runs give equal files.
_METADATA: dict[str, dict[str, Any]] = {
    "png": {},
    "svg": {"Date": None},
    "pdf": {"CreationDate": None},
}
_SIGNATURE = re.compile(rb"(Software\0|/Creator \(|<dc:title>)Matplotlib v")
_PLOT = FileKind("a plot that w2v drew", lambda path: _SIGNATURE.search(path.read_bytes()))
Inches: TypeAlias = tuple[float, float]
DEFAULT_DPI = 144
_SHORTEST_SIDE, _LONGEST_SIDE = 2, 100
_MAX_PIXELS = 100_000_000
_NUMBER = r"\s*(\d+(?:[.,]\d+)?)\s*"


_drawn: ContextVar[list[Any] | None] = ContextVar("drawn", default=None)


@runtime_checkable
class Axes(Protocol):
    """Matplotlib's axes, known without importing it."""

    def get_xlim(self) -> tuple[float, float]: ...


class Picture(NamedTuple):
    target: Path | Axes | bool
    """A file, the caller's axes, or True for a new figure that is not saved."""
    title: str | None = None
    size: Inches | None = None
    """None leaves it to the plot."""
    dpi: int = DEFAULT_DPI


def check_plot_path(path: Path) -> None:
    """Raise now, before any work, if no picture could be written to `path`."""
    if _format(path) not in _METADATA:
        raise OptionError(f"The plot {path} must end in .png, .svg or .pdf.")
    check_output(path, kind=_PLOT)


@contextmanager
def collecting_figures() -> Iterator[list[Any]]:
    """The figures that this thread draws within the block."""
    figures: list[Any] = []
    token = _drawn.set(figures)
    try:
        yield figures
    finally:
        _drawn.reset(token)


@contextmanager
def drawing(picture: Picture, size: Inches = (8, 6), in_space: bool = False) -> Iterator[Any]:
    """Axes, 3D if `in_space`, on which `$x$` is plain text. A file is saved when the block ends.

    `size` serves unless the picture has its own.
    """
    target, size = picture.target, picture.size or size
    if isinstance(target, Path):
        check_plot_path(target)
    check_pixels(size, picture.dpi)
    import matplotlib

    from w2v_cli.figures.styled import STYLE, StyledFigure

    with matplotlib.rc_context(STYLE), warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        if isinstance(target, Axes):
            axes = _borrowed(target, in_space)
        else:
            figure = StyledFigure.titled(picture.title, size, picture.dpi)
            axes = figure.add_subplot(projection="3d" if in_space else None)
        yield axes
        if isinstance(target, Axes):
            if picture.title:
                axes.set_title(plain(picture.title))
        elif picture.size:
            _shrink_long_names(figure)
        if isinstance(target, Path):
            with write_atomically(target) as file:
                figure.savefig(file, format=_format(target), metadata=_METADATA[_format(target)])
            log.info(f"Wrote {target}.")
    if (figures := _drawn.get()) is not None:
        figures.append(axes.get_figure(root=True))
    messages = [str(warning.message) for warning in caught]
    _warn_of_missing_glyphs(messages, isinstance(target, Path) and _format(target) == "svg")
    if any("collapsed to zero" in message for message in messages):
        log.warning(f"The plot's text does not fit. Give it a larger {flag.size}.")


def _borrowed(axes: Any, in_space: bool) -> Any:
    """The caller's axes. Their titles and ticks were made before our style was in force."""
    from matplotlib.text import Text

    if in_space != (axes.name == "3d"):
        kind = 'projection="3d"' if in_space else "no projection"
        raise OptionError(f"For this plot, {flag.plot} needs axes that were made with {kind}.")
    for text in axes.findobj(Text):
        if not text.get_text():
            text.set(parse_math=False, usetex=False)
    return axes


def panels_in(axes: Any, count: int, columns: int) -> list[Any]:
    """So many axes in the place of these, row by row."""
    if count == 1:
        return [axes]
    if axes.get_subplotspec() is None:
        raise OptionError(f"This plot has {count} panels, so {flag.plot} needs a subplot's axes.")
    axes.set_axis_off()
    grid = axes.get_subplotspec().subgridspec(-(-count // columns), columns)
    return [axes.figure.add_subplot(grid[number]) for number in range(count)]


def _shrink_long_names(figure: Any) -> None:
    """A small picture would cut off the ends of its axes' names and titles."""
    figure.draw_without_rendering()
    for axes in figure.axes:
        for text, along in ((axes.title, 0), (axes.xaxis.label, 0), (axes.yaxis.label, 1)):
            start, end = text.get_window_extent().get_points()[:, along]
            room = 0.94 * min(start + end, 2 * figure.bbox.size[along] - start - end)
            if text.get_text() and 0 < room < end - start:
                text.set_fontsize(text.get_fontsize() * room / (end - start))


def _format(path: Path) -> str:
    return path.suffix[1:].lower()


def _warn_of_missing_glyphs(messages: list[str], is_svg: bool) -> None:
    """Matplotlib warns for each character, each time that it is measured. Say it once."""
    codes = re.findall(r"^Glyph (\d+) ", "\n".join(messages), re.MULTILINE)
    if missing := [chr(int(code)) for code in dict.fromkeys(codes)]:
        remedy = (
            "The viewer of the SVG will need a font that has them."
            if is_svg
            else "Write an .svg, which uses the viewer's fonts, or set font.family in matplotlibrc."
        )
        log.warning(f"The plot's font lacks characters such as {' '.join(missing[:5])}. {remedy}")


def parse_size(text: str) -> Inches:
    """`6x4.5` is 6 inches wide and 4.5 high."""
    match = re.fullmatch(f"{_NUMBER}[xX×]{_NUMBER}", text)
    sides = [float(side.replace(",", ".")) for side in match.groups()] if match else []
    if not sides or not all(_SHORTEST_SIDE <= side <= _LONGEST_SIDE for side in sides):
        raise OptionError(
            f"{flag.size} is the picture's width and height in inches, each from {_SHORTEST_SIDE} "
            f"to {_LONGEST_SIDE}, such as 6x4.5. It cannot be {text[:60]!r}."
        )
    return sides[0], sides[1]


def check_pixels(size: Inches, dpi: int) -> None:
    width, height = size
    if width * height * dpi**2 > _MAX_PIXELS:
        raise OptionError(
            f"{width:.3g} by {height:.3g} inches at {flag.dpi(dpi)} is over the limit of "
            f"{_MAX_PIXELS:,} pixels. Lower {flag.dpi} or {flag.size}; an .svg or .pdf is sharp "
            "at any."
        )
