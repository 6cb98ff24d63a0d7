"""The kernels that prepare a round, and CBOW's, each beside a plain twin."""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import pairwise
from operator import call

import numpy as np
import pytest
from scipy.special import expit

from w2v_cli.reading.corpus.spill import Spill
from w2v_cli.training.defaults import resolve
from w2v_cli.training.engines.compiled import cbow, skipgram
from w2v_cli.training.engines.compiled.cbow_batches import cut_batches
from w2v_cli.training.engines.compiled.scratch import TILE
from w2v_cli.training.engines.compiled.windows import draw_sample
from w2v_cli.training.engines.reference import windows
from w2v_cli.training.noise import Noise
from w2v_cli.training.objectives.word2vec import Cbow
from w2v_cli.training.options import TrainOptions
from w2v_cli.training.rounds import Plan
from w2v_cli.training.sampling import Piece, Sample, Sampler
from w2v_cli.training.schedule import block_order, partners
from w2v_cli.training.tables import Tables
from w2v_cli.training.weights import SLICE_STRIDE, place_of


def sample_of(words=30, window=4, widths=4):
    random = np.random.default_rng(0)
    text = random.integers(words, size=(5, 100), dtype=np.int32)
    text[random.random(text.shape) < 0.1] = text[:, 0] = text[:, -1] = -1
    thresholds = np.append(random.integers(2**31, 2**32, words), 2**32 - 1).astype(np.uint32)
    sampler, piece = (
        Sampler(thresholds, window, widths),
        Piece(text, 6, random.integers(2**64, size=5, dtype=np.uint64), 40_000),
    )
    return sampler.draw(piece), draw_sample(sampler, piece)


@pytest.mark.parametrize(("window", "widths"), [(4, 4), (4, 1), (1000, 1000)])
def test_the_compiled_sampler_draws_what_the_plain_one_does(window, widths):
    assert all(map(np.array_equal, *sample_of(window=window, widths=widths)))


@pytest.mark.parametrize(("words", "shards"), [(30, 4), (2**16, 1), (2**18, 3)])
def test_the_buckets_hold_every_pair_in_its_block(words, shards):
    sample, _ = sample_of(words)
    rows = np.zeros((shards, -(-words // shards)))
    buckets = skipgram.new_buckets(1, 5000, Noise(rows, rows, rows, rows))
    skipgram.fill_buckets(buckets, 0, sample)
    rank = np.zeros(rows.shape, int)
    rank[place_of(np.arange(words), shards)] = np.arange(words)
    found, size = Counter(), 2 ** (4 * buckets.pairs.itemsize)
    for p, q in np.ndindex(shards, shards):
        pairs = buckets.pairs[buckets.starts[0, p, q] :][: buckets.counts[0, p, q]].tolist()
        found.update((rank[p, pair // size], rank[q, pair % size]) for pair in pairs)
    assert found == Counter((word, each) for word, context in windows(sample) for each in context)


def train_cbow_plainly(v, u, batches, settings):
    """The summed loss. A batch is scored at once, and then its tiles take their steps in turn."""
    _, words, firsts, lasts = batches.windows
    rate, weight, negatives = settings.rate, settings.negative_weight, settings.negatives
    loss = 0
    for batch, (start, end) in enumerate(pairwise(batches.bounds)):
        runs = batches.runs[batch * batches.runs_per_batch :][: batches.runs_per_batch]
        centres = [at for run in runs for at in range(*run[:2]) if firsts[at] < lasts[at]]
        centres.sort(key=batches.slots.__getitem__)
        assert len(centres) == end - start
        contexts = [words[np.r_[firsts[at] : at, at + 1 : lasts[at] + 1]] for at in centres]
        means, scored = [v[context].mean(axis=0) for context in contexts], u.copy()
        for first in range(0, len(centres), TILE):
            tile = (start + first) // TILE + batch
            noise = batches.negatives[tile * negatives :][:negatives] // SLICE_STRIDE
            noise_steps, pushes = 0, []
            for example in range(first, min(first + TILE, len(centres))):
                mean, target = means[example], words[centres[example]]
                true, false, counts = scored[target] @ mean, scored[noise] @ mean, noise != target
                loss += np.logaddexp(0, -true) + weight * counts @ np.logaddexp(0, false)
                pull, push = rate * expit(-true), -rate * weight * counts * expit(false)
                np.add.at(v, contexts[example], pull * u[target] + push[:5] @ u[noise[:5]])
                pushes.append((contexts[example], push))
                u[target] += pull * mean
                noise_steps = noise_steps + np.outer(push, mean)
            for context, push in pushes:
                np.add.at(v, context, push[5:] @ u[noise[5:]])
            np.add.at(u, noise, noise_steps)
    return loss


@pytest.mark.parametrize(
    ("dim", "words", "threads", "neg"),
    [(7, 300, 1, 5), (100, 300, 3, 5), (40, 4, 2, 5), (40, 30, 2, 12)],
)
def test_cbow_agrees_with_its_twin(dim, words, threads, neg):
    random = np.random.default_rng(0)
    text = random.integers(-1, words, 2000, np.int32)
    counts = np.bincount(text[text >= 0])
    options = TrainOptions(arch="cbow", dim=dim, neg=neg, sample=0, round_size=4096, lr=0.025)
    recipe = resolve(options, counts)
    weights, ranks = Cbow().initial_weights(words, recipe), np.arange(words)
    stored = weights.stored(random.normal(size=(2, words, dim)) / dim**0.25)
    weights.inputs[weights.at(ranks)], weights.outputs[weights.at(ranks)] = stored
    (v, u), start = stored * weights.unit, stored * weights.unit
    tables = Tables.of(weights, counts, recipe)
    with closing(Spill()) as ids, ThreadPoolExecutor(threads) as pool:
        ids.write(text, 0)
        examples, preparing = cbow.prepare(Plan(ids, recipe), tables, 0, None)
        list(pool.map(call, preparing))
        list(pool.map(call, examples.jobs(weights.inputs, weights.outputs, threads)))
    ((batches, settings, _),) = examples.pieces
    loss = train_cbow_plainly(v, u, batches, settings)
    assert examples.tally().loss == pytest.approx(loss, rel=2e-3)
    errors = np.array(weights.into_rank_order()) - [v, u]
    assert np.linalg.norm(errors) < 0.06 * np.linalg.norm([v, u] - start)  # rounding alone


@pytest.mark.parametrize("shards", [1, 7, 32, 60, 64])
@pytest.mark.parametrize("threads", [1, 2, 9])
def test_every_shard_takes_its_steps_in_turn(shards, threads):
    steps, inputs = block_order(shards, threads)
    for side in (inputs, partners(shards)[steps, inputs]):
        assert all(steps[side == shard].tolist() == [*range(shards)] for shard in range(shards))


@pytest.mark.parametrize("burst", [0, 400])
def test_cbow_batches_hold_each_example_once_and_part_a_burst(burst):
    random = np.random.default_rng(0)
    words = np.r_[-1, random.integers(1, 500, 3000), [0] * burst, -1].astype(np.int32)
    sample = Sample(words, np.where(words < 0, 0, 2).astype(np.int16))
    batches = cut_batches(sample, 256, 8, 5, random)
    targets = batches.targets[: batches.bounds[-1]] // SLICE_STRIDE
    assert sorted(targets) == sorted(words[1:-1])
    fullest = max(np.bincount(targets[a:b]).max() for a, b in pairwise(batches.bounds) if a < b)
    longest_run = np.ptp(batches.runs[:, :2], axis=1).max()
    assert longest_run == (1 if burst else 32) and fullest <= (60 if burst else 24)
