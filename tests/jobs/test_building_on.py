"""The library as a part of another program."""

import multiprocessing
import pickle
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_matrix
from support import FIXTURES

import w2v_cli
from w2v_cli import DataError, OptionError

WORDS = [f"w{number}" for number in range(30)]
VECTORS = np.random.default_rng(0).normal(size=(30, 6))
MODEL = w2v_cli.from_arrays(WORDS, VECTORS, range(30))
SAVED = sorted(FIXTURES.glob("v[12]/*.npz"))


@pytest.mark.parametrize("form", [np.array, csr_matrix, pd.DataFrame, lambda v: pd.Series(list(v))])
def test_arrays_make_a_model_that_saves_and_answers_for_vectors(form, tmp_path):
    w2v_cli.from_arrays(np.array(WORDS), form(VECTORS), range(30)).save(tmp_path / "m.npz")
    model = w2v_cli.load(tmp_path / "m.npz")
    assert (model.words, model.counts[model.index("W7")]) == (WORDS, 7)
    np.testing.assert_allclose(model[["w3", "w1", "w3"]], VECTORS[[3, 1, 3]], rtol=1e-6)
    assert model[[]].shape == (0, 6)
    query = VECTORS[4] + VECTORS[5]
    cosines = VECTORS @ query / np.linalg.norm(VECTORS, axis=1) / np.linalg.norm(query)
    for given in (query, list(query), query[None] * 1e200):
        expected = pytest.approx(dict(zip(WORDS, cosines, strict=True)), abs=1e-6)
        assert dict(model.similar(given, None)) == expected
    assert [row.word for row in w2v_cli.similar(model, model.vectors[:2], top=1)] == ["w0", "w1"]
    assert w2v_cli.similar(model, WORDS[:3], odd_one_out=True)[0].score < 1


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((["a", "a"], [[1], [2]]), "2 times"),
        ((["a\nb"], [[1]]), "one line"),
        (([7], [[1]]), "string"),
        (({"a", "b"}, [[1], [2]]), "order"),
        ((["a"], [[1], [2]]), "shape"),
        (([], []), "shape"),
        ((["a", "b"], [[1], [2, 3]]), "one length"),
        ((["a"], [[1e99]]), "'a'"),
        ((["a"], [[1]], [0.5]), "whole numbers"),
    ],
)
def test_unfit_arrays_are_refused(arguments, message):
    with pytest.raises(DataError, match=message):
        w2v_cli.from_arrays(*arguments)


def test_unfit_queries_are_refused():
    with pytest.raises(OptionError, match="6 numbers"):
        MODEL.similar([1, 2])
    with pytest.raises(DataError, match="near nothing"):
        MODEL.similar(np.zeros(6))
    with pytest.raises(KeyError):
        MODEL.index("xyzzy")
    with pytest.raises(ValueError, match="read-only"):
        MODEL.counts[0] = 1


def test_documents_have_names_and_stop_words_come_in_a_list(w2v):
    documents = {"a": ["the", "cat", "it", "di"], "b": ["the", "dog", "and"]}
    index = w2v_cli.tfidf(documents, stopwords=["the", "it"])  # `it` is not Italian, which has `di`
    assert sorted(index) == ["and", "cat", "di", "dog"]
    assert w2v_cli.search(index, "dog")[0].document == "b"
    assert sorted(w2v_cli.tfidf(documents, stopwords=["english", "italian"])) == ["cat", "dog"]
    with pytest.raises(DataError, match=r"There is no file missing\.txt"):
        w2v_cli.tfidf(documents, stopwords=["missing.txt"])
    assert "neither" in w2v("tfidf", "-", "--stopwords", "the", stdin="a b", status=2).err


def test_results_have_their_column_names_and_equal_plain_tuples():
    found = w2v_cli.search(w2v_cli.tfidf([["a"], ["b"]]), "a")
    assert found == [("1", 1.0)]
    for rows, columns in [
        (found, "document score"),
        (MODEL.similar("w1"), "word score"),
        (MODEL.analogy("w1", "w2", "w3"), "word score"),
        (w2v_cli.similar(MODEL, "w1"), "word score query"),
        (w2v_cli.explain_cosine(MODEL, "w1", "w2"), "dot length_a length_b cosine degrees"),
    ]:
        assert list(pd.DataFrame(rows)) == columns.split()


@pytest.mark.parametrize("path", SAVED, ids=lambda path: path.stem)
def test_threads_and_pickles_answer_as_the_model_does(path):
    def ask(model):
        rows = w2v_cli.similar(model, [*model.words[:5], "catts"], on_error=lambda error: None)
        return [(row.word, round(row.score, 4)) for row in rows]

    expected, shared = ask(w2v_cli.load(path)), w2v_cli.load(path)
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(ask, [shared] * 8)) == [expected] * 8
    assert expected and ask(pickle.loads(pickle.dumps(shared))) == expected


def test_a_process_pool_returns_answers_and_errors():
    model = w2v_cli.load(FIXTURES / "v2" / "int8.npz")
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        assert pool.submit(model.similar, "cat").result() == model.similar("cat")
        assert isinstance(pool.submit(model.similar, "xyzzy").exception(), KeyError)
