"""CBOW on shards. A context spans them, so each small batch of examples takes four phases.

1. Each share of the batch's runs averages its contexts, while v stands still.
2. Each output shard trains its own centre words against those means, and notes the errors.
3. Each share of the runs sums, for every word, the errors of the windows that it is in.
4. Each input shard adds those sums to its own words.

No two tasks of a phase write one row.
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
    most_repeats,
)
from w2v_cli.training.engines.compiled.cbow_windows import average_contexts, sum_errors
from w2v_cli.training.engines.compiled.draws import mixing_stride
from w2v_cli.training.engines.compiled.lessons import Scratch, draw_lesson, new_scratch
from w2v_cli.training.engines.compiled.simd import LANES, load, prefetch, splat, store
from w2v_cli.training.engines.compiled.tiles import train_pairs
from w2v_cli.training.engines.compiled.windows import draw_sample
from w2v_cli.training.noise import Noise
from w2v_cli.training.options import Recipe
from w2v_cli.training.rounds import Round
from w2v_cli.training.sampling import Sampler
from w2v_cli.training.weights import Weights, aligned_zeros

_PHASES = 4
_AHEAD = 8


class Parts(NamedTuple):
    """What each part of a piece's batches trains with, and where its loss goes."""

    examples_in_round: int
    """About so many."""
    seeds: Array
    rate: float
    losses: Floats


class Relay(NamedTuple):
    """What one phase hands to the next."""

    means: Floats
    errors: Floats
    """Like `means`, a row for each example of the batch."""
    sums: Floats
    """A row for each word that the batch covers."""


class CbowStage:
    """One round at a time: `prepare` it, `train` it, and read its `tally`."""

    def __init__(self, sampler: Sampler, noise: Noise, recipe: Recipe) -> None:
        self._sampler, self._noise, self._recipe = sampler, noise, recipe
        self._pieces: dict[int, tuple[Batches, Parts]] = {}

    def prepare(self, round: Round) -> Jobs:
        self._pieces = {}
        shards, window = self._recipe.shards, self._recipe.window
        randoms, rates = round.random().spawn(round.piece_count), round.rates(round.piece_count)

        def cut(index: int) -> None:
            sample, random = draw_sample(self._sampler, round.piece(index)), randoms[index]
            repeats = most_repeats(window, rates[index])
            batches = cut_batches(sample, batch_size(sample, repeats), repeats, shards, random)
            seeds = random.integers(2**64, size=len(batches.target_bounds) - 1, dtype=np.uint64)
            in_round = int(batches.target_bounds[-1]) * round.piece_count
            parts = Parts(in_round, seeds, rates[index], np.zeros(len(seeds)))
            self._pieces[index] = batches, parts

        return [functools.partial(cut, index) for index in range(round.piece_count)]

    def train(self, weights: Weights, threads: int) -> Jobs:
        shards, _, width = weights.inputs.shape
        v, u, neg = weights.inputs, weights.outputs, self._recipe.neg
        pieces = [self._pieces[index] for index in range(len(self._pieces))]
        ends = np.cumsum([_PHASES * len(parts.seeds) for _, parts in pieces]).tolist()
        # Every task waits for all the tasks before its phase.
        board, tasks = new_board(2), np.zeros((ends[-1], 3), np.int64)
        tasks[:, 1], tasks[:, 2] = 1, np.arange(len(tasks)) // shards * shards
        runs = np.concatenate([batches.runs for batches, _ in pieces])
        covered = runs[:, 3] - runs[:, 2]
        sizes = (LARGEST_BATCH, LARGEST_BATCH, (runs[:, 4] + covered).max())
        relay = Relay(*(aligned_zeros(size, width) for size in sizes))

        def job() -> None:
            totals, changes = aligned_zeros(2, covered.max() + 1, width)
            own = (totals, changes, new_scratch(LARGEST_BATCH, neg, self._recipe.dim))
            for piece, end in zip(pieces, ends, strict=True):
                shared = (board, tasks[:end], v, u, relay, *piece, self._noise, neg)
                work_until_finished(_train, *shared, *own)

        return [job] * min(threads, shards)

    def tally(self) -> Tally:
        pieces = [self._pieces[index] for index in range(len(self._pieces))]
        loss = sum(float(parts.losses.sum()) for _, parts in pieces)
        return Tally(loss, sum(int(batches.target_bounds[-1]) for batches, _ in pieces))


@kernel
def _train(
    board: Ints,
    tasks: Ints,
    v: Floats,
    u: Floats,
    relay: Relay,
    batches: Batches,
    parts: Parts,
    noise: Noise,
    neg: int,
    totals: Floats,
    changes: Floats,
    scratch: Scratch,
) -> int:
    """Train one piece, whose tasks are the last of `tasks`."""
    shards = len(u)
    task = take_task(board, tasks)
    while task >= 0:
        # Tasks are numbered by batch, then by phase, then by shard or share of the runs.
        step, shard = divmod(task - len(tasks) + _PHASES * len(parts.seeds), shards)
        batch, phase = divmod(step, _PHASES)
        part = batch * shards + shard
        first_run = part * batches.runs_per_batch // shards
        end_run = min(len(batches.runs), (part + 1) * batches.runs_per_batch // shards)
        if phase == 0:
            for run in range(first_run, end_run):
                average_contexts(v, batches, run, relay.means, totals)
        elif phase == 1:
            first, end = batches.target_bounds[part], batches.target_bounds[part + 1]
            slot, count = first - batches.target_bounds[batch * shards], end - first
            means, errors = relay.means[slot:], relay.errors[slot:]
            _make_pairs(batches.targets[first:end], u[shard], errors, scratch)
            seed, in_round = parts.seeds[part], parts.examples_in_round
            lesson = draw_lesson(count, in_round, neg, parts.rate, noise, shard, seed, scratch)
            parts.losses[part] = train_pairs(means, u[shard], errors, count, lesson, scratch)
        elif phase == 2:
            for run in range(first_run, end_run):
                sum_errors(relay.errors, batches, run, relay.sums, changes)
        else:
            first, end = batches.update_bounds[part], batches.update_bounds[part + 1]
            _add_sums(v[shard], relay.sums, batches.updates[first:end])
        end_task(board, tasks, task)
        task = take_task(board, tasks)
    return task


@helper
def _make_pairs(targets: Ints, u: Floats, errors: Floats, scratch: Scratch) -> None:
    """Each example is a pair of its context's mean and its centre word, with no error yet."""
    width, count = u.shape[1], len(targets)
    stride, place = mixing_stride(count), 0
    for example, target in enumerate(targets):
        scratch.inputs[place], scratch.outputs[place] = example, target
        place += stride if place + stride < count else stride - count
        for column in range(0, width, LANES):
            store(errors, example * width + column, splat(0))
            prefetch(u, target * width + column)


@helper
def _add_sums(v: Floats, sums: Floats, updates: Ints) -> None:
    width = v.shape[1]
    for index in range(len(updates)):
        (place, row), coming = updates[index], updates[min(index + _AHEAD, len(updates) - 1)]
        for column in range(0, width, LANES):
            at = row * width + column
            store(v, at, load(v, at) + load(sums, place * width + column))
            prefetch(sums, coming[0] * width + column)
            prefetch(v, coming[1] * width + column)
