"""CBOW by columns (after Ordentlich et al. 2016). A context spans all shards, so there are none.

Each thread owns some slices of the columns of both matrices. A score is a sum over all columns,
so the slices' parts of a batch's scores are all that passes between cores. In its turn, a slice:

1. adds up the parts of the last batch's scores, and moves its own columns of that batch's rows;
2. averages the next batch's contexts, and finds its own part of their scores.

The slices follow from the dimension alone, and integers add up alike in any order.
The plain twin of this file is in tests/training/test_compiled_steps.py.
"""

import functools
from typing import Any, NamedTuple

import numpy as np

from w2v_cli.base.arrays import Array, Floats, Ints
from w2v_cli.base.jit import helper, kernel
from w2v_cli.training.engines.base import Tally
from w2v_cli.training.engines.compiled.board import (
    end_turn,
    new_turns,
    take_turn,
    work_until_finished,
)
from w2v_cli.training.engines.compiled.cbow_batches import (
    LARGEST_BATCH,
    Batches,
    batch_size,
    cut_batches,
    draw_all_negatives,
    most_repeats,
)
from w2v_cli.training.engines.compiled.cbow_windows import average_contexts, spread_errors
from w2v_cli.training.engines.compiled.scratch import (
    TILE,
    Scratch,
    StepSettings,
    in_whole_groups,
    new_scratch,
)
from w2v_cli.training.engines.compiled.simd import LANES, SHORTS, load, splat_short, store
from w2v_cli.training.engines.compiled.steps import Tile, find_steps, tile_loss
from w2v_cli.training.engines.compiled.tiles import Coming, score_tile, take_steps
from w2v_cli.training.engines.compiled.windows import draw_sample
from w2v_cli.training.engines.threaded import Jobs
from w2v_cli.training.rounds import Plan
from w2v_cli.training.tables import Tables
from w2v_cli.training.weights import SLICE, aligned_zeros

_LEAST_TO_SHARE = 48
"""In batches of fewer examples, threads would spend their time on waiting for each other."""


class BatchedPiece(NamedTuple):
    batches: Batches
    settings: StepSettings
    measured: Floats
    """The loss of a sample of the examples, and their number."""


class Shared(NamedTuple):
    """By slice. Any thread may take a slice's next turn."""

    v: Ints
    u: Ints
    sizes: Floats
    means: Ints
    mean_sizes: Floats
    """Huge, so that a mean's error is its whole gradient. Each word then takes its step."""
    scores: Ints
    """For even and for odd batches, since one slice may be a turn ahead of another."""


class Own(NamedTuple):
    """One thread's working space."""

    first_slice: int
    steps: Ints
    """A row for each tile of a batch."""
    errors: Ints
    totals: Ints
    changes: Ints
    scratch: Scratch


class Pieces(NamedTuple):
    """CBOW's `Examples`."""

    pieces: list[BatchedPiece]
    tables: Tables

    def jobs(self, v: Array, u: Array, threads: int) -> Jobs:
        slices, pieces, neg = len(v), self.pieces, self.tables.neg
        turns = [new_turns(slices) for _ in pieces]
        rows, scores = LARGEST_BATCH + TILE, LARGEST_BATCH * (1 + in_whole_groups(neg))
        means = aligned_zeros(np.int16, slices, rows, SLICE)
        parts = aligned_zeros(np.int32, 2, slices, scores)
        whole = np.full(rows + 2 * TILE, 1e30, np.float32)
        shared = Shared(v, u, self.tables.sizes, means, whole, parts)
        covered = max(int(np.ptp(piece.batches.runs[:, 2:], axis=1).max()) for piece in pieces)
        batches = sum(len(piece.batches.bounds) - 1 for piece in pieces)
        threads = min(threads, slices) if self._examples() >= _LEAST_TO_SHARE * batches else 1

        def job(thread: int) -> None:
            scratch = new_scratch(LARGEST_BATCH, neg, SLICE)
            scratch.inputs[:] = SLICE * np.arange(len(scratch.inputs))
            steps = aligned_zeros(np.int32, LARGEST_BATCH // TILE, len(scratch.steps))
            errors = aligned_zeros(np.int16, rows * SLICE)
            totals = aligned_zeros(np.int32, covered + 1, SLICE)
            changes = aligned_zeros(np.int16, covered + 1, SLICE)
            own = Own(thread * slices // threads, steps, errors, totals, changes, scratch)
            for piece, board in zip(pieces, turns, strict=True):
                work_until_finished(_train, board, piece, shared, own)

        return [functools.partial(job, thread) for thread in range(threads)]

    def tally(self) -> Tally:
        loss, measured = np.sum([piece.measured for piece in self.pieces], axis=0).tolist()
        return Tally(loss * self._examples() / max(1, measured), self._examples())

    def _examples(self) -> int:
        return sum(int(piece.batches.bounds[-1]) for piece in self.pieces)


def prepare(plan: Plan, tables: Tables, number: int, _spent: object) -> tuple[Pieces, Jobs]:
    round = plan.round(number)
    count = round.piece_count
    randoms, rates = plan.random(number).spawn(count), round.rates(count)
    pieces: list[Any] = [None] * count

    def cut(index: int) -> None:
        sample, random = draw_sample(tables.sampler, round.piece(index)), randoms[index]
        repeats = most_repeats(plan.recipe.window, rates[index])
        batches = cut_batches(sample, batch_size(sample, repeats), repeats, tables.neg, random)
        seed = random.integers(2**64, dtype=np.uint64)
        settings = draw_all_negatives(batches, count, rates[index], tables, seed)
        pieces[index] = BatchedPiece(batches, settings, np.zeros(2))

    return Pieces(pieces, tables), [functools.partial(cut, index) for index in range(count)]


@kernel
def _train(board: Ints, piece: BatchedPiece, shared: Shared, own: Own) -> int:
    count, has_steps_of = len(piece.batches.bounds) - 1, -1
    turn, slice = take_turn(board, count + 1, own.first_slice)
    while turn >= 0:
        if turn > 0:
            # A thread's slices all take the same steps, and the first slice measures the loss.
            if has_steps_of != turn - 1 or slice == 0:
                _find_steps(piece, turn - 1, shared, own, slice == 0)
                has_steps_of = turn - 1
            _move(piece, turn - 1, slice, shared, own)
        if turn < count:
            _score(piece, turn, slice, shared, own)
        end_turn(board, slice)
        turn, slice = take_turn(board, count + 1, own.first_slice)
    return turn


@helper
def _tile(piece: BatchedPiece, batch: int, first: int, own: Own) -> Tile:
    """Each example is a pair: its context's mean, and its centre word."""
    bounds, number = piece.batches.bounds, (piece.batches.bounds[batch] + first) // TILE + batch
    return Tile(
        own.scratch.inputs[first:],
        piece.batches.targets[bounds[batch] + first :],
        piece.batches.negatives[number * piece.settings.negatives :],
        min(TILE, bounds[batch + 1] - bounds[batch] - first),
        number,
    )


@helper
def _size(piece: BatchedPiece, batch: int) -> int:
    size: int = piece.batches.bounds[batch + 1] - piece.batches.bounds[batch]
    return size


@helper
def _runs(batches: Batches, batch: int) -> range:
    first = batch * batches.runs_per_batch
    return range(first, min(len(batches.runs), first + batches.runs_per_batch))


@helper
def _score(piece: BatchedPiece, batch: int, slice: int, shared: Shared, own: Own) -> None:
    v, u, means = shared.v[slice], shared.u[slice], shared.means[slice]
    for run in _runs(piece.batches, batch):
        average_contexts(v, piece.batches, run, means, own.totals)
    for first in range(0, _size(piece, batch), TILE):
        scores = shared.scores[batch % 2, slice][first * (1 + piece.settings.negatives) :]
        score_tile(means, u, _tile(piece, batch, first, own), piece.settings, scores, own.scratch)


@helper
def _find_steps(piece: BatchedPiece, batch: int, shared: Shared, own: Own, with_loss: bool) -> None:
    parts, settings, scores = shared.scores[batch % 2], piece.settings, own.scratch.scores
    for first in range(0, _size(piece, batch), TILE):
        tile, start = _tile(piece, batch, first, own), first * (1 + settings.negatives)
        for at in range(0, len(scores), LANES):
            total = load(parts, start + at)
            for slice in range(1, len(parts)):
                total = total + load(parts, slice * parts.shape[1] + start + at)
            store(scores, at, total)
        find_steps(
            tile, shared.mean_sizes, shared.sizes, settings, own.scratch, own.steps[first // TILE]
        )
        number = (piece.batches.bounds[batch] + first) // TILE
        if with_loss and number % settings.loss_every == settings.first_loss:
            piece.measured[0] += tile_loss(tile, settings, own.scratch)
            piece.measured[1] += tile.size


@helper
def _move(piece: BatchedPiece, batch: int, slice: int, shared: Shared, own: Own) -> None:
    v, u, means = shared.v[slice], shared.u[slice], shared.means[slice]
    for first in range(0, _size(piece, batch), TILE):
        tile, steps = _tile(piece, batch, first, own), own.steps[first // TILE]
        for at in range(first * SLICE, (first + TILE) * SLICE, SHORTS):
            store(own.errors, at, splat_short(0))
        # The next batch's centre words are also most of its context words.
        soon = piece.batches.targets[piece.batches.bounds[batch + 1] + first :]
        coming = Coming(v, soon, soon)
        take_steps(means, u, own.errors, tile, coming, piece.settings, steps, own.scratch)
    for run in _runs(piece.batches, batch):
        spread_errors(v, piece.batches, run, piece.settings, own.errors, own.changes)
