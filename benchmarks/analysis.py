"""`drift` and `bias weat` beside a cold `similar`, on models of 100,000 words."""

import sys
import time

import numpy as np
from harness import ROOT, WORK, median_of, report, w2v

from w2v_cli.change.periods import LANDMARKS
from w2v_cli.model.formats.models import save_model
from w2v_cli.model.model import Model
from w2v_cli.model.parts import Facts
from w2v_cli.model.storage import Dense
from w2v_cli.reading.corpus.vocabulary import Vocabulary
from w2v_cli.reading.specs import Spec

WORDS, DIM = 100_000, 100
WEAT = ROOT / "configs" / "weat" / "flowers-insects.yaml"


def random_model(seed):
    """Times do not depend on the values. Every word passes --min-count, which is the worst case."""
    spec, random = Spec.read(WEAT), np.random.default_rng(seed)
    words = [word for key in "xyab" for word in spec.words(key)]
    words += [f"word{number}" for number in range(WORDS - len(words))]
    vocabulary = Vocabulary(random.permutation(words).tolist(), np.full(WORDS, 100))
    vectors = random.standard_normal((WORDS, DIM), np.float32)
    path = WORK / f"random-{seed}.npz"
    WORK.mkdir(parents=True, exist_ok=True)
    save_model(
        Model(vocabulary=vocabulary, storage=Dense(vectors), facts=Facts(kind="imported")), path
    )
    return path


def products():
    """The seconds of what the neighbourhood measure must do: each word times each landmark."""
    words, landmarks = np.ones((1000, DIM), np.float32), np.ones((LANDMARKS, DIM), np.float32)
    started = time.perf_counter()
    for _ in range(2 * WORDS // len(words)):
        words @ landmarks.T
    return time.perf_counter() - started


def main(size="full"):
    def seconds(*arguments):
        return median_of(7 if size == "full" else 3, lambda: w2v(*arguments)).seconds

    old, new = random_model(1), random_model(2)
    similar = seconds("similar", "rose", "-m", new)
    for name, limit, arguments in (
        ("drift", 10, ("drift", old, new)),
        (
            "WEAT, 100,000 permutations",
            3,
            ("bias", "weat", WEAT, "-m", new, "--permutations", 100_000),
        ),
    ):
        taken = seconds(*arguments)
        times = f"{taken:.2f} s and {similar:.2f} s"
        report(f"{name}: time over similar's", taken / similar, at_most=limit, note=times)
    taken, floor = w2v("drift", old, new, "--measure", "neighbors").seconds, products()
    times = f"{taken:.2f} s and {floor:.2f} s"
    report("drift --measure neighbors: time over its products'", taken / floor, note=times)


if __name__ == "__main__":
    main(*sys.argv[1:])
