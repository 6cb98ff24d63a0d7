"""Where the training benchmark's time goes, and what would limit it on more cores."""

import json
import resource
import subprocess
import sys
import time

import numpy as np
import peer
from harness import median_of, python, report, wikipedia
from peer import STANDARD
from threadpoolctl import threadpool_limits

from w2v_cli.base.threads import usable_cores
from w2v_cli.reading.corpus.reading import read_corpus
from w2v_cli.reading.text.options import TextOptions
from w2v_cli.training.defaults import resolve
from w2v_cli.training.objectives.choosing import objective_of
from w2v_cli.training.options import TrainOptions
from w2v_cli.training.rounds import Plan
from w2v_cli.training.tables import Tables

SETTINGS = {"Skip-gram": {}, "CBOW": {"arch": "cbow"}, "Large": {"dim": 300, "neg": 15}}
ARCHITECTURES = ("skipgram", "cbow", "glove")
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
        before = cpu_seconds()
        run = peer.ours(corpus, options)
        busy = cpu_seconds() - before
        alone = 2 * run.seconds - busy
        note = f"one core idle for {alone:.1f} s; {busy:.1f} s of CPU"
        report(f"Serial share of the work, {name}", alone / busy, at_most=0.04, note=note)


def clocked(corpus, options):
    """When each phase began, and the seconds of CPU in all."""
    before = cpu_seconds()
    at = json.loads(python(CLOCKED.format(corpus=str(corpus), options=options)).out)
    return at, cpu_seconds() - before


def cpu_seconds():
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def two_threads(size, turns=3):
    """The training alone, in short runs by turns, since the machine's speed drifts."""
    for arch in ARCHITECTURES:
        peer.compile_kernels(wikipedia("1m"), f"--arch={arch}")
        options, ratios = STANDARD | {"arch": arch, "epochs": 2}, []
        for _ in range(turns):
            runs = (clocked(wikipedia(size), options | {"threads": n})[0] for n in (1, 2))
            one, two = (at["Saving"] - at["Training"] for at in runs)
            ratios.append(one / two)
        report(f"{arch}: two threads against one", np.median(ratios), at_least=1.7)


def crowded(size):
    """Threads that outnumber the free cores should wait without using them."""
    for arch in ARCHITECTURES:
        options = STANDARD | {"arch": arch, "epochs": 2, "threads": usable_cores()}
        before = clocked(wikipedia(size), options)[1]
        twice = clocked(wikipedia(size), options | {"threads": 2 * usable_cores()})[1]
        with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as busy:
            beside = clocked(wikipedia(size), options)[1]
            busy.kill()
        usual = (before + clocked(wikipedia(size), options)[1]) / 2
        report(f"{arch}: CPU time on twice the threads", twice / usual, at_most=1.3)
        report(f"{arch}: CPU time beside a busy process", beside / usual, at_most=1.3)


def kernels(size, rounds=8):
    """On one thread, so that drawing the examples and training them are timed apart."""
    with read_corpus([wikipedia(size)], TextOptions(min_count=5)) as corpus:
        counts, peak = corpus.vocabulary.counts, sgemm_rate()
        for name, change in SETTINGS.items():
            recipe = resolve(TrainOptions().with_values(STANDARD | change), counts)
            objective, plan = objective_of(recipe), Plan(corpus.ids, recipe)
            weights = objective.initial_weights(len(counts), recipe)
            prepare = objective.compiled(plan, Tables.of(weights, counts, recipe))
            examples, seconds = None, []
            for round in range(rounds):
                examples, preparing = prepare(round, examples)
                took = clock(preparing), clock(examples.jobs(weights.inputs, weights.outputs, 1))
                seconds.append(np.array(took) / examples.tally().examples)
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
    peer.run_parts([whole_run, two_threads, crowded, kernels])
