"""fastText's native models, against fastText's own answers and gensim's."""

import gzip
import struct

import numpy as np
import pytest
from gensim.models import FastText
from gensim.models.fasttext import save_facebook_model
from hypothesis import given
from hypothesis import strategies as st

import w2v_cli
from w2v_cli.model.formats import fasttext

UNSEEN = ["kingg", "человеками", "日本語", "😀", "King"]


def generated(path, **options):
    text = [["king", "queen", "человек", "naïve"]] * 5
    model = FastText(text, **{"vector_size": 4, "bucket": 50, "workers": 1, **options})
    save_facebook_model(model, str(path))
    return model.wv


@pytest.mark.parametrize("form", ["bin", "bin.gz", "npz"])
def test_known_and_unseen_words_have_fasttexts_vectors(data, tmp_path, form):
    path, stem = tmp_path / f"model.{form}", data / "vectors" / "fasttext093-en-ru"
    content = stem.with_suffix(".bin").read_bytes()
    if form == "npz":
        w2v_cli.convert(stem.with_suffix(".bin"), path)
    else:
        path.write_bytes(gzip.compress(content, 1) if form == "bin.gz" else content)
    model, known = w2v_cli.load(path), w2v_cli.load(stem.with_suffix(".vec"))
    assert model.words == known.words
    np.testing.assert_allclose(model.vectors, known.vectors, atol=1e-4)
    for line in stem.with_suffix(".expected.txt").read_text("utf-8").splitlines():
        word, *vector = line.split()
        np.testing.assert_allclose(model[word], np.array(vector, float), atol=1e-4)


@pytest.mark.parametrize(("min_n", "max_n"), [(3, 6), (1, 2), (5, 5), (3, 30)])
def test_gensim_agrees_when_the_buckets_come_in_stretches(tmp_path, monkeypatch, min_n, max_n):
    monkeypatch.setattr(fasttext, "_FLOATS_AT_ONCE", 64)
    monkeypatch.setattr(fasttext, "_WORDS_AT_ONCE", 3)
    theirs = generated(tmp_path / "a.bin", min_n=min_n, max_n=max_n)
    ours = w2v_cli.load(tmp_path / "a.bin")
    for word in [*ours.words, *(word for word in UNSEEN if len(word) + 2 >= min_n)]:
        np.testing.assert_allclose(ours[word], theirs[word], atol=1e-6)


def test_a_model_without_ngrams_guesses_nothing(tmp_path):
    theirs = generated(tmp_path / "a.bin", max_n=0, bucket=0)
    ours = w2v_cli.load(tmp_path / "a.bin")
    assert np.array_equal(ours["king"], theirs["king"])
    with pytest.raises(w2v_cli.UnknownWordError):
        ours["kingg"]


def test_ngrams_past_the_limit_are_refused_by_it(tmp_path):
    generated(tmp_path / "a.bin", max_n=101)
    with pytest.raises(w2v_cli.DataError, match="over the limit of 100"):
        w2v_cli.load(tmp_path / "a.bin")


def test_an_empty_word_is_left_out(tmp_path):
    theirs = generated(tmp_path / "a.bin")
    content = (tmp_path / "a.bin").read_bytes()
    (tmp_path / "b.bin").write_bytes(content.replace(b"queen\0", b"\0"))
    ours = w2v_cli.load(tmp_path / "b.bin")
    assert ours.words == [word for word in theirs.index_to_key if word != "queen"]
    assert ours.counts.tolist() == [5, 5, 5]
    np.testing.assert_allclose(ours.vectors, theirs[ours.words], atol=1e-6)


@pytest.fixture(scope="module")
def sound(tmp_path_factory):
    path = tmp_path_factory.mktemp("fasttext") / "a.bin"
    generated(path)
    return path


@given(st.integers(4, 200), st.sampled_from([0, -1, 1, 2**31 - 1, 2**24]), st.integers(4, 2000))
def test_a_damaged_file_opens_or_is_refused(sound, at, number, length):
    content = bytearray(sound.read_bytes())
    struct.pack_into("<i", content, at, number)
    (path := sound.with_name("damaged.bin")).write_bytes(content[:length])
    try:
        assert w2v_cli.load(path).vectors.nbytes < length
    except w2v_cli.DataError as error:
        assert "damaged.bin" in str(error)


@pytest.mark.parametrize("at", [44, 48], ids=["minn", "maxn"])
@pytest.mark.parametrize("length", [-5, 2**31 - 1])
def test_impossible_ngram_lengths_are_refused(sound, tmp_path, at, length):
    content = bytearray(sound.read_bytes())
    struct.pack_into("<i", content, at, length)
    (tmp_path / "a.bin").write_bytes(content)
    with pytest.raises(w2v_cli.DataError, match="impossible sizes"):
        w2v_cli.load(tmp_path / "a.bin")
