"""Options that several jobs have."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, TypeAlias

from w2v_cli.base.idle import idle
from w2v_cli.base.options import Needs, Option, Options
from w2v_cli.figures.drawing import DEFAULT_DPI, Axes, Picture, check_pixels, parse_size

PathLike: TypeAlias = str | os.PathLike[str]
Top: TypeAlias = Annotated[
    int | None, Option("Rows to print, or 'all'.", low=0, none="all", short="-n")
]
Seed: TypeAlias = Annotated[int, Option("Seed of every random draw.", low=0, high=2**53 - 1)]
Words: TypeAlias = str | Iterable[str]


Output: TypeAlias = Annotated[Path | None, Option("The file to write.", short="-o", writes=True)]
"""A command gives it a default, since Python saves nothing unless it is asked to."""


class Plotting(Options):
    plot: Annotated[
        Path | bool | Axes | None,
        Option("Draw the result in a .png, .svg or .pdf file.", writes=True),
    ] = None
    title: Annotated[
        str | None, Option("A title above the plot.", metavar="TEXT"), Needs("plot")
    ] = None
    size: Annotated[
        str | None,
        Option("The plot's width and height in inches, such as 6x4.", metavar="WxH"),
        Needs("plot"),
    ] = None
    dpi: Annotated[
        int, Option("The plot's pixels to the inch.", low=30, high=2400), Needs("plot")
    ] = DEFAULT_DPI

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.size is not None:
            check_pixels(parse_size(self.size), self.dpi)
        if isinstance(self.plot, Axes):
            idle("size", "dpi", when="on axes that you made")

    @property
    def picture(self) -> Picture | None:
        size = parse_size(self.size) if self.size else None
        return Picture(self.plot, self.title, size, self.dpi) if self.plot else None


By: TypeAlias = Annotated[
    tuple[str, ...], Option("Group the documents by this column. May repeat.", metavar="COL")
]
