"""`--teacher` beside the teacher itself, and beside model2vec's distillation of it.

It needs the extras `teacher` and `peers`. Each model is trained once, and kept in the work folder.
"""

import csv
import gzip
import json
import time
from functools import cache

import numpy as np
import peer
import pytrec_eval
from harness import DATA, WORK, cached_text, report, w2v, wikipedia
from scipy.stats import spearmanr
from sklearn.preprocessing import normalize

import w2v_cli

TEACHER = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
WORDS = [DATA / "eval" / name for name in peer.BENCHMARKS.values()]


def trained(name, corpus, *options):
    path = WORK / f"teacher-{name}.npz"
    if not path.exists():
        run = w2v("train", corpus, *options, "-o", path, "--resume")
        report(f"{name}: seconds to train", run.seconds, note=f"{run.peak_mb:.0f} MB")
    return w2v_cli.load(path)


@cache
def peers():
    """Each turns a list of texts into a matrix."""
    from model2vec import StaticModel
    from model2vec.distill import distill
    from sentence_transformers import SentenceTransformer

    if not (folder := WORK / "teacher-model2vec").exists():
        distill(TEACHER, pca_dims=256).save_pretrained(folder)
    return {
        "teacher": SentenceTransformer(TEACHER).encode,
        "model2vec": StaticModel.from_pretrained(folder).encode,
    }


def encoders(model):
    return {"w2v": lambda texts: w2v_cli.embed(model, texts), **peers()}


def score_words(name, models, benchmarks, floors=()):
    floors = dict(zip((path.name for path in benchmarks), floors, strict=False))
    for label, model in models.items():
        for row in w2v_cli.evaluate(model, *benchmarks):
            if row.section == "all":
                floor = floors.get(row.benchmark) if label == "w2v" else None
                note = f"{row.covered:,} of {row.total:,}"
                report(f"{name}, {row.benchmark}: {label}", row.score, at_least=floor, note=note)


def with_model2vec(model):
    """On the same words, so that both are asked the same questions."""
    vectors = peers()["model2vec"](model.words)
    return {"w2v": model, "model2vec": w2v_cli.from_arrays(model.words, vectors)}


def english(size):
    model = trained(f"wikipedia-{size}", wikipedia(size), "--teacher", TEACHER)
    score_words("Wikipedia", with_model2vec(model), WORDS, (0.69, 0.78, 0.50))
    guessing = w2v_cli.convert(model, WORK / "teacher-guessing.npz", subwords=True)
    rivals = encoders(model) | {"w2v --subwords": lambda texts: w2v_cli.embed(guessing, texts)}
    for part in ("dev", "test"):
        with (DATA / "sentences" / f"stsb-{part}.csv").open(encoding="utf-8") as file:
            first, second, ratings = zip(*list(csv.reader(file))[1:], strict=True)
        for label, encode in rivals.items():
            cosines = (normalize(encode(list(first))) * normalize(encode(list(second)))).sum(axis=1)
            score = spearmanr(cosines, np.array(ratings, float))[0]
            floor = 0.69 if (part, label) == ("test", "w2v") else None
            report(f"STS {part}: {label}", score, at_least=floor)


def speed(size):
    """In one process, from raw text."""
    model = trained(f"wikipedia-{size}", wikipedia(size), "--teacher", TEACHER)
    with gzip.open(DATA / "classify" / "ag-news-test.csv.gz", "rt", encoding="utf-8") as file:
        texts = [row["text"] for row in csv.DictReader(file)][:3000]
    seconds = {}
    for label, encode in encoders(model).items():
        encode(texts[-10:])
        started = time.perf_counter()
        encode(texts)
        seconds[label] = time.perf_counter() - started
    for label, floor in (("teacher", 100), ("model2vec", None)):
        note = f"{seconds['w2v']:.2f} s against {seconds[label]:.2f} s"
        ratio = seconds[label] / seconds["w2v"]
        report(f"embed: times as fast as {label}", ratio, at_least=floor, note=note)


def addresses(size):
    model = trained("addresses", DATA / "state-of-the-union", "--teacher", TEACHER)
    score_words("Addresses", with_model2vec(model), WORDS, (0.60,))


def search(size):
    folder = DATA / "cisi"
    model = trained("cisi", folder / "documents.jsonl.gz", "--teacher", TEACHER)
    with gzip.open(folder / "documents.jsonl.gz", "rt", encoding="utf-8") as lines:
        documents = {record["id"]: record["text"] for record in map(json.loads, lines)}
    queries = dict(line.split("\t") for line in (folder / "queries.tsv").read_text().splitlines())
    with (folder / "qrels.txt").open() as lines:
        scorer = pytrec_eval.RelevanceEvaluator(pytrec_eval.parse_qrel(lines), {"map"})
    # Some queries quote a title. In a search of the text itself, only documents that have it match.
    w2v_cli.embed(model, folder / "documents.jsonl.gz", output=WORK / "teacher-documents.npz")
    corpora = {"w2v": WORK / "teacher-documents.npz", "w2v, quotes": folder / "documents.jsonl.gz"}
    runs = {label: {name: {} for name in queries} for label in corpora}
    for label, corpus in corpora.items():
        for hit in w2v_cli.search(model, top=1000, corpus=corpus, queries=folder / "queries.tsv"):
            runs[label][hit.query][hit.document] = hit.score
    names = np.array(list(documents))
    for label, encode in peers().items():
        units = (normalize(encode(list(each.values()))) for each in (queries, documents))
        scores = next(units) @ next(units).T
        runs[label] = {
            query: dict(zip(names[best].tolist(), row[best].tolist(), strict=True))
            for query, row, best in zip(queries, scores, np.argsort(-scores)[:, :1000], strict=True)
        }
    for label, run in runs.items():
        mean = np.mean([each["map"] for each in scorer.evaluate(run).values()])
        report(f"CISI MAP: {label}", mean, at_least=0.25 if label == "w2v" else None)


def other_language(name, corpus, benchmarks):
    """Both can guess unseen words. The teacher is twice as slow, so its budget is smaller."""
    teaching = ("--teacher", MULTILINGUAL, "--teacher-budget", 400_000)
    models = {
        "w2v": trained(name, corpus, "--subwords", *teaching),
        "no teacher": trained(f"{name}-alone", corpus, "--subwords"),
    }
    for row in w2v_cli.evaluate(models, *benchmarks):
        if row.section == "all":
            note = f"{row.covered:,} of {row.total:,}"
            report(f"{name}, {row.benchmark}: {row.model}", row.score, note=note)


def french(size):
    novels = (file.read_text("cp1252") for file in sorted((DATA / "novels-fr").glob("*.txt")))
    files = [DATA / "eval" / name for name in ("questions-words-fr.txt.gz", "wordsim353-fr.txt")]
    other_language("French", cached_text("novels-fr.txt", novels), files)


def russian(size):
    files = [DATA / "russian" / name for name in ("hj.tsv", "simlex965.tsv")]
    other_language("Russian", DATA / "russian" / "classics.txt.gz", files)


if __name__ == "__main__":
    peer.run_parts([english, speed, addresses, search, french, russian])
