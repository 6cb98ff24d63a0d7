"""What a user gets with no flags and with each preset, beside gensim's skip-gram defaults."""

import peer
from harness import DATA, cached_text, report, wikipedia

THREADS = {"threads": 2}


def no_flags(size):
    peer.compile_kernels(wikipedia("1m"))
    corpus = wikipedia(size)
    theirs, mine = peer.gensim(corpus, THREADS), peer.ours(corpus, THREADS)
    floors = {"analogies": 0.45, "WordSim-353": 0.67}
    peer.report_speed("No flags", mine, theirs, at_least=4)
    peer.report_scores("No flags", mine.scores(), theirs.scores(), floors)


def small_corpora(size):
    for name, corpus, floors in (
        ("1M slice", wikipedia("1m"), {"WordSim-353": 0.56}),
        ("State of the Union", joined("state-of-the-union"), {}),
        ("Shakespeare", joined("shakespeare"), {}),
    ):
        theirs, mine = peer.gensim(corpus, THREADS), peer.ours(corpus, THREADS)
        peer.report_scores(name, mine.scores(), theirs.scores(), floors)


def presets(size):
    for name in ("fast", "best", "narrow", "wide"):
        run = peer.ours(wikipedia(size), peer.preset(name) | THREADS)
        report(f"{name}.yaml: seconds", run.seconds)
        for benchmark, score in run.scores().items():
            report(f"{name}.yaml: {benchmark}", score)


def joined(folder):
    """gensim reads one file."""
    files = sorted((DATA / folder).glob("*.txt"))
    return cached_text(f"{folder}.txt", (file.read_text(encoding="utf-8") + "\n" for file in files))


if __name__ == "__main__":
    peer.run_parts([no_flags, small_corpora, presets])
