"""A text's contexts as they were written, for quoting."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from w2v_cli.reading.extraction.wrapping import PARAGRAPH_MARK

_LONGEST = 1 << 17
_OVERLAP = 12_000
"""A longer context comes in parts that overlap, by more than a token or a passage can be long."""


class Stretch(NamedTuple):
    document: str
    source: str
    """The name of its file or row."""
    line: int
    text: str
    own: range
    """A match that starts outside this part of the text belongs to another stretch."""
    path: str
    """Where its file is."""
    cells: tuple[str, ...]
    """In the columns that were asked for."""


class Context(NamedTuple):
    line: int
    paragraph_line: int
    text: str
    own: range


def contexts_of(
    blocks: Iterable[str], by_paragraph: Callable[[str], bool], wanted: Callable[[str], bool]
) -> Iterator[Context]:
    """Each line or paragraph that is `wanted`, and not blank."""
    held, own_from = "", 0
    line = start = paragraph_line = 1
    is_blank = True
    for block in blocks:
        pieces, joins_lines = block.split("\n"), by_paragraph(block)
        for number, piece in enumerate(pieces, 1):
            held += piece
            is_blank = is_blank and (not piece or piece.isspace())
            if len(held) > _LONGEST:
                yield Context(start, paragraph_line, held, range(own_from, len(held) - _OVERLAP))
                start += held.count("\n", 0, len(held) - 2 * _OVERLAP)
                held, own_from = held[-2 * _OVERLAP :], _OVERLAP
            if number == len(pieces):  # the line goes on in the next block
                continue
            line += 1
            ends_paragraph = is_blank or held.endswith(PARAGRAPH_MARK)
            if joins_lines and not ends_paragraph:
                held += "\n"
            else:
                if held and not held.isspace() and wanted(held):
                    yield Context(start, paragraph_line, held, range(own_from, len(held)))
                held, own_from, start = "", 0, line
            paragraph_line, is_blank = line if ends_paragraph else paragraph_line, True
    if held and not held.isspace() and wanted(held):
        yield Context(start, paragraph_line, held, range(own_from, len(held)))
