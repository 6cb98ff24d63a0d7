"""Progress as bars for a terminal, or as occasional lines for a log."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from w2v_cli.base.progress import Clock, OnProgress, Progress

_SECONDS_BETWEEN_LINES = 10


class Lines:
    def __init__(self, write: Callable[[str], None]) -> None:
        self._write, self._clock, self._last = write, Clock(), time.monotonic()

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
    clock = Clock()

    def draw(progress: Progress) -> None:
        if not display.tasks or display.tasks[0].description != progress.phase:
            for task in display.task_ids:
                display.remove_task(task)
            display.add_task(progress.phase, total=progress.total, text="")
        text = clock.describe(progress, console.width - len(f"{progress.phase}  100% ") - bar_width)
        display.update(display.task_ids[0], completed=progress.done, text=text)

    with display:
        yield draw
