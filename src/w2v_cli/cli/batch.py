"""Many queries in one run, where one that fails must not stop the rest."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import chain, groupby

import typer

from w2v_cli.api.answers import OnError
from w2v_cli.api.stdin import stdin_groups
from w2v_cli.cli import console
from w2v_cli.errors import DataError


def with_stdin(words: Iterable[str]) -> Iterator[str]:
    """The words, with the lines of standard input in the place of `-`."""
    return chain.from_iterable(as_they_arrive(words))


def as_they_arrive(words: Iterable[str]) -> Iterator[list[str]]:
    """Like `with_stdin`, in groups. Asking for the next group may mean waiting for it."""
    for is_stdin, group in groupby(words, key=lambda word: word == "-"):
        yield from stdin_groups() if is_stdin else [list(group)]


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
