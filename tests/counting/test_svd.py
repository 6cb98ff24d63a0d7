import numpy as np
import pytest
from scipy import sparse

from w2v_cli.base.errors import DataError
from w2v_cli.counting import svd
from w2v_cli.counting.vectors import ppmi, tfidf


@pytest.fixture(scope="module")
def lines():
    random = np.random.default_rng(2)
    return [[f"w{n % 150}" for n in random.zipf(1.2, 20)] for _ in range(200)]


@pytest.mark.parametrize("shape", [(200, 90), (90, 200)])
def test_singular_values_agree_with_lapack(shape):
    random = np.random.default_rng(0)
    table = (random.random(shape) * (random.random(shape) < 0.1)).astype(np.float32)
    values, _ = svd.truncated_svd(sparse.csr_array(table), sparse.csr_array(table.T), 10, seed=1)
    np.testing.assert_allclose(values, np.linalg.svdvals(table)[:10], rtol=1e-4)


@pytest.mark.parametrize(
    ("make", "asked", "power"), [(tfidf, None, 1), (ppmi, None, 0.5), (ppmi, 0, 0)]
)
def test_words_are_left_vectors_scaled_by_a_power(lines, make, asked, power):
    left, values, _ = np.linalg.svd(make(lines).vectors.toarray().astype(float))
    expected = left[:, :5] * values[:5] ** power
    found = make(lines, svd=5, svd_power=asked).vectors
    np.testing.assert_allclose(found @ found.T, expected @ expected.T, atol=2e-3)


def test_the_length_is_cut_to_the_rank():
    model = tfidf([["a", "b"], ["a", "b"], ["c"]], svd=300)
    assert model.vectors.shape == (3, 2)
    assert model.similarity("a", "b") == pytest.approx(1)


def test_all_weights_zero_is_an_error():
    with pytest.raises(DataError, match="nothing to reduce"):
        tfidf([["a", "b"]], svd=2)


def test_the_seed_decides_the_bytes_and_the_cores_do_not(lines, monkeypatch):
    monkeypatch.setattr(svd, "_ROWS_PER_TASK", 50)

    def made(cores, seed):
        monkeypatch.setattr(svd, "usable_cores", lambda: cores)
        return ppmi(lines, svd=8, seed=seed).vectors.tobytes()

    assert made(1, seed=1) == made(3, seed=1) != made(1, seed=2)
