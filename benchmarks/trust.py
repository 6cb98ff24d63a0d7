"""What `train --runs 5` is worth on the State of the Union addresses. Parts: seeds, halves."""

import re
import sys
from itertools import product

import numpy as np
from harness import DATA, WORK, report

import w2v_cli as w2v

FILES = sorted((DATA / "state-of-the-union").glob("*.txt"))
AXES = [
    ("war army enemy military battle arms", "peace treaty friendship trade commerce agreement"),
    ("good great happy best love free honor hope", "bad evil danger fear death loss crime wrong"),
    ("he his him man men father", "she her woman women mother wife"),
    ("money tax debt gold pay", "land water sea river country"),
]


def seeds():
    """How many of a word's 10 neighbours the models of --seed 1 and --seed 2 share."""
    for runs in (1, 5):
        models = [w2v.train(FILES, runs=runs, seed=seed) for seed in (1, 2)]
        tops = [[{row.word for row in m.similar(word)} for word in m.words] for m in models]
        shared = np.array([len(first & second) for first, second in zip(*tops, strict=True)])
        least = 7.2 if runs == 5 else None
        for name, words in (("the 1,000 commonest words", 1000), ("all words", None)):
            report(f"--runs {runs}: shared, {name}", shared[:words].mean(), at_least=least)


def halves():
    """False calls between two random halves, and how many planted changes are found."""
    order = np.random.default_rng(7).permutation(len(FILES))
    first, second = ([FILES[n] for n in sorted(order[half::2])] for half in (0, 1))
    for bootstrap in (False, True):
        print("--runs 5" + " --bootstrap" * bootstrap)
        options = {"runs": 5, "bootstrap": bootstrap}
        pair = [w2v.train(first, seed=1, **options), w2v.train(second, seed=2, **options)]
        folder, planted = plant(second, pair[1])
        changed = [pair[0], w2v.train(folder, seed=2, **options)]
        for measure in ("procrustes", "neighbors"):
            rows = w2v.drift(pair, None, neighbors=0, measure=measure)
            report(f"  {measure}: false calls", called(rows), note=f"of {len(rows):,} words")
            found = w2v.drift(changed, None, neighbors=0, measure=measure)
            for kind, words in planted.items():
                report(f"  {measure}: {kind} found", called(r for r in found if r.word in words))
        bias(pair, sorted(row.word for row in rows)[::10])


def plant(files, model):
    """A copy in which 20 pairs of words swap places, and 20 words take over another's as well."""
    words = [w for w, count in zip(model.words, model.counts, strict=True) if 50 <= count <= 600]
    words = [word for word in words if word.isalpha()]
    chosen = [words[n] for n in sorted(np.random.default_rng(7).choice(len(words), 80, False))]
    a, b, donors, takers = (chosen[n::4] for n in range(4))
    new = dict(zip(a + b + donors, b + a + takers, strict=True))
    (folder := WORK / "planted").mkdir(parents=True, exist_ok=True)
    for file in files:
        text = re.sub(r"\w+", lambda m: new.get(m[0].lower(), m[0]), file.read_text("utf-8"))
        (folder / file.name).write_text(text, "utf-8")
    return folder, {"swaps": a + b, "second senses": takers}


def bias(pair, words):
    """With one word in each list, an interval holds nothing but the noise of the vectors."""
    shares, agree = [], {None: [], 1: []}
    for (a, b), size in product(AXES, agree):
        spec = {"a": a.split()[:size], "b": b.split()[:size], "words": words}
        rows = w2v.bias_score(pair, spec).words
        shares += [] if size else [called(rows[len(words) :])]
        for x, y in zip(rows[: len(words)], rows[len(words) :], strict=True):
            agree[size].append(abs(y.change) <= np.hypot(x.high - x.low, y.high - y.low) / 2)
    report("  bias score: false calls", np.mean(shares), note=str(np.round(shares, 3)))
    report("  bias score: within the intervals", np.mean(agree[None]))
    report("  the same, with one word a list", np.mean(agree[1]))


def called(rows):
    return np.mean([row.p_value < 0.05 for row in rows])


def main(size="full", *parts):
    """The corpus has one size."""
    for part in (seeds, halves):
        if not parts or part.__name__ in parts:
            part()


if __name__ == "__main__":
    main(*sys.argv[1:])
