import numpy as np
import pytest
from support import DEMO

import w2v_cli
from w2v_cli.training.objectives.word2vec import Skipgram

NEW = [["the", "emperor", "wore", "the", "crown"], ["the", "king", "wore", "the", "crown"]] * 10


def as_trained(path):
    with np.load(path) as file:
        words = file["words"].tobytes().decode().split("\n")
        rows = zip(
            file["counts"], file["vectors"] + file["mean"], file["context_vectors"], strict=True
        )
        return dict(zip(words, rows, strict=True))


@pytest.fixture
def old(tmp_path):
    w2v_cli.train(DEMO, dim=20, epochs=5, output=tmp_path / "old.npz")
    return tmp_path / "old.npz"


def test_words_are_added_counts_merge_and_none_is_lost(old, tmp_path):
    w2v_cli.train(NEW, init=old, output=tmp_path / "new.npz")
    before, after = as_trained(old), as_trained(tmp_path / "new.npz")
    assert set(after) == {*before, "emperor"}
    assert (after["king"][0], after["emperor"][0]) == (before["king"][0] + 10, 10)
    counts = [count for count, _, _ in after.values()]
    assert counts == sorted(counts, reverse=True)
    np.testing.assert_allclose(after["paris"][1:], before["paris"][1:], atol=1e-6)
    assert not np.allclose(after["king"][1], before["king"][1], atol=1e-3)


def test_old_words_start_from_their_vectors_as_trained(old, tmp_path):
    w2v_cli.train(NEW, init=old, lr=1e-12, output=tmp_path / "new.npz")
    before, after = as_trained(old), as_trained(tmp_path / "new.npz")
    np.testing.assert_allclose(after["king"][1:], before["king"][1:], atol=2**-12 + 1e-6)


def test_another_tools_vectors(tmp_path):
    (path := tmp_path / "glove.txt").write_text("king 1 2 3\nParis 4 5 6\n")
    model = w2v_cli.train(NEW, init=path, lr=1e-12, center=False)
    assert (model["king"].tolist(), model["Paris"].tolist()) == ([1, 2, 3], [4, 5, 6])
    assert "emperor" in model


def test_another_dim_is_refused(old):
    with pytest.raises(w2v_cli.OptionError, match=r"`dim` is 30, but .* has 20"):
        w2v_cli.train(NEW, init=old, dim=30)


def test_a_lower_cased_word_starts_from_another_tools_commonest_form(tmp_path):
    (path := tmp_path / "glove.txt").write_text("King 1 2\nKING 3 4\nQueen 5 6\nqueen 7 8\n")
    model = w2v_cli.train(DEMO, init=path, lr=1e-12, epochs=1, center=False)
    assert (model["king"].tolist(), model["queen"].tolist()) == ([1, 2], [7, 8])


def test_text_rules_are_inherited_one_by_one(tmp_path, caplog):
    w2v_cli.train(DEMO, keep_case=True, arch="cbow", epochs=1, output=tmp_path / "old.npz")
    info = w2v_cli.train(DEMO, init=tmp_path / "old.npz", stopwords="english", epochs=1).info()
    assert info["keep_case"] and info["stopwords"]
    assert "other `stopwords`" in caplog.text and info["arch"] == "cbow"


def test_the_encoding_serves_the_init_file_too(tmp_path):
    (path := tmp_path / "glove.txt").write_text("café 1 2\n", encoding="cp1252")
    model = w2v_cli.train(DEMO, init=path, encoding="cp1252", epochs=1, center=False)
    assert model["café"].tolist() == [1, 2]


@pytest.mark.parametrize(
    "made",
    [
        {"arch": "cbow", "window": 2, "context": "paragraphs", "neg": 10, "sample": 0.003},
        {"subwords": True, "ngrams": "2..4", "fixed_window": True, "noise_power": 0.5},
        {"arch": "glove", "x_max": 5},
        {"loss": "softmax"},
        {"tokenizer": "items"},
    ],
    ids=str,
)
def test_leaving_out_the_options_that_made_a_model_is_as_repeating_them(tmp_path, made):
    old = w2v_cli.train(DEMO, dim=8, epochs=1, **made)
    for name, options in (("left out", {}), ("repeated", made)):
        w2v_cli.train(DEMO, init=old, epochs=1, output=tmp_path / f"{name}.npz", **options)
    assert (tmp_path / "left out.npz").read_bytes() == (tmp_path / "repeated.npz").read_bytes()


def test_a_flag_overrules_the_old_model_even_at_its_default(w2v):
    w2v_cli.train(DEMO, dim=8, epochs=1, arch="cbow", window=2, subwords=True, output="old.npz")
    w2v("train", DEMO, "--init=old.npz", "--epochs=1", "--arch=skipgram", "--no-subwords")
    info = w2v_cli.info("model.npz")
    assert (info["arch"], info["window"], "ngrams" in info) == ("skipgram", 2, False)


def test_a_model_that_only_guessed_goes_on_guessing(tmp_path):
    old = w2v_cli.convert(w2v_cli.train(DEMO, dim=8, epochs=1), tmp_path / "a.npz", subwords=True)
    new = w2v_cli.train(NEW, init=old, keep_old=1)
    assert new["quenn"].any() and (new[old.words] == old.vectors).all()


def test_the_old_mean_cannot_change_while_old_words_are_held():
    with pytest.raises(w2v_cli.OptionError, match="`center` cannot apply"):
        w2v_cli.train(NEW, init=w2v_cli.train(DEMO, dim=8, epochs=1), center=False)


@pytest.mark.parametrize("scale", [1e-4, 1, 40])
def test_vectors_of_any_size_fit_the_integers(scale):
    words = sorted({word for line in NEW for word in line})
    vectors = np.random.default_rng(0).uniform(-scale, scale, (len(words), 20)).astype("f4")
    options = {"init": w2v_cli.from_arrays(words, vectors), "center": False, "sample": 0}
    assert (w2v_cli.train(NEW, keep_old=1, lr=1e-5, **options)[words[0]] == vectors[0]).all()
    still = w2v_cli.train(NEW, keep_old=0, lr=1e-12, **options)[words[0]]
    assert still == pytest.approx(vectors[0], abs=max(scale / 1000, 0.12 * (scale < 1)))
    assert abs(still).max() > 0.05


def test_a_number_at_the_limit_is_reported(monkeypatch, caplog):
    monkeypatch.setattr(Skipgram, "usual_bound", 1.0)
    w2v_cli.train(DEMO, dim=10, epochs=10)
    assert "reached the limit of ±1," in caplog.text


def test_a_huge_number_matters_only_in_a_word_of_the_text():
    vectors = np.random.default_rng(0).normal(size=(2, 20)) * [[0.2], [1e4]]
    old = w2v_cli.from_arrays([NEW[0][0], "unused"], vectors)
    alone = w2v_cli.from_arrays([NEW[0][0]], vectors[:1])
    both = (
        w2v_cli.train(NEW, init=each, keep_old=0, center=False)[NEW[0]] for each in (old, alone)
    )
    assert np.array_equal(*both)
    with pytest.raises(w2v_cli.DataError, match="too coarse"):
        w2v_cli.train([*NEW, ["unused", NEW[0][0]]], init=old)
