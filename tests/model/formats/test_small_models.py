"""Models in 8 and 16 bits. The two fixtures are v1/word2vec.npz, converted with --vectors-only."""

import pickle
import tracemalloc

import numpy as np
import pytest
from support import DEMO, FIXTURES, make_model

import w2v_cli
from w2v_cli import DataError, OptionError, WordVectors
from w2v_cli.model.quantised import Quantised

TOY = FIXTURES / "v1" / "word2vec.npz"
small_types = pytest.mark.parametrize("dtype", ["int8", "float16"])


def model_of(vectors):
    return WordVectors(make_model({f"w{row}": vector for row, vector in enumerate(vectors)}))


@small_types
def test_a_saved_file_opens_and_is_as_documented(dtype, tmp_path):
    path = FIXTURES / "v2" / f"{dtype}.npz"
    model = w2v_cli.load(path)
    assert model.similar("Sat", top=1) == [("mat", pytest.approx(0.955124, abs=0.005))]
    assert model.info()["dtype"] == dtype
    model.save(tmp_path / "again.npz")
    with np.load(tmp_path / "again.npz") as file:
        assert file["vector_codes"].dtype == dtype and "context_vectors" not in file
        expanded = file["vector_codes"] * file["vector_scales"][:, None]
    np.testing.assert_array_equal(model.vectors, expanded, strict=True)


@pytest.mark.parametrize(("dtype", "error"), [("int8", 1 / 253), ("float16", 1 / 2048)])
def test_rows_of_any_size_are_rounded_to_the_nearest(dtype, error, tmp_path):
    vectors = np.random.default_rng(0).normal(size=(5, 20)) * [[1], [1e9], [1e-9], [1e-33], [0]]
    small = w2v_cli.convert(model_of(vectors), tmp_path / "small.npz", dtype=dtype)
    assert (abs(small.vectors - vectors) <= error * abs(vectors).max(axis=1, keepdims=True)).all()
    expected = dict(model_of(vectors).similar("w0"))
    assert dict(small.similar("w0")) == pytest.approx(expected, abs=0.01)


@small_types
def test_queries_do_not_expand_the_vectors(dtype, tmp_path):
    vectors = np.random.default_rng(0).normal(size=(10_000, 500))
    w2v_cli.convert(model_of(vectors), tmp_path / "small.npz", dtype=dtype)
    tracemalloc.start()
    small = w2v_cli.load(tmp_path / "small.npz")
    found = small.similar("w1"), small.analogy("w1", "w2", "w3", method="mul")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < vectors.size
    whole = model_of(small.vectors)
    assert dict(found[0]) == pytest.approx(dict(whole.similar("w1")), abs=1e-5)
    assert len(pickle.dumps(small)) < 3 * vectors.size


def test_every_finite_float16_is_read_exactly():
    codes = np.arange(2**16, dtype=np.uint16).view(np.float16)
    codes = codes[np.isfinite(codes), None]
    storage = Quantised(codes, np.ones(len(codes), np.float32))
    np.testing.assert_array_equal(storage.products(np.ones((1, 1), np.float32)), codes.T)


def test_every_job_treats_a_small_model_as_its_expanded_copy(tmp_path):
    trained = w2v_cli.train(DEMO, dim=8, epochs=1, engine="numpy")
    small = w2v_cli.convert(trained, tmp_path / "small.npz", dtype="int8")
    whole = w2v_cli.convert(small, tmp_path / "whole.npz", dtype="float32")
    spec = tmp_path / "spec.yaml"
    spec.write_text("a: [man]\nb: [woman]\nwords: [king, queen]")

    def results(model, path):
        return [
            model.similar("cat", contexts=True)[0][1],
            w2v_cli.pca(model).points["the"][0],
            w2v_cli.search(model, "cat", corpus=DEMO)[0][1],
            w2v_cli.explain_cosine(model, "cat", "dog")[0][0],
            w2v_cli.bias_score(model, spec).words[0].score,
            w2v_cli.convert(model, tmp_path / "out.txt", limit=50).vectors.sum(),
            w2v_cli.convert(model, tmp_path / "out.npz", subwords=True)["catt"][0],
            w2v_cli.train(DEMO, init=tmp_path / path, epochs=1, engine="numpy")["cat"][0],
        ]

    assert results(small, "small.npz") == pytest.approx(results(whole, "whole.npz"), abs=1e-4)


def test_what_cannot_be_made_small_is_refused(tmp_path):
    with pytest.raises(OptionError, match=r"Only an \.npz"):
        w2v_cli.convert(TOY, tmp_path / "out.bin", dtype="int8")
    with pytest.raises(DataError, match="`svd`"):
        w2v_cli.convert(w2v_cli.tfidf(DEMO), tmp_path / "out.npz", dtype="int8")
    with pytest.raises(DataError, match="NaN"):
        w2v_cli.convert(model_of([[1, np.nan]]), tmp_path / "out.npz", dtype="int8")
