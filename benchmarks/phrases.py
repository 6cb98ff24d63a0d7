"""`phrases` beside gensim's `Phrases`, which is given text that is already tokenised."""

import sys

from harness import WORK, median_of, python, report, tokenised, w2v, wikipedia

MIN_COUNT, THRESHOLD = 10, 0.5


def main(size="full"):
    corpus = wikipedia(size)
    limits = ("--min-count", MIN_COUNT, "--threshold", THRESHOLD)
    ours = median_of(3, lambda: w2v("phrases", corpus, *limits, "-n", "all", "-o", WORK / "p.tsv"))
    theirs = python(f"""
from gensim.models.phrases import Phrases
lines = (line.split() for line in open({str(tokenised(corpus))!r}, encoding="utf-8"))
model = Phrases(lines, min_count={MIN_COUNT}, threshold={THRESHOLD}, scoring="npmi")
print("\\n".join(model.export_phrases()))
""")
    times = f"{ours.seconds:.2f} s and {theirs.seconds:.2f} s, whole processes"
    report("Phrases: speed over gensim's", theirs.seconds / ours.seconds, at_least=3, note=times)
    peaks = f"{ours.peak_mb:.0f} MB and {theirs.peak_mb:.0f} MB"
    report("Phrases: peak memory over gensim's", ours.peak_mb / theirs.peak_mb, note=peaks)
    found = {line.split("\t")[0] for line in ours.out.splitlines()}
    expected = set(theirs.out.split())
    agreement = len(found & expected) / len(found | expected)
    report("Phrases: share that both find", agreement, note=f"{len(found):,} and {len(expected):,}")


if __name__ == "__main__":
    main(*sys.argv[1:])
