"""CBOW's batches: shuffled runs of neighbouring words, with their targets and negatives.

The windows of a run overlap, so each input row is fetched once for all of them and written once.
"""

from typing import Any, NamedTuple

import numpy as np

from w2v_cli.base.arrays import Array, Ints
from w2v_cli.base.jit import kernel
from w2v_cli.training.engines.compiled.draws import mixing_stride
from w2v_cli.training.engines.compiled.scratch import (
    TILE,
    StepSettings,
    in_whole_groups,
    prepare_steps,
)
from w2v_cli.training.engines.compiled.windows import Windows
from w2v_cli.training.sampling import Sample
from w2v_cli.training.tables import Tables
from w2v_cli.training.weights import SLICE_STRIDE

LARGEST_BATCH = 256
"""Its rows stay in the cache from its scores to its steps."""
_FEWEST_RUNS = 8
"""Examples that share negatives should come from many places."""
_MOST_REPEATS = 8
"""How often a batch should hold its commonest word, at a window of 5 and a rate of 0.025."""
_BURST = 3
"""Up to this many times as often is put down to chance."""
_COUNTERS = 1024
"""Repeats are counted in a table of this size, and words that share a place count together."""


class Batches(NamedTuple):
    """The examples of one piece of text."""

    windows: Windows
    runs: Ints
    """A row for each: where its centres start and stop, and where their windows start and stop."""
    runs_per_batch: int
    bounds: Ints
    """Batch b has the examples from `bounds[b]` to `bounds[b + 1]`."""
    slots: Ints
    """For the position of a centre word, its example's place in its batch."""
    targets: Array
    """uint32: for each example, where its centre word's row starts."""
    negatives: Array
    """uint32: the same for the negatives. Batch b starts at tile `bounds[b] // TILE + b`."""


def most_repeats(window: int, rate: float) -> float:
    """All of a word's errors in a batch are added at once, and too many would overshoot."""
    return _MOST_REPEATS / max(1, window / 5) / max(1, rate / 0.025)


def batch_size(sample: Sample, repeats: float) -> int:
    """The sample's own counts decide, since a rare word may fill a passage."""
    counts = np.bincount(sample.words + 1, minlength=2)[1:]  # less the breaks
    return int(np.clip(repeats * counts.sum() / max(1, counts.max()), 1, LARGEST_BATCH))


def cut_batches(
    sample: Sample, size: int, repeats: float, neg: int, random: np.random.Generator
) -> Batches:
    """Batches of at most `size` examples, in which no word comes far more than `repeats` times.

    A run keeps a burst of one word together, so the runs are shortened until that holds.
    """
    length, windows = len(sample.words), Windows.of(sample, 1)
    slots, targets = np.zeros(length, np.int32), np.zeros(length + LARGEST_BATCH + TILE, np.uint32)
    run = max(1, size // _FEWEST_RUNS)
    while True:
        starts = run * random.permutation(-(-length // run))
        runs, count = starts.repeat(4).reshape(-1, 4), -(-len(starts) // (size // run))
        negatives = np.zeros((length // TILE + count + 2) * in_whole_groups(neg), np.uint32)
        bounds = np.zeros(count + 1, np.int64)
        batches = Batches(windows, runs, size // run, bounds, slots, targets, negatives)
        if _assign(batches, run, np.zeros(_COUNTERS, np.int32)) <= _BURST * repeats or run == 1:
            return batches
        run = max(1, run // 4)


@kernel
def _assign(batches: Batches, run_length: int, seen: Ints) -> int:
    """Fill in the runs and the examples. Returns the most times that a batch holds one word."""
    _, words, firsts, lasts = batches.windows
    most = 0
    for batch in range(len(batches.bounds) - 1):
        runs, count = batches.runs[batch * batches.runs_per_batch :][: batches.runs_per_batch], 0
        for run in runs:
            run[1] = run[3] = min(run[0] + run_length, len(words))
            for at in range(np.uintp(run[0]), np.uintp(run[1])):
                run[2], run[3] = min(run[2], firsts[at]), max(run[3], lasts[at] + 1)
                count += firsts[at] < lasts[at]
                seen[np.uint32(words[at]) % _COUNTERS] += firsts[at] < lasts[at]
        batches.bounds[batch + 1] = batches.bounds[batch] + count
        targets, stride, place = batches.targets[batches.bounds[batch] :], mixing_stride(count), 0
        for run in runs:
            for at in range(np.uintp(run[0]), np.uintp(run[1])):
                counter = np.uint32(words[at]) % _COUNTERS
                most, seen[counter] = max(most, seen[counter]), 0
                if firsts[at] < lasts[at]:
                    batches.slots[at], targets[np.uintp(place)] = place, words[at] * SLICE_STRIDE
                    place += stride if place + stride < count else stride - count
    return most


@kernel
def draw_all_negatives(
    batches: Batches, pieces: int, rate: float, tables: Tables, seed: Any
) -> StepSettings:
    """The round has so many `pieces`, which sets how often the loss is measured."""
    examples, drawn = batches.bounds[-1], batches.negatives
    room = examples + TILE * len(batches.bounds)
    return prepare_steps(room, TILE, examples * pieces, rate, tables, 0, SLICE_STRIDE, seed, drawn)
