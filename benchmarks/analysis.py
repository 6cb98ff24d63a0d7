"""`drift` and `bias weat` beside a cold `similar`, on models of 100,000 words."""

import sys

import numpy as np
from harness import ROOT, WORK, median_of, report, w2v

from w2v_cli.corpus.vocabulary import Vocabulary
from w2v_cli.datasets.specs import Spec
from w2v_cli.formats.npz import save_npz
from w2v_cli.model.facts import Facts
from w2v_cli.model.model import Model
from w2v_cli.model.storage import Dense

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
    save_npz(
        Model(vocabulary=vocabulary, storage=Dense(vectors), facts=Facts(kind="imported")), path
    )
    return path


def main(size="full"):
    def seconds(*arguments):
        return median_of(7 if size == "full" else 3, lambda: w2v(*arguments)).seconds

    old, new = random_model(1), random_model(2)
    similar = seconds("similar", "rose", "-m", new)
    for name, limit, arguments in (
        ("drift", 10, ("drift", old, new)),
        ("drift --measure neighbors", None, ("drift", old, new, "--measure", "neighbors")),
        (
            "WEAT, 100,000 permutations",
            3,
            ("bias", "weat", WEAT, "-m", new, "--permutations", 100_000),
        ),
    ):
        taken = seconds(*arguments) if limit else w2v(*arguments).seconds
        times = f"{taken:.2f} s and {similar:.2f} s"
        report(f"{name}: time over similar's", taken / similar, at_most=limit, note=times)


if __name__ == "__main__":
    main(*sys.argv[1:])
