"""Many queries in one run, where one that fails must not stop the rest."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, groupby, islice

import typer

from w2v_cli.api.answers import OnError
from w2v_cli.api.stdin import stdin_groups
from w2v_cli.cli import console
from w2v_cli.errors import DataError

_MOST_WORDS = 1_000_000


def with_stdin(words: Iterable[str]) -> Iterator[str]:
    """The words, with the lines of standard input in the place of `-`."""
    return chain.from_iterable(as_they_arrive(words))


def all_words(given: Sequence[str]) -> list[str]:
    """Like `with_stdin`, for a job that needs them all at once."""
    words = list(islice(with_stdin(given), _MOST_WORDS + 1))
    if given and not 0 < len(words) <= _MOST_WORDS:
        cause = f"more than the limit of {_MOST_WORDS:,}" if words else "no"
        raise DataError(f"There are {cause} words on standard input.")
    return words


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
