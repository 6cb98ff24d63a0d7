"""Training on two one-thread Dask workers, beside gensim and beside two local threads.

`cluster.py SIZE traffic` and `cluster.py SIZE quality` print the tables of docs/cluster.md.
"""

import filecmp
import logging
import sys
import time
from collections import Counter

from harness import DATA, ROOT, WORK, python, report, tokenised, w2v, wikipedia

from w2v_cli import DataError, train

OPTIONS = {"dim": 100, "window": 5, "neg": 5, "sample": 1e-4, "min_count": 5, "lr": 0.025}
FLAGS = [f"--{name.replace('_', '-')}={value}" for name, value in OPTIONS.items()] + ["--epochs=5"]
ROUND = 2**20
SCALES = [(32, 1), (32, 4), (32, 16), (64, 4), (128, 1), (128, 32), (192, 1), (256, 1)]
"""Shards, and the round size in `ROUND`s."""


def speed(corpus):
    w2v("train", ROOT / "corpora" / "demo.txt", "--epochs=1", "-o", "warm.npz")  # compiles
    local = w2v("train", corpus, *FLAGS, "--threads=2", "-o", "threads.npz")
    ours = w2v("train", corpus, *FLAGS, "--threads=2", "--cluster=local", "-o", "cluster.npz")
    if not filecmp.cmp(WORK / "threads.npz", WORK / "cluster.npz", shallow=False):
        sys.exit("The cluster's model differs from the local one.")
    times = f"{ours.seconds:.1f} s and {local.seconds:.1f} s, the same bytes"
    report("Cluster: share of two local threads' speed", local.seconds / ours.seconds, note=times)
    longer = w2v(
        "train", corpus, *FLAGS, "--threads=2", "--cluster=local", f"--round-size={4 * ROUND}"
    )
    report("Cluster: speed-up from rounds of 4M tokens", ours.seconds / longer.seconds)
    theirs = python(f"""
from gensim.models import Word2Vec
Word2Vec(corpus_file={str(tokenised(corpus))!r}, sg=1, vector_size=100, window=5, negative=5,
         sample=1e-4, min_count=5, epochs=5, alpha=0.025, workers=2).save("gensim.model")
""")
    times = f"{ours.seconds:.1f} s and {theirs.seconds:.1f} s, whole processes"
    target = 7 if corpus.stem.endswith("full") else None  # on less text, starting up dominates
    ratio = theirs.seconds / ours.seconds
    report("Cluster: speed over gensim's", ratio, at_least=target, note=times)


def traffic(corpus):
    from w2v_cli.training.cluster.local import local_crew

    logging.disable(logging.WARNING)
    for workers in (2, 8):
        with local_crew(workers) as crew:
            crew.client.wait_for_workers(workers)
            bytes_moved(crew.client, corpus, workers)
            overhead(crew.client, workers)


def bytes_moved(client, corpus, workers):
    """From the workers' own logs, over one epoch."""
    train(corpus, cluster=client, epochs=1, shards=32, round_size=ROUND, **OPTIONS)
    moved, tiles = Counter(), 0
    for log in client.run(lambda dask_worker: list(dask_worker.transfer_incoming_log)).values():
        for key, size in (item for transfer in log for item in transfer["keys"].items()):
            moved[key.split("-")[0]] += size / 1e6
            tiles += key.startswith("hand_on")
    rounds = tiles / workers**2
    for name, key in (("output vectors", "hand_on"), ("sampled text", "draw")):
        report(f"{workers} workers: MB of {name} a round, each", moved[key] / rounds / workers)


def overhead(client, workers):
    """Rounds with almost no work in them. The scheduler shares this process with the client."""
    rounds, options = 20, {"dim": 1, "shards": 8, "round_size": ROUND, "cluster": client}
    wall, cpu = time.perf_counter(), time.process_time()
    train(ROOT / "corpora" / "demo.txt", epochs=rounds, window=1, **options)
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    report(f"{workers} workers: ms for an empty round", 1000 * wall / rounds)
    note = f"{2 * workers**2 + 2 * workers + 1} tasks"
    report(f"{workers} workers: ms of scheduler CPU a round", 1000 * cpu / rounds, note=note)


def quality(corpus, scales=SCALES):
    """On local threads, which give a cluster's bytes."""
    files = [DATA / "eval" / name for name in ("questions-words.txt", "wordsim353.tsv")]
    for shards, size in scales:
        name, scale = f"{shards} shards, rounds of {size}M", {"round_size": size * ROUND}
        try:
            train(corpus, output=WORK / "scaled.npz", epochs=5, shards=shards, **scale, **OPTIONS)
        except DataError as error:
            print(f"{name}: {error}")
            continue
        for line in w2v("eval", *files, "-m", "scaled.npz").out.splitlines():
            benchmark, section, _, score, *_ = line.split("\t")
            if section == "all":
                report(f"{name}: {benchmark}", float(score))


def main(size="full", part="speed"):
    {"speed": speed, "traffic": traffic, "quality": quality}[part](wikipedia(size))


if __name__ == "__main__":
    main(*sys.argv[1:])
