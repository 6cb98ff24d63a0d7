"""Each context's last item, which is kept out of training so that it can be predicted."""

from collections.abc import Iterable, Iterator

import numpy as np

from w2v_cli.arrays import Ints
from w2v_cli.corpus.chunks import BREAK


def without_last(blocks: Iterable[Ints]) -> Iterator[Ints]:
    """Drop each id that a marker follows. A block's final id waits to see what follows it."""
    held: Ints = np.empty(0, np.int32)
    for block in blocks:
        ids = np.concatenate([held, block])
        yield ids[:-1][(ids[:-1] < 0) | (ids[1:] >= 0)]
        held = ids[-1:]
    yield held


def last_two(blocks: Iterable[Ints]) -> Ints:
    """contexts × 2: each one's last id but one, or a marker where it has only one, and its last."""
    held: Ints = np.full(2, BREAK, np.int32)
    found = []
    for block in blocks:
        ids = np.concatenate([held, block])
        threes = np.lib.stride_tricks.sliding_window_view(ids, 3)
        found.append(threes[(threes[:, 1] >= 0) & (threes[:, 2] < 0), :2])
        held = ids[-2:]
    return np.concatenate(found)
