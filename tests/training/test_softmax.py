import math

import numpy as np
import pytest
from scipy.special import log_softmax
from support import DEMO

import w2v_cli
from w2v_cli.training.engines.vectorised import Batch
from w2v_cli.training.objectives import softmax


def test_the_gradients_are_numerical_ones():
    rows = np.random.default_rng(0).normal(size=(6, 3))

    def loss_of(rows):
        return -log_softmax(rows[1:] @ rows[0])[2]

    loss, *gradients = softmax.loss_and_gradients(rows[0], rows[1:], 2)
    nudges = np.eye(rows.size).reshape(-1, *rows.shape) * 1e-6
    numerical = [(loss_of(rows + nudge) - loss_of(rows - nudge)) / 2e-6 for nudge in nudges]
    assert loss == pytest.approx(loss_of(rows))
    np.testing.assert_allclose(np.vstack(gradients).ravel(), numerical, atol=1e-6)


def test_the_matrix_products_add_up_the_examples():
    random = np.random.default_rng(0)
    hidden, u = random.normal(size=(2, 3, 4)), random.normal(size=(7, 4))
    targets, wanted = random.integers(7, size=(2, 5)), (random.random((2, 3, 5)) < 0.5) * 1.0
    loss, steps, moved = 0, np.zeros_like(hidden), u.copy()
    for span, centre, place in np.argwhere(wanted):
        own, *gradients = softmax.loss_and_gradients(hidden[span, centre], u, targets[span, place])
        loss, moved = loss + own, moved - 0.01 * gradients[1]
        steps[span, centre] -= 0.01 * gradients[0]
    step, tally = softmax.predict(hidden, u, targets, wanted, Batch(None, None, 5, 0.01, None))
    assert tally == (pytest.approx(loss), wanted.sum())
    np.testing.assert_allclose(step, steps, atol=1e-7)
    np.testing.assert_allclose(u, moved, atol=1e-7)


@pytest.mark.parametrize("arch", ["skipgram", "cbow"])
@pytest.mark.parametrize("engine", ["reference", "numba"])
def test_the_loss_starts_at_ln_v_and_words_are_learned(arch, engine):
    random = np.random.default_rng(0)
    lines = [[f"{kind}{i}" for i in random.integers(8, size=6)] for kind in "abcd" * 50]
    options = {"arch": arch, "engine": engine, "loss": "softmax", "dim": 12, "window": 2}
    still = w2v_cli.train(lines, epochs=1, lr=1e-9, **options).info()
    assert still["loss"] == [pytest.approx(math.log(32))] and still["loss_function"] == "softmax"
    model = w2v_cli.train(lines, epochs=5, lr=0.1, **options)
    assert all(other[0] == word[0] for word in model for other, _ in model.similar(word, 7))


def test_a_hopeless_run_and_glove_are_refused():
    with pytest.raises(w2v_cli.OptionError, match=r"hours in all, and the limit is 12"):
        w2v_cli.train(DEMO, loss="softmax", epochs=100_000, dim=10_000)
    with pytest.raises(w2v_cli.OptionError, match="is for arch='skipgram'"):
        w2v_cli.train(DEMO, loss="softmax", arch="glove")
