"""A faster `chunks.PlainTable`, compiled by Numba, which lets other threads run meanwhile.

It is a hash table from a chunk's bytes to its number. A chunk's key is its bytes read as the
digits of a number in base 257. Up to seven bytes that number is exact, so equal keys mean equal
chunks. A longer chunk's key may overflow, so it is marked by its sign bit, and its bytes are
compared too. If a key's slot is taken by another chunk, the next slot is tried.
"""

import numpy as np

from w2v_cli.arrays import Array, Ints
from w2v_cli.jit import helper, kernel

_SPACE, _FIRST_MARKER = 0x20, 0xFE
_GOLDEN = np.uint64(0x9E3779B97F4A7C15)
"""2**64 over the golden ratio. Multiplying by it spreads similar keys over the table."""
_EXACT = 7
"""The longest chunk, in bytes, that its key alone identifies."""


class CompiledTable:
    def __init__(self, capacity: int = 1 << 19) -> None:
        """`capacity` is a power of two, and doubles whenever the table holds that many chunks."""
        self._slots = np.zeros((2 * capacity, 2), np.int64)
        """Each row is a chunk's key and its number. A free slot has the key 0."""
        self._names = np.empty(0, np.uint8)
        """The bytes of every known chunk, in order of number, each followed by a space."""
        self._starts = np.zeros(capacity + 1, np.int64)
        """Where each chunk starts in `_names`."""
        self._size = 0

    def intern(self, block: bytes) -> tuple[list[bytes], Ints]:
        """The chunks that are new, and the number of every chunk of the block."""
        known = self._starts[self._size]
        # Leave room for the worst case, in which each byte is a new chunk and gains a space.
        # Memory that is never written to costs nothing.
        if len(self._names) < (needed := known + 2 * len(block) + 2):
            self._names, names = np.empty(2 * needed, np.uint8), self._names
            self._names[:known] = names[:known]
        text, numbers = np.frombuffer(block + b" ", np.uint8), np.empty(len(block), np.int32)
        count = 0
        while len(text):
            table = (self._slots, self._names, self._starts)
            read, found, self._size = _intern(text, numbers[count:], *table, self._size)
            text, count = text[read:], count + found
            if len(text):
                self._grow()
        return self._names[known : self._starts[self._size]].tobytes().split(), numbers[:count]

    def _grow(self) -> None:
        """Double the table, and insert the known chunks in order, so each keeps its number."""
        names = self._names[: self._starts[self._size]].tobytes()
        self._slots = np.zeros((2 * len(self._slots), 2), np.int64)
        self._starts, self._size = np.zeros(len(self._slots) // 2 + 1, np.int64), 0
        table = (self._slots, self._names, self._starts)
        numbers = np.empty(len(self._starts), np.int32)
        _, _, self._size = _intern(np.frombuffer(names, np.uint8), numbers, *table, 0)


@kernel
def _intern(
    text: Array, numbers: Ints, slots: Ints, names: Array, starts: Ints, size: int
) -> tuple[int, int, int]:
    """Read until the table is full. Returns the bytes read, the chunks read, and the new size."""
    # Indexing with an unsigned np.uintp spares Numba its check for a negative index.
    count = end = 0
    mask = len(slots) - 1
    while end < len(text) and size < len(starts) - 1:
        start, first = end, text[np.uintp(end)]
        end += 1
        if first == _SPACE:
            continue
        code = np.uint64(first) + np.uint64(1)
        while first < _FIRST_MARKER and _continues(text[np.uintp(end)]):
            code = code * np.uint64(257) + text[np.uintp(end)] + np.uint64(1)
            end += 1
        chunk, slot = text[start:end], np.int64(code * _GOLDEN >> np.uint64(32)) & mask
        key = np.int64(code | np.uint64(len(chunk) > _EXACT) << np.uint64(63))
        while slots[slot, 0] and not (
            slots[slot, 0] == key and (key > 0 or _equal(chunk, names[starts[slots[slot, 1]] :]))
        ):
            slot = (slot + 1) & mask
        if not slots[slot, 0]:
            name = names[starts[size] :]
            for offset, byte in enumerate(chunk):
                name[offset] = byte
            name[len(chunk)] = _SPACE
            slots[slot, 0], slots[slot, 1] = key, size
            starts[size + 1] = starts[size] + len(chunk) + 1
            size += 1
        numbers[count] = slots[slot, 1]
        count += 1
    return end, count, size


@helper
def _continues(byte: int) -> bool:
    return (byte != _SPACE) & (byte < _FIRST_MARKER)


@helper
def _equal(chunk: Array, name: Array) -> bool:
    """Whether `name` starts with this chunk and then a space."""
    for offset in range(len(chunk)):
        if name[offset] != chunk[offset]:
            return False
    return bool(name[len(chunk)] == _SPACE)
