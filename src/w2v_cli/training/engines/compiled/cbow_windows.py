"""The two sums over a run's windows, in one slice of the columns.

With running totals, a wide window costs little more than a narrow one.
"""

import numpy as np

from w2v_cli.base.arrays import Floats, Ints
from w2v_cli.base.jit import helper
from w2v_cli.training.engines.compiled.cbow_batches import Batches
from w2v_cli.training.engines.compiled.simd import load_row, splat_row, store_row
from w2v_cli.training.weights import SLICE, SLICE_STRIDE


@helper
def average_contexts(v: Floats, batches: Batches, run: int, means: Floats, totals: Floats) -> None:
    """Put the mean of each example's context words in its row of `means`.

    Row i of `totals` becomes the sum of the first i covered words. Its row 0 stays zero.
    """
    _, words, firsts, lasts = batches.windows
    start, stop, low, high = batches.runs[run]
    total = splat_row(0)
    for at in range(low, high):
        total = total + load_row(v, _row(words, at))
        store_row(totals, at + 1 - low, total)
    for at in range(start, stop):
        first, last = firsts[np.uintp(at)], lasts[np.uintp(at)]
        if first < last:
            window = load_row(totals, last + 1 - low) - load_row(totals, first - low)
            share = splat_row(np.float32(1) / np.float32(last - first))
            mean = (window - load_row(v, _row(words, at))) * share
            store_row(means, batches.slots[np.uintp(at)], mean)


@helper
def spread_errors(v: Floats, batches: Batches, run: int, errors: Floats, changes: Floats) -> None:
    """Add to each covered word the errors of all the windows that it is in.

    As in the C tool, it takes each error whole. Row i of `changes`, which starts and ends as zero,
    is what enters or leaves the running sum at covered word i.
    """
    _, words, firsts, lasts = batches.windows
    start, stop, low, high = batches.runs[run]
    for at in range(start, stop):
        first, last = firsts[np.uintp(at)], lasts[np.uintp(at)]
        if first < last:
            error = load_row(errors, batches.slots[np.uintp(at)])
            store_row(changes, first - low, load_row(changes, first - low) + error)
            store_row(changes, last + 1 - low, load_row(changes, last + 1 - low) - error)
    total = splat_row(0)
    for at in range(low, high):
        word, total = _row(words, at), total + load_row(changes, at - low)
        store_row(changes, at - low, splat_row(0))
        moved = load_row(v, word) + total
        # A word is within its own window, but is no context of itself.
        if start <= at < stop and firsts[np.uintp(at)] < lasts[np.uintp(at)]:
            moved = moved - load_row(errors, batches.slots[np.uintp(at)])
        store_row(v, word, moved)
    store_row(changes, high - low, splat_row(0))


@helper
def _row(words: Ints, at: int) -> int:
    """The number of a word's row of v, counting the rows of u that lie between."""
    row: int = words[np.uintp(at)] * (SLICE_STRIDE // SLICE)
    return row
