"""Turning blocks of chunks into token ids, on any number of threads.

Each thread numbers the chunks of its blocks in a table of its own. Only those that are new to it
go to the table that all share, and only those that are new there go to the tokenizer.
"""

import threading
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain, count
from typing import Protocol

import numpy as np

from w2v_cli.base.arrays import Ints
from w2v_cli.base.jit import numba_works
from w2v_cli.base.threads import ordered_map
from w2v_cli.reading.corpus.chunks import (
    BREAK,
    DOCUMENT_END,
    INNER_SPACE,
    MARKER_BYTES,
    separator_table,
    too_long,
)
from w2v_cli.reading.text.tokens import MAX_TOKEN_LENGTH, TextRules

_SPACE, _AS_IT_IS = ord(" "), bytes(range(256))
_WORTH_COMPILING = 1_000_000
"""A text of fewer bytes is read sooner in Python than Numba can be imported."""
_MOST_OF_A_THREAD = 1 << 18
"""A thread starts a new table when its own has so many chunks, which bounds the memory."""


class ChunkTable(Protocol):
    """Gives each distinct chunk a number, in the order in which they first occur."""

    def intern(self, block: bytes, translation: bytes) -> tuple[bytes, Ints]:
        """The chunks that are new, each followed by a space, and the number of every chunk.

        The chunks are those of `block.translate(translation)`.
        """

    def expand(self, numbers: Ints, spellings: Ints, bounds: Ints) -> Ints:
        """`spellings[bounds[n] : bounds[n + 1]]` for each of the numbers, end to end."""


class PlainTable:
    """A `ChunkTable` that needs no compiler."""

    def __init__(self) -> None:
        self._numbers: dict[bytes, int] = {}

    def intern(self, block: bytes, translation: bytes) -> tuple[bytes, Ints]:
        block = block.translate(translation)
        for marker in MARKER_BYTES:
            block = block.replace(marker, b" %b " % marker)
        chunks = block.split()
        new = [chunk for chunk in dict.fromkeys(chunks) if chunk not in self._numbers]
        self._numbers.update(zip(new, count(len(self._numbers))))
        numbers = np.fromiter(map(self._numbers.__getitem__, chunks), np.int32, len(chunks))
        return b" ".join([*new, b""]), numbers

    def expand(self, numbers: Ints, spellings: Ints, bounds: Ints) -> Ints:
        starts = bounds.take(numbers)
        lengths = bounds[1:].take(numbers) - starts
        index = np.repeat(starts - np.cumsum(lengths, dtype=np.int32) + lengths, lengths)
        ids: Ints = spellings.take(index + np.arange(len(index), dtype=np.int32))
        return ids


class _Growing:
    """An int32 array that is added to."""

    def __init__(self, *first: int) -> None:
        self.array = self._room = np.array(first, np.int32)

    def extend(self, more: Ints) -> None:
        size = len(self.array) + len(more)
        if size > len(self._room):
            self._room = np.resize(self.array, 2 * size)
        self._room[len(self.array) : size] = more
        self.array = self._room[:size]


class _Speller:
    """Remembers each chunk's spelling, which is its tokens' ids, and asks for those of new ones."""

    def __init__(self, table: ChunkTable, ask: Callable[[bytes], tuple[Ints, Ints]]) -> None:
        self._table, self._ask = table, ask
        self._failure: BaseException | None = None
        table.intern(b"".join(MARKER_BYTES), _AS_IT_IS)
        # Chunk i is spelt ids[bounds[i] : bounds[i + 1]].
        self._ids, self._bounds = _Growing(BREAK, DOCUMENT_END), _Growing(0, 1, 2)

    def __len__(self) -> int:
        return len(self._bounds.array) - 1

    def encode(self, block: bytes, translation: bytes) -> Ints:
        return self._expand(self._numbers(block, translation))

    def spell(self, chunks: bytes) -> tuple[Ints, Ints]:
        """The ids of the chunks' tokens, and how many each chunk has."""
        numbers, bounds = self._numbers(chunks, _AS_IT_IS), self._bounds.array
        return self._expand(numbers), bounds[numbers + 1] - bounds[numbers]

    def _numbers(self, block: bytes, translation: bytes) -> Ints:
        if self._failure:  # the table has chunks with no spelling, and kernels check no bounds
            raise self._failure
        try:
            new, numbers = self._table.intern(block, translation)
            if new:
                ids, lengths = self._ask(new)
                self._bounds.extend(len(self._ids.array) + np.cumsum(lengths))
                self._ids.extend(ids)
        except BaseException as failure:
            self._failure = failure
            raise
        return numbers

    def _expand(self, numbers: Ints) -> Ints:
        return self._table.expand(numbers, self._ids.array, self._bounds.array)


class Lexicon:
    """Gives each distinct token an id. Ids follow the threads' timing, but no result does."""

    def __init__(self, rules: TextRules) -> None:
        self._rules = rules.before_lemmas
        self._names: list[bytes] = []
        # A chunk of ASCII letters and digits is one token, and needs no tokenizer.
        plain = (code for code in range(128) if chr(code).isalnum() or code == _SPACE)
        self._needs_tokenizer = np.ones(256, bool)
        self._needs_tokenizer[list(plain)] = False
        self._needs_tokenizer[ord("I")] = self._rules.dotless_i

    def tokens(self) -> list[str]:
        """Every token so far, by id."""
        return _as_lines(b"".join(self._names)).split("\n")[:-1]

    def encode(self, blocks: Iterator[bytes], threads: int) -> Iterator[Ints]:
        """The token ids and markers of each block from `cut_blocks`. Call it only once."""
        first, separators = next(blocks), separator_table(self._rules)
        new_table: type[ChunkTable] = PlainTable
        if len(first) >= _WORTH_COMPILING and numba_works():
            from w2v_cli.reading.corpus.interning import CompiledTable as new_table
        else:
            threads = 1
        lock, own = threading.Lock(), threading.local()
        shared = _Speller(new_table(), partial(self._spell, tokens=new_table()))

        def ask_shared(chunks: bytes) -> tuple[Ints, Ints]:
            with lock:
                return shared.spell(chunks)

        def encoded(block: bytes) -> Ints:
            if threads == 1:
                return shared.encode(block, separators)
            if not vars(own) or len(own.speller) > _MOST_OF_A_THREAD:
                own.speller = _Speller(new_table(), ask_shared)
            ids: Ints = own.speller.encode(block, separators)
            return ids

        yield from ordered_map(encoded, chain([first], blocks), threads)

    def _spell(self, chunks: bytes, tokens: ChunkTable) -> tuple[Ints, Ints]:
        """Tokenise chunks that no thread has seen. The easy ones are never decoded."""
        text = np.frombuffer(chunks, np.uint8)
        ends = np.flatnonzero(text == _SPACE) + 1
        sizes = np.diff(ends, prepend=0)
        is_hard = sizes > MAX_TOKEN_LENGTH
        is_hard[np.searchsorted(ends, np.flatnonzero(self._needs_tokenizer[text]), "right")] = True
        in_hard = is_hard.repeat(sizes)
        found, counts = self._rules.split_chunks(_as_lines(text[in_hard].tobytes()))
        if len(longest := max(found, key=len, default="")) > MAX_TOKEN_LENGTH:
            raise too_long(longest)
        spelt = "\n".join(found).encode().replace(b" ", INNER_SPACE).replace(b"\n", b" ")
        new, in_two_parts = tokens.intern(text[~in_hard].tobytes() + spelt, _AS_IT_IS)
        self._names.append(new)
        lengths = np.ones(len(ends), np.int32)
        lengths[is_hard] = counts
        ids = np.empty_like(in_two_parts)
        ids[np.argsort(is_hard.repeat(lengths), kind="stable")] = in_two_parts
        return ids, lengths


def _as_lines(chunks: bytes) -> str:
    return chunks.replace(b" ", b"\n").replace(INNER_SPACE, b" ").decode()
