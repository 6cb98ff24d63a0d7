"""Subsampling and the extent of each word's window, compiled."""

from typing import NamedTuple

import numpy as np

from w2v_cli.base.arrays import Ints
from w2v_cli.base.jit import helper, kernel
from w2v_cli.training.sampling import Piece, Sample, Sampler, place_draws
from w2v_cli.training.weights import shard_of

_shard_of, _place_draws = helper(shard_of), helper(place_draws)


def draw_sample(sampler: Sampler, piece: Piece) -> Sample:
    """The same as `sampler.draw(piece)`, in a third of the time."""
    room = Sample(np.empty(piece.text.size, np.int32), np.empty(piece.text.size, np.int16))
    kept = _subsample(piece, sampler, room)
    return Sample(room.words[:kept], room.reach[:kept])


@kernel
def _subsample(piece: Piece, sampler: Sampler, room: Sample) -> int:
    """Each word is written, and the next overwrites it if it is dropped. That needs no branch."""
    (text, margin, keys, turn), (thresholds, window, widths) = piece, sampler
    kept, length = 0, text.shape[1]
    for row in range(len(text)):
        for column in range(length):
            word = text[row, column]
            chance, width = _place_draws(keys[row] + np.uint64(column), turn)
            is_centre = (column >= margin) & (column < length - margin) & (word >= 0)
            room.words[np.uintp(kept)] = word
            room.reach[np.uintp(kept)] = (window - (width * widths >> 16)) * is_centre
            kept += chance <= thresholds[word]
    return kept


class Windows(NamedTuple):
    """int32, for each position of a sample. A break is given the first word's shard and row."""

    shards: Ints
    rows: Ints
    """The word's row within its shard."""
    firsts: Ints
    lasts: Ints
    """The window's first and last position. With no context, both are the word's own."""

    @classmethod
    def of(cls, sample: Sample, shards: int) -> "Windows":
        windows = cls(*np.empty((4, len(sample.words)), np.int32))
        _find_windows(sample.words, sample.reach, shards, windows)
        return windows


@kernel
def _find_windows(words: Ints, reach: Ints, shard_count: int, windows: Windows) -> None:
    """A window stops short of any break. Unsigned numbers spare Numba its tests of the sign."""
    line_start = line_end = 0
    for at in range(len(words)):
        if words[at] < 0 or words[at - 1] < 0:
            line_start = line_end = at
            while words[at] >= 0 and words[line_end + 1] >= 0:
                line_end += 1
        word = np.uint32(max(0, words[at]))
        windows.rows[at] = word // np.uint32(shard_count)
        windows.shards[at] = _shard_of(np.int64(word), shard_count)
        windows.firsts[at] = max(line_start, at - reach[at])
        windows.lasts[at] = min(line_end, at + reach[at])
