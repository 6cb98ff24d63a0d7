import numpy as np
import pytest

import w2v_cli

TEXT = [["a", "b", "c"], ["c", "d"], ["alone"], ["apart"]] * 20


@pytest.mark.parametrize("arch", ["skipgram", "cbow"])
@pytest.mark.parametrize("engine", ["reference", "numpy", "numba"])
def test_words_with_no_neighbour_are_zero_and_not_in_the_mean(engine, arch, caplog):
    model = w2v_cli.train(TEXT, engine=engine, arch=arch, epochs=3)
    assert {word for word in model if not model[word].any()} == {"alone", "apart"}
    assert sum(model[word] for word in "abcd") == pytest.approx(0, abs=1e-6)
    assert "to learn from: 2," in caplog.text


def test_subsampling_can_take_a_words_only_neighbour():
    text = [["home", f"item{index}"] for index in range(200)]
    model = w2v_cli.train(text, sample=0.005, sample_rule="paper", epochs=1)
    # "home" stays with probability √(0.005 / 0.5) = 0.1.
    assert sum(not model[word].any() for word in model) == pytest.approx(180, abs=15)


def test_a_word_whose_only_step_was_the_first_is_not_zeroed():
    assert w2v_cli.train([["a", "b"]], epochs=1, sample=0, engine="numpy")["a"].any()


def test_init_gives_a_zero_vector_a_fresh_start_and_spares_trained_words(tmp_path):
    old = w2v_cli.train(TEXT, center=False, output=tmp_path / "old.npz")
    text = [["alone", "b"], ["a"], ["new"]] * 20
    model = w2v_cli.train(text, init=tmp_path / "old.npz", center=False, lr=1e-12, keep_old=0)
    assert {word for word in model if not model[word].any()} == {"apart", "new"}
    assert 0.001 < np.abs(model["alone"]).max() <= 0.05
    assert (model["a"] == old["a"]).all()


def test_cbow_finds_lone_words_among_trained_ones():
    words = np.random.default_rng(0).integers(300, size=(2000, 12))
    text = [line for n, row in enumerate(words) for line in (list(map(str, row)), [f"x{n % 50}"])]
    model = w2v_cli.train(text, arch="cbow", epochs=4)
    assert {word for word in model if not model[word].any()} == {f"x{n}" for n in range(50)}
