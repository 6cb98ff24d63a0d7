"""Character n-grams, as hashes. A word is first put between `<` and `>`, to mark its ends."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from w2v_cli.base.arrays import Array, Ints
from w2v_cli.base.errors import OptionError
from w2v_cli.base.messages import flag

LONGEST = 20
LONGEST_IN_A_FILE = 100
"""fastText sets no limit of its own."""
_FNV_START_AND_PRIME: dict[Any, tuple[int, int]] = {
    np.uint32: (2166136261, 16777619),
    np.uint64: (14695981039346656037, 1099511628211),
}


class Lengths(NamedTuple):
    """In characters."""

    shortest: int
    longest: int

    @classmethod
    def parse(cls, text: str) -> "Lengths":
        match = re.fullmatch(r"(\d{1,9})(?:(?:\.\.|-)(\d{1,9}))?", text.strip())
        if not match or not 1 <= int(match[1]) <= int(match[2] or match[1]) <= LONGEST:
            raise OptionError(
                f"{flag.ngrams} must be lengths from 1 to {LONGEST}, such as 3..6, not "
                f"{text[:40]!r}."
            )
        return cls(int(match[1]), int(match[2] or match[1]))

    def __str__(self) -> str:
        return f"{self.shortest}..{self.longest}"


def encoded(words: Sequence[str]) -> list[bytes]:
    return [word.encode(errors="replace") for word in words]


def hash_ngrams(words: Sequence[bytes], lengths: Lengths, kind: Any) -> tuple[Ints, Array]:
    """For each n-gram of each UTF-8 word: the word's number, and the n-gram's FNV-1a hash.

    `kind` is np.uint32 or np.uint64. As in fastText, bytes count as signed, and the marks `<` and
    `>` are no n-grams on their own.
    """
    start, prime = map(kind, _FNV_START_AND_PRIME[kind])
    text = np.frombuffer(b"".join(b"<%b>" % word for word in words), np.int8)
    places = np.flatnonzero(text >= -0x40)  # of the characters: the other bytes continue one
    sizes = np.diff(places, append=len(text))
    word_ends = np.searchsorted(places, np.cumsum([len(word) + 2 for word in words]))
    owners = np.repeat(np.arange(len(words), dtype=np.int32), np.diff(word_ends, prepend=0))
    is_mark = np.zeros(len(places), bool)
    is_mark[word_ends - 1] = is_mark[word_ends - np.diff(word_ends, prepend=0)] = True

    # An n-gram starts at every character, and each turn makes them all one character longer.
    lasts, hashes = np.arange(len(places)), np.full(len(places), start)
    found = [(owners[:0], hashes[:0])]
    for length in range(1, lengths.longest + 1):
        hashes = (hashes ^ text[places[lasts]].astype(kind)) * prime
        longer, offset = np.flatnonzero(sizes[lasts] > 1), 1
        while len(longer):
            byte = text[places[lasts[longer]] + offset]
            hashes[longer], offset = (hashes[longer] ^ byte.astype(kind)) * prime, offset + 1
            longer = longer[sizes[lasts[longer]] > offset]
        if length >= lengths.shortest:
            wanted = ~is_mark if length == 1 else slice(None)
            found.append((owners[lasts][wanted], hashes[wanted]))
        can_grow = lasts + 1 < word_ends[owners[lasts]]
        lasts, hashes = lasts[can_grow] + 1, hashes[can_grow]
    all_owners, all_hashes = map(np.concatenate, zip(*found, strict=True))
    return all_owners, all_hashes
