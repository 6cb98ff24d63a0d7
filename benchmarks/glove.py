"""GloVe beside Stanford's four C programs, and the full softmax beside negative sampling.

Stanford's source is `../peers/stanford-glove.tar.gz`, seen from the data folder.
"""

import shutil
import tarfile

import peer
from harness import DATA, WORK, cached_text, report, timed, tokenised, wikipedia

from w2v_cli import load

SETTINGS = {"arch": "glove", "dim": 100, "window": 15, "x_max": 10, "epochs": 15, "threads": 2}
PIPELINE = """
build/vocab_count -min-count 5 -verbose 0 < "$0" > vocab.txt
build/cooccur -memory 4 -vocab-file vocab.txt -window-size 15 -verbose 0 < "$0" > cells.bin
build/shuffle -memory 4 -verbose 0 < cells.bin > shuffled.bin
build/glove -input-file shuffled.bin -vocab-file vocab.txt -save-file ../stanford -threads 2 \\
  -vector-size 100 -x-max 10 -iter 15 -verbose 0
"""


def stanford(size):
    with tarfile.open(DATA.parent / "peers" / "stanford-glove.tar.gz") as source:
        source.extractall(WORK, filter="data")
    timed("make", "-s", "-C", "glove")
    peer.compile_kernels(wikipedia("1m"), "--arch=glove")
    mine = peer.ours(wikipedia(size), SETTINGS)
    scores = mine.scores()
    theirs = timed("sh", "-ec", f"cd glove; exec 2> log.txt{PIPELINE}", tokenised(wikipedia(size)))
    shutil.rmtree(WORK / "glove")
    note = f"{mine.seconds:.0f} s against {theirs.seconds:.0f} s"
    report(
        "GloVe: times as fast as Stanford's", theirs.seconds / mine.seconds, at_least=6, note=note
    )
    report(
        "GloVe: peak memory, MB", mine.peak_mb, at_most=2000, note=f"theirs {theirs.peak_mb:.0f}"
    )
    for name, floor in peer.scores_of("stanford.txt").items():
        report(f"GloVe: {name}", scores[name], at_least=round(floor, 3))


def tenfold(size):
    """The same text ten times has the same cells, but ten times the pairs to count."""
    lines = wikipedia(size).read_text(encoding="utf-8")
    corpus = cached_text(f"tenfold-{size}.txt", [lines] * 10)
    del lines
    run = peer.ours(corpus, SETTINGS | {"epochs": 1, "min_count": 5})
    words = len(load(WORK / run.model))
    report(
        "GloVe, ten times the text: peak MB",
        run.peak_mb,
        note=f"{words:,} words, {run.seconds:.0f} s",
    )


def softmax(size):
    files = sorted((DATA / "state-of-the-union").glob("*.txt"))[-60:]
    corpus = cached_text(
        "addresses.txt", (file.read_text(encoding="utf-8") + "\n" for file in files)
    )
    for loss in ("negative", "softmax"):
        run = peer.ours(corpus, {"loss": loss, "engine": "numpy", "epochs": 5})
        report(
            f"--loss {loss}: seconds",
            run.seconds,
            note=str(load(WORK / run.model).info()["tokens"]),
        )
        for name, score in run.scores().items():
            report(f"--loss {loss}: {name}", score)


if __name__ == "__main__":
    peer.run_parts([stanford, tenfold, softmax])
