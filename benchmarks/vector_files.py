"""Loading another tool's vectors beside gensim, and how little of an `.npz` is read."""

import sys

import numpy as np
from harness import WORK, cached_text, python, report, w2v

WORDS, DIM = {"full": 400_000, "quick": 100_000}, 50
# Each side times only its own call, which leaves out gensim's slow import.
OURS = """
from w2v_cli import load as load_model
load = lambda path: load_model(path).vectors
"""
GENSIM = """
from gensim.models import KeyedVectors
load = lambda path: KeyedVectors.load_word2vec_format(path, binary=path.endswith(".bin")).vectors
"""


def glove_like(words):
    """Random rows with five significant digits, as GloVe's have."""
    yield f"{words} {DIM}\n"
    random, row = np.random.default_rng(0), " %.5g" * DIM
    for number in range(words):
        yield f"word{number}{row % tuple(random.normal(0, 0.6, DIM).tolist())}\n"


def load_with(loader, path):
    """The seconds that loading took, and a checksum of the vectors."""
    run = python(f"""{loader}
import time, zlib
started = time.perf_counter()
vectors = load({str(path)!r})
print(time.perf_counter() - started, zlib.crc32(vectors))
""")
    return tuple(map(float, run.out.split()))


def main(size="full"):
    words = WORDS[size]
    text = cached_text(f"vectors-{size}.txt", glove_like(words))
    binary, npz = text.with_suffix(".bin"), text.with_suffix(".npz")
    w2v("convert", text, npz)
    w2v("convert", npz, binary)
    for name, path, target in (("Text", text, 5), ("Binary", binary, None)):
        ours, checksum = sorted(load_with(OURS, path) for _ in range(3))[1]
        theirs, expected = load_with(GENSIM, path)
        if checksum != expected:
            sys.exit(f"We and gensim read different vectors from {path}.")
        note = f"{ours:.2f} s and {theirs:.2f} s, {words:,} × {DIM}"
        report(
            f"{name} vectors: loading speed over gensim's",
            theirs / ours,
            at_least=target,
            note=note,
        )

    whole = w2v("similar", "word0", "-m", npz).peak_mb
    for name, command in (
        ("info", ("info", "-m", npz)),
        ("convert --limit 1000", ("convert", npz, WORK / "first.txt", "--limit", 1000)),
    ):
        peak = w2v(*command).peak_mb
        note = f"{peak:.0f} MB and {whole:.0f} MB"
        report(f"{name}: peak memory over similar's", peak / whole, note=note)


if __name__ == "__main__":
    main(*sys.argv[1:])
