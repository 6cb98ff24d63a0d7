"""`compare`, `senses` and `score`: whether their answers are true, and what they cost.

The model is the no-flag Wikipedia model. It is trained once, unless W2V_MODEL names it.
"""

import csv
import gzip
import logging
import os
from collections import Counter
from pathlib import Path

import numpy as np
import peer
from harness import DATA, WORK, median_of, python, report, w2v, wikipedia
from sklearn.metrics import roc_auc_score

import w2v_cli
from w2v_cli.reading.text.tokens import TextRules

MODEL = Path(os.environ.get("W2V_MODEL", WORK / "documents-words.npz")).resolve()
TABLE, split = WORK / "uses.csv", TextRules().split
DEALINGS, WORDS_A_DEALING = 20, 40


def addresses():
    """Since 1945: each one's year and lines of tokens; and the words seen 100 to 1,000 times."""
    paths = [p for p in sorted((DATA / "state-of-the-union").iterdir()) if p.name >= "1945"]
    texts = [list(map(split, path.read_text(encoding="utf-8").splitlines())) for path in paths]
    counts = Counter(token for text in texts for line in text for token in line)
    words = [word for word, count in counts.items() if 100 <= count <= 1000]
    return np.array([int(path.name[:4]) for path in paths]), texts, words


def compared(texts, columns, model=MODEL, **options):
    with TABLE.open("w", encoding="utf-8", newline="") as file:
        cells = ("\n".join(map(" ".join, text)) for text in texts)
        csv.writer(file).writerows(
            [["text", *columns], *zip(cells, *columns.values(), strict=True)]
        )
    return w2v_cli.compare(model, TABLE, by="group", **options)


def with_a_third_replaced(texts, groups, words, others, random):
    """In group 1, a third of each word's uses go, and as many uses of another word become its."""
    texts = [[list(line) for line in text] for text in texts]
    places = {word: [] for word in [*words, *others]}
    for text, group in zip(texts, groups, strict=True):
        for line in text if group else ():
            for at, token in enumerate(line):
                places.get(token, []).append((line, at))
    for word, other in zip(words, others, strict=True):
        count = min(len(places[word]) // 3, len(places[other]))
        for source, becomes in ((word, other), (other, word)):
            for chosen in random.choice(len(places[source]), count, replace=False):
                line, at = places[source][chosen]
                line[at] = becomes
    return texts


def test(size):
    (years, texts, words), random = addresses(), np.random.default_rng(0)
    found = {"dealt at random": [], "by year": [], "by year, --control": [], "a third replaced": []}
    for _ in range(DEALINGS):
        some, others = random.choice(words, (2, WORDS_A_DEALING), replace=False).tolist()
        dealt, asked = random.permutation(len(texts)) % 2, {"word": some, "test": True}
        later = random.random(len(years)) < 1 / (1 + np.exp((1985 - years) / 10))
        dated = {"group": later, "year": years}
        found["dealt at random"] += compared(texts, {"group": dealt}, **asked)
        found["by year"] += compared(texts, dated, **asked)
        found["by year, --control"] += compared(texts, dated, control="year", **asked)
        changed = with_a_third_replaced(texts, dealt, some, others, random)
        found["a third replaced"] += compared(changed, {"group": dealt}, **asked)
    limits = ((0.03, 0.07), (None, None), (0.03, 0.08), (0.45, None))
    for (name, rows), (least, most) in zip(found.items(), limits, strict=True):
        tested = [row for row in rows if row.p_value is not None]
        share = np.mean([row.p_value <= 0.05 for row in tested])
        note = f"of {len(tested)}"
        bound = {"at_most": most} if most and share > least else {"at_least": least}
        report(f"p ≤ 0.05, {name}", share, note=note, **bound)


def transform(size):
    """Our map beside conText's published one, on that package's own speeches and vectors."""
    folder, random = DATA / "congress", np.random.default_rng(0)
    with gzip.open(folder / "speeches.csv.gz", "rt", encoding="utf-8") as file:
        texts = [[split(row["text"])] for row in csv.DictReader(file)]
    counts = Counter(token for (tokens,) in texts for token in tokens)
    words = [word for word, count in counts.items() if 100 <= count <= 1000]
    model, found = w2v_cli.load(folder / "glove.txt.gz"), {None: [], folder / "transform.npy": []}
    for _ in range(DEALINGS // 2):
        some, others = random.choice(words, (2, WORDS_A_DEALING), replace=False).tolist()
        dealt = random.permutation(len(texts)) % 2
        changed = with_a_third_replaced(texts, dealt, some, others, random)
        for given, rows in found.items():
            rows += compared(
                changed, {"group": dealt}, model, word=some, test=True, transform=given
            )
    for name, rows in zip(("our map", "conText's"), found.values(), strict=True):
        report(f"p ≤ 0.05, a third replaced, {name}", np.mean([r.p_value <= 0.05 for r in rows]))


def intervals(size):
    """A group is a part of the whole, so a true 95% interval holds the whole's value more often."""
    (_, texts, words), random = addresses(), np.random.default_rng(0)
    asked = {"word": random.choice(words, 200, replace=False).tolist()}
    asked["to"] = ["war", "economy", "freedom", "children", "law"]
    whole = {r[0:3:2]: r.score for r in compared(texts, {"group": [0] * len(texts)}, **asked)}
    for count in (2, 4, 8):
        rows = compared(texts, {"group": random.permutation(len(texts)) % count}, **asked)
        held = [r.low <= whole[r.word, r.to] <= r.high for r in rows if r.low is not None]
        report(f"Intervals that hold it, {count} groups", np.mean(held), at_most=0.98)


def senses(size):
    """Forty pairs of words are each made one, and the lines that have them are sorted."""
    model, random = w2v_cli.load(MODEL), np.random.default_rng(1)
    pairs = random.choice(model.words[1500:6000], (40, 2), replace=False).tolist()
    merged = {
        word: (f"pair{n}x", side) for n, pair in enumerate(pairs) for side, word in enumerate(pair)
    }
    sides, path = {}, WORK / "uses-merged.txt"
    with wikipedia(size).open(encoding="utf-8") as lines, path.open("w") as file:
        wanted = (tokens for tokens in map(split, lines) if merged.keys() & tokens)
        for number, tokens in enumerate(wanted, 1):
            for name, side in filter(None, map(merged.get, tokens)):
                sides.setdefault((name, number), set()).add(side)
            print(*(merged.get(token, [token])[0] for token in tokens), file=file)
    right, chosen = [], []
    for name in sorted({name for name, _ in merged.values()}):
        rows = w2v_cli.senses(model, name, path, k=2, passages=True, top=None, width=0)
        share = np.mean([sides[name, row.line] == {row.sense - 1} for row in rows])
        right.append(max(share, 1 - share))
        chosen.append(len(w2v_cli.senses(model, name, path)))
    report("Uses that -k 2 parts rightly", np.mean(right), at_least=0.85)
    report("Pairs given 2 senses", np.mean(np.equal(chosen, 2)), note=str(Counter(chosen)))


def score(size):
    path, seeds = DATA / "classify" / "ag-news-test.csv.gz", "sport,game,team,player,coach"
    with gzip.open(path, "rt", encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    is_sport = [row["label"].lower().startswith("sport") for row in rows]
    scores = [row.score for row in w2v_cli.score(MODEL, path, toward=seeds)]
    report("AG News, sports: AUC", roc_auc_score(is_sport, scores), at_least=0.96)
    counts = [sum(map(seeds.split(",").__contains__, split(row["text"]))) for row in rows]
    report("The same, by counting the five words", roc_auc_score(is_sport, counts))


def speed(size):
    """Whole processes, on 2,000 documents."""
    lines, table = wikipedia(size).read_text(encoding="utf-8").splitlines(), WORK / "uses-speed.csv"
    step = len(lines) // 2000
    with table.open("w", encoding="utf-8", newline="") as file:
        parts = (
            ["\n".join(lines[n : n + step]), n // step % 4] for n in range(0, len(lines), step)
        )
        csv.writer(file).writerows([["text", "group"], *parts])
    reading = f"""
from pathlib import Path
from w2v_cli.reading.corpus.reading import TextOptions, read_corpus
read_corpus([Path({str(table)!r})], TextOptions(min_count=5))
"""
    base = median_of(3, lambda: python(reading))
    words = ("--word", "power", "--word", "bank", "--word", "freedom", "--by", "group")
    for command in (
        ("compare", table, *words),
        ("compare", table, *words, "--test"),
        ("compare", table, *words, "--passages"),
        ("senses", "power", table),
        ("senses", "power", table, "--passages"),
        ("score", table, "--toward", "war,army"),
    ):
        run = median_of(3, lambda command=command: w2v(*command, "-m", MODEL))
        name = command[0] + f" {command[-1]}" * str(command[-1]).startswith("--")
        note = f"{run.seconds:.1f} s against {base.seconds:.1f} s; {run.peak_mb:.0f} MB"
        report(f"{name}: times the reading", run.seconds / base.seconds, at_most=3, note=note)


if __name__ == "__main__":
    logging.getLogger("w2v_cli").setLevel(logging.ERROR)
    WORK.mkdir(parents=True, exist_ok=True)
    if not MODEL.exists():
        w2v("train", wikipedia(), "-o", MODEL)
    peer.run_parts([test, transform, intervals, senses, score, speed])
