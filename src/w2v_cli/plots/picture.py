"""What was asked of a picture: its file, title, size and resolution."""

import re
from pathlib import Path
from typing import NamedTuple, TypeAlias

from w2v_cli.errors import OptionError

Inches: TypeAlias = tuple[float, float]
DEFAULT_DPI = 144
_SHORTEST_SIDE, _LONGEST_SIDE = 2, 100
_MAX_PIXELS = 100_000_000
_NUMBER = r"\s*(\d+(?:[.,]\d+)?)\s*"


class Picture(NamedTuple):
    path: Path
    title: str | None = None
    size: Inches | None = None
    """None leaves it to the plot."""
    dpi: int = DEFAULT_DPI


def parse_size(text: str) -> Inches:
    """`6x4.5` is 6 inches wide and 4.5 high."""
    match = re.fullmatch(f"{_NUMBER}[xX×]{_NUMBER}", text)
    sides = [float(side.replace(",", ".")) for side in match.groups()] if match else []
    if not sides or not all(_SHORTEST_SIDE <= side <= _LONGEST_SIDE for side in sides):
        raise OptionError(
            f"--size is the picture's width and height in inches, each from {_SHORTEST_SIDE} to "
            f"{_LONGEST_SIDE}, such as 6x4.5. It cannot be {text[:60]!r}."
        )
    return sides[0], sides[1]


def check_pixels(size: Inches, dpi: int) -> None:
    width, height = size
    if width * height * dpi**2 > _MAX_PIXELS:
        raise OptionError(
            f"{width:.3g} by {height:.3g} inches at --dpi {dpi} is over the limit of "
            f"{_MAX_PIXELS:,} pixels. Lower --dpi or --size; an .svg or .pdf is sharp at any."
        )
