"""Recommending the next purchase, beside the most popular items; and a log of 20 times the size."""

import gzip
import sys
from itertools import chain

import peer
from harness import DATA, WORK, cached_text, report, timed

from w2v_cli import evaluate

LOG = DATA / "items" / "online-retail.csv.gz"
OPTIONS = {"tokenizer": "items", "group_by": "session", "order_by": "time"}
FLAGS = [f"--{name.replace('_', '-')}={value}" for name, value in OPTIONS.items()]


def train(log, *more):
    return timed(sys.executable, "-m", "w2v_cli", "train", log, *FLAGS, *more, "-o", "items.npz")


def next_item(size):
    run = train(LOG, "--hold-out-last")
    own, popular = evaluate(WORK / "items.npz", LOG, next_item=True, **OPTIONS)
    note = f"{own.covered:,} of {own.total:,}, {run.seconds:.0f} s, {run.peak_mb:.0f} MB"
    report("Next item: hit@10", own.score, at_least=0.29, note=note)
    report("The most popular items: hit@10", popular.score)


def long_log(size):
    with gzip.open(LOG, "rt") as file:
        header, *rows = file
    copies = ("".join(f"{copy}-{row}" for row in rows) for copy in range(20))
    run = train(cached_text("long-log.csv", chain([header], copies)), "--epochs=1")
    report("A log of 10.6 million rows: peak MB", run.peak_mb, note=f"{run.seconds:.0f} s")


if __name__ == "__main__":
    peer.run_parts([next_item, long_log])
