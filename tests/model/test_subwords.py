"""Unseen words, with n-grams that we fitted."""

import logging
import pickle
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import DEMO, FIXTURES, assert_holds_all_of, make_model

import w2v_cli
from w2v_cli import DataError, OptionError, UnknownWordError
from w2v_cli.model.ngrams import Lengths, encoded, hash_ngrams
from w2v_cli.training import subwords


def ngrams_of(word, shortest=3, longest=6):
    marked = f"<{word}>"
    spans = (
        (at, at + n) for n in range(shortest, longest + 1) for at in range(len(marked) - n + 1)
    )
    return [marked[a:b] for a, b in spans if (a, b) not in ((0, 1), (len(word) + 1, len(word) + 2))]


def fnv(text):
    code = 2166136261
    for byte in text.encode():
        code = (code ^ (byte - 256 * (byte > 127))) * 16777619 % 2**32
    return code


@given(st.lists(st.text("ab<é語😀", max_size=7), max_size=4), st.integers(1, 4), st.integers(0, 3))
def test_hashes_are_those_of_each_ngram(words, shortest, more):
    owners, hashes = hash_ngrams(encoded(words), Lengths(shortest, shortest + more), np.uint32)
    expected = [
        (number, fnv(ngram))
        for number, word in enumerate(words)
        for ngram in ngrams_of(word, shortest, shortest + more)
    ]
    assert sorted(zip(owners.tolist(), hashes.tolist(), strict=True)) == sorted(expected)


def test_the_fit_is_ridge_regression():
    words = ["walk", "walks", "walked", "talk", "talks", "talked", "zebra"]
    vectors, counts = np.random.default_rng(0).normal(size=(7, 30)), np.arange(70, 0, -10)
    model = make_model(dict(zip(words, vectors, strict=True)), counts)
    fitted = subwords.with_subwords(model, Lengths(3, 6), threads=2).subwords
    every = [ngram for word in words for ngram in ngrams_of(word)]
    shared = sorted({ngram for ngram in every if every.count(ngram) > 1})
    a = np.array([[ngram in ngrams_of(word) for ngram in shared] for word in words], float)
    a /= np.sqrt(a.sum(axis=1, keepdims=True)).clip(1)
    units = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    expected = a.T @ np.linalg.solve(a @ a.T + np.diag(2 + 40 / counts), units)
    _, rows = fitted.rows_of(["stalked"])
    own = [ngram in ngrams_of("stalked") for ngram in shared]
    assert len(fitted.vectors) == len(shared)
    np.testing.assert_allclose(fitted.vectors[rows].sum(0), expected[own].sum(0), atol=2e-3)


@pytest.fixture(scope="module")
def model():
    return w2v_cli.train(DEMO, subwords=True)


def test_an_unseen_word_is_guessed_and_is_no_part_of_the_vocabulary(model, caplog):
    assert model.similar("Quenn", 1)[0][0] == "queen"
    assert "guessed from the spelling: 'Quenn'" in caplog.text
    assert "quenn" not in model and len(model) == len(model.words) == len(model.vectors)
    cosine = (
        model["quenn"]
        @ model["kingg"]
        / np.prod(np.linalg.norm([model["quenn"], model["kingg"]], axis=1))
    )
    assert model.similarity("quenn", "kingg") == pytest.approx(cosine, abs=1e-5)
    assert model.analogy("king", "man", "womann", top=1)[0][0] in ("queen", "woman")
    assert list(w2v_cli.pca(model, ["quenn", "king", "cat"]).points) == ["quenn", "king", "cat"]
    assert np.array_equal(pickle.loads(pickle.dumps(model))["quenn"], model["quenn"])


@pytest.mark.parametrize("word", ["日本語", "qzxqzx", "", "?!", "king queen", "q"])
def test_a_word_with_nothing_to_go_on_stays_unknown(model, word):
    with pytest.raises(UnknownWordError):
        model[word]


def test_every_analysis_takes_an_unseen_word(model, tmp_path):
    spec = {"a": ["man", "boyy"], "b": ["woman", "girl"], "words": ["kingg", "queen"]}
    scores = {row.word: row.score for row in w2v_cli.bias_score(model, spec).words}
    assert scores["kingg"] < scores["queen"]
    test = {"x": ["kingg", "prince"], "y": ["quenn", "princess"], "a": spec["a"], "b": spec["b"]}
    assert w2v_cli.weat(model, test)[0].effect_size > 0
    poles = {"a": spec["a"], "b": spec["b"]}
    stages = w2v_cli.trajectory([model, model], "quenn", toward=poles)
    assert [(s.change, s.count, s.neighbors[0]) for s in stages] == [(0, None, "queen")] * 2
    assert w2v_cli.search(model, "quenn", corpus=[["cat"], ["queen"]])[0][0] == "2"
    debiased = w2v_cli.debias(model, {"definitional": [["man", "woman"]]})
    direction = model["man"] - model["woman"]
    assert debiased["quenn"] @ direction == pytest.approx(0, abs=1e-3)
    with pytest.raises(DataError, match="needs trained vectors"):
        model.similar("quenn", contexts=True)


def test_eval_counts_guesses_and_scores_misspellings(model, w2v):
    model.save("model.npz")
    Path("m.csv").write_text("Correction,Misspelling\nqueen,quenn\nparis,kingg\ncat,qzxqzx\n")
    Path("p.csv").write_text("king,quenn,8\ncat,dog,7\ncat,paris,1\n")
    unseen, everything, pairs = w2v("eval", "m.csv", "p.csv").rows
    assert unseen[1:6] == ["unseen", "hit@10", "0.500000", "2", "3"]
    assert (everything[-1], pairs[4], pairs[-1]) == ("2", "3", "1")


@pytest.mark.parametrize(
    ("rows", "metric"),
    [
        ("man woman king queen\nmisspelling correction error fix\n", "accuracy"),
        ("king,queen,8\nmisspelling,correction,7\n", "spearman"),
        ('"Misspelling";"Correction"\nquenn;queen\n', "hit@10"),
    ],
)
def test_only_a_header_makes_a_file_of_misspellings(model, w2v, rows, metric):
    model.save("model.npz")
    Path("rows.txt").write_text(rows)
    assert w2v("eval", "rows.txt").rows[-1][2] == metric


def test_capitals_count_only_in_foreign_vectors_that_have_some(tmp_path):
    def guessing(words):
        (tmp_path / "a.txt").write_text(f"{words[0]} 1 0\n{words[1]} 0 1\n")
        return w2v_cli.convert(tmp_path / "a.txt", tmp_path / f"{words[1]}.npz", subwords=True)

    assert guessing(["people", "cat"])["PEOPLLE"].tolist() == [1, 0]
    assert guessing(["people", "PEOPLE"])["PEOPLLE"].tolist() == [0, 1]


def test_the_blend_keeps_what_was_trained_and_any_threads_give_the_same_bytes(tmp_path):
    files = [tmp_path / f"{threads}.npz" for threads in (1, 3)]
    for file in files:
        w2v_cli.train(DEMO, subwords=True, ngrams="2..4", epochs=2, threads=file.stem, output=file)
    assert files[0].read_bytes() == files[1].read_bytes()
    plain, loaded = w2v_cli.train(DEMO, epochs=2), w2v_cli.load(files[0])
    assert loaded.info()["ngrams"] == "2..4"
    assert loaded.similar("cat", contexts=True) == plain.similar("cat", contexts=True)
    plain.save(tmp_path / "plain.npz")
    more = [
        w2v_cli.train(DEMO, init=f, epochs=1, subwords=False, keep_old=0)
        for f in (files[0], tmp_path / "plain.npz")
    ]
    assert np.array_equal(more[0].vectors, more[1].vectors)


def test_convert_leaves_known_vectors_alone(w2v):
    plain = w2v_cli.train(DEMO, epochs=3)
    plain.save("plain.vec")
    assert "convert --subwords" in w2v("similar", "quenn", "-m", "plain.vec", status=1).err
    guessing = w2v_cli.convert("plain.vec", "model.npz", subwords=True)
    assert np.array_equal(guessing.vectors, plain.vectors)
    result = w2v("similar", "quenn", "-n", 1)
    assert result.rows[0][0] == "queen" and "guessed" in result.err
    with pytest.raises(OptionError, match=r"Only an \.npz"):
        w2v_cli.convert("plain.vec", "other.bin", subwords=True)


@pytest.mark.parametrize("text", [[["a", "b"]] * 3, [["abc", "abd"], ["alone"]]])
def test_a_tiny_corpus_gives_finite_vectors(text, caplog):
    caplog.set_level(logging.ERROR)
    assert np.isfinite(w2v_cli.train(text, subwords=True, engine="numpy").vectors).all()


@pytest.mark.parametrize("ngrams", ["6..3", "0..2", "3..99", "many"])
def test_wrong_lengths_are_refused(ngrams):
    with pytest.raises(OptionError, match="`ngrams` must be"):
        w2v_cli.train(DEMO, subwords=True, ngrams=ngrams)


@pytest.mark.parametrize("kind", ["subwords", "fasttext"])
def test_a_saved_file_of_version_2_opens_whole(kind, tmp_path):
    """These are the demo at `--dim 4 --subwords`, and a generated fastText model. Keep them."""
    path = FIXTURES / "v2" / f"{kind}.npz"
    model = w2v_cli.load(path)
    assert model["kingg"].any()
    model.save(tmp_path / "again.npz")
    assert_holds_all_of(tmp_path / "again.npz", path)
