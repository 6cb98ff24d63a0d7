"""The compiled twin of `chunks.PlainTable`: one pass through a hash table, without the GIL."""

import numpy as np

from w2v_cli.arrays import Array, Ints
from w2v_cli.jit import helper, kernel

_SPACE, _FIRST_MARKER = 0x20, 0xFE
_GOLDEN = np.uint64(0x9E3779B97F4A7C15)
_EXACT = 7
"""A code is a number in base 257. Up to this length it is the chunk; a longer one's is negative."""


class CompiledTable:
    def __init__(self, capacity: int = 1 << 19) -> None:
        """`capacity` is a power of two, and doubles when there are so many chunks."""
        self._slots = np.zeros((2 * capacity, 2), np.int64)
        """A chunk's code, or 0 in a free slot, and its number."""
        self._names = np.empty(0, np.uint8)
        """The chunks, each before a space."""
        self._starts = np.zeros(capacity + 1, np.int64)
        self._size = 0

    def intern(self, block: bytes) -> tuple[list[bytes], Ints]:
        known = self._starts[self._size]
        # A marker gains a space. Pages that are never touched cost nothing.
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
        """The names, read again in order, get the numbers that they had."""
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
    for offset in range(len(chunk)):
        if name[offset] != chunk[offset]:
            return False
    return bool(name[len(chunk)] == _SPACE)
