"""Small models and pipes: size, analogies, memory and speed. $W2V_MODEL spares the training."""

import os
import statistics
import subprocess
import sys
import time
from pathlib import Path

from harness import DATA, WORK, median_of, python, report, w2v, wikipedia

import w2v_cli

ANALOGIES = DATA / "eval" / "questions-words.txt"
QUERIES = 10_000


def wikipedia_model():
    if given := os.environ.get("W2V_MODEL"):
        return Path(given).resolve()
    w2v("train", wikipedia(), "-o", "served.npz")
    return WORK / "served.npz"


def accuracy(model):
    return float(w2v("eval", ANALOGIES, "-m", model).out.splitlines()[-1].split("\t")[3])


def similar(model):
    return [sys.executable, "-m", "w2v_cli", "similar", "-", "-m", model]


def round_trip(model, words):
    """The median seconds from writing a word to having read its ten rows."""
    times = []
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8"}
    with subprocess.Popen(similar(model), **pipes) as server:
        for word in words:
            started = time.perf_counter()
            print(word, file=server.stdin, flush=True)
            for _ in range(10):
                server.stdout.readline()
            times.append(time.perf_counter() - started)
    return statistics.median(times)


def from_file(model, queries):
    started = time.perf_counter()
    with queries.open() as file:
        subprocess.run(similar(model), stdin=file, stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - started


def gensims_query(model):
    w2v("convert", model, "served.bin")
    code = """
import statistics, timeit
from gensim.models import KeyedVectors
vectors = KeyedVectors.load_word2vec_format("served.bin", binary=True)
print(statistics.median(timeit.repeat(lambda: vectors.most_similar("king"), number=1, repeat=300)))
"""
    return float(python(code).out)


def main():
    os.environ["OMP_NUM_THREADS"] = "1"  # for both: on shared cores, BLAS's threads only add noise
    whole = wikipedia_model()
    score, peer = accuracy(whole), gensims_query(whole)
    words, queries = w2v_cli.load(whole).words[:QUERIES], WORK / "queries.txt"
    queries.write_text("\n".join(words), encoding="utf-8")
    report("Whole model: analogies", score, note=f"{whole.stat().st_size / 1e6:.1f} MB")
    report("gensim's most_similar, in its own process: ms", 1000 * peer)
    for dtype in ("float32", "float16", "int8"):
        small, is_int8 = WORK / f"served-{dtype}.npz", dtype == "int8"
        w2v("convert", whole, small, "--dtype", dtype, "--vectors-only")
        size, loss = small.stat().st_size, score - accuracy(small)
        share, note = size / whole.stat().st_size, f"{size / 1e6:.1f} MB"
        report(f"{dtype}: share of the size", share, at_most=1 / 6 if is_int8 else None, note=note)
        report(f"{dtype}: loss on analogies", loss, at_most=0.005, note=f"{loss:.4f}")
        one = median_of(3, lambda small=small: w2v("similar", "king", "-m", small))
        report(f"{dtype}: one query, peak MB", one.peak_mb, note=f"{one.seconds:.2f} s")
        trip = round_trip(small, words[:300])
        report(f"{dtype}: round trip over gensim's call", trip / peer, note=f"{1000 * trip:.2f} ms")
        seconds = from_file(small, queries)
        speed = peer * len(words) / seconds
        report(f"{dtype}: a file's speed over gensim's loop", speed, note=f"{seconds:.2f} s")


if __name__ == "__main__":
    main()
