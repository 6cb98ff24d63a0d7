"""The compiled twin of `chunks.intern_plainly`: one pass through a hash table, without the GIL."""

import numpy as np

from w2v_cli.arrays import Array, Ints
from w2v_cli.jit import helper, kernel

_SPACE, _FIRST_MARKER = 0x20, 0xFE


def intern_compiled(block: bytes) -> tuple[list[bytes], Ints]:
    # Sized for the worst block. Pages that are never touched cost nothing.
    size = len(block) + 2
    slots = np.zeros(1 << (size // 2).bit_length(), np.int32)
    names, starts = np.empty(size + 4, np.uint8), np.zeros(size, np.int32)
    occurrences = np.empty(size, np.int32)
    text = np.frombuffer(block + b" ", np.uint8)
    count, used = _intern(text, slots, names, starts, occurrences)
    return names[:used].tobytes().split(), occurrences[:count]


@kernel
def _intern(
    text: Array, slots: Ints, names: Array, starts: Ints, occurrences: Ints
) -> tuple[int, int]:
    """A slot holds a chunk's index plus one. `names` holds the chunks, each before a space."""
    count = distinct = end = 0
    mask = len(slots) - 1
    while end < len(text):
        start, code = end, np.int64(text[end])
        end += 1
        if code == _SPACE:
            continue
        if code < _FIRST_MARKER:
            while text[end] != _SPACE and text[end] < _FIRST_MARKER:
                code = code * 131 + text[end]
                end += 1
        slot = (code * 0x2545F4914F6CDD1D >> 36) & mask
        while slots[slot] and not _equal(text, start, end, names, starts[slots[slot] - 1]):
            slot = (slot + 1) & mask
        if not slots[slot]:
            at = starts[distinct]
            for offset in range(end - start):
                names[at + offset] = text[start + offset]
            names[at + end - start] = _SPACE
            distinct += 1
            slots[slot], starts[distinct] = distinct, at + end - start + 1
        occurrences[count] = slots[slot] - 1
        count += 1
    return count, starts[distinct]


@helper
def _equal(text: Array, start: int, end: int, names: Array, at: int) -> bool:
    for offset in range(end - start):
        if names[at + offset] != text[start + offset]:
            return False
    return bool(names[at + end - start] == _SPACE)
