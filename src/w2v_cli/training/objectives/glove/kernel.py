"""GloVe on the block schedule. Its plain twin is reference.py, which explains the rows."""

import math
from typing import NamedTuple

import numpy as np

from w2v_cli.base.arrays import Array, Floats, Ints
from w2v_cli.base.jit import helper, kernel
from w2v_cli.training.engines.base import Jobs, Tally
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
from w2v_cli.training.objectives.glove.cells import CellRound, Cells
from w2v_cli.training.options import Recipe
from w2v_cli.training.tables import Tables
from w2v_cli.training.weights import Weights

_AHEAD = 4
"""Rows are fetched so many cells before they are needed."""


class GloveTrainer:
    """One round at a time: `prepare` it, `train` it, and read its `tally`."""

    def __init__(self, recipe: Recipe) -> None:
        self._x_max = recipe.x_max

    def prepare(self, round: CellRound) -> Jobs:
        def read() -> None:
            self._cells = round.read()

        return [read]

    def train(self, weights: Weights, threads: int) -> Jobs:
        v, u = weights.inputs, weights.outputs
        jobs, self._losses = cell_jobs(v, u, self._cells, self._x_max, threads)
        return jobs

    def tally(self) -> Tally:
        return Tally(float(self._losses.sum()), len(self._cells.table))


class GroupCells(NamedTuple):
    """GloVe's `Share` of a round."""

    cells: Cells

    def jobs(
        self, v: Array, u: Array, outputs: slice, tables: Tables, threads: int
    ) -> tuple[Jobs, Floats]:
        return cell_jobs(v, u, self.cells.of_outputs(outputs), tables.recipe.x_max, threads)

    def size(self) -> int:
        return len(self.cells.table)


def cell_jobs(
    v: Floats, u: Floats, cells: Cells, x_max: float, threads: int
) -> tuple[Jobs, Floats]:
    """A job for each thread, and where they put each block's loss. Any one job can do it all."""
    shards = len(v)
    board, losses = new_board(2 * shards), np.zeros((shards, shards))

    def job() -> None:
        room = int(cells.counts.max()) + _AHEAD
        scratch = np.zeros((room, 2), np.int32), np.zeros((room, 2), np.float32)
        work = (v, u, cells, cells.table.view(np.float32), x_max, losses, *scratch)
        work_until_finished(_train, board, block_tasks(shards, threads), *work)

    return [job] * min(threads, shards), losses


@kernel
def _train(
    board: Ints,
    tasks: Ints,
    v: Floats,
    u: Floats,
    cells: Cells,
    as_floats: Floats,
    x_max: float,
    losses: Floats,
    rows: Ints,
    aims: Floats,
) -> int:
    task = take_task(board, tasks)
    while task >= 0:
        p, q = tasks[task, 0], tasks[task, 1] - len(v)
        first, count = cells.starts[p, q], cells.counts[p, q]
        # The table is sorted by word, and one word's cells should not come all together.
        stride, place = mixing_stride(count), int(below(cells.seeds[p, q], count))
        for cell in range(first, first + count):
            share = min(1.0, as_floats[cell, 2] / x_max)
            rows[place, 0], rows[place, 1] = cells.table[cell, 0], cells.table[cell, 1]
            aims[place, 0] = math.log(as_floats[cell, 2])
            aims[place, 1] = math.sqrt(share * math.sqrt(share))  # to the power 0.75
            place += stride if place + stride < count else stride - count
        losses[p, q] = train_cells(v[p], u[q], rows, aims, count)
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
