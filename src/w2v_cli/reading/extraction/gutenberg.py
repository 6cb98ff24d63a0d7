"""Project Gutenberg puts a notice before each book and a licence after it."""

import re
from collections.abc import Iterator
from itertools import chain

_MARKER = re.compile(
    r"\*\*\* ?(START|END) OF (?:THE |THIS )?(?:COPYRIGHTED )?PROJECT GUTENBERG"
    r"(?:[^*]{0,300}\*\*\*|.*)",  # a long title runs on to the next line
    re.IGNORECASE,
)


def without_licence(blocks: Iterator[str]) -> Iterator[str]:
    """Only what lies between the markers, of one book or of several. Other lines become blank."""
    first = next(blocks, "")
    if "***" not in first or not (opening := _MARKER.search(first)):
        yield from chain([first], blocks)
        return
    in_book = opening[1].upper() == "END"
    for block in chain([first], blocks):
        start = 0
        for marker in _MARKER.finditer(block):
            before = block[start : marker.start()]
            yield (before if in_book else _blanked(before)) + _blanked(marker[0])
            in_book, start = marker[1].upper() == "START", marker.end()
        yield block[start:] if in_book else _blanked(block[start:])


def _blanked(text: str) -> str:
    return "\n" * text.count("\n")
