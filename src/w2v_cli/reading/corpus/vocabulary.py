"""Words by rank, with their counts."""

import functools
import zlib
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from operator import methodcaller

import numpy as np

from w2v_cli.base.arrays import Ints

DROPPED = -3
_RAREST = 5
"""The minimum count that most tools use."""


@dataclass(frozen=True, eq=False)
class Vocabulary:
    words: list[str]
    """Most frequent first; equal counts in code-point order."""
    counts: Ints
    """int64; 0 where unknown."""
    rare: Ints = field(default_factory=lambda: np.empty(0, np.uint32))
    """The CRC-32 of each word that was dropped as rare, so that a query can say why it is gone."""

    def __len__(self) -> int:
        return len(self.words)

    @functools.cached_property
    def index(self) -> dict[str, int]:
        return dict(zip(self.words, range(len(self.words)), strict=True))

    def estimated_counts(self) -> Ints:
        """The counts or, where another tool kept none, what Zipf's law says of each rank."""
        if self.counts.all():
            return self.counts
        by_rank = _RAREST * len(self) // np.arange(1, len(self) + 1)
        return np.where(self.counts > 0, self.counts, by_rank)

    def was_too_rare(self, word: str) -> bool:
        return next(checksums([word])) in self.rare


def rank_words(
    words: Sequence[str],
    counts: Ints,
    min_count: int = 1,
    max_vocab: int | None = None,
    keep: Container[str] = (),
) -> tuple[Vocabulary, Ints]:
    """The vocabulary, and each given word's rank in it or `DROPPED`.

    Words in `keep` are spared by `min_count`.
    """
    wanted = counts >= min_count
    if keep:
        wanted |= np.array([word in keep for word in words], bool) & (counts > 0)
    alphabetical = np.array(sorted(np.flatnonzero(wanted).tolist(), key=words.__getitem__), int)
    order = alphabetical[np.argsort(-counts[alphabetical], kind="stable")][:max_vocab]
    ranks = np.full(len(words), DROPPED, np.int32)
    ranks[order] = np.arange(len(order))
    dropped = np.flatnonzero((ranks == DROPPED) & (counts > 0)).tolist()
    rare = np.sort(np.fromiter(checksums(map(words.__getitem__, dropped)), np.uint32))
    return Vocabulary([words[index] for index in order.tolist()], counts[order], rare), ranks


def checksums(words: Iterable[str]) -> Iterator[int]:
    return map(zlib.crc32, map(methodcaller("encode", "utf-8", "replace"), words))
