"""Options that several jobs have."""

import logging
import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, TypeAlias

from w2v_cli.options import Option, Options
from w2v_cli.plots.picture import DEFAULT_DPI, Picture, check_pixels, parse_size
from w2v_cli.text.options import Encoding

log = logging.getLogger(__name__)

PathLike: TypeAlias = str | os.PathLike[str]
Top: TypeAlias = Annotated[
    int | None, Option("Rows to print, or 'all'.", low=0, none="all", short="-n")
]


def split_at_commas(lists: Iterable[str]) -> list[str]:
    return [item.strip() for text in lists for item in text.split(",") if item.strip()]


@dataclass(frozen=True, kw_only=True)
class Saving(Options):
    """A command gives `output` its default, since Python saves nothing unless it is asked to."""

    output: Annotated[Path | None, Option("The file to write.", short="-o", writes=True)] = None


@dataclass(frozen=True, kw_only=True)
class Plotting(Options):
    plot: Annotated[
        Path | None, Option("Draw the result in a .png, .svg or .pdf file.", writes=True)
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
        if not self.plot and (self.title or self.size or self.dpi != DEFAULT_DPI):
            log.warning("--title, --size and --dpi change nothing without --plot.")

    @property
    def picture(self) -> Picture | None:
        size = parse_size(self.size) if self.size else None
        return Picture(self.plot, self.title, size, self.dpi) if self.plot else None


@dataclass(frozen=True, kw_only=True)
class Reading(Options):
    """For jobs that read no corpus, but may open another tool's vectors."""

    encoding: Encoding = "utf-8"
