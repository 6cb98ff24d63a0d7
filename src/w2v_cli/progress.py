"""How long jobs tell their caller where they are. Notes and warnings go through `logging`."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias


@dataclass(frozen=True)
class Progress:
    """`done` of `total` units of a phase, with a few words such as the epoch and the loss."""

    phase: str
    done: int = 0
    total: int | None = None
    unit: str = ""
    detail: str = ""


OnProgress: TypeAlias = Callable[[Progress], None]


def ignore_progress(progress: Progress) -> None:
    """The callback for callers that do not watch."""
