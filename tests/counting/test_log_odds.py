"""Monroe, Colaresi and Quinn 2008, equations 16, 20 and 22, written out for one word."""

from math import log, sqrt

import numpy as np
import pytest
from support import FIXTURES

from w2v_cli import DataError, load, search, tfidf

TEXTS = {"x": list("aaaaaabbc"), "y": list("abbbbccd"), "z": list("acd")}


def z_score(word, name, alpha_0):
    own = TEXTS[name]
    rest = [token for other, text in TEXTS.items() if other != name for token in text]
    alpha = alpha_0 * (own + rest).count(word) / len(own + rest)
    y_i, y_j = own.count(word), rest.count(word)
    delta = log((y_i + alpha) / (len(own) + alpha_0 - y_i - alpha))
    delta -= log((y_j + alpha) / (len(rest) + alpha_0 - y_j - alpha))
    return delta / sqrt(1 / (y_i + alpha) + 1 / (y_j + alpha))


@pytest.mark.parametrize("prior", [None, 500])
def test_the_papers_formula(prior):
    expected = {(n, w): z_score(w, n, prior or 1) for n in TEXTS for w in "abcd"}
    listed = tfidf(TEXTS, scheme="log-odds", prior=prior, top=None).listing().rows
    positive = {key: z for key, z in expected.items() if z > 1e-9}
    assert {(n, w): z for n, w, z in listed} == pytest.approx(positive, rel=1e-5)
    matrix = tfidf(TEXTS, scheme="log-odds", prior=prior, matrix=True).listing().rows
    cells = {(n, w): z for w, *row in matrix for n, z in zip(TEXTS, row, strict=True)}
    assert cells == pytest.approx(expected)


@pytest.mark.parametrize(("documents", "length"), [(2, 20_000), (20, 2000), (200, 500)])
def test_chance_alone_gives_a_deviation_of_one(documents, length):
    words = [f"w{number}" for number in range(length // 20)]
    drawn = np.random.default_rng(0).choice(words, (documents, length))
    rows = tfidf(drawn.tolist(), scheme="log-odds", matrix=True).listing().rows
    assert np.std([row[1:] for row in rows]) == pytest.approx(1, abs=0.1)


def test_one_document_has_nothing_to_stand_apart_from():
    with pytest.raises(DataError, match="`group_by`"):
        tfidf([["a", "b"]], scheme="log-odds")


def test_a_saved_model_opens():
    model = load(FIXTURES / "v2" / "log-odds.npz")
    assert model["a"][0] == pytest.approx(z_score("a", "x", 20))
    assert search(model, "a")[0].document == "x"
