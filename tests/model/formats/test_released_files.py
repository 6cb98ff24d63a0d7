"""Files of format version 1 must open for ever. Never make them again.

word2vec.npz is the toy at `--dim 4 --epochs 100 --engine reference`. imported.npz is that,
converted to text and back, and debiased.npz is that without the direction from cat to dog.
"""

import numpy as np
import pytest
from support import FIXTURES, ROOT, assert_holds_all_of

import w2v_cli


@pytest.mark.parametrize(
    ("kind", "cosine"), [("word2vec", 0.955124), ("imported", 0.955124), ("debiased", 0.967764)]
)
def test_an_old_file_opens_whole(kind, cosine, tmp_path):
    path = FIXTURES / "v1" / f"{kind}.npz"
    model = w2v_cli.load(path)
    assert model.info()["kind"] == kind
    assert model.similar("Sat", top=1) == [("mat", pytest.approx(cosine, abs=1e-5))]

    model.save(tmp_path / "again.npz")
    assert_holds_all_of(tmp_path / "again.npz", path)


def test_an_old_model_still_ranks_contexts_and_trains_on():
    path = FIXTURES / "v1" / "word2vec.npz"
    model = w2v_cli.load(path)
    with np.load(path) as file:
        v, u = file["vectors"] + file["mean"], file["context_vectors"]
    expected = dict(
        zip(model.words, 1 / (1 + np.exp(-u @ v[model.words.index("cat")])), strict=True)
    )
    assert dict(model.similar("cat", None, contexts=True)) == pytest.approx(expected, abs=1e-6)
    assert w2v_cli.train(ROOT / "corpora" / "toy.txt", init=path).words == model.words
