"""Skip-gram on the block schedule: bucket a round's pairs by shards, then train block by block."""

import functools
from typing import NamedTuple

import numpy as np

from w2v_cli.arrays import Array, Floats, Ints
from w2v_cli.jit import kernel
from w2v_cli.training.engines.base import Tally
from w2v_cli.training.engines.compiled.board import (
    Jobs,
    end_task,
    new_board,
    take_task,
    work_until_finished,
)
from w2v_cli.training.engines.compiled.draws import advance, below, draw_negatives
from w2v_cli.training.engines.compiled.tiles import (
    Scratch,
    negatives_needed,
    new_scratch,
    train_pairs,
)
from w2v_cli.training.engines.compiled.windows import window_of
from w2v_cli.training.noise import Noise
from w2v_cli.training.options import Recipe
from w2v_cli.training.rounds import Round
from w2v_cli.training.sampling import Sample, Sampler
from w2v_cli.training.schedule import partners, step_of_blocks
from w2v_cli.training.weights import Weights


class Buckets(NamedTuple):
    """Piece i's pairs of block (p, q) are `pairs[starts[i, p, q]:][:counts[i, p, q]]`."""

    pairs: Ints
    """int64: input row << 32 | output row, each within its shard."""
    starts: Ints
    counts: Ints


class Blocks(NamedTuple):
    """What each block (p, q) of a round trains with."""

    seeds: Array
    rates: Floats

    @classmethod
    def of(cls, round: Round, shards: int) -> "Blocks":
        seeds = round.random().integers(2**64, size=(shards, shards), dtype=np.uint64)
        return cls(seeds, np.ascontiguousarray(round.rates(shards)[step_of_blocks(shards)]))


class SkipgramStage:
    """One round at a time: `prepare` it, `train` it, and read its `tally`."""

    def __init__(self, sampler: Sampler, noise: Noise, recipe: Recipe) -> None:
        self._sampler, self._noise, self._recipe = sampler, noise, recipe
        self._buckets = new_buckets(0, 0, recipe.shards)

    def prepare(self, round: Round) -> Jobs:
        plan, shards = round.plan, self._recipe.shards
        if len(self._buckets.starts) < round.piece_count:  # fresh pages are slow, so reuse them
            self._buckets = new_buckets(round.piece_count, plan.most_pairs_per_piece, shards)
        self._buckets.counts[round.piece_count :] = 0
        self._blocks = Blocks.of(round, shards)

        def fill(index: int) -> None:
            fill_buckets(self._buckets, index, self._sampler.draw(round.piece(index)))

        return [functools.partial(fill, index) for index in range(round.piece_count)]

    def train(self, weights: Weights, threads: int) -> Jobs:
        work = (self._buckets, self._blocks, self._noise, self._recipe, threads)
        jobs, self._losses = block_jobs(weights.inputs, weights.outputs, *work)
        return jobs

    def tally(self) -> Tally:
        return Tally(float(self._losses.sum()), int(self._buckets.counts.sum()))


def new_buckets(pieces: int, room: int, shards: int) -> Buckets:
    """With `room` for so many pairs from each piece."""
    shape = (pieces, shards, shards)
    return Buckets(
        np.empty(pieces * room, np.int64), np.zeros(shape, np.int64), np.zeros(shape, np.int64)
    )


def fill_buckets(buckets: Buckets, piece: int, sample: Sample) -> None:
    """Sort one piece's pairs into their blocks."""
    start = piece * (len(buckets.pairs) // len(buckets.starts))
    rows, shards = np.divmod(sample.words, np.int32(buckets.starts.shape[1]))
    _bucket(
        rows,
        shards,
        sample.reach,
        buckets.pairs,
        start,
        buckets.starts[piece],
        buckets.counts[piece],
    )


def block_jobs(
    v: Floats,
    u: Floats,
    buckets: Buckets,
    blocks: Blocks,
    noise: Noise,
    recipe: Recipe,
    threads: int,
) -> tuple[Jobs, Floats]:
    """A job for each thread, and where they put each block's loss. Any one job can do it all.

    `v` and `u` are all the shards, or one group of each; the other arguments are cut to match.
    """
    shards = len(v)
    losses = np.zeros((shards, shards))
    board, tasks = new_board(2 * shards), _tasks(shards)
    largest = int(buckets.counts.sum(axis=0).max())

    def job() -> None:
        arguments = (v, u, buckets, blocks, noise, recipe.dim, recipe.neg, losses)
        work_until_finished(_train, board, tasks, *arguments, new_scratch(largest, recipe.neg))

    return [job] * min(threads, shards), losses


@functools.cache
def _tasks(shards: int) -> Ints:
    """Block (p, q) of step s waits until shards p and q have each been through s blocks."""
    steps, inputs = np.indices((shards, shards))
    return np.stack([inputs, shards + partners(shards), steps], axis=2).reshape(-1, 3)


@kernel
def _bucket(
    rows: Ints, shards: Ints, reach: Ints, pairs: Ints, start: int, starts: Ints, counts: Ints
) -> None:
    """A counting sort. A break has a negative row. Unsigned indices skip a test of the sign."""
    size = len(counts)
    for p in range(size):
        for q in range(size):
            counts[p, q] = 0
    for centre in range(len(rows)):
        first, last = window_of(rows, centre, reach[centre])
        tally = counts[np.uint32(shards[centre])]
        for other in range(first, last + 1):
            tally[np.uint32(shards[np.uintp(other)])] += other != centre
    for p in range(size):
        for q in range(size):
            start += counts[p, q]
            starts[p, q] = start
    for centre in range(len(rows)):
        first, last = window_of(rows, centre, reach[centre])
        cursors, word = starts[np.uint32(shards[centre])], np.int64(rows[centre]) << 32
        for place in range(first, last):
            context = np.uintp(place + (place >= centre))
            shard = np.uint32(shards[context])
            cursors[shard] -= 1
            pairs[np.uintp(cursors[shard])] = word | rows[context]


@kernel
def _train(
    board: Ints,
    tasks: Ints,
    v: Floats,
    u: Floats,
    buckets: Buckets,
    blocks: Blocks,
    noise: Noise,
    dim: int,
    neg: int,
    losses: Floats,
    scratch: Scratch,
) -> int:
    task = take_task(board, tasks)
    while task >= 0:
        p, q = tasks[task, 0], tasks[task, 1] - len(v)
        # Shuffled on the way in: pairs that share negatives should not share a sentence.
        state, count = blocks.seeds[p, q], 0
        for piece in range(len(buckets.starts)):
            for pair in buckets.pairs[buckets.starts[piece, p, q] :][: buckets.counts[piece, p, q]]:
                state = advance(state)
                place = below(state, count + 1)
                scratch.pairs[np.uintp(count)] = scratch.pairs[place]
                scratch.pairs[place] = pair
                count += 1
        negatives = scratch.negatives[: negatives_needed(count, neg)]
        draw_negatives(negatives, noise.keep[q], noise.alias[q], state)
        rate = blocks.rates[p, q]
        losses[p, q] = train_pairs(v[p], u[q], count, dim, neg, noise.weight[q], rate, scratch)
        end_task(board, tasks, task)
        task = take_task(board, tasks)
    return task
