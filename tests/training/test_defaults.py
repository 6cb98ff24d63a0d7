import re

import numpy as np
import pytest
from support import DEMO, ROOT

import w2v_cli
from w2v_cli.training.defaults import default_min_count, resolve
from w2v_cli.training.options import TrainOptions

every_arch = pytest.mark.parametrize("arch", ["skipgram", "cbow"])
fast_engines = pytest.mark.parametrize("engine", ["numpy", "numba"])


def even_counts(tokens, words=10):
    return np.diff(np.linspace(0, tokens, words + 1).astype(np.int64))


def zipf_counts(words):
    return 5 * words // np.arange(1, words + 1)


def test_the_rule_is_the_docs_table():
    page = (ROOT / "docs" / "training.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| ([\d,]+)" + r" \| ([\d.]+)" * 5 + r" \|$", page, re.MULTILINE)
    starts = [int(row[0].replace(",", "")) for row in rows]
    assert len(rows) == 7
    for (_, *values), start, end in zip(rows, starts, [*starts[1:], 2**40], strict=True):
        for tokens in (max(10, start), end - 1):
            own, plain = (
                resolve(TrainOptions(plain=so), even_counts(tokens)) for so in (False, True)
            )
            chosen = [default_min_count(tokens), own.epochs, own.lr, plain.epochs, plain.lr]
            assert chosen == list(map(float, values))


def test_cbow_gets_twice_the_epochs_unless_they_are_given():
    counts = zipf_counts(20_000)
    skipgram, cbow = (resolve(TrainOptions(arch=arch), counts) for arch in ("skipgram", "cbow"))
    assert cbow.epochs == 2 * skipgram.epochs
    assert resolve(TrainOptions(arch="cbow", epochs=3), counts).epochs == 3


@pytest.mark.parametrize(("words", "sample"), [(10, 0.1), (200, 0.005), (70_000, 1e-4)])
def test_a_small_vocabulary_is_thinned_less(words, sample):
    assert resolve(TrainOptions(), zipf_counts(words)).sample == sample


@every_arch
@fast_engines
@pytest.mark.parametrize(
    ("topics", "words", "lines", "length"),
    [(2, 2, 600, 10), (4, 6, 600, 10), (60, 3, 100, 200), (300, 1, 600, 30)],
)
def test_words_that_come_in_bursts_do_not_diverge(engine, arch, topics, words, lines, length):
    random = np.random.default_rng(0)
    text = words * random.integers(topics, size=(lines, 1))
    text = (text + random.integers(words, size=(lines, length))).astype(str).tolist()
    losses = w2v_cli.train(text, engine=engine, arch=arch, dim=24, epochs=4).info()["loss"]
    assert losses[-1] < losses[0] < 6 * np.log(2) + 0.1


@every_arch
@pytest.mark.parametrize("neg", [15, 25, 50])
def test_a_word_that_is_many_of_the_negatives_does_not_diverge(arch, neg):
    counts = zipf_counts(2000)
    text = np.random.default_rng(0).choice(2000, (5000, 20), p=counts / counts.sum())
    options = {"arch": arch, "neg": neg, "shards": 16, "sample": 1e-3, "lr": 0.04, "epochs": 2}
    losses = w2v_cli.train(text.astype(str).tolist(), **options).info()["loss"]
    # The words are independent, so the best guess for any pair is one in 1 + neg.
    assert losses[-1] == pytest.approx(np.log(1 + neg) + neg * np.log(1 + 1 / neg), rel=0.1)


@every_arch
@fast_engines
def test_a_wild_rate_still_does(engine, arch):
    with pytest.raises(w2v_cli.DataError, match="lr=100"):
        w2v_cli.train(DEMO, engine=engine, arch=arch, lr=100)


@every_arch
@fast_engines
def test_an_id_that_is_a_fifth_of_all_tokens_spoils_nothing(engine, arch):
    random = np.random.default_rng(0)
    items = 30 * random.integers(40, size=(4000, 1)) + random.integers(30, size=(4000, 20))
    sessions = np.where(random.random(items.shape) < 0.2, "home", items.astype(str)).tolist()
    model = w2v_cli.train(sessions, engine=engine, arch=arch, sample=0, epochs=6, dim=32)
    nearest = {item: model.similar(item, top=1)[0][0] for item in model.words[1::10]}
    assert np.mean([b != "home" and int(a) // 30 == int(b) // 30 for a, b in nearest.items()]) > 0.9


@pytest.mark.parametrize(("words", "power"), [(3, 1), (10, 1.5), (30, 2), (1000, 1.3)])
def test_a_word_that_is_much_of_the_text_does_not_diverge(words, power):
    shares = 1 / np.arange(1, words + 1) ** power
    text = np.random.default_rng(0).choice(words, (3000, 10), p=shares / shares.sum())
    model = w2v_cli.train(text.astype(str).tolist(), dim=16, epochs=4, lr=0.1, neg=15, sample=0)
    assert max(model.info()["loss"]) < 16 * np.log(2) / 2
