"""Options that several jobs have."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, TypeAlias

from w2v_cli.base.idle import idle
from w2v_cli.base.messages import flag
from w2v_cli.base.options import Option, Options
from w2v_cli.figures.drawing import DEFAULT_DPI, Axes, Picture, check_pixels, parse_size
from w2v_cli.reading.text.options import Encoding

PathLike: TypeAlias = str | os.PathLike[str]
Top: TypeAlias = Annotated[
    int | None, Option("Rows to print, or 'all'.", low=0, none="all", short="-n")
]
Seed: TypeAlias = Annotated[int, Option("Seed of every random draw.", low=0, high=2**53 - 1)]
Words: TypeAlias = str | Iterable[str]


def split_at_commas(lists: Iterable[str]) -> list[str]:
    return [item.strip() for text in lists for item in text.split(",") if item.strip()]


class Saving(Options):
    """A command gives `output` its default, since Python saves nothing unless it is asked to."""

    output: Annotated[Path | None, Option("The file to write.", short="-o", writes=True)] = None


class Plotting(Options):
    plot: Annotated[
        Path | bool | Axes | None,
        Option("Draw the result in a .png, .svg or .pdf file.", writes=True),
    ] = None
    title: Annotated[str | None, Option("A title above the plot.", metavar="TEXT")] = None
    size: Annotated[
        str | None, Option("The plot's width and height in inches, such as 6x4.", metavar="WxH")
    ] = None
    dpi: Annotated[int, Option("The plot's pixels to the inch.", low=30, high=2400)] = DEFAULT_DPI

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.size is not None:
            check_pixels(parse_size(self.size), self.dpi)
        if not self.plot:
            idle("title", "size", "dpi", when=f"without {flag.plot}")
        elif isinstance(self.plot, Axes):
            idle("size", "dpi", when="on axes that you made")

    @property
    def picture(self) -> Picture | None:
        size = parse_size(self.size) if self.size else None
        return Picture(self.plot, self.title, size, self.dpi) if self.plot else None


By: TypeAlias = Annotated[
    str | None,
    Option("Group the documents by this column of the table or --metadata.", metavar="COL"),
]


class ModelEncoding(Options):
    """For jobs that read no corpus, but may open another tool's vectors."""

    encoding: Encoding = "utf-8"
