import numpy as np
import pytest
from scipy import sparse
from support import make_model

from w2v_cli.base.errors import DataError, OptionError, UnknownWordError
from w2v_cli.maps.pca import pca
from w2v_cli.maps.projection import PcaOptions, principal_components, project_words
from w2v_cli.vectors import WordVectors

ROYALS = make_model(
    {
        "king": [4, 1, 0],
        "queen": [4, -1, 0],
        "man": [0, 1, 1],
        "woman": [0, -1, 1],
        "prince": [3, 1, 0],
    }
)


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize("shape", [(12, 40), (40, 5)])
def test_agrees_with_scikit_learn(form, shape):
    from sklearn.decomposition import PCA

    vectors = np.random.default_rng(0).random(shape, np.float32)
    peer = PCA(3, svd_solver="full")
    expected = peer.fit_transform(vectors.astype(float))
    points, explained = principal_components(form(vectors), 3)
    np.testing.assert_allclose(points * np.sign(points[0] * expected[0]), expected, atol=1e-6)
    np.testing.assert_allclose(explained, peer.explained_variance_ratio_, atol=1e-6)


def test_signs_depend_on_neither_the_words_order_nor_the_vectors_sign():
    vectors = np.random.default_rng(1).standard_normal((9, 6))
    points, _ = principal_components(vectors, 3)
    np.testing.assert_allclose(principal_components(-vectors[::-1], 3)[0][::-1], points)
    assert (points.max(axis=0) > -points.min(axis=0)).all()


def test_equal_vectors_give_zeros():
    points, explained = principal_components(np.ones((4, 3)), 2)
    assert not points.any()
    assert not explained.any()


def test_equal_offsets_give_equal_arrows():
    words = ["King", "queen", "man", "woman", "king", "man"]
    found = project_words(ROYALS, words, PcaOptions(pairs=True))
    assert found.words == ["king", "queen", "man", "woman"]
    assert found.arrows == [(0, 1), (2, 3), (0, 2)]
    king, queen, man, woman = found.points
    np.testing.assert_allclose(queen - king, woman - man, atol=1e-9)
    assert np.linalg.norm(queen - king) == pytest.approx(2)


def test_neighbours_come_last_and_know_their_word():
    found = project_words(ROYALS, ["man", "king"], PcaOptions(neighbors=2))
    assert found.words == ["man", "king", "prince", "queen"]
    assert found.groups == [0, 1, 0, 1]


def test_the_default_is_the_most_frequent_words():
    points, explained = pca(WordVectors(ROYALS), frequent=4)
    assert list(points) == ["king", "queen", "man", "woman"]
    assert explained == pytest.approx((17 / 21, 4 / 21))


def test_unit_ignores_length():
    model = WordVectors(make_model({"a": [1, 0], "b": [9, 0], "c": [0, 1], "d": [1, 1]}))
    points, _ = pca(model, unit=True)
    assert points["a"] == pytest.approx(points["b"])


@pytest.mark.parametrize(
    ("words", "options", "error", "message"),
    [
        ("king King man", {}, DataError, "at least 3 different words, and there are 2"),
        ("king queen man", {"components": 3}, DataError, "at least 4"),
        ("king queen man", {"pairs": True}, OptionError, "two by two"),
        ("", {"neighbors": 3}, OptionError, "needs a word"),
        ("king queen womann", {}, UnknownWordError, "'woman'"),
    ],
)
def test_mistakes_are_named(words, options, error, message):
    with pytest.raises(error, match=message):
        pca(WordVectors(ROYALS), words.split(), **options)


@pytest.mark.parametrize("is_sparse", [False, True])
def test_zero_vectors_are_left_out(is_sparse, caplog):
    vectors = {"a": [1, 0], "zero": [0, 0], "b": [-1, 1], "c": [-1, -2], "d": [-3, 1]}
    model = make_model(vectors, sparse=is_sparse)
    assert project_words(model, [], PcaOptions(frequent=3)).words == ["a", "b", "c"]
    assert "zero" not in project_words(model, ["a"], PcaOptions(neighbors=4)).words
    found = project_words(model, ["a", "zero", "b", "c"], PcaOptions(pairs=True))
    assert (found.words, found.arrows) == (["a", "b", "c"], [(1, 2)])
    assert "vectors are zero: zero." in caplog.text


def test_too_many_words_are_refused_before_the_work(numbered):
    vectors = np.random.default_rng(0).random((2001, 3))
    assert len(pca(numbered(vectors), frequent=10**9)[0]) == 2001
    with pytest.raises(DataError, match="at most 2,000 words, not 2,001"):
        pca(numbered(vectors, sparse=True), frequent=10**9)
    with pytest.raises(DataError, match="at most 2,000 words, not 2,001"):
        pca(numbered(vectors, sparse=True), ["w0"], neighbors=10**9)
    with pytest.raises(OptionError, match="1,000,000 neighbours"):
        pca(numbered(vectors), [f"w{n}" for n in range(600)], neighbors=2000)
