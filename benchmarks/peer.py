"""One set of training options, given to w2v and to gensim, and scored by `w2v eval`."""

import json
import sys
from dataclasses import dataclass

from harness import DATA, Run, python, report, tokenised, w2v

STANDARD = {
    "dim": 100,
    "window": 5,
    "neg": 5,
    "sample": 1e-4,
    "min_count": 5,
    "epochs": 5,
    "lr": 0.025,
    "threads": 2,
}
BENCHMARKS = {
    "analogies": "questions-words.txt",
    "WordSim-353": "wordsim353.tsv",
    "SimLex-999": "simlex999.txt",
}
_GENSIM_NAMES = {"dim": "vector_size", "neg": "negative", "lr": "alpha", "threads": "workers"}


@dataclass
class Trained(Run):
    model: str

    def scores(self):
        return scores_of(self.model)


def flags(options):
    return [f"--{name.replace('_', '-')}={value}" for name, value in options.items()]


def compile_kernels(corpus, *more, env=None):
    """So that no timed run compiles. A corpus under a megabyte would miss the reader's kernel."""
    w2v("train", corpus, "--epochs=1", "--dim=1", *more, "-o", "warm.npz", env=env)


def ours(corpus, options, *more, env=None):
    run = w2v("train", corpus, *flags(options), *more, "-o", "ours.npz", env=env)
    return Trained(**vars(run), model="ours.npz")


def gensim(corpus, options):
    """At its best, on a file of tokens. The copy of its vectors for scoring is not timed."""
    named = {_GENSIM_NAMES.get(name, name): value for name, value in options.items()}
    named["sg"] = int(named.pop("arch", "skipgram") == "skipgram")
    run = python(f"""
from gensim.models import Word2Vec
Word2Vec(corpus_file={str(tokenised(corpus))!r}, **{named}).wv.save("gensim.kv")
""")
    python("""
from gensim.models import KeyedVectors
KeyedVectors.load("gensim.kv").save_word2vec_format("gensim.bin", binary=True)
""")
    return Trained(**vars(run), model="gensim.bin")


def scores_of(model):
    files = [DATA / "eval" / name for name in BENCHMARKS.values()]
    rows = json.loads(w2v("eval", *files, "-m", model, "--format=json").out)
    overall = {row["benchmark"]: row["score"] for row in rows if row["section"] == "all"}
    return {name: overall[file] for name, file in BENCHMARKS.items()}


def report_speed(name, mine, theirs, at_least=None):
    times = f"{mine.seconds:.1f} s against {theirs.seconds:.1f} s"
    ratio = theirs.seconds / mine.seconds
    report(f"{name}: times as fast as gensim", ratio, at_least=at_least, note=times)


def report_scores(name, mine, theirs, floors):
    for benchmark, score in mine.items():
        note = f"gensim {theirs[benchmark]:.3f}"
        report(f"{name}: {benchmark}", score, at_least=floors.get(benchmark), note=note)


def near(theirs):
    """Floors 0.02 below the peer's scores."""
    return {benchmark: round(score - 0.02, 3) for benchmark, score in theirs.items()}


def preset(name):
    return {"config": name}


def run_parts(parts):
    """Take a size and the names of some parts from the command line. By default, run them all."""
    size, *chosen = sys.argv[1:] or ["full"]
    if size != "full":
        print("The targets are set for the full corpus. On a slice, starting up weighs more.")
    for part in parts:
        if not chosen or part.__name__ in chosen:
            part(size)
