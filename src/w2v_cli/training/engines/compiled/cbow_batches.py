"""CBOW's batches: shuffled runs of neighbouring words, sorted within each batch by shard.

The windows of a run overlap, so each input row is fetched once for all of them and written once.
"""

from typing import NamedTuple

import numpy as np

from w2v_cli.arrays import Ints
from w2v_cli.jit import kernel
from w2v_cli.training.engines.compiled.windows import Windows
from w2v_cli.training.sampling import Sample

LARGEST_BATCH = 2048
_LONGEST_RUN = 128
_FEWEST_RUNS = 16
"""Examples that share negatives should come from many places."""
_MOST_REPEATS = 16
"""How often a batch should hold its commonest word, at a window of 5 and a rate of 0.025."""
_BURST = 3
"""Up to this many times as often is put down to chance."""
_SLOTS = 1024
"""Repeats are counted in a table of this size, and words that share a slot count together."""


class Batches(NamedTuple):
    """Each `*_bounds` cuts a list into parts. Part b × shards + p is shard p's of batch b."""

    windows: Windows
    runs: Ints
    """A row for each: where its centres start and stop, where their windows start and stop, and
    where those covered words start among all that the batch covers."""
    runs_per_batch: int
    targets: Ints
    """The row of each example's centre word."""
    target_bounds: Ints
    slots: Ints
    """For the position of a centre word, its example's place in its batch."""
    updates: Ints
    """For each covered word: its place among those that its batch covers, and its row."""
    update_bounds: Ints


def most_repeats(window: int, rate: float) -> float:
    """All of a word's errors in a batch are added at once, and too many would overshoot."""
    return _MOST_REPEATS / max(1, window / 5) / max(1, rate / 0.025)


def batch_size(sample: Sample, repeats: float) -> int:
    """The sample's own counts decide, since a rare word may fill a passage."""
    counts = np.bincount(sample.words[sample.words >= 0], minlength=1)
    return int(np.clip(repeats * counts.sum() / max(1, counts.max()), 1, LARGEST_BATCH))


def _shuffled_runs(
    words: Ints, size: int, repeats: float, random: np.random.Generator
) -> tuple[int, Ints]:
    """The runs' length and order. A run keeps a burst of one word together, so it may be short."""
    run = min(_LONGEST_RUN, max(1, size // _FEWEST_RUNS))
    while True:
        order = random.permutation(-(-len(words) // run))
        batch_of_word = (np.argsort(order) // (size // run)).repeat(run)[: len(words)]
        slots = (batch_of_word * _SLOTS + (words & _SLOTS - 1))[words >= 0]
        if run == 1 or np.bincount(slots, minlength=1).max() <= _BURST * repeats:
            return run, order
        run = max(1, run // 4)


def cut_batches(
    sample: Sample, size: int, repeats: float, shards: int, random: np.random.Generator
) -> Batches:
    """Batches of at most `size` examples, in which no word comes far more than `repeats` times."""
    length, windows = len(sample.words), Windows.of(sample, shards)
    run, order = _shuffled_runs(sample.words, size, repeats, random)
    starts, per_batch = np.arange(0, length, run), size // run
    lows = np.minimum.reduceat(windows.firsts, starts)
    highs = np.maximum.reduceat(windows.lasts, starts) + 1
    starts, lows, highs = starts[order], lows[order], highs[order]
    covered_before = np.cumsum(highs - lows) - (highs - lows)
    in_batch = covered_before - covered_before[np.arange(len(starts)) // per_batch * per_batch]
    runs = np.stack([starts, np.minimum(starts + run, length), lows, highs, in_batch], axis=1)
    parts = -(-len(runs) // per_batch) * shards
    batches = Batches(
        windows=windows,
        runs=runs,
        runs_per_batch=per_batch,
        targets=np.empty(length, np.int32),
        target_bounds=np.zeros(parts + 1, np.int64),
        slots=np.zeros(length, np.int32),
        updates=np.empty((int((highs - lows).sum()), 2), np.int32),
        update_bounds=np.zeros(parts + 1, np.int64),
    )
    _sort_by_shard(sample.words, shards, batches)
    return batches


@kernel
def _sort_by_shard(words: Ints, shard_count: int, batches: Batches) -> None:
    """Two counting sorts at once. The first pass counts, and the second fills in from the back."""
    shards, rows, firsts, lasts = batches.windows
    target_bounds, update_bounds = batches.target_bounds, batches.update_bounds
    for run in range(len(batches.runs)):
        start, stop, low, high, _ = batches.runs[run]
        base = run // batches.runs_per_batch * shard_count
        for at in range(start, stop):
            target_bounds[base + shards[at]] += firsts[at] < lasts[at]
        for at in range(low, high):
            update_bounds[base + shards[at]] += words[at] >= 0
    for part in range(1, len(target_bounds)):
        target_bounds[part] += target_bounds[part - 1]
        update_bounds[part] += update_bounds[part - 1]
    for run in range(len(batches.runs) - 1, -1, -1):
        start, stop, low, high, covered = batches.runs[run]
        base = run // batches.runs_per_batch * shard_count
        batch_start = target_bounds[base - 1] if base else 0
        for at in range(start, stop):
            if firsts[at] < lasts[at]:
                place = target_bounds[base + shards[at]] = target_bounds[base + shards[at]] - 1
                batches.targets[place], batches.slots[at] = rows[at], place - batch_start
        for at in range(low, high):
            if words[at] >= 0:
                place = update_bounds[base + shards[at]] = update_bounds[base + shards[at]] - 1
                batches.updates[place, 0], batches.updates[place, 1] = covered + at - low, rows[at]
