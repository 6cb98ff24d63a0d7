"""Turning text into token ids quickly.

Running the tokenizer over a whole corpus is slow, and most of a corpus repeats. So the text is
first cut at the ASCII characters that can never be part of a token, which is fast. Each piece is
a *chunk*. Most chunks are one token, but `l’été` is two. The tokenizer (`TextRules.split`) sees
each distinct chunk only once, and the ids of its tokens are looked up from then on. The result is
the same as tokenising the whole text.

Text without spaces hardly repeats, so ICU cuts it beforehand, and each chunk is then one token.

Two *markers* stand among the ids: `BREAK` ends a context, and `DOCUMENT_END` ends a document.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, count
from typing import TYPE_CHECKING

import numpy as np

from w2v_cli.arrays import Ints
from w2v_cli.corpus.documents import END_OF_DOCUMENT
from w2v_cli.errors import DataError
from w2v_cli.jit import numba_works
from w2v_cli.parallel import one_step_ahead
from w2v_cli.text.boundaries import ICU_RUN
from w2v_cli.text.tokens import MAX_TOKEN_LENGTH, TextRules

if TYPE_CHECKING:
    from w2v_cli.corpus.interning import CompiledTable

BREAK = -1
DOCUMENT_END = -2
BLOCK = 1 << 20
MAX_UNBROKEN = 4 << 20
"""Bytes of text without a separator."""
_WORTH_COMPILING = 1_000_000
"""A text of fewer bytes is read sooner in Python than Numba can be imported."""
# Two bytes that UTF-8 never uses stand for the markers, so that each is a chunk of its own.
_BREAK_BYTE, _DOCUMENT_END_BYTE = b"\xff", b"\xfe"
_INNER_SPACE = b"\xfd"
"""A third stands for a space within an item."""
_LINE = re.compile(f"[^\n{END_OF_DOCUMENT}]+")


def cut_blocks(pieces: Iterable[str], rules: TextRules, size: int = BLOCK) -> Iterator[bytes]:
    """UTF-8 with every ASCII separator made a space, in blocks that end between chunks."""
    table = _separator_table(rules)
    if rules.tokenizer == "icu":
        pieces = _segmented(pieces, rules)
    held: list[bytes] = []
    length = 0
    for piece in pieces:
        held.append(piece.encode(errors="replace"))  # JSON can spell half a surrogate pair
        length += len(held[-1])
        if length >= size:
            block = b"".join(held).translate(table)
            end = max(map(block.rfind, (b" ", _BREAK_BYTE, _DOCUMENT_END_BYTE))) + 1
            if len(block) - end > MAX_UNBROKEN:
                raise too_long(block[end:].decode(errors="ignore"))
            yield block[:end]
            held, length = [block[end:]], 0
    yield b"".join(held).translate(table)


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


def _separator_table(rules: TextRules) -> bytes:
    """A `bytes.translate` table: separators become spaces, and ASCII letters get their case."""
    table = bytearray(range(256))
    for code in range(128):
        letter = chr(code)
        joins = letter.isalnum() or letter == "_"
        separates = not joins if rules.tokenizer == "words" else letter.isspace()
        cased = rules.normalise(letter)  # Turkish I has no small letter in ASCII, and so waits
        table[code] = ord(" " if separates else cased if cased.isascii() else letter)
    if rules.tokenizer == "items":
        table = bytearray(bytes.maketrans(b" \t\r\v\f", _INNER_SPACE + b"    "))
    table[ord("\n")], table[ord(END_OF_DOCUMENT)] = _BREAK_BYTE[0], _DOCUMENT_END_BYTE[0]
    return bytes(table)


def too_long(token: str) -> DataError:
    return DataError(
        f"The text has a token longer than the limit of {MAX_TOKEN_LENGTH:,} characters, which "
        f"starts {token[:40]!r}. Remove it, or put spaces between its words."
    )


def _text_of(chunk: bytes) -> str:
    return chunk.replace(_INNER_SPACE, b" ").decode()


class PlainTable:
    """Gives each distinct chunk a number, in the order in which they first occur."""

    def __init__(self) -> None:
        self._numbers: dict[bytes, int] = {}

    def intern(self, block: bytes) -> tuple[list[bytes], Ints]:
        """The chunks that are new, and the number of every chunk of the block."""
        for marker in (_BREAK_BYTE, _DOCUMENT_END_BYTE):
            block = block.replace(marker, b" %b " % marker)
        chunks = block.split()
        new = [chunk for chunk in dict.fromkeys(chunks) if chunk not in self._numbers]
        self._numbers.update(zip(new, count(len(self._numbers))))
        return new, np.fromiter(map(self._numbers.__getitem__, chunks), np.int32, len(chunks))

    @staticmethod
    def expand(numbers: Ints, spellings: Ints, bounds: Ints) -> Ints:
        """`spellings[bounds[n] : bounds[n + 1]]` for each of the numbers, end to end."""
        starts = bounds.take(numbers)
        lengths = bounds[1:].take(numbers) - starts
        index = np.repeat(starts - np.cumsum(lengths, dtype=np.int32) + lengths, lengths)
        ids: Ints = spellings.take(index + np.arange(len(index), dtype=np.int32))
        return ids


def _table_for(first_block: bytes) -> "PlainTable | CompiledTable":
    if len(first_block) < _WORTH_COMPILING or not numba_works():
        return PlainTable()
    from w2v_cli.corpus.interning import CompiledTable

    return CompiledTable()


class Lexicon:
    """Gives each distinct token an id, and remembers which ids each chunk stands for."""

    def __init__(self, rules: TextRules) -> None:
        self._rules = rules
        self._ids = {_BREAK_BYTE: BREAK, _DOCUMENT_END_BYTE: DOCUMENT_END}
        # A chunk's spelling is its tokens' ids: for chunk i, spellings[bounds[i] : bounds[i + 1]].
        self._spellings, self._bounds = np.empty(0, np.int32), np.zeros(1, np.int32)

    def tokens(self) -> list[str]:
        """Every token so far, by id."""
        return list(map(bytes.decode, list(self._ids)[2:]))

    def id_of(self, token: str) -> int:
        if len(token) > MAX_TOKEN_LENGTH:
            raise too_long(token)
        return self._ids.setdefault(token.encode(errors="replace"), len(self._ids) - 2)

    def encode(self, blocks: Iterator[bytes], threads: int) -> Iterator[Ints]:
        """The token ids and markers of each block from `cut_blocks`.

        A second thread numbers the next block's chunks while this one runs Python.
        """
        first = next(blocks)
        table = _table_for(first)
        mapped = one_step_ahead if threads > 1 else map
        for new, numbers in mapped(table.intern, chain([first], blocks)):
            if new:
                self._spell(new)
            yield table.expand(numbers, self._spellings, self._bounds)

    def _spell(self, chunks: list[bytes]) -> None:
        """Tokenise the new chunks, and append their spellings."""
        ids, ends, dotless_i = [], [], self._rules.dotless_i
        for chunk in chunks:
            # A chunk of ASCII letters and digits is one token, and needs no tokenizer.
            plain = chunk.isalnum() and len(chunk) <= MAX_TOKEN_LENGTH
            if (plain and not (dotless_i and b"I" in chunk)) or chunk in (
                _BREAK_BYTE,
                _DOCUMENT_END_BYTE,
            ):
                ids.append(self._ids.setdefault(chunk, len(self._ids) - 2))
            elif self._rules.tokenizer == "icu":  # cut again on its own, a word might fall apart
                ids.append(self.id_of(self._rules.normalise(chunk.decode())))
            else:
                ids.extend(map(self.id_of, self._rules.split(_text_of(chunk))))
            ends.append(len(ids))
        self._bounds = np.append(self._bounds, self._bounds[-1] + np.array(ends, np.int32))
        self._spellings = np.append(self._spellings, np.array(ids, np.int32))
