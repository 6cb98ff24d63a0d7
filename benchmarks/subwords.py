"""`--subwords` beside fastText with its defaults. fastText comes with the extra `peers`."""

import gzip
import struct

import numpy as np
import peer
from harness import DATA, WORK, cached_text, python, report, tokenised, w2v, wikipedia

from w2v_cli import evaluate
from w2v_cli.model.formats.fasttext import MAGIC

MISSPELLINGS = DATA / "misspellings" / "wikipedia.tsv"
RUSSIAN = [DATA / "russian" / name for name in ("hj.tsv", "simlex965.tsv")]
FLOORS = {
    "questions-words.txt all": 0.61,
    "questions-words.txt semantic": 0.39,
    "wordsim353.tsv all": 0.67,
    "wikipedia.tsv unseen": 0.8,
}


def compare(name, corpus, benchmarks, speed=None):
    peer.compile_kernels(wikipedia("1m"))
    theirs = python(f"""
import fasttext
fasttext.train_unsupervised({str(tokenised(corpus))!r}, thread=2, verbose=0).save_model("ft.bin")
""")
    mine = peer.ours(corpus, {"threads": 2}, "--subwords")
    note = f"{mine.seconds:.1f} s against {theirs.seconds:.1f} s"
    ratio = theirs.seconds / mine.seconds
    report(f"{name}: times as fast as fastText", ratio, at_least=speed, note=note)
    rows = evaluate([WORK / mine.model, WORK / "ft.bin"], *benchmarks)
    for ours, peers in zip(rows[::2], rows[1::2], strict=True):
        if ours.section in ("all", "semantic", "unseen"):
            label, note = f"{ours.benchmark} {ours.section}", f"fastText {peers.score:.3f}"
            report(label, ours.score, at_least=FLOORS.get(label), note=note)
    (WORK / "ft.bin").unlink()


def english(size):
    files = [DATA / "eval" / name for name in peer.BENCHMARKS.values()]
    compare("English", wikipedia(size), [*files, MISSPELLINGS], speed=15)


def french(size):
    novels = (file.read_text("cp1252") for file in sorted((DATA / "novels-fr").glob("*.txt")))
    files = [DATA / "eval" / name for name in ("questions-words-fr.txt.gz", "wordsim353-fr.txt")]
    compare("French", cached_text("novels-fr.txt", novels), files)


def russian(size):
    with gzip.open(DATA / "russian" / "classics.txt.gz", "rt", encoding="utf-8") as lines:
        corpus = cached_text("russian.txt", lines)
    compare("Russian", corpus, RUSSIAN)


def lemmas(size):
    """A pair's words are lemmas, so a model of lemmas covers more of them."""
    for options in (["--subwords"], ["--lemmas", "ru"], ["--subwords", "--lemmas", "ru"]):
        w2v("train", DATA / "russian" / "classics.txt.gz", *options, "-o", "lemmas.npz")
        for row in evaluate(WORK / "lemmas.npz", *RUSSIAN):
            if row.section == "all":
                note = f"{row.covered} of {row.total}"
                report(f"{row.benchmark}, {' '.join(options)}", row.score, note=note)


def published(size, words=2_000_000, buckets=2_000_000, dim=300):
    """A file with the shape of cc.fr.300.bin, whose n-grams have five characters."""
    path, random = WORK / "published.bin", np.random.default_rng(0)
    letters = random.integers(ord("a"), ord("z") + 1, (words, 10), np.uint8)
    with path.open("wb") as file:
        options = (12, dim, 5, 5, 5, 10, 1, 2, 1, buckets, 5, 5, 100, 1e-4)
        file.write(MAGIC + struct.pack("<13id3i2q", *options, words, words, 0, words, -1))
        file.writelines(word.tobytes() + struct.pack("<xqb", 5, 0) for word in letters)
        some_rows = random.standard_normal((10_000, dim), np.float32)
        for rows in (words + buckets, words):
            file.write(struct.pack("<?2q", False, rows, dim))
            file.writelines([some_rows] * (rows // len(some_rows)))
    try:
        run = w2v("similar", "bonjour", "-m", path)
        note = f"{path.stat().st_size / 1e9:.1f} GB file; {run.seconds:.0f} s; {run.peak_mb:.0f} MB"
        report("Memory over the vocabulary's vectors", run.peak_mb * 2**18 / words / dim, note=note)
    finally:
        path.unlink()


if __name__ == "__main__":
    peer.run_parts([english, french, russian, lemmas, published])
