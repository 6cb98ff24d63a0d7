"""The two sums over a run's windows, in one slice of the columns.

With running totals, a wide window costs little more than a narrow one.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types

from w2v_cli.base.arrays import Ints
from w2v_cli.base.jit import helper
from w2v_cli.training.engines.compiled.cbow_batches import Batches
from w2v_cli.training.engines.compiled.scratch import StepSettings
from w2v_cli.training.engines.compiled.simd import (
    ARRAY,
    INT16,
    INT32,
    VECTOR,
    VectorType,
    address,
    instruction,
    repeat,
    wrapping_add,
)
from w2v_cli.training.engines.compiled.steps import ONE, dither_of, moved
from w2v_cli.training.weights import SLICE, SLICE_STRIDE

_narrow, _wide = VectorType(INT16, SLICE), VectorType(INT32, SLICE)
"""A whole row of a slice, in 16 and in 32 bits. It may take several registers."""


def _row_at(builder: Any, array: Any, index: Any) -> Any:
    layout = ir.VectorType(builder.load(array).type, SLICE)
    return address(builder, array, builder.mul(index, index.type(SLICE)), layout)


@instruction(_narrow, ARRAY, types.intp)
def _load(builder: Any, array: Any, index: Any) -> Any:
    return builder.load(_row_at(builder, array, index), align=2)


@instruction(_wide, ARRAY, types.intp)
def _load_wide(builder: Any, array: Any, index: Any) -> Any:
    return builder.sext(builder.load(_row_at(builder, array, index), align=2), _wide.layout)


@instruction(types.none, ARRAY, types.intp, VECTOR)
def _store(builder: Any, array: Any, index: Any, row: Any) -> None:
    builder.store(row, _row_at(builder, array, index), align=2)


@instruction(_narrow, types.int16)
def _splat(builder: Any, number: Any) -> Any:
    return repeat(builder, number, SLICE)


@instruction(_narrow, _wide, types.int32)
def _part_of(builder: Any, row: Any, share: Any) -> Any:
    """The share counts 65,536ths."""
    product = builder.add(builder.mul(row, repeat(builder, share, SLICE)), row.type(1 << 15))
    return builder.trunc(builder.ashr(product, row.type(16)), _narrow.layout)


@helper
def average_contexts(v: Ints, batches: Batches, run: int, means: Ints, totals: Ints) -> None:
    """Put the mean of each example's context words in its row of `means`.

    Row i of `totals` becomes the sum of the first i covered words. Its row 0 stays zero.
    """
    _, words, firsts, lasts = batches.windows
    start, stop, low, high = batches.runs[run]
    total = _load_wide(totals, 0)
    for at in range(low, high):
        total = total + _load_wide(v, _row(words, at))
        _store(totals, at + 1 - low, total)
    for at in range(start, stop):
        first, last = firsts[np.uintp(at)], lasts[np.uintp(at)]
        if first < last:
            window = _load_wide(totals, last + 1 - low) - _load_wide(totals, first - low)
            share = np.int32(np.float32(1 << 16) / np.float32(last - first))
            mean = _part_of(window - _load_wide(v, _row(words, at)), share)
            _store(means, batches.slots[np.uintp(at)], mean)


@helper
def spread_errors(
    v: Ints, batches: Batches, run: int, settings: StepSettings, errors: Ints, changes: Ints
) -> None:
    """Each covered word takes a step for the errors of all the windows that it is in.

    As in the C tool, it takes each error whole. Row i of `changes`, which starts and ends as zero,
    is what enters or leaves the running sum at covered word i. That sum would overflow only where
    one step moved a number by a large part of its range, in a run that has diverged.
    """
    _, words, firsts, lasts = batches.windows
    start, stop, low, high = batches.runs[run]
    for at in range(start, stop):
        first, last = firsts[np.uintp(at)], lasts[np.uintp(at)]
        if first < last:
            error = _load(errors, batches.slots[np.uintp(at)])
            _store(changes, first - low, wrapping_add(_load(changes, first - low), error))
            _store(changes, last + 1 - low, _load(changes, last + 1 - low) - error)
    rate = min(ONE, int(ONE * settings.rate / settings.scale))
    total, step = (
        _splat(0),
        (_splat(rate), _splat(int(ONE * dither_of(settings, run) / max(1, rate)))),
    )
    for at in range(low, high):
        word, total = _row(words, at), wrapping_add(total, _load(changes, at - low))
        _store(changes, at - low, _splat(0))
        gradient = total
        # A word is within its own window, but is no context of itself.
        if start <= at < stop and firsts[np.uintp(at)] < lasts[np.uintp(at)]:
            gradient = total - _load(errors, batches.slots[np.uintp(at)])
        _store(v, word, moved(_load(v, word), gradient, step))
    _store(changes, high - low, _splat(0))


@helper
def _row(words: Ints, at: int) -> int:
    """The number of a word's row of v, counting the rows of u that lie between."""
    row: int = words[np.uintp(at)] * (SLICE_STRIDE // SLICE)
    return row
