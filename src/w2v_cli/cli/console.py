"""Standard error: notes, warnings, errors and progress."""

import logging
import sys
import time
from contextlib import ExitStack
from functools import cached_property
from typing import Any

from w2v_cli.base.messages import log, printable
from w2v_cli.base.progress import Clock, Progress, watching

_SECONDS_BETWEEN_LINES = 10
_showing = ExitStack()


class _Handler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        _say(("Warning: " if record.levelno >= logging.WARNING else "") + record.getMessage())


_handler = _Handler()


def start(quiet: bool) -> None:
    """Show what the library logs."""
    log.setLevel(logging.WARNING if quiet else logging.INFO)
    log.addHandler(_handler)
    log.propagate = False


def error(message: str) -> None:
    _say(f"Error: {message}")


def _say(message: str) -> None:
    print(printable(message), file=sys.stderr)


def show_progress() -> ExitStack:
    """From now until the block ends. Whatever prints results must call `end_progress` first."""
    if log.isEnabledFor(logging.INFO):
        _showing.enter_context(watching(_Bar() if sys.stderr.isatty() else _Lines()))
    return _showing


def end_progress() -> None:
    _showing.close()


class _Lines:
    """A line now and then, for a log."""

    def __init__(self) -> None:
        self._clock, self._last = Clock(), time.monotonic()

    def __call__(self, progress: Progress) -> None:
        text = self._clock.describe(progress)
        if time.monotonic() - self._last >= _SECONDS_BETWEEN_LINES:
            self._last = time.monotonic()
            share = f" {progress.done / progress.total:.0%}" if progress.total else ""
            log.info(f"{progress.phase}{share}  {text}".rstrip())


class _Bar:
    """For the phase in hand. A quick query has none, and so does not import rich."""

    def __init__(self) -> None:
        self._clock = Clock()

    def __call__(self, progress: Progress) -> None:
        display = self._display
        if not display.tasks or display.tasks[0].description != progress.phase:
            for task in display.task_ids:
                display.remove_task(task)
            display.add_task(progress.phase, total=progress.total, text="")
        taken = len(f"{progress.phase}  100% ") + display.columns[1].bar_width
        text = self._clock.describe(progress, display.console.width - taken)
        display.update(display.task_ids[0], completed=progress.done, text=text)

    @cached_property
    def _display(self) -> Any:
        from rich import progress as rich
        from rich.console import Console
        from rich.table import Column

        console = Console(stderr=True)
        display = rich.Progress(
            rich.TextColumn("{task.description}", markup=False),
            rich.BarColumn(14 if console.width >= 76 else 5),
            rich.TaskProgressColumn(),
            rich.TextColumn("{task.fields[text]}", markup=False, table_column=Column(no_wrap=True)),
            console=console,
            transient=True,
            redirect_stdout=False,
        )
        return _showing.enter_context(display)
