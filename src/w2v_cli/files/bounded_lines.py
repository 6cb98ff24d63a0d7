"""The lines of a file that is held whole in memory: a table of counts, or a file of queries."""

from w2v_cli.errors import DataError
from w2v_cli.files.sources import Source

MAX_LINES = 1_100_000
"""A spreadsheet may export 1,048,576 rows, most of them empty."""
MAX_CHARACTERS = 100_000_000


def bounded_lines(source: Source, encoding: str, what: str) -> list[str]:
    """Read before any parsing, so that an endless file is refused quickly. `what` names it."""
    lines, characters = [], 0
    for line in source.lines(encoding):
        lines.append(line)
        characters += len(line)
        if len(lines) > MAX_LINES or characters > MAX_CHARACTERS:
            raise DataError(
                f"{source.path} is over the limit of {MAX_LINES:,} lines or {MAX_CHARACTERS:,} "
                f"characters for {what}. Is it the right file?"
            )
    return lines
