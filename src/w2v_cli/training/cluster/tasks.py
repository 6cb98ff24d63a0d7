"""What the workers run. No task changes its arguments, so none can apply an update twice.

A group is some neighbouring shards. A pairing is a group of input vectors together with a group
of output vectors, and one task trains all the blocks in which the two meet.
"""

from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np

from w2v_cli.base.arrays import Array, Floats
from w2v_cli.training.engines.compiled.skipgram import Blocks, Pairs, fill_buckets, new_buckets
from w2v_cli.training.engines.compiled.windows import draw_sample
from w2v_cli.training.objectives.glove.kernel import Cells
from w2v_cli.training.sampling import Piece, Sample
from w2v_cli.training.tables import Tables
from w2v_cli.training.weights import aligned_copy, place_of


class Pairing(NamedTuple):
    """An input group, and the output group that it has just met."""

    v: Array
    u: Array
    losses: Floats
    """The input group's shards × all shards: each block's latest loss."""


def draw(tables: Tables, pieces: list[Piece]) -> list[Sample]:
    return [draw_sample(tables.sampler, piece) for piece in pieces]


def bucket(tables: Tables, drawn: list[list[Sample]], blocks: Blocks, inputs: slice) -> Pairs:
    """Each group finds its own pairs: the sampled text is an eighth of the size of all pairs."""
    shards = len(tables.noise.weight)
    is_ours = np.zeros(shards, bool)
    is_ours[inputs] = True
    samples = [
        Sample(words, reach * is_ours.take(place_of(words, shards)[0]))
        for part in drawn
        for words, reach in part
    ]
    room = 2 * max(int(sample.reach.sum()) for sample in samples)
    buckets = new_buckets(len(samples), room, tables.noise)
    for index, sample in enumerate(samples):
        fill_buckets(buckets, index, sample)
    starts, counts = buckets.starts[:, inputs].copy(), buckets.counts[:, inputs].copy()
    ours = buckets._replace(starts=starts, counts=counts)
    return Pairs(ours, blocks, tables, np.zeros(counts.shape[1:]))


def train(share: Pairs | Cells, last: Pairing, u: Array, first: int, threads: int) -> Pairing:
    """Train the input group of the `last` pairing against `u`, the shards from the `first` on."""
    pairing = Pairing(aligned_copy(last.v), aligned_copy(u), last.losses.copy())
    jobs = share._replace(losses=pairing.losses).jobs(pairing.v, pairing.u, threads, first)
    with ThreadPoolExecutor(threads) as pool:
        others = [pool.submit(job) for job in jobs[1:]]
        jobs[0]()
        for other in others:
            other.result()
    return pairing


def hand_on(pairing: Pairing) -> Array:
    """Pick out the output group, so that Dask sends only that to the next worker."""
    return pairing.u


def tally(share: Pairs | Cells, last: Pairing) -> tuple[Floats, int]:
    return last.losses, share.tally().examples
