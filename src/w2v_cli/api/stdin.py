"""Queries that arrive on standard input."""

from collections.abc import Iterator

from w2v_cli.errors import DataError
from w2v_cli.files.sources import STDIN, Source

MAX_LINE = 100_000


def stdin_lines() -> Iterator[str]:
    """The lines that are not blank, trimmed. A pipe is UTF-8 even if the model's file is not."""
    try:
        lines = Source.of(STDIN).lines(longest=MAX_LINE)
        yield from filter(None, (line.strip(" \t\n") for line in lines))
    except DataError as error:
        if not isinstance(error.__cause__, UnicodeError):
            raise
        raise DataError(
            "The queries on standard input are not UTF-8. Convert them first, "
            "such as with: iconv -f cp1252 -t utf-8"
        ) from None
