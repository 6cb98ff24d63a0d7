"""The kernels that prepare a round, each beside a plain twin."""

from collections import Counter

import numpy as np
import pytest

from w2v_cli.jit import kernel
from w2v_cli.training.engines.compiled import skipgram
from w2v_cli.training.engines.compiled.cbow_batches import cut_batches
from w2v_cli.training.engines.compiled.cbow_windows import average_contexts, sum_errors
from w2v_cli.training.engines.compiled.windows import draw_sample
from w2v_cli.training.engines.reference import windows
from w2v_cli.training.noise import Noise
from w2v_cli.training.sampling import Piece, Sampler
from w2v_cli.training.schedule import block_order, partners
from w2v_cli.training.weights import aligned_zeros


def sample_of(words=30, window=4, widths=4):
    random = np.random.default_rng(0)
    text = random.integers(words, size=(5, 100), dtype=np.int32)
    text[random.random(text.shape) < 0.1] = text[:, 0] = text[:, -1] = -1
    thresholds = np.append(random.integers(2**31, 2**32, words), 2**32 - 1).astype(np.uint32)
    sampler, piece = Sampler(thresholds, window, widths), Piece(text, 6, (1, 2))
    return sampler.draw(piece), draw_sample(sampler, piece)


@pytest.mark.parametrize(("window", "widths"), [(4, 4), (4, 1), (1000, 1000)])
def test_the_compiled_sampler_draws_what_the_plain_one_does(window, widths):
    assert all(map(np.array_equal, *sample_of(window=window, widths=widths)))


@pytest.mark.parametrize(("words", "shards"), [(30, 4), (2**16, 1), (2**18, 3)])
def test_the_buckets_hold_every_pair_in_its_block(words, shards):
    sample, _ = sample_of(words)
    rows = np.zeros((shards, -(-words // shards)))
    buckets = skipgram.new_buckets(1, 5000, Noise(rows, rows, rows))
    skipgram.fill_buckets(buckets, 0, sample)
    found, size = Counter(), 2 ** (4 * buckets.pairs.itemsize)
    for p, q in np.ndindex(shards, shards):
        pairs = buckets.pairs[buckets.starts[0, p, q] :][: buckets.counts[0, p, q]].tolist()
        found.update((pair // size * shards + p, pair % size * shards + q) for pair in pairs)
    assert found == Counter((word, each) for word, context in windows(sample) for each in context)


@pytest.mark.parametrize("size", [1, 50, 2048])
def test_a_batch_averages_and_spreads_over_just_its_windows(size):
    """With one-hot rows, a mean lists its context words, and a sum the centres that it serves."""
    (sample, _), shards, width = sample_of(), 2, 32
    batches = cut_batches(sample, size, 100, shards, np.random.default_rng(0))
    one_hot = np.eye(width, dtype=np.float32)
    v = np.ascontiguousarray(one_hot.reshape(-1, shards, width).swapaxes(0, 1))
    means, errors, sums, totals, changes = aligned_zeros(5, 3000, width)
    found_means, found_sums = np.zeros((2, width, width))
    for batch, first in enumerate(range(0, len(batches.runs), batches.runs_per_batch)):
        parts = slice(batch * shards, (batch + 1) * shards + 1)
        bounds, update_bounds = batches.target_bounds[parts], batches.update_bounds[parts]
        targets = batches.targets[bounds[0] : bounds[-1]] * shards
        targets += np.repeat(range(shards), np.diff(bounds))
        errors[: len(targets)] = one_hot[targets]
        for run in range(first, min(len(batches.runs), first + batches.runs_per_batch)):
            average_and_sum(v, batches, run, means, errors, sums, totals, changes)
        np.add.at(found_means, targets, means[: len(targets)])
        places, rows = batches.updates[update_bounds[0] : update_bounds[-1]].T
        words = rows * shards + np.repeat(range(shards), np.diff(update_bounds))
        np.add.at(found_sums, words, sums[places])
    expected_means, expected_sums = np.zeros((2, width, width))
    for centre, context in windows(sample):
        expected_means[centre] += one_hot[context].mean(axis=0)
        np.add.at(expected_sums, context, one_hot[centre])
    np.testing.assert_allclose(found_means, expected_means, atol=1e-5)
    np.testing.assert_array_equal(found_sums, expected_sums)


@kernel
def average_and_sum(v, batches, run, means, errors, sums, totals, changes):
    average_contexts(v, batches, run, means, totals)
    sum_errors(errors, batches, run, sums, changes)


@pytest.mark.parametrize("shards", [1, 7, 32, 60, 64])
@pytest.mark.parametrize("threads", [1, 2, 9])
def test_every_shard_takes_its_steps_in_turn(shards, threads):
    steps, inputs = block_order(shards, threads)
    for side in (inputs, partners(shards)[steps, inputs]):
        assert all(steps[side == shard].tolist() == [*range(shards)] for shard in range(shards))
