"""`--keep-old`."""

import logging

import numpy as np
import pytest
from support import DEMO

import w2v_cli

NEW = [["the", "emperor", "wore", "the", "crown"], ["the", "king", "wore", "the", "crown"]] * 10
KNOWN = ["the", "wore", "crown", "king"]


@pytest.fixture(scope="module")
def old():
    return w2v_cli.train(DEMO, dim=20, epochs=5)


def test_a_word_is_pulled_back_by_its_share_of_the_counts(old):
    first = w2v_cli.train(DEMO, dim=20, epochs=5, center=False)
    free = w2v_cli.train(NEW, init=first, keep_old=0, center=False)
    counts = np.array([first.counts[first.index(word)] for word in KNOWN])[:, None]
    for keep_old, share in ((None, counts / (counts + np.c_[[40, 20, 20, 10]])), (0.25, 0.25)):
        held = w2v_cli.train(NEW, init=first, keep_old=keep_old)
        expected = share * first[KNOWN] + (1 - share) * free[KNOWN]
        np.testing.assert_allclose(held[KNOWN], expected, atol=1e-5)
        np.testing.assert_array_equal(held["emperor"], free["emperor"])


def test_output_vectors_are_pulled_back_by_the_same_share(old):
    def outputs(model):
        return model._model.contexts.vectors[[*map(model.index, KNOWN)]]

    free, held = (w2v_cli.train(NEW, init=old, keep_old=share) for share in (0, 0.25))
    np.testing.assert_allclose(outputs(held), 0.25 * outputs(old) + 0.75 * outputs(free), atol=1e-6)
    assert not np.allclose(outputs(old), outputs(free), atol=1e-3)


@pytest.mark.parametrize("options", [{}, {"subwords": True}, {"arch": "glove"}, {"arch": "cbow"}])
def test_frozen_vectors_keep_their_bytes_through_two_updates(options):
    model = first = w2v_cli.train(DEMO, dim=20, epochs=3, **options)
    for text in (NEW, [["a", "sultan", "wore", "a", "crown"]] * 10):
        model = w2v_cli.train(text, init=model, keep_old=1, **options)
        assert model[first.words].tobytes() == first.vectors.tobytes()
    assert model["emperor"].any() and model["sultan"].any()


def test_words_that_the_text_lacks_keep_their_bytes(old):
    others = [word for word in old.words if word not in KNOWN]
    assert w2v_cli.train(NEW, init=old)[others].tobytes() == old[others].tobytes()


@pytest.mark.parametrize("given", [{"lr": 0.02}, {"epochs": 3}, {"config": "fast"}])
def test_old_words_are_held_back_whatever_else_is_given(old, given):
    plain, free, held = (
        w2v_cli.train(NEW, init=old, **given, **more)
        for more in ({}, {"keep_old": 0}, {"keep_old": "auto"})
    )
    assert plain.vectors.tobytes() == held.vectors.tobytes() != free.vectors.tobytes()
    assert plain.info()["keep_old"] == "auto" and "keep_old" not in free.info()


def test_the_summary_says_how_far_the_old_words_moved(old, caplog):
    with caplog.at_level(logging.INFO, "w2v_cli"):
        new = w2v_cli.train(NEW, init=old, keep_old=0.5)
    a, b = old[KNOWN], new[KNOWN]
    cosines = (a * b).sum(axis=1) / np.linalg.norm(a, axis=1) / np.linalg.norm(b, axis=1)
    assert f"the 4 old words in this text have a mean cosine of {cosines.mean():.3f}" in caplog.text
    assert f"{cosines.min():.3f}, for {KNOWN[cosines.argmin()]!r}" in caplog.text


def test_a_download_with_no_counts_is_held_by_its_ranks(numbered, units):
    """By Zipf's law, if the last of 300 words had 5 uses, the 3rd had 500 and the 100th 15."""
    download, text = numbered(units), [["w2", "w99", "new"]] * 20
    free, held = (w2v_cli.train(text, init=download, keep_old=k, center=False) for k in (0, "auto"))
    shares, words = np.c_[[500 / 520, 15 / 35]], ["w2", "w99"]
    expected = shares * download[words] + (1 - shares) * free[words]
    np.testing.assert_allclose(held[words], expected, atol=1e-5)
    assert held.words[:40] == download.words[:40] and held.counts[2] == 0


def test_drift_warns_of_a_model_that_was_held_back(old, caplog):
    w2v_cli.drift([old, w2v_cli.train(DEMO, init=old, epochs=1, keep_old=0)])
    assert "held back" not in caplog.text
    w2v_cli.drift([old, w2v_cli.train(DEMO, init=old, epochs=1, keep_old="auto")])
    assert "held back by keep_old='auto'" in caplog.text


@pytest.mark.parametrize("share", [-0.1, 2, "all", float("nan"), True])
def test_a_wrong_share_is_refused(old, share):
    with pytest.raises(w2v_cli.OptionError, match="keep_old"):
        w2v_cli.train(NEW, init=old, keep_old=share)


@pytest.mark.parametrize("options", [{"subwords": True}, {"arch": "glove"}])
def test_an_update_of_another_kind_warns_that_every_word_moved(options, caplog):
    first = w2v_cli.train(DEMO, dim=20, epochs=3, **options)
    w2v_cli.train(NEW, init=first)
    assert "moved too" not in caplog.text
    others = [word for word in first.words if word not in KNOWN]
    a, b = first[others], w2v_cli.train(NEW, init=first, arch="skipgram", subwords=False)[others]
    cosines = (a * b).sum(axis=1) / np.linalg.norm(a, axis=1) / np.linalg.norm(b, axis=1)
    assert f"moved too, to a mean cosine of {cosines.mean():.3f}" in caplog.text


def test_a_normalized_model_cannot_be_frozen(old, tmp_path):
    units = w2v_cli.convert(old, tmp_path / "units.npz", normalize=True)
    with pytest.raises(w2v_cli.OptionError, match="as it was before `normalize`"):
        w2v_cli.train(NEW, init=units, keep_old=1)


def test_a_small_update_is_not_called_too_little(old, caplog):
    with caplog.at_level(logging.INFO, "w2v_cli"):
        w2v_cli.train(NEW, init=old)
    assert "So little text" not in caplog.text
