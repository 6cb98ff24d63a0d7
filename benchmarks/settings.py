"""Beside gensim, away from the training benchmark's settings and text."""

import numpy as np
import peer
from harness import WORK, cached_text, median_of, report, wikipedia
from peer import STANDARD

from w2v_cli import load

TOPICS, ITEMS_EACH = 200, 50


def compare(name, size, change, speed=None):
    options = STANDARD | change
    peer.compile_kernels(wikipedia("1m"), f"--arch={options.get('arch', 'skipgram')}")
    theirs = peer.gensim(wikipedia(size), options)
    mine = median_of(3, lambda: peer.ours(wikipedia(size), options))
    peer.report_speed(name, mine, theirs, at_least=speed)
    their_scores = theirs.scores()
    peer.report_scores(name, mine.scores(), their_scores, peer.near(their_scores))


def cbow(size):
    compare("CBOW", size, {"arch": "cbow"}, speed=7)


def unsampled(size):
    compare("--sample 0", size, {"sample": 0})


def large(size):
    """Two epochs, or gensim would take a quarter of an hour."""
    compare("--dim 300 --neg 15", size, {"dim": 300, "neg": 15, "epochs": 2}, speed=13)


def odd(size):
    """The worst case: one more than a multiple of 16."""
    compare("--dim 49", size, {"dim": 49, "epochs": 2})


def skewed(size):
    """Item sessions in which one id is a fifth of all tokens, and most others share a topic."""
    corpus = cached_text("sessions.txt", sessions())
    for sample in (1e-3, 0):
        options = STANDARD | {"sample": sample}
        theirs, mine = peer.gensim(corpus, options), peer.ours(corpus, options)
        name, floor = f"Skewed, --sample {sample:g}", same_topic(theirs.model)
        peer.report_speed(name, mine, theirs)
        share, note = same_topic(mine.model), f"gensim {floor:.3f}"
        report(f"{name}: neighbours on topic", share, at_least=round(floor - 0.02, 3), note=note)


def sessions(count=100_000, length=20):
    random = np.random.default_rng(1)
    shape = (count, length)
    own_topic, any_topic = (random.integers(TOPICS, size=s) for s in ((count, 1), shape))
    topics = np.where(random.random(shape) < 0.5, own_topic, any_topic)
    popularity = 1 / np.arange(1, ITEMS_EACH + 1)
    items = random.choice(ITEMS_EACH, shape, p=popularity / popularity.sum())
    ids = np.where(random.random(shape) < 0.2, "home", np.char.add(topics.astype(str), "x"))
    ids = np.where(ids == "home", ids, np.char.add(ids, items.astype(str)))
    return (" ".join(session) + "\n" for session in ids)


def same_topic(path):
    model = load(WORK / path)
    return np.mean(
        [
            other.split("x")[0] == item.split("x")[0]
            for item in model.words[1::10]
            for other, _ in model.similar(item)
        ]
    )


if __name__ == "__main__":
    peer.run_parts([cbow, unsampled, large, odd, skewed])
