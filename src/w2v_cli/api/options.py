"""Options that several jobs have."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, TypeAlias

from w2v_cli.options import Option, Options
from w2v_cli.text.options import Encoding

PathLike: TypeAlias = str | os.PathLike[str]
Top: TypeAlias = Annotated[
    int | None, Option("Rows to print, or 'all'.", low=0, none="all", short="-n")
]
Plot: TypeAlias = Annotated[
    Path | None, Option("Draw the result in a .png, .svg or .pdf file.", writes=True)
]


def split_at_commas(lists: Iterable[str]) -> list[str]:
    return [item.strip() for text in lists for item in text.split(",") if item.strip()]


@dataclass(frozen=True, kw_only=True)
class Saving(Options):
    """A command gives `output` its default, since Python saves nothing unless it is asked to."""

    output: Annotated[Path | None, Option("The file to write.", short="-o", writes=True)] = None


@dataclass(frozen=True, kw_only=True)
class Plotting(Options):
    plot: Plot = None


@dataclass(frozen=True, kw_only=True)
class Reading(Options):
    """For jobs that read no corpus, but may open another tool's vectors."""

    encoding: Encoding = "utf-8"
