"""Skip-gram on the block schedule: bucket a round's pairs by shards, then train block by block."""

import functools
from typing import Any, NamedTuple

import numpy as np

from w2v_cli.base.arrays import Array, Floats, Ints
from w2v_cli.base.jit import helper, kernel
from w2v_cli.training.engines.base import Tally
from w2v_cli.training.engines.compiled.board import (
    block_tasks,
    end_task,
    fetch_add,
    new_board,
    take_task,
    work_until_finished,
)
from w2v_cli.training.engines.compiled.draws import below, mixing_stride
from w2v_cli.training.engines.compiled.scratch import TILE, Scratch, new_scratch, prepare_steps
from w2v_cli.training.engines.compiled.simd import prefetch
from w2v_cli.training.engines.compiled.tiles import train_pairs
from w2v_cli.training.engines.compiled.windows import Windows, draw_sample
from w2v_cli.training.engines.threaded import Jobs
from w2v_cli.training.noise import Noise
from w2v_cli.training.rounds import Plan, Round
from w2v_cli.training.sampling import Sample
from w2v_cli.training.schedule import step_of_blocks
from w2v_cli.training.tables import Tables


class Buckets(NamedTuple):
    """Piece i's pairs of block (p, q) are `pairs[starts[i, p, q]:][:counts[i, p, q]]`."""

    pairs: Array
    """The input row in the upper half of the bits and the output row in the lower."""
    starts: Ints
    counts: Ints
    used: Ints
    """How much of `pairs` is taken. Pieces claim room as they come, so the rest is untouched."""


class Blocks(NamedTuple):
    """What each block (p, q) of a round trains with."""

    seeds: Array
    rates: Floats

    @classmethod
    def of(cls, round: Round) -> "Blocks":
        shards, random = round.plan.recipe.shards, round.plan.random(round.number)
        seeds = random.integers(2**64, size=(shards, shards), dtype=np.uint64)
        return cls(seeds, np.ascontiguousarray(round.rates(shards)[step_of_blocks(shards)]))


class Pairs(NamedTuple):
    """Skip-gram's `Examples`. On a cluster, they are those of one group of input shards."""

    buckets: Buckets
    blocks: Blocks
    tables: Tables
    losses: Floats
    """Each block's."""

    def jobs(self, v: Array, u: Array, threads: int, first: int = 0) -> Jobs:
        """On a cluster, v and u are each a group of shards, and u's starts at the `first`."""
        shards, tables = len(v), self.tables
        board, tasks = new_board(2 * shards), block_tasks(shards, threads)
        largest = int(self.buckets.counts[..., first : first + shards].sum(axis=0).max())

        def job() -> None:
            scratch = new_scratch(largest, tables.neg, tables.dim, int(tables.noise.sharers.min()))
            work_until_finished(_train, board, tasks, v, u, first, self, scratch)

        return [job] * min(threads, shards)

    def tally(self) -> Tally:
        return Tally(float(self.losses.sum()), int(self.buckets.counts.sum()))


def prepare(plan: Plan, tables: Tables, number: int, spent: Pairs | None) -> tuple[Pairs, Jobs]:
    round = plan.round(number)
    if spent and len(spent.buckets.starts) >= round.piece_count:  # fresh pages are slow
        buckets = spent.buckets
        buckets.counts[:] = buckets.used[:] = 0
    else:
        buckets = new_buckets(round.piece_count, plan.most_pairs_per_piece, tables.noise)

    def fill(index: int) -> None:
        fill_buckets(buckets, index, draw_sample(tables.sampler, round.piece(index)))

    pairs = Pairs(buckets, Blocks.of(round), tables, np.zeros(buckets.counts.shape[1:]))
    return pairs, [functools.partial(fill, index) for index in range(round.piece_count)]


def new_buckets(pieces: int, room: int, noise: Noise) -> Buckets:
    """With `room` for so many pairs from each piece. Pairs take 32 bits if their rows allow."""
    shards, rows = noise.keep.shape
    pairs = np.empty(pieces * room, np.uint32 if rows <= 1 << 16 else np.uint64)
    starts, counts = np.zeros((2, pieces, shards, shards), np.int64)
    return Buckets(pairs, starts, counts, np.zeros(1, np.int64))


def fill_buckets(buckets: Buckets, piece: int, sample: Sample) -> None:
    """Sort one piece's pairs into their blocks."""
    windows = Windows.of(sample, buckets.starts.shape[1])
    _bucket(windows, buckets.pairs, buckets.used, buckets.starts[piece], buckets.counts[piece])


@kernel
def _bucket(windows: Windows, pairs: Array, used: Ints, starts: Ints, counts: Ints) -> None:
    """A counting sort. Unsigned indices spare Numba its tests of the sign."""
    shards, rows, firsts, lasts = windows
    for centre in range(len(rows)):
        tally = counts[np.uint32(shards[centre])]
        for place in range(firsts[centre], lasts[centre]):
            tally[np.uint32(shards[np.uintp(place + (place >= centre))])] += 1
    size = 0
    for p in range(len(counts)):
        for q in range(len(counts)):
            size += counts[p, q]
    start = end = fetch_add(used, size)
    for p in range(len(counts)):
        for q in range(len(counts)):
            end += counts[p, q]
            starts[p, q] = end
    # Scattered writes are several times as fast once a sweep has brought their lines to the cache.
    for at in range(start, end):
        pairs[np.uintp(at)] = 0
    for centre in range(len(rows)):
        cursors = starts[np.uint32(shards[centre])]
        upper = np.int64(rows[centre]) << 4 * pairs.itemsize
        for place in range(firsts[centre], lasts[centre]):
            context = np.uintp(place + (place >= centre))
            shard = np.uint32(shards[context])
            cursors[shard] -= 1
            pairs[np.uintp(cursors[shard])] = upper | rows[context]


@kernel
def _train(
    board: Ints, tasks: Ints, v: Ints, u: Ints, first: int, pairs: Pairs, scratch: Scratch
) -> int:
    buckets, blocks, tables, losses = pairs
    task, width = take_task(board, tasks), v.shape[2]
    while task >= 0:
        p, q = tasks[task, 0], first + tasks[task, 1] - len(v)
        seed, rate = blocks.seeds[p, q], blocks.rates[p, q]
        count = _gather_mixed(buckets, p, q, width, seed, scratch)
        tile, in_round = min(TILE, tables.noise.sharers[q]), count * losses.shape[1] ** 2
        drawn = scratch.negatives
        settings = prepare_steps(count, tile, in_round, rate, tables, q, width, seed, drawn)
        losses[p, q] = train_pairs(v[p], u[q - first], tables.sizes, count, settings, scratch)
        end_task(board, tasks, task)
        task = take_task(board, tasks)
    return task


@helper
def _gather_mixed(buckets: Buckets, p: int, q: int, width: int, seed: Any, scratch: Scratch) -> int:
    """Put a block's pairs into `scratch`, well mixed, and return their number."""
    count, half = 0, 4 * buckets.pairs.itemsize
    for piece in range(len(buckets.starts)):
        count += buckets.counts[piece, p, q]
        first = buckets.starts[piece, p, q]
        for at in range(first, first + min(buckets.counts[piece, p, q], 256), 16):
            prefetch(buckets.pairs, at)
    stride, place = mixing_stride(count), int(below(seed, count))
    for piece in range(len(buckets.starts)):
        for pair in buckets.pairs[buckets.starts[piece, p, q] :][: buckets.counts[piece, p, q]]:
            scratch.inputs[np.uintp(place)] = (np.int64(pair) >> half) * width
            scratch.outputs[np.uintp(place)] = (np.int64(pair) & (1 << half) - 1) * width
            place += stride if place + stride < count else stride - count
    return count
