"""Where the training benchmark's time goes, and what would limit it on more cores."""

import json
import resource
import time

import numpy as np
import peer
from harness import median_of, python, report, wikipedia
from peer import STANDARD
from threadpoolctl import threadpool_limits

from w2v_cli.corpus.reading import read_corpus
from w2v_cli.text.options import TextOptions
from w2v_cli.training.defaults import resolve
from w2v_cli.training.engines.compiled import skipgram
from w2v_cli.training.noise import sharded_noise
from w2v_cli.training.objectives import objective_of
from w2v_cli.training.options import TrainOptions
from w2v_cli.training.rounds import Plan
from w2v_cli.training.sampling import Sampler
from w2v_cli.training.schedule import partners

CLOCKED = """
import json, time
starts = {{"Importing": time.perf_counter()}}
import w2v_cli
note = lambda progress: starts.setdefault(progress.phase, time.perf_counter())
w2v_cli.train({corpus!r}, output="ours.npz", progress=note, **{options})
print(json.dumps(starts | {{"": time.perf_counter()}}))
"""


def whole_run(size):
    corpus = wikipedia(size)
    peer.compile_kernels(wikipedia("1m"))
    run = median_of(3, lambda: python(CLOCKED.format(corpus=str(corpus), options=STANDARD)))
    at = json.loads(run.out)
    for name, start, end in (
        ("importing", "Importing", "Reading"),
        ("reading and ranking", "Reading", "Preparing"),
        ("training", "Preparing", "Saving"),
        ("saving", "Saving", ""),
    ):
        report(f"Seconds {name}", at[end] - at[start])

    for name, options in (("benchmark", STANDARD), ("no flags", {"threads": 2})):
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        run = peer.ours(corpus, options)
        busy = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
        alone = 2 * run.seconds - busy
        note = f"one core idle for {alone:.1f} s; {busy:.1f} s of CPU"
        report(f"Serial share of the work, {name}", alone / busy, at_most=0.05, note=note)


def one_epoch(size):
    """On one thread, so that drawing the pairs and training them are timed apart."""
    with read_corpus([wikipedia(size)], TextOptions.pick(STANDARD)) as corpus:
        counts = corpus.vocabulary.counts
        recipe = resolve(TrainOptions.pick(STANDARD), counts)
        plan, sampler = Plan(corpus.ids, recipe), Sampler.of(counts, recipe)
        weights = objective_of(recipe.arch).initial_weights(len(counts), recipe)
        stage = skipgram.SkipgramStage(sampler, sharded_noise(counts, recipe), recipe)
        rounds = []
        for round in map(plan.round, range(plan.rounds_per_epoch)):
            seconds = clock(stage.prepare(round)), clock(stage.train(weights, threads=1))
            rounds.append(np.array(seconds) / stage.tally().examples)
        sizes = block_sizes(plan, sampler)

    drawing, kernel = np.median(rounds, axis=0)
    report("ns a pair: subsampling and bucketing", 1e9 * drawing)
    report("ns a pair: negatives, scores, loss and updates", 1e9 * kernel)
    # Each score is a dot product and two updates, of two operations for each number.
    useful, limit = 6 * recipe.dim * (1 + recipe.neg) / (drawing + kernel), sgemm_rate()
    note = f"{useful / 1e9:.0f} of {limit / 1e9:.0f} GFLOPS on one core"
    report("Share of the SGEMM rate", useful / limit, note=note)

    by_step = sizes[np.arange(recipe.shards), partners(recipe.shards)]
    report("Largest block over the mean", sizes.max() / sizes.mean())
    note = f"{recipe.shards} shards, if each step waited for its largest block"
    report(
        "Speed-up with a core for each shard", sizes.sum() / by_step.max(axis=1).sum(), note=note
    )


def clock(jobs):
    started = time.perf_counter()
    for job in jobs:
        job()
    return time.perf_counter() - started


def block_sizes(plan, sampler):
    round = plan.round(0)
    buckets = skipgram.new_buckets(round.piece_count, plan.most_pairs_per_piece, plan.recipe.shards)
    for index in range(round.piece_count):
        skipgram.fill_buckets(buckets, index, sampler.draw(round.piece(index)))
    return buckets.counts.sum(axis=0)


def sgemm_rate(side=2048):
    matrix = np.ones((side, side), np.float32)
    with threadpool_limits(1, "blas"):
        return 2 * side**3 / min(clock([lambda: matrix @ matrix]) for _ in range(5))


if __name__ == "__main__":
    peer.run_parts([whole_run, one_epoch])
