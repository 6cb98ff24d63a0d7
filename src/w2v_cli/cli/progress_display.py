"""Progress as bars for a terminal, or as occasional lines for a log."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta

from w2v_cli.progress import OnProgress, Progress

_SECONDS_BETWEEN_LINES = 10


class _Clock:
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


class Lines:
    def __init__(self, write: Callable[[str], None]) -> None:
        self._write, self._clock, self._last = write, _Clock(), time.monotonic()

    def __call__(self, progress: Progress) -> None:
        text = self._clock.describe(progress)
        if time.monotonic() - self._last >= _SECONDS_BETWEEN_LINES:
            self._last = time.monotonic()
            share = f" {progress.done / progress.total:.0%}" if progress.total else ""
            self._write(f"{progress.phase}{share}  {text}".rstrip())


@contextmanager
def bars() -> Iterator[OnProgress]:
    """One bar, for the phase in hand. It is gone when the block ends."""
    from rich import progress as rich
    from rich.console import Console
    from rich.table import Column

    console = Console(stderr=True)
    bar_width = 14 if console.width >= 76 else 5
    display = rich.Progress(
        rich.TextColumn("{task.description}", markup=False),
        rich.BarColumn(bar_width),
        rich.TaskProgressColumn(),
        rich.TextColumn("{task.fields[text]}", markup=False, table_column=Column(no_wrap=True)),
        console=console,
        transient=True,
        redirect_stdout=False,
    )
    clock = _Clock()

    def draw(progress: Progress) -> None:
        if not display.tasks or display.tasks[0].description != progress.phase:
            for task in display.task_ids:
                display.remove_task(task)
            display.add_task(progress.phase, total=progress.total, text="")
        text = clock.describe(progress, console.width - len(f"{progress.phase}  100% ") - bar_width)
        display.update(display.task_ids[0], completed=progress.done, text=text)

    with display:
        yield draw
