"""Cutting text into chunks, the first step to token ids.

Running the tokenizer over a whole corpus is slow, and most of a corpus repeats. So the text is
first cut at the ASCII characters that can never be part of a token, which is fast. Each piece is
a *chunk*. Most chunks are one token, but `l’été` is two. The tokenizer sees
each distinct chunk only once, and the ids of its tokens are looked up from then on. The result is
the same as tokenising the whole text.

Text without spaces hardly repeats, so ICU cuts it beforehand, and each chunk is then one token.

Two *markers* stand among the ids: `BREAK` ends a context, and `DOCUMENT_END` ends a document.
"""

import re
from collections.abc import Iterable, Iterator

import numpy as np

from w2v_cli.base.errors import DataError
from w2v_cli.reading.corpus.documents import END_OF_DOCUMENT
from w2v_cli.reading.text.boundaries import ADDRESS, ICU_RUN
from w2v_cli.reading.text.decisions import Decisions
from w2v_cli.reading.text.tokens import MAX_TOKEN_LENGTH, TextRules

BREAK = -1
DOCUMENT_END = -2
BLOCK = 1 << 20
MAX_UNBROKEN = 4 << 20
"""Bytes of text without a separator."""
# Two bytes that UTF-8 never uses stand for the markers, so that each is a chunk of its own.
MARKER_BYTES = _BREAK_BYTE, _DOCUMENT_END_BYTE = b"\xff", b"\xfe"
INNER_SPACE = b"\xfd"
"""A third stands for a space within an item."""
_NOT_BLANK = bytes(range(ord(" ") + 1, 256))
_LINE = re.compile(f"[^\n{END_OF_DOCUMENT}]+")


def cut_blocks(
    pieces: Iterable[str], rules: TextRules, size: int = BLOCK, decisions: Decisions | None = None
) -> Iterator[bytes]:
    """UTF-8, in blocks that end between chunks."""
    blocks = _encoded(pieces, rules, size)
    if rules.tokenizer != "words" or not rules.keeps_signs:
        return blocks
    return (_without_addresses(block, decisions or Decisions()) for block in blocks)


def _without_addresses(block: bytes, decisions: Decisions) -> bytes:
    """An address is several chunks, so it must go first. Only what is near a clue is decoded."""
    parts, done, end = [], 0, 0
    for at in sorted(_clues_in(block)):
        if at >= end:
            start = max(end, block.rfind(b" ", end, at))
            end = block.find(b" ", at) % (len(block) + 1)
            cleaned, found = ADDRESS.subn(" ", block[start:end].decode())
            if found:
                parts += [block[done:start], cleaned.encode()]
                done, decisions.had_addresses = end, True
    return b"".join([*parts, block[done:]]) if parts else block


def _clues_in(block: bytes) -> Iterator[int]:
    """Where `ADDRESS_CLUES` may be. One byte is found ten times as fast as several are."""
    for at in _places_of(b"/", block):
        if b"." in (before := block[max(0, at - 5) : at]) or before.endswith(b":"):
            yield at
    yield from (
        at for at in _places_of("…".encode()[-1:], block) if b"ht" in block[max(0, at - 9) : at]
    )
    pairs = np.frombuffer(block, np.uint16, len(block) // 2)  # of three w, two are such a pair
    yield from (2 * np.flatnonzero(pairs | 0x2020 == int.from_bytes(b"ww"))).tolist()
    yield from _places_of(b"__label__", block) if b"_" in block else ()


def _places_of(clue: bytes, block: bytes) -> Iterator[int]:
    at = block.find(clue)
    while at >= 0:
        yield at
        at = block.find(clue, at + 1)


def _encoded(pieces: Iterable[str], rules: TextRules, size: int) -> Iterator[bytes]:
    table, breaks = separator_table(rules), b" " + b"".join(MARKER_BYTES)
    within_chunks = bytes(code for code in range(256) if table[code] not in breaks)
    if rules.tokenizer == "icu":
        pieces = _segmented(pieces, rules)
    held: list[bytes] = []
    length = 0
    for piece in pieces:
        held.append(piece.encode(errors="replace"))  # JSON can spell half a surrogate pair
        length += len(held[-1])
        if length >= size:
            block = b"".join(held)
            whole = block.rstrip(_NOT_BLANK if rules.keeps_signs else within_chunks)
            if len(block) - len(whole) > MAX_TOKEN_LENGTH:  # too long for an address
                whole = block.rstrip(within_chunks)
            if len(rest := block[len(whole) :]) > MAX_UNBROKEN:
                raise too_long(rest.decode(errors="ignore"))
            yield whole
            held, length = [rest], 0
    yield b"".join(held)


def _segmented(pieces: Iterable[str], rules: TextRules) -> Iterator[str]:
    """The text's tokens between spaces, with its ends of lines and of documents."""

    def spaced(text: str) -> str:
        return _LINE.sub(lambda line: f"{' '.join(rules.cut(line[0]))} ", text)

    held = ""
    for piece in pieces:
        unfinished = ICU_RUN.match(piece[::-1])
        if end := len(piece) - (unfinished.end() if unfinished else 0):
            yield spaced(held + piece[:end])
            held = ""
        held += piece[end:]
        if len(held) > MAX_UNBROKEN:
            raise too_long(held)
    yield spaced(held)


def separator_table(rules: TextRules) -> bytes:
    """A `bytes.translate` table: separators become spaces, and ASCII letters get their case."""
    table = bytearray(range(256))
    for code in range(128):
        letter = chr(code)
        joins = letter.isalnum() or letter in ("_#@+" if rules.keeps_signs else "_")
        separates = not joins if rules.tokenizer == "words" else letter.isspace()
        # Turkish I has no small letter in ASCII, and so waits.
        cased = rules.before_lemmas.normalise(letter)
        table[code] = ord(" " if separates else cased if cased.isascii() else letter)
    if rules.of_items:
        table = bytearray(bytes.maketrans(b" \t\r\v\f", INNER_SPACE + b"    "))
    table[ord("\n")], table[ord(END_OF_DOCUMENT)] = _BREAK_BYTE[0], _DOCUMENT_END_BYTE[0]
    return bytes(table)


def too_long(token: str) -> DataError:
    return DataError(
        f"The text has a token longer than the limit of {MAX_TOKEN_LENGTH:,} characters, which "
        f"starts {token[:40]!r}. Remove it, or put spaces between its words."
    )
