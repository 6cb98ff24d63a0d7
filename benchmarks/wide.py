"""Every command and the calls of a server, each beside a peer or a floor. The worst come first.

A command's floor is the work that it cannot do without: starting and opening its model, as `info`
does, or also reading its corpus.
"""

import gzip
import logging
import sys

import calls
from harness import (
    DATA,
    WORK,
    cached_text,
    median_of,
    python,
    report,
    tokenised,
    w2v,
    wikipedia,
)

READ = """
from pathlib import Path
from w2v_cli.reading.corpus.reading import read_corpus
from w2v_cli.reading.text.options import TextOptions
read_corpus([Path({!r})], TextOptions(), by_document=True)
"""
GENSIM = (
    "from gensim.models import KeyedVectors as K; v = K.load_word2vec_format({!r}, binary=True)\n"
)
WITH_A_MODEL = (
    "similar war",
    "analogy king man woman",
    "pca --frequent 500",
    "clusters",
    "bias weat math-arts",
    "bias score occupations",
    "drift {model} {model}",
    "convert {model} copy.npz",
    "explain step war peace",
    f"eval {DATA}/eval/wordsim353.tsv",
)
WITH_A_CORPUS = (
    "tfidf {corpus} -n 0 -o index.npz",
    "ppmi {corpus} -n 0 -o ppmi.npz",
    "phrases {corpus} -o found.tsv",
    "concordance war {corpus} -n all",
    "concordance the {corpus} --count",
    "embed {corpus} -o embedded.npz",
    "search war --in {corpus}",
    "score {corpus} --toward war,army",
    "senses bank {corpus}",
    "compare {corpus} --word war --by part",
    "clusters --in {corpus}",
    "explore -o page.html --in {corpus}",
)
NO_MODEL = ("tfidf", "ppmi", "phrases", "concordance", "drift", "convert")


def table(name, lines):
    rows = (
        f"{n % 4}\t{' '.join(line.replace(chr(34), ' ').split())}\n" for n, line in enumerate(lines)
    )
    return cached_text(f"wide-{name}.tsv", ["part\ttext\n", *rows])


def inputs():
    """A small corpus and a large one, each with its model."""
    with gzip.open(DATA / "classify" / "ag-news-test.csv.gz", "rt", encoding="utf-8") as lines:
        small = table("small", lines)
    with wikipedia().open(encoding="utf-8") as lines:
        large = table("large", lines)
    for corpus in (small, large):
        if not (model := corpus.with_suffix(".npz")).exists():
            w2v("train", corpus, "-o", model, "--epochs=2")
        yield corpus.stem.removeprefix("wide-"), corpus, model


def commands():
    for size, corpus, model in inputs():
        opening = median_of(3, lambda model=model: w2v("info", "-m", model)).seconds
        reading = python(READ.format(str(corpus))).seconds
        for lines, floor, name in (
            (WITH_A_MODEL, opening, "info"),
            (WITH_A_CORPUS, reading, "reading"),
        ):
            for line in lines:
                words = [word.format(corpus=corpus, model=model) for word in line.split()]
                own = w2v(*words, *([] if words[0] in NO_MODEL else ["-m", model])).seconds
                title = " ".join(word for word in line.split()[:4] if word[0] not in "{/")
                yield f"{title}, {size}", own, floor, name, 3


def peers():
    vectors, questions = (
        DATA / "vectors" / "googlenews-26k.bin",
        DATA / "eval" / "questions-words.txt",
    )
    scoring = f"{GENSIM.format(str(vectors))}v.evaluate_word_analogies({str(questions)!r})"
    yield (
        "eval, analogies",
        w2v("eval", questions, "-m", vectors).seconds,
        python(scoring).seconds,
        "gensim",
        1,
    )

    binary = WORK / "wide-large.bin"
    w2v("convert", WORK / "wide-large.npz", binary)
    asking = python(f"{GENSIM.format(str(binary))}v.most_similar('war')").seconds
    yield "similar, from a .bin", w2v("similar", "war", "-m", binary).seconds, asking, "gensim", 1

    corpus = wikipedia("quick")
    finding = f"""
from gensim.models.phrases import Phrases
lines = map(str.split, open({str(tokenised(corpus))!r}))
Phrases(lines, scoring="npmi", threshold=0.5).export_phrases()
"""
    yield (
        "phrases",
        w2v("phrases", corpus, "-o", "found.tsv").seconds,
        python(finding).seconds,
        "gensim",
        1,
    )


if __name__ == "__main__":
    logging.disable(logging.WARNING)
    parts = {"calls": calls.all_calls, "commands": commands, "peers": peers}
    rows = [row for name in sys.argv[2:] or parts for row in parts[name]()]
    for name, own, other, beside, most in sorted(rows, key=lambda row: -row[1] / row[2]):
        report(
            name,
            own / other,
            at_most=most,
            note=f"{1000 * own:.4g} ms; {beside}, {1000 * other:.4g}",
        )
