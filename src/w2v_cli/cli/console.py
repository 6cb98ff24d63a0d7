"""Standard error: notes, warnings, errors and progress."""

import logging
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from w2v_cli.base.messages import log, printable
from w2v_cli.base.progress import is_watched, watching
from w2v_cli.cli.progress_display import Lines, bars
from w2v_cli.jobs.hub import download_display


class _Handler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        _say(("Warning: " if record.levelno >= logging.WARNING else "") + record.getMessage())


_handler = _Handler()


def start(quiet: bool) -> None:
    """Show what the library logs."""
    log.setLevel(logging.WARNING if quiet else logging.INFO)
    log.addHandler(_handler)
    log.propagate = False
    download_display.set(show_progress)


def error(message: str) -> None:
    _say(f"Error: {message}")


def _say(message: str) -> None:
    print(printable(message), file=sys.stderr)


@contextmanager
def show_progress() -> Iterator[None]:
    """Draw bars on a terminal, and elsewhere write a line now and then."""
    with ExitStack() as stack:
        if log.isEnabledFor(logging.INFO) and not is_watched():
            is_seen = sys.stderr.isatty()
            stack.enter_context(
                watching(stack.enter_context(bars()) if is_seen else Lines(log.info))
            )
        yield
