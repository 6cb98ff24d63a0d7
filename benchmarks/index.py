"""`convert --index` beside exact search, on a million keys.

The keys are scattered around the words of the no-flag Wikipedia model, which is trained once unless
W2V_MODEL names it. In the harder set, each also leans toward a second word that is drawn at random.
"""

import os
import time
from pathlib import Path

import numpy as np
import peer
from harness import WORK, report, w2v, wikipedia
from sklearn.preprocessing import normalize

import w2v_cli

MODEL = Path(os.environ.get("W2V_MODEL", WORK / "documents-words.npz")).resolve()


def scattered(count, leaning, noise):
    words, random = normalize(w2v_cli.load(MODEL).vectors), np.random.default_rng(0)
    vectors = words[random.integers(len(words), size=count)]
    vectors += leaning * words[random.integers(len(words), size=count)]
    vectors += noise * random.standard_normal(vectors.shape, np.float32)
    return w2v_cli.from_arrays([f"k{number}" for number in range(count)], vectors)


def race(keys):
    keys.save(WORK / "keys.npz")
    run = w2v("convert", "keys.npz", "indexed.npz", "--index")
    model = w2v_cli.load(WORK / "indexed.npz")
    note = f"{run.peak_mb:.0f} MB; it reports a recall of {model.info()['index_recall']}"
    report("Seconds to build", run.seconds, note=note)
    sample = model.words[:: len(model) // 8192][:8192]
    w2v_cli.similar(model, sample[0])

    def seconds_a_query(exact):
        started = time.perf_counter()
        for key in sample[:200]:
            w2v_cli.similar(model, key, exact=exact)
        return (time.perf_counter() - started) / 200

    compare("One query at a time", seconds_a_query(True), seconds_a_query(False))
    # Exact `--all` would take over half an hour, so it is timed on the sample, with no printing.
    started = time.perf_counter()
    truth, slow = w2v_cli.similar(model, sample, exact=True), time.perf_counter() - started
    run = w2v("similar", "--all", "-m", "indexed.npz", env={"PYTHONUNBUFFERED": ""})
    compare("--all", slow / len(sample), run.seconds / len(model))
    found = {row[::2] for row in w2v_cli.similar(model, sample)}
    report("Recall@10", np.mean([row[::2] in found for row in truth]), at_least=0.95)


def compare(name, slow, fast):
    note = f"{1000 * fast:.3f} ms a key against {1000 * slow:.2f} ms"
    report(f"{name}: times as fast", slow / fast, at_least=20, note=note)


def clustered(size):
    race(scattered(10**6 if size == "full" else 10**5, leaning=0, noise=0.05))


def harder(size):
    race(scattered(10**6 if size == "full" else 10**5, leaning=0.6, noise=0.04))


if __name__ == "__main__":
    WORK.mkdir(parents=True, exist_ok=True)
    if not MODEL.exists():
        w2v("train", wikipedia(), "-o", MODEL)
    peer.run_parts([clustered, harder])
