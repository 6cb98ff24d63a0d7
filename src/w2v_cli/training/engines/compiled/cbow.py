"""CBOW on shards. A context spans them, so each small batch of examples takes two phases.

First v stands still, and each output shard trains its own centres and notes their errors. Then
each input shard adds the errors to its own context words. No two tasks of a phase write one row.
"""

import functools
from typing import NamedTuple

import numpy as np

from w2v_cli.arrays import Array, Floats, Ints
from w2v_cli.jit import helper, kernel
from w2v_cli.training.engines.base import Tally
from w2v_cli.training.engines.compiled.board import (
    Jobs,
    end_task,
    new_board,
    take_task,
    work_until_finished,
)
from w2v_cli.training.engines.compiled.cbow_batches import (
    LARGEST_BATCH,
    Batches,
    batch_size,
    cut_batches,
)
from w2v_cli.training.engines.compiled.draws import draw_negatives
from w2v_cli.training.engines.compiled.simd import LANES, load, prefetch, splat, store
from w2v_cli.training.engines.compiled.tiles import (
    Scratch,
    negatives_needed,
    new_scratch,
    train_pairs,
)
from w2v_cli.training.noise import Noise
from w2v_cli.training.options import Recipe
from w2v_cli.training.rounds import Round
from w2v_cli.training.sampling import Sampler
from w2v_cli.training.weights import Weights, aligned_zeros

_AHEAD = 12


class Parts(NamedTuple):
    """What each part of a piece's batches trains with, and where its loss goes."""

    batch_size: int
    seeds: Array
    rates: Floats
    losses: Floats


class CbowStage:
    """One round at a time: `prepare` it, `train` it, and read its `tally`."""

    def __init__(self, sampler: Sampler, noise: Noise, recipe: Recipe) -> None:
        self._sampler, self._noise, self._recipe = sampler, noise, recipe
        self._pieces: dict[int, tuple[Batches, Parts]] = {}

    def prepare(self, round: Round) -> Jobs:
        self._pieces = {}
        shards, shard_rows = self._noise.keep.shape
        randoms, rates = round.random().spawn(round.piece_count), round.rates(round.piece_count)

        def cut(index: int) -> None:
            sample, random = self._sampler.draw(round.piece(index)), randoms[index]
            size = batch_size(sample, self._recipe.window, rates[index])
            batches = cut_batches(sample, size, shards, shard_rows, random)
            seeds = random.integers(2**64, size=len(batches.target_bounds) - 1, dtype=np.uint64)
            parts = Parts(size, seeds, np.full(len(seeds), rates[index]), np.zeros(len(seeds)))
            self._pieces[index] = batches, parts

        return [functools.partial(cut, index) for index in range(round.piece_count)]

    def train(self, weights: Weights, threads: int) -> Jobs:
        shards, _, width = weights.inputs.shape
        v, u, neg = weights.inputs.reshape(-1, width), weights.outputs, self._recipe.neg
        pieces = [self._pieces[index] for index in range(len(self._pieces))]
        ends = np.cumsum([2 * len(parts.seeds) for _, parts in pieces]).tolist()
        # Every task waits for all the tasks before its phase.
        board, tasks = new_board(2), np.zeros((ends[-1], 3), np.int64)
        tasks[:, 1], tasks[:, 2] = 1, np.arange(len(tasks)) // shards * shards
        errors = aligned_zeros(LARGEST_BATCH, width)

        def job() -> None:
            own = (aligned_zeros(LARGEST_BATCH, width), new_scratch(LARGEST_BATCH, neg))
            for piece, end in zip(pieces, ends, strict=True):
                shared = (board, tasks[:end], v, u, errors, *piece, self._noise, neg)
                work_until_finished(_train, *shared, *own)

        return [job] * min(threads, shards)

    def tally(self) -> Tally:
        pieces = [self._pieces[index] for index in range(len(self._pieces))]
        loss = sum(float(parts.losses.sum()) for _, parts in pieces)
        return Tally(loss, sum(len(batches.targets) for batches, _ in pieces))


@kernel
def _train(
    board: Ints,
    tasks: Ints,
    v: Floats,
    u: Floats,
    errors: Floats,
    batches: Batches,
    parts: Parts,
    noise: Noise,
    neg: int,
    hidden: Floats,
    scratch: Scratch,
) -> int:
    """Train one piece, whose tasks are the last of `tasks`."""
    shards, _, width = u.shape
    task = take_task(board, tasks)
    while task >= 0:
        phase, shard = divmod(task - len(tasks) + 2 * len(parts.seeds), shards)
        part = phase // 2 * shards + shard
        if phase % 2:
            bounds = batches.update_bounds
            _spread(v, errors, batches.updates[bounds[part] : bounds[part + 1]])
        else:
            first, end = batches.target_bounds[part], batches.target_bounds[part + 1]
            count, own_errors = end - first, errors[first % parts.batch_size :]
            for index in range(count):
                _average(v, batches, first + index, hidden[index], own_errors[index])
                scratch.pairs[index] = index << 32 | batches.targets[first + index]
            negatives = scratch.negatives[: negatives_needed(count, neg)]
            draw_negatives(negatives, noise.keep[shard], noise.alias[shard], parts.seeds[part])
            weight, rate = noise.weight[shard], parts.rates[part]
            parts.losses[part] = train_pairs(
                hidden, u[shard], count, width, neg, weight, rate, scratch
            )
            for at in range(0, count * width, LANES):
                store(own_errors, at, load(hidden, at) - load(own_errors, at))
        end_task(board, tasks, task)
        task = take_task(board, tasks)
    return task


@helper
def _average(v: Floats, batches: Batches, example: int, mean: Floats, copy: Floats) -> None:
    first, end = batches.context_bounds[example], batches.context_bounds[example + 1]
    width, last = v.shape[1], len(batches.contexts) - 1
    for column in range(0, width, LANES):
        total = splat(0)
        for index in range(first, end):
            total = total + load(v, batches.contexts[index] * width + column)
            prefetch(v, batches.contexts[min(index + _AHEAD, last)] * width + column)
        store(mean, column, total * splat(1 / (end - first)))
        store(copy, column, load(mean, column))


@helper
def _spread(v: Floats, errors: Floats, updates: Ints) -> None:
    """As in the C tool, each context word takes its example's whole error."""
    width = v.shape[1]
    for index, update in enumerate(updates):
        error, row = (update >> 32) * width, (update & 0xFFFFFFFF) * width
        coming = updates[min(index + _AHEAD, len(updates) - 1)]
        for column in range(0, width, LANES):
            store(v, row + column, load(v, row + column) + load(errors, error + column))
            prefetch(v, (coming & 0xFFFFFFFF) * width + column)
            prefetch(errors, (coming >> 32) * width + column)
