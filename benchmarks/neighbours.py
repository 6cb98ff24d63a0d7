"""Exact neighbours among a million keys, beside the matrix products that they cannot do without."""

import time
from contextlib import suppress

import numpy as np
from harness import report

import w2v_cli

KEYS, DIM, QUERIES, BLOCK = 1_000_000, 100, 2048, 2048


def seconds(job, times=3):
    taken = []
    for _ in range(times):
        started = time.perf_counter()
        job()
        taken.append(time.perf_counter() - started)
    return min(taken)


def products(queries, vectors):
    """At their fastest: in blocks whose scores stay in the cache, and are never read."""
    for first in range(0, len(queries), 1024):
        batch = queries[first : first + 1024]
        scores = np.empty((len(batch), BLOCK), np.float32)
        for start in range(0, len(vectors) - BLOCK + 1, BLOCK):
            np.matmul(batch, vectors[start : start + BLOCK].T, out=scores)


def main():
    vectors = np.random.default_rng(0).standard_normal((KEYS, DIM), np.float32)
    words = [f"key{number}" for number in range(KEYS)]
    model = w2v_cli.from_arrays(words, vectors)
    for count in (100, QUERIES):
        mine = seconds(lambda count=count: w2v_cli.similar(model, words[:count]))
        floor = seconds(lambda count=count: products(vectors[:count], vectors))
        note = f"{mine:.2f} s against {floor:.2f} s"
        report(f"{count:,} queries, over their products", mine / floor, at_most=1.5, note=note)

    few = w2v_cli.from_arrays(words[:100_000], vectors[:100_000])
    mine = seconds(lambda: w2v_cli.similar(few, all=True), 1)
    floor = seconds(lambda: products(vectors[:100_000], vectors[:100_000]), 1)
    note = f"{mine:.1f} s against {floor:.1f} s"
    report("--all on 100,000 keys, over its products", mine / floor, at_most=1.5, note=note)

    def unknown():
        with suppress(KeyError):
            model.similar("key12345x")

    known = seconds(lambda: model.similar("key12345"))
    report("An unknown key, over a query", seconds(unknown) / known, at_most=1)


if __name__ == "__main__":
    main()
