"""tf-idf beside scikit-learn, PPMI beside our own training, and the quality of both."""

import sys

import peer
import pytrec_eval
from harness import DATA, ROOT, median_of, python, report, w2v, wikipedia

SKLEARN = """
from sklearn.feature_extraction.text import TfidfVectorizer
TfidfVectorizer().fit_transform(open({path!r}, encoding="utf-8"))
"""
PPMI = ("--window", 4, "--min-count", 5, "-n", 0)


def speed(corpus):
    w2v("tfidf", wikipedia("1m"), "-n", 0)  # so that no timed run compiles
    peer.compile_kernels(wikipedia("1m"))
    ours = median_of(3, lambda: w2v("tfidf", corpus, "-n", 0))
    theirs = python(SKLEARN.format(path=str(corpus)))
    times = f"{ours.seconds:.1f} s, {ours.peak_mb:.0f} MB against {theirs.seconds:.1f} s"
    report(
        "tfidf: times as fast as TfidfVectorizer",
        theirs.seconds / ours.seconds,
        at_least=2,
        note=times,
    )

    ppmi = median_of(3, lambda: w2v("ppmi", corpus, *PPMI))
    training = peer.ours(corpus, peer.STANDARD)
    times = f"{ppmi.seconds:.1f} s against {training.seconds:.1f} s"
    report(
        "ppmi: time as a share of training's",
        ppmi.seconds / training.seconds,
        at_most=1,
        note=times,
    )
    report("ppmi: peak memory, GB", ppmi.peak_mb / 1024, at_most=1.5)


def ppmi_quality(corpus):
    for svd, floors in (("off", {}), (300, {"analogies": 0.37, "WordSim-353": 0.63})):
        run = w2v("ppmi", corpus, *PPMI, "--svd", svd, "-o", "ppmi.npz")
        report(f"ppmi --svd {svd}: seconds", run.seconds, note=f"{run.peak_mb:.0f} MB")
        for name, score in peer.scores_of("ppmi.npz").items():
            report(f"ppmi --svd {svd}: {name}", score, at_least=floors.get(name))


def search_quality():
    folder, preset = DATA / "cranfield", ("-c", ROOT / "configs" / "search.yaml")
    with (folder / "qrels.txt").open() as lines:
        scorer = pytrec_eval.RelevanceEvaluator(pytrec_eval.parse_qrel(lines), {"map"})
    for name, options, target in (
        ("defaults", (), None),
        ("--scheme bm25", ("--scheme", "bm25"), None),
        ("search.yaml, --svd off", (*preset, "--svd", "off"), None),
        ("search.yaml", preset, 0.33),
    ):
        w2v("tfidf", folder / "documents.jsonl", *options, "-n", 0)
        run = w2v("search", "--queries", folder / "queries.tsv", "-n", 1000, "--format", "trec")
        scores = scorer.evaluate(pytrec_eval.parse_run(run.out.splitlines()))
        mean = sum(score["map"] for score in scores.values()) / len(scores)
        report(f"Cranfield MAP: {name}", mean, at_least=target)


if __name__ == "__main__":
    size = sys.argv[1] if len(sys.argv) > 1 else "full"
    speed(wikipedia(size))
    if size == "full":  # the targets are for the whole corpus
        ppmi_quality(wikipedia(size))
    search_quality()
