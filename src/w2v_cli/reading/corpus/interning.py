"""A `lexicon.ChunkTable` that is compiled by Numba, and lets other threads run meanwhile.

It is a hash table from a chunk's bytes to its number. A chunk's *head* is its first sixteen bytes,
read as two 64-bit numbers and padded with zeros. Most chunks are shorter than that, so comparing
two numbers settles whether they are equal. If a chunk's slot is taken, the next slot is tried.

In the kernels, indexing with an unsigned np.uintp spares Numba its check for a negative index.
"""

from typing import NamedTuple

import numpy as np

from w2v_cli.base.arrays import Array, Ints
from w2v_cli.base.jit import helper, kernel

_SPACE, _FIRST_MARKER = 0x20, 0xFE
_GOLDEN = np.uint64(0x9E3779B97F4A7C15)
"""2**64 over the golden ratio. Multiplying by it spreads similar numbers over the table."""
_HEAD = 16
_HEAD_MASKS = np.frombuffer(
    b"".join((b"\xff" * length).ljust(_HEAD, b"\0") for length in range(_HEAD + 1)), np.uint64
).reshape(-1, 2)
_STRETCH = 2048
"""Bytes that are taken at a time, so that what is noted of their chunks stays in the cache."""


class _Text(NamedTuple):
    codes: Array
    eights: Array
    """uint64: the eight bytes from each place in the text on."""

    @classmethod
    def of(cls, block: bytes, translation: bytes) -> "_Text":
        text = np.empty(len(block) + 1 + _HEAD, np.uint8)
        _translate(np.frombuffer(block, np.uint8), np.frombuffer(translation, np.uint8), text)
        return cls(text[:-_HEAD], np.ndarray(len(text) - 7, np.uint64, text.data, strides=(1,)))


class _Notes(NamedTuple):
    """Where a stretch has spaces and markers, and then something for each of its chunks."""

    gaps: Ints
    starts: Ints
    ends: Ints
    heads: Array
    slots: Ints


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
    def __init__(self, capacity: int = 1 << 18) -> None:
        """`capacity` is a power of two, and doubles whenever the table is full."""
        self._table, self._size = _Table.empty(capacity), 0
        gaps, starts, ends, slots = np.zeros((4, _STRETCH + 2), np.int64)
        self._notes = _Notes(gaps, starts, ends, np.zeros((_STRETCH + 2, 2), np.uint64), slots)

    def intern(self, block: bytes, translation: bytes) -> tuple[bytes, Ints]:
        known, numbers = self._table.starts[self._size], np.empty(len(block), np.int32)
        text = _Text.of(block, translation)
        while (count := self._insert(text, numbers)) < 0:
            self._grow()
        return self._table.names[known : self._table.starts[self._size]].tobytes(), numbers[:count]

    def expand(self, numbers: Ints, spellings: Ints, bounds: Ints) -> Ints:
        ids = np.empty(len(numbers) * 9 // 8, np.int32)
        if (count := _expand(numbers, spellings, bounds, ids)) > len(ids):
            ids = np.empty(count, np.int32)
            _expand(numbers, spellings, bounds, ids)
        return ids[:count]

    def _insert(self, text: _Text, numbers: Ints) -> int:
        # Leave room for the worst case, in which each byte is a new chunk and gains a space.
        known = self._table.names[: self._table.starts[self._size]]
        if len(self._table.names) < (needed := len(known) + 2 * len(text.codes)):
            self._table = self._table._replace(names=np.empty(needed + len(known), np.uint8))
            self._table.names[: len(known)] = known
        count, self._size = _intern(
            text, _HEAD_MASKS, self._notes, numbers, self._table, self._size
        )
        return count

    def _grow(self) -> None:
        """Double the table, and insert the known chunks in order, so each keeps its number."""
        names = self._table.names[: self._table.starts[self._size]]
        numbers = np.empty(self._size, np.int32)
        self._table, self._size = _Table.empty(2 * len(self._table.heads)), 0
        self._insert(_Text.of(names.tobytes(), bytes(range(256))), numbers)


@kernel
def _translate(block: Array, translation: Array, text: Array) -> None:
    """`bytes.translate`, which would hold up the other threads, and then spaces to the end."""
    for at in range(len(block)):
        text[at] = translation[block[at]]
    for at in range(len(block), len(text)):
        text[at] = _SPACE


@kernel
def _intern(
    text: _Text, masks: Array, notes: _Notes, numbers: Ints, table: _Table, size: int
) -> tuple[int, int]:
    """Number each chunk. Returns how many there are, or −1 if the table is full, and its size."""
    count = start = 0
    for first in range(0, len(text.codes), _STRETCH):
        found, start = _find_chunks(text.codes, first, start, notes)
        _find_slots(text, found, masks, notes, table, numbers[count:])
        for index in range(found):
            if numbers[np.uintp(count + index)] < 0:
                number = _search(text, notes, index, table, size)
                if number == len(table.heads):
                    return -1, size
                numbers[count + index], size = number, max(size, number + 1)
        count += found
    return count, size


@helper
def _find_chunks(text: Array, first: int, start: int, notes: _Notes) -> tuple[int, int]:
    """Note the chunks that end in this stretch. Returns their number, and where the next starts.

    Each place is noted, and the next overwrites it unless it counts. That needs no branch.
    """
    gaps = found = 0
    for at in range(first, min(first + _STRETCH, len(text))):
        notes.gaps[np.uintp(gaps)], byte = at, text[np.uintp(at)]
        gaps += (byte == _SPACE) | (byte >= _FIRST_MARKER)
    for gap in notes.gaps[:gaps]:
        notes.starts[np.uintp(found)], notes.ends[np.uintp(found)] = start, gap
        found, start = found + (start < gap), gap + 1
        if text[np.uintp(gap)] != _SPACE:  # a marker is a chunk of its own
            notes.starts[found], notes.ends[found] = gap, gap + 1
            found += 1
    return found, start


@helper
def _find_slots(
    text: _Text, found: int, masks: Array, notes: _Notes, table: _Table, numbers: Ints
) -> None:
    """Number each short chunk that is in its first slot, and give the others −1.

    In loops with no branch, the reads of many chunks overlap.
    """
    for index in range(found):
        start, end = notes.starts[index], notes.ends[index]
        mask = masks[np.uintp(min(end - start, _HEAD))]
        first = notes.heads[index, 0] = text.eights[np.uintp(start)] & mask[0]
        second = notes.heads[index, 1] = text.eights[np.uintp(start + 8)] & mask[1]
        code = _mix(first) ^ second
        for at in range(start + _HEAD, end):
            code = _mix(code) + text.codes[at]
        notes.slots[index] = np.int64(_mix(code)) & len(table.slots) - 1
    for index in range(found):
        numbers[index] = table.slots[np.uintp(notes.slots[index])]
    for index in range(found):
        head = table.heads[np.uintp(max(0, numbers[index]))]
        is_alike = (head[0] == notes.heads[index, 0]) & (head[1] == notes.heads[index, 1])
        is_short = notes.ends[index] - notes.starts[index] < _HEAD
        numbers[index] |= np.int32(is_alike & is_short) - 1


@helper
def _is(text: _Text, notes: _Notes, index: int, table: _Table, number: int) -> bool:
    head, start, end = table.heads[np.uintp(number)], notes.starts[index], notes.ends[index]
    is_alike = (head[0] == notes.heads[index, 0]) & (head[1] == notes.heads[index, 1])
    return bool(is_alike) and (
        end - start < _HEAD or _equal(text.codes[start:end], table.names[table.starts[number] :])
    )


@helper
def _search(text: _Text, notes: _Notes, index: int, table: _Table, size: int) -> int:
    """The chunk's number. A new one gets `size`, and is added if there is room."""
    slot = notes.slots[index]
    while table.slots[slot] >= 0:
        if _is(text, notes, index, table, table.slots[slot]):
            return int(table.slots[slot])
        slot = slot + 1 & len(table.slots) - 1
    if size < len(table.heads):
        chunk = text.codes[notes.starts[index] : notes.ends[index]]
        table.slots[slot] = size
        table.heads[size, 0], table.heads[size, 1] = notes.heads[index, 0], notes.heads[index, 1]
        _append(chunk, table.names[table.starts[size] :])
        table.starts[size + 1] = table.starts[size] + len(chunk) + 1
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
