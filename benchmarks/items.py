"""Recommending beside implicit and EASE; updates; names; and a log of 20 times the size."""

import csv
import gzip
import sys
from collections import defaultdict
from itertools import chain, pairwise
from operator import itemgetter

import numpy as np
import peer
from harness import DATA, WORK, cached_text, report, timed
from scipy.sparse import csr_matrix
from sklearn.preprocessing import normalize

from w2v_cli import convert, evaluate, from_arrays, load, similar
from w2v_cli import train as train_lists
from w2v_cli.items.scores import faded

LOG = DATA / "items" / "online-retail.csv.gz"
OPTIONS = {"tokenizer": "items", "group_by": "session", "order_by": "time"}
FLAGS = [f"--{name.replace('_', '-')}={value}" for name, value in OPTIONS.items()]


def train(log, *more):
    return timed(sys.executable, "-m", "w2v_cli", "train", log, *FLAGS, *more, "-o", "items.npz")


def next_item(size):
    run = train(LOG, "--hold-out-last")
    own, popular, companions, history = evaluate(WORK / "items.npz", LOG, next_item=True, **OPTIONS)
    note = f"{own.covered:,} of {own.total:,}, {run.seconds:.0f} s, {run.peak_mb:.0f} MB"
    report("Next item: hit@10", own.score, at_least=0.29, note=note)
    report("The most popular items: hit@10", popular.score)
    report("The commonest companions: hit@10", companions.score)
    fade = load(WORK / "items.npz").info()["fade"]
    report("From the whole history: hit@10", history.score, at_least=0.31, note=f"--fade {fade}")
    for name, hits in peers_hits(load(WORK / "items.npz").words).items():
        report(f"From the whole history: {name}", hits)


def sessions():
    """In the order of time."""
    events = defaultdict(list)
    with gzip.open(LOG, "rt") as file:
        for row in sorted(csv.DictReader(file), key=itemgetter("time")):
            events[row["session"]].append(row["item"])
    return list(events.values())


def peers_hits(items):
    """On the same sessions and items, without the items that a session has already."""
    from implicit.als import AlternatingLeastSquares

    index, whole = {item: row for row, item in enumerate(items)}, sessions()
    histories = [np.array([index[i] for i in each[:-1] if i in index], int) for each in whole]
    covered = [
        n for n, each in enumerate(whole) if len(each) > 1 and set(each[-2:]) <= index.keys()
    ]
    owners = np.repeat(np.arange(len(whole)), list(map(len, histories)))
    seen = csr_matrix((np.ones(len(owners), np.float32), (owners, np.concatenate(histories))))
    seen = seen.minimum(1)
    inverse = np.linalg.inv((seen.T @ seen).toarray() + 500 * np.eye(len(items)))
    ease = (np.eye(len(items)) - inverse / inverse.diagonal()).astype(np.float32)  # Steck 2019
    als = AlternatingLeastSquares(128, regularization=10, alpha=10, random_state=0)
    als.fit(seen, show_progress=False)
    answers, had = np.array([index[whole[n][-1]] for n in covered]), seen[covered]

    def hits(scores):
        scores[had.nonzero()] = -np.inf
        own = scores[np.arange(len(answers)), answers, None]
        return np.mean((scores >= own).sum(axis=1) <= 10)

    rows, weights = faded([histories[n] for n in covered], 0.5)
    return {
        "implicit's ALS": hits(als.user_factors[covered] @ als.item_factors.T),
        "EASE": hits(had @ ease),
        "EASE, faded by 0.5": hits(weights @ ease[rows]),
    }


def updates(size):
    """Every pair of neighbouring items in later sessions is a question."""
    log, options = sessions(), {"sample": 0, "neg": 15}
    first = train_lists(log[:13_000], **options)

    def compared(name, model, later):
        pairs = [pair for each in later for pair in pairwise(each) if pair[0] != pair[1]]
        old = [pair for pair in pairs if pair[0] in first and pair[1] in first]
        new = [(a, b) for a, b in pairs if a not in first and a in model and b in model]
        report(f"{name}: old items", hit_rate(model, old), at_least=round(hit_rate(first, old), 3))
        report(f"{name}: from a new item", hit_rate(model, new), at_least=0.21)
        a, b = (normalize(each[first.words]) for each in (first, model))
        report(f"{name}: old items' cosine", (a * b).sum(axis=1).mean())

    model = train_lists(log[13_000:13_600], init=first, **options)
    compared("One update", model, log[13_600:14_600])
    model = first
    for start in range(13_000, 18_700, 190):
        model = train_lists(log[start : start + 190], init=model, **options)
    compared("Thirty updates", model, log[18_700:])


def hit_rate(model, pairs):
    offered = {row[::2] for row in similar(model, sorted({a for a, _ in pairs}), next=True)}
    return np.mean([(b, a) in offered for a, b in pairs])


def names(size):
    """A tenth of the items lose their vectors, and get one from their names."""
    if not (WORK / "items.npz").exists():
        train(LOG, "--hold-out-last")
    model = load(WORK / "items.npz")
    hidden, kept = model.words[5::10], [w for n, w in enumerate(model.words) if n % 10 != 5]
    rest = from_arrays(kept, model[kept], [model.counts[model.index(item)] for item in kept])
    named = convert(rest, WORK / "named.npz", names=DATA / "items" / "online-retail-items.csv")
    truth = {row[::2] for row in similar(model, hidden, top=20, among=kept)}
    found = {row[:3:2] for row in similar(named, hidden, top=20, on_error=print)}
    report("The true top 20 that a name recovers", len(truth & found) / len(truth))


def long_log(size):
    with gzip.open(LOG, "rt") as file:
        header, *rows = file
    copies = ("".join(f"{copy}-{row}" for row in rows) for copy in range(20))
    run = train(cached_text("long-log.csv", chain([header], copies)), "--epochs=1")
    report("A log of 10.6 million rows: peak MB", run.peak_mb, note=f"{run.seconds:.0f} s")


if __name__ == "__main__":
    peer.run_parts([next_item, updates, names, long_log])
