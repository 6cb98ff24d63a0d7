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
from w2v_cli.training.noise import sharded_noise
from w2v_cli.training.objectives import objective_of
from w2v_cli.training.options import TrainOptions
from w2v_cli.training.rounds import Plan
from w2v_cli.training.sampling import Sampler

SETTINGS = {"Skip-gram": {}, "CBOW": {"arch": "cbow"}, "Large": {"dim": 300, "neg": 15}}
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
        report(f"Serial share of the work, {name}", alone / busy, at_most=0.04, note=note)


def kernels(size, rounds=8):
    """On one thread, so that drawing the examples and training them are timed apart."""
    with read_corpus([wikipedia(size)], TextOptions.pick(STANDARD)) as corpus:
        counts, peak = corpus.vocabulary.counts, sgemm_rate()
        for name, change in SETTINGS.items():
            recipe = resolve(TrainOptions.pick(STANDARD | change), counts)
            objective, plan = objective_of(recipe.arch), Plan(corpus.ids, recipe)
            weights = objective.initial_weights(len(counts), recipe)
            tables = (Sampler.of(counts, recipe), sharded_noise(counts, recipe), recipe)
            stage, seconds = objective.compiled_stage()(*tables), []
            for round in map(plan.round, range(rounds)):
                took = clock(stage.prepare(round)), clock(stage.train(weights, threads=1))
                seconds.append(np.array(took) / stage.tally().examples)
            drawing, training = np.median(seconds, axis=0)
            report(f"{name}: ns an example to draw and sort", 1e9 * drawing)
            report(f"{name}: ns an example to train", 1e9 * training)
            # Each score is a dot product and two updates, of two operations for each number.
            useful = 6 * recipe.dim * (1 + recipe.neg) / (drawing + training)
            note = f"{useful / 1e9:.0f} of {peak / 1e9:.0f} GFLOPS on one core"
            report(f"{name}: share of the SGEMM rate", useful / peak, note=note)


def clock(jobs):
    started = time.perf_counter()
    for job in jobs:
        job()
    return time.perf_counter() - started


def sgemm_rate(side=2048):
    matrix = np.ones((side, side), np.float32)
    with threadpool_limits(1, "blas"):
        return 2 * side**3 / min(clock([lambda: matrix @ matrix]) for _ in range(5))


if __name__ == "__main__":
    peer.run_parts([whole_run, kernels])
