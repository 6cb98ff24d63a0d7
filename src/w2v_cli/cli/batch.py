"""Many queries in one run, where one that fails must not stop the rest."""

import codecs
import io
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, groupby, islice
from typing import cast

from w2v_cli.base.errors import DataError
from w2v_cli.cli import console
from w2v_cli.jobs.results import OnError
from w2v_cli.reading.files.sources import STDIN, Source

_MOST_WORDS = 1_000_000
MAX_LINE = 100_000
_BYTES_AT_ONCE = 1 << 16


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
        sys.exit(1)


def stdin_groups() -> Iterator[list[str]]:
    """The lines that are not blank, trimmed, in groups of those that have arrived together.

    So a file gives large groups, and a program that waits for each answer gives single lines.
    A pipe is UTF-8 even if the model's file is not.
    """
    try:
        for lines in _arriving(Source.of(STDIN)):
            if group := [trimmed for line in lines if (trimmed := line.strip(" \t"))]:
                yield group
    except DataError as error:
        if not isinstance(error.__cause__, UnicodeError):
            raise
        raise DataError(
            "The queries on standard input are not UTF-8. Convert them first, "
            "such as with: iconv -f cp1252 -t utf-8"
        ) from None


def _arriving(source: Source) -> Iterator[list[str]]:
    """Reads bytes, since a text stream cannot say whether another line would mean waiting."""
    with source.open_text() as text:
        decoder = codecs.getincrementaldecoder(text.encoding)()
        stream, unfinished = cast(io.BufferedReader, text.buffer), ""
        while chunk := stream.read1(_BYTES_AT_ONCE):
            if "\0" in (arrived := unfinished + decoder.decode(chunk)):
                raise source.holds_nul()
            lines = arrived.replace("\r", "\n").split("\n")
            if max(map(len, lines)) > MAX_LINE:
                raise DataError(
                    f"Standard input is over the limit of {MAX_LINE:,} characters for a line. "
                    "Is it the right file?"
                )
            unfinished = lines.pop()
            yield lines
        yield [unfinished + decoder.decode(b"", final=True)]
