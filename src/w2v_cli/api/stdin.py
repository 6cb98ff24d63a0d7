"""Queries that arrive on standard input."""

import codecs
import io
from collections.abc import Iterator
from typing import cast

from w2v_cli.errors import DataError
from w2v_cli.files.sources import STDIN, Source

MAX_LINE = 100_000
_BYTES_AT_ONCE = 1 << 16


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
