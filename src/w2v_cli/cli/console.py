"""Standard error: notes, warnings, errors and progress."""

import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from w2v_cli.cli.output import printable
from w2v_cli.progress import OnProgress, ignore_progress

_log = logging.getLogger("w2v_cli")


class _Handler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        _say(("Warning: " if record.levelno >= logging.WARNING else "") + record.getMessage())


_handler = _Handler()


def start(quiet: bool) -> None:
    """Show what the library logs."""
    _log.setLevel(logging.WARNING if quiet else logging.INFO)
    _log.addHandler(_handler)
    _log.propagate = False


def note(message: str) -> None:
    _log.info(message)


def warn(message: str) -> None:
    _log.warning(message)


def error(message: str) -> None:
    _say(f"Error: {message}")


def _say(message: str) -> None:
    print(printable(message), file=sys.stderr)


@contextmanager
def show_progress() -> Iterator[OnProgress]:
    """A callback that draws bars on a terminal, and elsewhere writes a line now and then."""
    if not _log.isEnabledFor(logging.INFO):
        yield ignore_progress
        return
    from w2v_cli.cli import progress_display

    if sys.stderr.isatty():
        with progress_display.bars() as callback:
            yield callback
    else:
        yield progress_display.Lines(note)
