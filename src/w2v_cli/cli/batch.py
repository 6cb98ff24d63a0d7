"""Many queries in one run, where one that fails must not stop the rest."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

import typer

from w2v_cli.api.answers import OnError
from w2v_cli.api.stdin import stdin_lines
from w2v_cli.cli import console
from w2v_cli.errors import DataError


def with_stdin(words: Iterable[str]) -> Iterator[str]:
    """The words, with the lines of standard input in the place of `-`."""
    for word in words:
        yield from stdin_lines() if word == "-" else [word]


@contextmanager
def reporting_failures() -> Iterator[OnError]:
    """A callback that shows each failure. If there was one, the block ends with status 1."""
    failed = False

    def show(error: DataError) -> None:
        nonlocal failed
        console.error(str(error))
        failed = True

    yield show
    if failed:
        sys.stdout.flush()  # while a closed pipe can still be passed over in silence
        raise typer.Exit(1)
