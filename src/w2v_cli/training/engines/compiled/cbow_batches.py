"""CBOW's examples, shuffled into batches, and sorted within each by the shard that they change."""

from typing import NamedTuple

import numpy as np

from w2v_cli.arrays import Ints
from w2v_cli.jit import kernel
from w2v_cli.training.engines.compiled.windows import window_of
from w2v_cli.training.sampling import Sample

LARGEST_BATCH = 2048
_MOST_REPEATS = 16
"""How often a batch should hold its commonest word, at a window of 5 and a rate of 0.025."""


class Batches(NamedTuple):
    """Each `*_bounds` cuts a list into parts. Part b × shards + p is shard p's of batch b."""

    targets: Ints
    """The row of each example's centre word."""
    target_bounds: Ints
    contexts: Ints
    """Each example's context words in turn, as rows of all the shards end to end."""
    context_bounds: Ints
    """Here a part is an example."""
    updates: Ints
    """int64, for each context word: its example's place in the batch << 32 | its row as above."""
    update_bounds: Ints


def batch_size(sample: Sample, window: int, rate: float) -> int:
    """All of a word's errors in a batch are added at once, and too many would overshoot.

    The sample's own counts decide, since a word that is rare in the corpus may fill a passage.
    """
    counts = np.bincount(sample.words[sample.words >= 0], minlength=1)
    repeats = _MOST_REPEATS / max(1, window / 5) / max(1, rate / 0.025)
    return int(np.clip(repeats * counts.sum() / max(1, counts.max()), 1, LARGEST_BATCH))


def cut_batches(
    sample: Sample, size: int, shards: int, shard_rows: int, random: np.random.Generator
) -> Batches:
    is_word = sample.words >= 0
    has_neighbour = np.roll(is_word, 1) | np.roll(is_word, -1)
    centres = random.permutation(np.flatnonzero(has_neighbour & (sample.reach > 0)))
    rows, shard_of = np.divmod(sample.words, np.int32(shards))
    order = np.arange(len(centres))
    parts = order // size * shards + shard_of[centres]
    centres = centres[np.sort(parts << 32 | order) & 0xFFFFFFFF]
    part_count = -(-len(centres) // size) * shards
    room = 2 * int(sample.reach.sum())
    batches = Batches(
        targets=rows[centres],
        target_bounds=np.append(0, np.bincount(parts, minlength=part_count).cumsum()),
        contexts=np.zeros(room, np.int32),
        context_bounds=np.zeros(len(centres) + 1, np.int64),
        updates=np.zeros(room, np.int64),
        update_bounds=np.zeros(part_count + 1, np.int64),
    )
    _list_contexts(rows, shard_of, sample.reach, centres, size, shards, shard_rows, batches)
    return batches


@kernel
def _list_contexts(
    rows: Ints,
    shard_of: Ints,
    reach: Ints,
    centres: Ints,
    size: int,
    shards: int,
    shard_rows: int,
    batches: Batches,
) -> None:
    """Fill in the contexts, and from them, by a counting sort, the updates."""
    contexts, bounds, count = batches.contexts, batches.update_bounds, 0
    for example, centre in enumerate(centres):
        first, last = window_of(rows, centre, reach[centre])
        parts = bounds[example // size * shards :]
        for place in range(first, last):
            other = place + (place >= centre)
            contexts[count] = shard_of[other] * shard_rows + rows[other]
            parts[shard_of[other]] += 1
            count += 1
        batches.context_bounds[example + 1] = count
    for part in range(1, len(bounds)):
        bounds[part] += bounds[part - 1]
    for example in range(len(centres)):
        batch, place = divmod(example, size)
        for index in range(batches.context_bounds[example], batches.context_bounds[example + 1]):
            shard = np.uint32(contexts[index]) // np.uint32(shard_rows)
            own = batch * shards + np.int64(shard)
            bounds[own] -= 1
            batches.updates[bounds[own]] = place << 32 | contexts[index]
