"""Training on two one-thread Dask workers, beside gensim and beside two local threads.

`cluster.py SIZE traffic` and `cluster.py SIZE quality` give the figures in docs/benchmarks.md.
"""

import filecmp
import logging
import sys
import time
from collections import Counter

import peer
from harness import ROOT, WORK, median_of, report, wikipedia
from peer import STANDARD

from w2v_cli import DataError, train

ROUND = 2**20
SCALES = [(32, 1), (32, 4), (32, 16), (64, 4), (128, 1), (128, 32), (192, 1)]
"""Shards, and the round size in `ROUND`s."""


def speed(corpus):
    peer.compile_kernels(wikipedia("1m"))
    local = peer.ours(corpus, STANDARD)
    (WORK / local.model).replace(WORK / "threads.npz")
    options = STANDARD | {"cluster": "local"}
    mine = median_of(3, lambda: peer.ours(corpus, options))
    if not filecmp.cmp(WORK / "threads.npz", WORK / mine.model, shallow=False):
        sys.exit("The cluster's model differs from the local one.")
    times = f"{mine.seconds:.1f} s and {local.seconds:.1f} s, the same bytes"
    report("Cluster: share of two local threads' speed", local.seconds / mine.seconds, note=times)
    longer = peer.ours(corpus, options | {"round_size": 4 * ROUND})
    report("Cluster: speed-up from rounds of 4M tokens", mine.seconds / longer.seconds)
    target = 7 if corpus.stem.endswith("full") else None  # on less text, starting up dominates
    peer.report_speed("Cluster", mine, peer.gensim(corpus, STANDARD), at_least=target)


def traffic(corpus):
    from w2v_cli.training.cluster.local import local_workers

    logging.disable(logging.WARNING)
    for workers in (2, 8):
        with local_workers(workers) as crew:
            crew.client.wait_for_workers(workers)
            bytes_moved(crew.client, corpus, workers)
            overhead(crew.client, workers)


def bytes_moved(client, corpus, workers):
    """From the workers' own logs, over one epoch."""
    train(corpus, cluster=client, shards=32, round_size=ROUND, **STANDARD | {"epochs": 1})
    moved, handed_on = Counter(), 0
    for log in client.run(lambda dask_worker: list(dask_worker.transfer_incoming_log)).values():
        for key, size in (item for transfer in log for item in transfer["keys"].items()):
            moved[key.split("-")[0]] += size / 1e6
            handed_on += key.startswith("hand_on")
    rounds = handed_on / workers**2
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
    for shards, size in scales:
        name, scale = f"{shards} shards, rounds of {size}M", {"round_size": size * ROUND}
        try:
            train(corpus, output=WORK / "scaled.npz", shards=shards, **scale, **STANDARD)
        except DataError as error:
            print(f"{name}: {error}")
            continue
        for benchmark, score in peer.scores_of("scaled.npz").items():
            report(f"{name}: {benchmark}", score)


def main(size="full", part="speed"):
    {"speed": speed, "traffic": traffic, "quality": quality}[part](wikipedia(size))


if __name__ == "__main__":
    main(*sys.argv[1:])
