"""GloVe on the block schedule. Its plain twin is reference.py, which explains the rows."""

import functools
import math
from typing import Any, NamedTuple

import numpy as np

from w2v_cli.base.arrays import Array, Floats, Ints
from w2v_cli.base.jit import helper, kernel
from w2v_cli.training.engines.base import Tally
from w2v_cli.training.engines.compiled.board import (
    block_tasks,
    end_task,
    new_board,
    take_task,
    work_until_finished,
)
from w2v_cli.training.engines.compiled.draws import below, mixing_stride
from w2v_cli.training.engines.compiled.simd import (
    LANES,
    Vector,
    fma,
    load,
    over_root,
    prefetch,
    splat,
    store,
    total,
)
from w2v_cli.training.engines.threaded import Jobs
from w2v_cli.training.objectives.glove.cells import CellPlan

_AHEAD = 4
"""Rows are fetched so many cells before they are needed."""


class Cells(NamedTuple):
    """GloVe's `Examples`. Block (p, q) is `table[starts[p, q]:][:counts[p, q]]`."""

    table: Ints
    starts: Ints
    counts: Ints
    seeds: Array
    x_max: float
    losses: Floats

    def of_inputs(self, shards: slice) -> "Cells":
        starts, counts, seeds = self.starts[shards], self.counts[shards], self.seeds[shards]
        table = self.table[starts[0, 0] :][: counts.sum()]
        return Cells(table, starts - starts[0, 0], counts, seeds, self.x_max, self.losses[shards])

    def jobs(self, v: Array, u: Array, threads: int, first: int = 0) -> Jobs:
        """On a cluster, v and u are each a group of shards, and u's starts at the `first`."""
        board, tasks = new_board(2 * len(v)), block_tasks(len(v), threads)

        def job() -> None:
            room = int(self.counts.max()) + _AHEAD
            rows, aims = np.zeros((room, 2), np.int32), np.zeros((room, 2), np.float32)
            work_until_finished(_train, board, tasks, v, u, first, self, rows, aims)

        return [job] * min(threads, len(v))

    def tally(self) -> Tally:
        return Tally(float(self.losses.sum()), len(self.table))


def prepare(plan: CellPlan, number: int, _spent: object = None) -> tuple[Cells, Jobs]:
    start, counts = plan.place_of(number)
    table = np.empty((counts.sum(), 3), np.int32)
    starts = counts.cumsum().reshape(counts.shape) - counts
    seeds = plan.random(number).integers(2**64, size=counts.shape, dtype=np.uint64)
    cells = Cells(table, starts, counts, seeds, plan.recipe.x_max, np.zeros(counts.shape))
    return cells, [functools.partial(plan.spill.read_into, table.reshape(-1), start)]


@kernel
def _train(
    board: Ints, tasks: Ints, v: Array, u: Array, first: int, cells: Cells, rows: Ints, aims: Floats
) -> int:
    task = take_task(board, tasks)
    while task >= 0:
        p, q = tasks[task, 0], first + tasks[task, 1] - len(v)
        start, count = cells.starts[p, q], cells.counts[p, q]
        # The table is sorted by word, and one word's cells should not come all together.
        stride, place = mixing_stride(count), int(below(cells.seeds[p, q], count))
        for cell in range(start, start + count):
            together: Any = np.int32(cells.table[cell, 2]).view(np.float32)
            share = min(1.0, together / cells.x_max)
            rows[place, 0], rows[place, 1] = cells.table[cell, 0], cells.table[cell, 1]
            aims[place, 0] = math.log(together)
            aims[place, 1] = math.sqrt(share * math.sqrt(share))  # to the power 0.75
            place += stride if place + stride < count else stride - count
        cells.losses[p, q] = train_cells(v[p], u[q - first], rows, aims, count)
        end_task(board, tasks, task)
        task = take_task(board, tasks)
    return task


@helper
def train_cells(v: Floats, u: Floats, rows: Ints, aims: Floats, count: int) -> float:
    """A step for each cell in turn. `aims` has the logarithm of its count, and its weight."""
    loss, stride = 0.0, v.shape[1]
    width = stride // 2
    for cell in range(count):
        word, context = rows[cell, 0] * stride, rows[cell, 1] * stride
        coming_word, coming_context = (
            rows[cell + _AHEAD, 0] * stride,
            rows[cell + _AHEAD, 1] * stride,
        )
        products = splat(0)
        for column in range(0, width, LANES):
            products = fma(load(v, word + column), load(u, context + column), products)
            prefetch(v, coming_word + column)
            prefetch(u, coming_context + column)
        error = total(products) - aims[cell, 0]
        loss += aims[cell, 1] * error * error / 2
        slope = splat(aims[cell, 1] * error)
        for column in range(0, width, LANES):
            own, other = load(v, word + column), load(u, context + column)
            _adagrad(v, word + column, width, own, slope * other)
            _adagrad(u, context + column, width, other, slope * own)
            prefetch(v, coming_word + width + column)
            prefetch(u, coming_context + width + column)
    return loss


@helper
def _adagrad(matrix: Floats, at: int, width: int, values: Vector, gradients: Vector) -> None:
    squares = fma(gradients, gradients, load(matrix, at + width))
    store(matrix, at + width, squares)
    store(matrix, at, values - over_root(gradients, squares))
