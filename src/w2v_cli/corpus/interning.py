"""A faster `chunks.PlainTable`, compiled by Numba, which lets other threads run meanwhile.

It is a hash table from a chunk's bytes to its number. A chunk's *head* is its first sixteen bytes,
read as two 64-bit numbers and padded with zeros. Most chunks are shorter than that, so comparing
two numbers settles whether they are equal. If a chunk's slot is taken, the next slot is tried.

In the kernels, indexing with an unsigned np.uintp spares Numba its check for a negative index.
"""

from typing import NamedTuple

import numpy as np

from w2v_cli.arrays import Array, Ints
from w2v_cli.jit import helper, kernel

_SPACE, _FIRST_MARKER = 0x20, 0xFE
_GOLDEN = np.uint64(0x9E3779B97F4A7C15)
"""2**64 over the golden ratio. Multiplying by it spreads similar numbers over the table."""
_HEAD = 16
_HEAD_MASKS = np.frombuffer(
    b"".join((b"\xff" * length).ljust(_HEAD, b"\0") for length in range(_HEAD + 1)), np.uint64
).reshape(-1, 2)


class _Chunks(NamedTuple):
    text: Array
    eights: Array
    """uint64: the eight bytes from each place in the text on."""
    starts: Ints
    ends: Ints

    @classmethod
    def of(cls, block: bytes) -> "_Chunks":
        text = np.frombuffer(b" %b%b" % (block, b" " * _HEAD), np.uint8)
        in_chunk = text != _SPACE
        joins = in_chunk & (text < _FIRST_MARKER)  # a marker is a chunk of its own
        joined = joins[:-1] & joins[1:]
        starts, ends = (np.flatnonzero(side > joined) + 1 for side in (in_chunk[1:], in_chunk[:-1]))
        return cls(
            text, np.ndarray(len(text) - 7, np.uint64, text.data, strides=(1,)), starts, ends
        )


class _Table(NamedTuple):
    slots: Ints
    """A chunk's number, or −1 where the slot is free."""
    heads: Array
    """By number. Frequent chunks come early, so their heads lie together in the cache."""
    names: Array
    """The bytes of every known chunk, in order of number, each followed by a space."""
    starts: Ints
    """Where each chunk starts in `names`."""

    @classmethod
    def empty(cls, capacity: int) -> "_Table":
        slots, heads = np.full(2 * capacity, -1, np.int32), np.empty((capacity, 2), np.uint64)
        return cls(slots, heads, np.empty(0, np.uint8), np.zeros(capacity + 1, np.int64))


class CompiledTable:
    def __init__(self, capacity: int = 1 << 19) -> None:
        """`capacity` is a power of two, and doubles whenever the table might outgrow it."""
        self._table, self._size = _Table.empty(capacity), 0

    def intern(self, block: bytes) -> tuple[list[bytes], Ints]:
        """The chunks that are new, and the number of every chunk of the block."""
        chunks, known = _Chunks.of(block), self._table.starts[self._size]
        while self._size + len(chunks.starts) > len(self._table.heads):
            self._grow()
        numbers = self._insert(chunks)
        return self._table.names[known : self._table.starts[self._size]].tobytes().split(), numbers

    @staticmethod
    def expand(numbers: Ints, spellings: Ints, bounds: Ints) -> Ints:
        """`spellings[bounds[n] : bounds[n + 1]]` for each of the numbers, end to end."""
        ids = np.empty(2 * len(numbers), np.int32)
        if (count := _expand(numbers, spellings, bounds, ids)) > len(ids):
            ids = np.empty(count, np.int32)
            _expand(numbers, spellings, bounds, ids)
        return ids[:count]

    def _insert(self, chunks: _Chunks) -> Ints:
        # Leave room for the worst case, in which each byte is a new chunk and gains a space.
        known = self._table.names[: self._table.starts[self._size]]
        if len(self._table.names) < (needed := len(known) + 2 * len(chunks.text)):
            self._table = self._table._replace(names=np.empty(2 * needed, np.uint8))
            self._table.names[: len(known)] = known
        numbers = np.empty(len(chunks.starts), np.int32)
        self._size = _intern(chunks, _HEAD_MASKS, numbers, self._table, self._size)
        return numbers

    def _grow(self) -> None:
        """Double the table, and insert the known chunks in order, so each keeps its number."""
        names = self._table.names[: self._table.starts[self._size]].tobytes()
        self._table, self._size = _Table.empty(2 * len(self._table.heads)), 0
        self._insert(_Chunks.of(names))


@kernel
def _intern(chunks: _Chunks, masks: Array, numbers: Ints, table: _Table, size: int) -> int:
    """Number each chunk, and return the table's new size."""
    slots, heads, names, starts = table
    for index in range(len(numbers)):
        start, end = chunks.starts[index], chunks.ends[index]
        mask = masks[np.uintp(min(end - start, _HEAD))]
        first = chunks.eights[np.uintp(start)] & mask[0]
        second = chunks.eights[np.uintp(start + 8)] & mask[1]
        code = _mix(first) ^ second
        for at in range(start + _HEAD, end):
            code = _mix(code) + chunks.text[at]
        slot, chunk = np.int64(_mix(code)), chunks.text[start:end]
        while True:
            slot &= len(slots) - 1
            number = slots[np.uintp(slot)]
            if number < 0:
                number, size = size, size + 1
                slots[slot], heads[number, 0], heads[number, 1] = number, first, second
                _append(chunk, names[starts[number] :])
                starts[size] = starts[number] + len(chunk) + 1
            head = heads[np.uintp(number)]
            is_alike = (head[0] == first) & (head[1] == second)
            if is_alike and (end - start < _HEAD or _equal(chunk, names[starts[number] :])):
                break
            slot += 1
        numbers[index] = number
    return size


@kernel
def _expand(numbers: Ints, spellings: Ints, bounds: Ints, ids: Ints) -> int:
    """Fill `ids` as far as it has room, and return how much room was needed."""
    count = 0
    for number in numbers:
        start, end = bounds[np.uintp(number)], bounds[np.uintp(number + 1)]
        if end - start == 1 and count < len(ids):  # by far the commonest case
            ids[np.uintp(count)] = spellings[np.uintp(start)]
        elif count + end - start <= len(ids):
            for offset in range(end - start):
                ids[count + offset] = spellings[start + offset]
        count += end - start
    return count


@helper
def _mix(code: np.uint64) -> np.uint64:
    """A product's upper bits depend on the most, so they are folded into the lower ones."""
    code *= _GOLDEN
    return code ^ code >> np.uint64(36)


@helper
def _append(chunk: Array, name: Array) -> None:
    for offset, byte in enumerate(chunk):
        name[offset] = byte
    name[len(chunk)] = _SPACE


@helper
def _equal(chunk: Array, name: Array) -> bool:
    """Whether `name` starts with this chunk and then a space."""
    for offset in range(len(chunk)):
        if name[offset] != chunk[offset]:
            return False
    return bool(name[len(chunk)] == _SPACE)
