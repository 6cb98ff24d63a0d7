"""`similar --next`, on lines of two words, where subsampling cannot widen a window."""

import random

import pytest
from support import FIXTURES

import w2v_cli as w2v

LINES = [["a", "the"]] * 1500 + [["a", "b"]] * 500 + [["the", f"x{n % 20}"] for n in range(14_000)]
random.Random(0).shuffle(LINES)


@pytest.mark.parametrize("rule", ["word2vec", "paper"])
@pytest.mark.parametrize("objective", [{}, {"arch": "cbow"}, {"loss": "softmax"}], ids=str)
def test_the_shares_are_those_before_subsampling(rule, objective, tmp_path):
    """Uncorrected, the share would be below 0.5. One seed's is off by about 0.04."""
    options = {"dim": 8, "epochs": 30, "sample": 0.03, "sample_rule": rule, **objective}
    path, shares = tmp_path / "m.npz", []
    for seed in [1] if "loss" in objective else [1, 2, 3]:  # the softmax is steady, and slow
        trained = w2v.train(LINES, output=path, seed=seed, **options)
        (row,) = w2v.similar(trained, "a", next=True, to=["the"])
        assert w2v.similar(path, "a", next=True, to=["the"]) == [row]
        assert trained.vectors.flags.c_contiguous
        shares.append(row.score)
    assert sum(shares) / len(shares) == pytest.approx(0.75, abs=0.1)


def test_glove_gives_no_probabilities(tmp_path, caplog):
    model = w2v.load(FIXTURES / "v2" / "glove.npz")
    with pytest.raises(w2v.DataError, match="biases"):
        w2v.similar(model, "cat", next=True)
    assert w2v.similar(model, "cat", contexts=True)
    assert "no probabilities" in caplog.text
    (tmp_path / "log.txt").write_text("the cat sat\n")
    assert w2v.evaluate(model, tmp_path / "log.txt", next_item=True)[0].covered == 1
