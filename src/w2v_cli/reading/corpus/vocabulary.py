"""Words by rank, with their counts."""

import functools
from collections.abc import Container, Sequence
from dataclasses import dataclass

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
    return Vocabulary([words[index] for index in order.tolist()], counts[order]), ranks
