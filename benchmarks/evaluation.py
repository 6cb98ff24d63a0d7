"""`eval` beside gensim on the GoogleNews subset: the same answers, and the time for analogies."""

from harness import DATA, median_of, python, report, w2v

VECTORS = DATA / "vectors" / "googlenews-26k.bin"
ANALOGIES = DATA / "eval" / "questions-words.txt"
LOAD = f"""
from gensim.models import KeyedVectors
vectors = KeyedVectors.load_word2vec_format({str(VECTORS)!r}, binary=True)
"""


def overall(run):
    """The score in the last row, whose section is `all`."""
    return float(run.out.splitlines()[-1].split("\t")[3])


def main():
    ours = median_of(3, lambda: w2v("eval", ANALOGIES, "-m", VECTORS))
    theirs = python(
        f"{LOAD}print(vectors.evaluate_word_analogies({str(ANALOGIES)!r}, restrict_vocab=30000)[0])"
    )
    times = f"{ours.seconds:.2f} s and {theirs.seconds:.2f} s, whole processes"
    report(
        "Analogy set: speed over gensim's", theirs.seconds / ours.seconds, at_least=8, note=times
    )
    report("Analogy set: accuracy", overall(ours), note=f"gensim {float(theirs.out):.3f}")
    for name, file in (("WordSim-353", "wordsim353.tsv"), ("SimLex-999", "simlex999.txt")):
        pairs = DATA / "eval" / file
        theirs = python(f"{LOAD}print(vectors.evaluate_word_pairs({str(pairs)!r})[1].statistic)")
        score = overall(w2v("eval", pairs, "-m", VECTORS))
        report(f"{name}: Spearman", score, note=f"gensim {float(theirs.out):.3f}")


if __name__ == "__main__":
    main()
