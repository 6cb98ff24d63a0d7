"""Threads share out work without returning to Python, by counters on a board that all can see.

Either they take tasks from a list, in order. A task is a row (gate, gate, count): it may start
once both of its gates have reached the count, and raises both when it ends. The board holds the
gates, and last the number of the next task.

Or some slices take turns in step: none starts a turn before all have ended the one before. The
board has a row for each, which counts its starts and its ends.
"""

import functools
import time
from collections.abc import Callable
from typing import Any

import numpy as np
from numba import types

from w2v_cli.base.arrays import Ints
from w2v_cli.base.jit import helper
from w2v_cli.training.engines.compiled.simd import ARRAY, instruction
from w2v_cli.training.schedule import block_order, partners

FINISHED, STALLED = -1, -2
_SPINS = 20_000
"""Tens of microseconds. A longer wait means that the other thread has lost its core."""
_NAP = 0.0002


def new_board(gates: int) -> Ints:
    return np.zeros(gates + 1, np.int64)


def new_turns(slices: int) -> Ints:
    """Each counter has two cache lines to itself, since processors fetch lines in pairs."""
    return np.zeros((slices, 16), np.int64)


@functools.cache
def block_tasks(shards: int, threads: int) -> Ints:
    """Block (p, q) of step s waits until shards p and q have each been through s blocks."""
    steps, inputs = block_order(shards, threads)
    return np.stack([inputs, shards + partners(shards)[steps, inputs], steps], axis=1)


def work_until_finished(kernel: Callable[..., int], *arguments: Any) -> None:
    """Run a kernel that takes tasks. If it stalls, give the core to the thread it waits for."""
    while kernel(*arguments) == STALLED:
        time.sleep(_NAP)


@instruction(types.int64, ARRAY, types.intp)
def _read(builder: Any, board: Any, index: Any) -> Any:
    return builder.load_atomic(builder.gep(board, [index]), "acquire", align=8)


@instruction(types.none, ARRAY, types.intp)
def _raise(builder: Any, board: Any, index: Any) -> None:
    builder.atomic_rmw("add", builder.gep(board, [index]), index.type(1), "release")


@instruction(types.int64, ARRAY, types.int64)
def fetch_add(builder: Any, counter: Any, amount: Any) -> Any:
    """Add to a counter that threads share, and return what it was."""
    return builder.atomic_rmw("add", counter, amount, "monotonic")


@instruction(types.boolean, ARRAY, types.intp, types.int64)
def _raise_from(builder: Any, board: Any, index: Any, value: Any) -> Any:
    """Raise the entry only if it still has this value, and say whether it had."""
    raised = builder.add(value, value.type(1))
    outcome = builder.cmpxchg(builder.gep(board, [index]), value, raised, "acq_rel", "acquire")
    return builder.extract_value(outcome, 1)


@helper
def take_task(board: Ints, tasks: Ints) -> int:
    """The number of a task that is now this thread's, or else `FINISHED` or `STALLED`."""
    for _ in range(_SPINS):
        task: int = _read(board, len(board) - 1)
        if task >= len(tasks):
            return FINISHED
        reached = min(_read(board, tasks[task, 0]), _read(board, tasks[task, 1]))
        if reached >= tasks[task, 2] and _raise_from(board, len(board) - 1, task):
            return task
    return STALLED


@helper
def end_task(board: Ints, tasks: Ints, task: int) -> None:
    _raise(board, tasks[task, 0])
    _raise(board, tasks[task, 1])


@helper
def take_turn(board: Ints, turns: int, first_slice: int) -> tuple[int, int]:
    """A turn and a slice that are now this thread's, or else `FINISHED` or `STALLED` and 0.

    It looks from its `first_slice` on, so slices stay with their threads unless one falls behind.
    """
    slices, stride = board.shape
    for _ in range(_SPINS // slices):
        turn = turns
        for slice in range(slices):
            turn = min(turn, _read(board, slice * stride) // 2)
        if turn == turns:
            return FINISHED, 0
        for offset in range(first_slice, first_slice + slices):
            slice = offset - slices if offset >= slices else offset
            if _read(board, slice * stride) == 2 * turn and _raise_from(
                board, slice * stride, 2 * turn
            ):
                return turn, slice
    return STALLED, 0


@helper
def end_turn(board: Ints, slice: int) -> None:
    _raise(board, slice * board.shape[1])
