"""Document vectors beside gensim's `get_mean_vector`: quality, speed and memory.

The word model is the no-flag Wikipedia model. It is trained once, unless W2V_MODEL names it.
"""

import csv
import gzip
import os
import sys
import time
from pathlib import Path

import numpy as np
from gensim.models import KeyedVectors
from harness import DATA, LINES, WORK, cached_text, python, report, tokenised, w2v, wikipedia
from scipy.stats import spearmanr
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.pipeline import make_pipeline

import w2v_cli
from w2v_cli.reading.text.tokens import TextRules
from w2v_cli.sklearn import DocumentVectorizer

MODEL = Path(os.environ.get("W2V_MODEL", WORK / "documents-words.npz")).resolve()
split = TextRules().split


def columns(path):
    csv.field_size_limit(1 << 24)
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    return {name: [row[name] for row in rows] for name in rows[0]}


def in_gensim():
    model = w2v_cli.load(MODEL)
    peer = KeyedVectors(model.vectors.shape[1])
    peer.add_vectors(model.words, model.vectors)
    return peer


def means(peer, token_lists):
    return np.array([peer.get_mean_vector(tokens or [""]) for tokens in token_lists])


def sentences():
    peer = in_gensim()
    for part, targets in (("dev", (None, None)), ("test", (0.575, 0.66))):
        path = DATA / "sentences" / f"stsb-{part}.csv"
        for whiten, target in zip((False, True), targets, strict=True):
            (row,) = w2v_cli.evaluate(MODEL, path, whiten=whiten)
            report(f"STS {part}{' --whiten' * whiten}", row.score, at_least=target)
        table = columns(path)
        a, b = (means(peer, map(split, table[f"sentence{n}"])) for n in (1, 2))
        lengths = np.linalg.norm(a, axis=1) * np.linalg.norm(b, axis=1)
        cosines = (a * b).sum(axis=1) / lengths.clip(1e-30)
        report(f"STS {part}, gensim", spearmanr(cosines, np.array(table["score"], float))[0])


def classify():
    folds, classifier = StratifiedKFold(5, shuffle=True, random_state=0), LogisticRegression()
    classifier.set_params(max_iter=1000)
    for name, target in (("ag-news", 0.86), ("20newsgroups", None)):
        table = columns(DATA / "classify" / f"{name}-test.csv.gz")
        texts, labels = table["text"], table["label"]
        pipeline = make_pipeline(DocumentVectorizer(MODEL), classifier)
        report(name, cross_val_score(pipeline, texts, labels, cv=folds).mean(), at_least=target)
        features = means(in_gensim(), map(split, texts))
        report(f"{name}, gensim", cross_val_score(classifier, features, labels, cv=folds).mean())


def seconds(job):
    started = time.perf_counter()
    job()
    return time.perf_counter() - started


def speed():
    """In one process. We start from raw text, while gensim is given the tokens."""
    texts = columns(DATA / "classify" / "ag-news-test.csv.gz")["text"]
    paragraphs = wikipedia("quick").read_text(encoding="utf-8").splitlines()
    model, peer = w2v_cli.load(MODEL), in_gensim()
    for name, some in (("AG News", texts), ("Wikipedia, 4M tokens", paragraphs)):
        tokens = list(map(split, some))
        ours = np.median([seconds(lambda t=some: w2v_cli.embed(model, t)) for _ in range(3)])
        theirs = seconds(lambda t=tokens: means(peer, t))
        note = f"{ours:.2f} s and {theirs:.2f} s"
        report(f"{name}: times gensim's speed", theirs / ours, at_least=10, note=note)


def memory():
    """Whole processes. Each line comes four times, so that only the text and the result grow."""
    once = wikipedia("quick")
    longer = cached_text("wikipedia-quick-x4.txt", [once.read_text(encoding="utf-8")] * 4)
    for name, corpus in (("4M tokens", once), ("16M tokens", longer)):
        run = w2v("embed", corpus, "-m", MODEL, "-o", "documents.npy")
        result = (WORK / "documents.npy").stat().st_size / 2**20
        note = f"{run.seconds:.1f} s; the result is {result:.0f} MB"
        report(f"{name}: MB beyond the result", run.peak_mb - result, note=note)
    in_gensim().save(str(WORK / "documents.kv"))
    run = python(
        "import numpy, gensim; peer = gensim.models.KeyedVectors.load('documents.kv');"
        f"lines = open({str(tokenised(once))!r}, encoding='utf-8');"
        "numpy.array([peer.get_mean_vector(line.split() or ['']) for line in lines])"
    )
    report("4M tokens, gensim: peak MB", run.peak_mb, note=f"{run.seconds:.1f} s")


if __name__ == "__main__":
    if not MODEL.exists():
        w2v("train", wikipedia(), "-o", MODEL)
    for part in [part for part in sys.argv[1:] if part not in LINES] or (
        "memory",
        "sentences",
        "classify",
        "speed",
    ):
        globals()[part]()
