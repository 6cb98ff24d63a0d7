"""Finding a word, beside reading the same corpus for training."""

import sys

import peer
from harness import report, timed, wikipedia

READ = """
import sys, pathlib
from w2v_cli.reading.corpus.reading import read_corpus
from w2v_cli.reading.text.options import TextOptions
read_corpus([pathlib.Path(sys.argv[1])], TextOptions())
"""


def median_run(*arguments):
    return sorted(
        (timed(sys.executable, *arguments) for _ in range(3)), key=lambda run: run.seconds
    )[1]


def word(size):
    corpus = wikipedia(size)
    reading = median_run("-c", READ, corpus)
    for query in (
        ["liberty", "-n", "all"],
        ["the"],
        ["war", "-n", "all"],
        ["the", "--count", "--documents=files"],
        ["the", "--count"],
    ):
        run = median_run("-m", "w2v_cli", "concordance", *query, corpus, "-q")
        note = f"{run.seconds:.1f} s against {reading.seconds:.1f} s, {run.peak_mb:.0f} MB"
        report(
            f"{' '.join(query)}: share of reading",
            run.seconds / reading.seconds,
            at_most=1,
            note=note,
        )


if __name__ == "__main__":
    peer.run_parts([word])
