"""How long jobs tell their caller where they are. As with the log, no argument carries it."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from datetime import timedelta
from typing import TypeAlias


@dataclass(frozen=True)
class Progress:
    """`done` of `total` units of a phase, with a few words such as the epoch and the loss."""

    phase: str
    done: int = 0
    total: int | None = None
    unit: str = ""
    detail: str = ""
    loss: float | None = None
    """In training, the mean loss of the epoch so far."""


OnProgress: TypeAlias = Callable[[Progress], None]

_watcher: ContextVar[OnProgress | None] = ContextVar("watcher", default=None)


@contextmanager
def watching(callback: OnProgress | None) -> Iterator[None]:
    """Within the block, this thread's progress goes to the callback."""
    token = _watcher.set(callback)
    try:
        yield
    finally:
        _watcher.reset(token)


def is_watched() -> bool:
    return _watcher.get() is not None


def report_progress(progress: Progress) -> None:
    if callback := _watcher.get():
        with watching(None):  # the callback may run a job of its own
            callback(progress)


class Clock:
    """Speed and time left, from when a phase was first reported: a resumed run starts midway."""

    def __init__(self) -> None:
        self._starts: dict[str, tuple[float, int]] = {}

    def describe(self, progress: Progress, width: int = 1000) -> str:
        """Parts that do not fit are left out whole, and the time left is the last to go."""
        now = time.monotonic()
        began, first = self._starts.setdefault(progress.phase, (now, progress.done))
        parts = [progress.detail]
        if progress.total is None and progress.done:
            parts.append(f"{_short(progress.done)} {progress.unit}")
        if now > began and progress.done > first:
            speed = (progress.done - first) / (now - began)
            if progress.unit:
                parts.append(f"{_short(speed)} {progress.unit}/s")
            if progress.total:
                left = timedelta(seconds=round((progress.total - progress.done) / speed))
                parts.append(f"{str(left).removeprefix('0:')} left")
        while len(text := "  ".join(filter(None, parts))) > width and len(parts) > 1:
            del parts[-2]
        return text


def _short(number: float) -> str:
    for size, letter in ((1e9, "G"), (1e6, "M"), (1e3, "k")):
        if number >= size:
            return f"{number / size:.1f}{letter}"
    return f"{number:.0f}"
