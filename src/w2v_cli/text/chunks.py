"""Tokenising at speed: cut the text at ASCII separators, and read each distinct chunk once.

A chunk such as `l’été` is handed to `TextRules.split` the first time that it is met, and then
looked up. The result is what `split` would give for the whole text.
"""

import threading
from collections.abc import Iterable, Iterator
from itertools import repeat

import numpy as np

from w2v_cli.arrays import Ints
from w2v_cli.errors import DataError
from w2v_cli.jit import numba_works
from w2v_cli.text.documents import END_OF_DOCUMENT
from w2v_cli.text.tokens import MAX_TOKEN_LENGTH, TextRules

BREAK = -1
DOCUMENT_END = -2
BLOCK = 4 << 20
_WORTH_COMPILING = 1 << 20
# Two bytes that UTF-8 never uses stand for the markers, so that each is a chunk of its own.
_BREAK_BYTE, _DOCUMENT_END_BYTE = b"\xff", b"\xfe"
_UNKNOWN = -3
_IMPORTING = threading.Lock()


def cut_blocks(pieces: Iterable[str], rules: TextRules, size: int = BLOCK) -> Iterator[bytes]:
    """UTF-8 with every ASCII separator made a space, in blocks that end between chunks."""
    table = _separator_table(rules)
    held: list[bytes] = []
    length = 0
    for piece in pieces:
        held.append(piece.encode(errors="replace"))  # JSON can spell half a surrogate pair
        length += len(held[-1])
        if length >= size:
            block = b"".join(held).translate(table)
            end = max(map(block.rfind, (b" ", _BREAK_BYTE, _DOCUMENT_END_BYTE))) + 1
            if len(block) - end > BLOCK:
                raise too_long(block[end:].decode(errors="ignore"))
            yield block[:end]
            held, length = [block[end:]], 0
    yield b"".join(held).translate(table)


def _separator_table(rules: TextRules) -> bytes:
    table = bytearray(range(256))
    for code in range(128):
        letter = chr(code)
        joins = letter.isalnum() or letter == "_"
        separates = letter.isspace() if rules.tokenizer == "whitespace" else not joins
        table[code] = ord(" " if separates else rules.normalise(letter))
    table[ord("\n")], table[ord(END_OF_DOCUMENT)] = _BREAK_BYTE[0], _DOCUMENT_END_BYTE[0]
    return bytes(table)


def too_long(token: str) -> DataError:
    return DataError(
        f"The text has a token longer than the limit of {MAX_TOKEN_LENGTH:,} characters, which "
        f"starts {token[:40]!r}. Remove it, or put spaces between its words."
    )


def intern_plainly(block: bytes) -> tuple[list[bytes], Ints]:
    """The distinct chunks in order of appearance, and for each chunk its index among them."""
    for marker in (_BREAK_BYTE, _DOCUMENT_END_BYTE):
        block = block.replace(marker, b" %b " % marker)
    chunks = block.split()
    index = {chunk: number for number, chunk in enumerate(dict.fromkeys(chunks))}
    return list(index), np.fromiter(map(index.__getitem__, chunks), np.int32, len(chunks))


def _intern(block: bytes) -> tuple[list[bytes], Ints]:
    intern = intern_plainly
    with _IMPORTING:  # two threads that import Numba at once can deadlock
        if len(block) >= _WORTH_COMPILING and numba_works():
            from w2v_cli.text.interning import intern_compiled as intern
    return intern(block)


class Lexicon:
    """Numbers tokens as they are met. Threads may meet them in any order: ranks come later."""

    def __init__(self, rules: TextRules) -> None:
        self._rules = rules
        self._ids = {_BREAK_BYTE: BREAK, _DOCUMENT_END_BYTE: DOCUMENT_END}
        self._compounds: dict[bytes, list[int]] = {}
        self._lock = threading.Lock()

    def tokens(self) -> list[str]:
        """Every token so far, by id."""
        return list(map(bytes.decode, list(self._ids)[2:]))

    def id_of(self, token: str) -> int:
        if len(token) > MAX_TOKEN_LENGTH:
            raise too_long(token)
        return self._ids.setdefault(token.encode(errors="replace"), len(self._ids) - 2)

    def encode(self, block: bytes) -> Ints:
        """The token ids and markers of a block from `cut_blocks`."""
        chunks, occurrences = _intern(block)
        with self._lock:
            ids = np.fromiter(map(self._ids.get, chunks, repeat(_UNKNOWN)), np.int32, len(chunks))
            unknown = np.flatnonzero(ids == _UNKNOWN)
            spelt = [self._spell(chunks[index]) for index in unknown.tolist()]
        # Chunk i stands for flat[starts[i]:][:lengths[i]].
        flat = np.concatenate([ids, np.array([i for some in spelt for i in some], np.int32)])
        lengths, starts = np.ones_like(ids), np.arange(len(ids), dtype=np.int32)
        lengths[unknown] = list(map(len, spelt))
        starts[unknown] = len(ids) + np.cumsum(lengths[unknown]) - lengths[unknown]
        return _expand(flat, starts.take(occurrences), lengths.take(occurrences))

    def _spell(self, chunk: bytes) -> list[int]:
        if chunk.isalnum() and len(chunk) <= MAX_TOKEN_LENGTH:  # ASCII only: it is its own token
            return [self._ids.setdefault(chunk, len(self._ids) - 2)]
        if chunk not in self._compounds:
            ids = [self.id_of(token) for token in self._rules.split(chunk.decode())]
            if chunk in self._ids:
                return ids
            self._compounds[chunk] = ids
        return self._compounds[chunk]


def _expand(flat: Ints, starts: Ints, lengths: Ints) -> Ints:
    """`flat[start:start + length]` for each start and length, end to end."""
    ends = np.cumsum(lengths, dtype=np.int32)
    index = np.repeat(starts - ends + lengths, lengths)
    index += np.arange(len(index), dtype=np.int32)
    return flat.take(index)
