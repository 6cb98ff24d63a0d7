"""The two sums over a run's windows. With running totals, a wide window costs little more."""

from w2v_cli.arrays import Floats
from w2v_cli.jit import helper
from w2v_cli.training.engines.compiled.cbow_batches import Batches
from w2v_cli.training.engines.compiled.simd import LANES, fma, load, prefetch, splat, store

_AHEAD = 8
"""Rows are fetched so many words before they are needed."""


@helper
def average_contexts(v: Floats, batches: Batches, run: int, means: Floats, totals: Floats) -> None:
    """Put the mean of each example's context words in its row of `means`.

    Row i of `totals` becomes the sum of the first i covered words. Its row 0 stays zero.
    """
    shards, rows, firsts, lasts = batches.windows
    start, stop, low, high, _ = batches.runs[run]
    _, shard_rows, width = v.shape
    next_low = batches.runs[min(run + 1, len(batches.runs) - 1), 2]
    for at in range(low, high):
        ahead = (
            at + _AHEAD if at + _AHEAD < high else min(at + _AHEAD - high + next_low, len(rows) - 1)
        )
        word, total = (shards[at] * shard_rows + rows[at]) * width, (at - low) * width
        coming = (shards[ahead] * shard_rows + rows[ahead]) * width
        for column in range(0, width, LANES):
            store(
                totals,
                total + width + column,
                load(totals, total + column) + load(v, word + column),
            )
            prefetch(v, coming + column)
    for at in range(start, stop):
        size = lasts[at] - firsts[at]
        if size:
            first, end = (firsts[at] - low) * width, (lasts[at] + 1 - low) * width
            own, mean, share = (at - low) * width, batches.slots[at] * width, splat(1 / size)
            coming = batches.slots[min(at + _AHEAD, stop - 1)] * width
            for column in range(0, width, LANES):
                prefetch(means, coming + column)
                before = load(totals, own + column) - load(totals, first + column)
                after = load(totals, end + column) - load(totals, own + width + column)
                store(means, mean + column, (before + after) * share)


@helper
def sum_errors(errors: Floats, batches: Batches, run: int, sums: Floats, changes: Floats) -> None:
    """Put into each covered word's row of `sums` the errors of all the windows that it is in.

    As in the C tool, it takes each error whole. Row i of `changes`, which starts and ends as zero,
    is what enters or leaves the running sum at covered word i.
    """
    _, _, firsts, lasts = batches.windows
    start, stop, low, high, covered = batches.runs[run]
    width, next_start = errors.shape[1], batches.runs[min(run + 1, len(batches.runs) - 1), 0]
    for at in range(start, stop):
        if firsts[at] < lasts[at]:
            first, end = (firsts[at] - low) * width, (lasts[at] + 1 - low) * width
            own, slot = (covered + at - low) * width, batches.slots[at] * width
            ahead = at + _AHEAD if at + _AHEAD < stop else at + _AHEAD - stop + next_start
            coming = batches.slots[min(ahead, len(firsts) - 1)] * width
            for column in range(0, width, LANES):
                error = load(errors, slot + column)
                store(changes, first + column, load(changes, first + column) + error)
                store(changes, end + column, load(changes, end + column) - error)
                prefetch(errors, coming + column)
                prefetch(sums, own + column)
    for at in range(low, high):
        here, own = (at - low) * width, (covered + at - low) * width
        # A word is within its own window, but is no context of itself.
        is_centre = start <= at < stop and firsts[at] < lasts[at]
        slot, times = batches.slots[at] * width * is_centre, splat(-1 * is_centre)
        for column in range(0, width, LANES):
            total = load(changes, here + column)
            store(sums, own + column, fma(times, load(errors, slot + column), total))
            store(changes, here + width + column, load(changes, here + width + column) + total)
            store(changes, here + column, splat(0))
    for column in range(0, width, LANES):
        store(changes, (high - low) * width + column, splat(0))
