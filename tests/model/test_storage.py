"""Every storage against plain NumPy in float64, at ordinary and at tiny scales."""

import numpy as np
import pytest
from scipy.sparse import csr_array

from w2v_cli.base.errors import DataError
from w2v_cli.model.matrices import (
    as_array,
    compact,
    compact_limit,
    products,
    row_products,
    scaled,
    unit_rows,
)
from w2v_cli.model.storage import Dense, NotDenseError, Sparse, stored


@pytest.fixture(params=[np.asarray, csr_array], ids=["dense", "sparse"])
def store(request):
    return lambda rows: stored(request.param(np.asarray(rows, np.float32)))


def sample(scale=1.0):
    """Rows that float32 holds exactly. Row 2 is zero."""
    random = np.random.default_rng(0)
    rows = random.normal(size=(7, 9)) * (random.random((7, 9)) < 0.6) * scale
    rows[2] = 0
    return rows.astype(np.float32).astype(np.float64)


def test_arithmetic(store):
    rows, others, factors = sample(), sample()[::-1], np.arange(7, dtype=np.float32)
    first, second = store(rows), store(others)
    for found, expected in [
        (as_array(first.take([4, 0, 4])), rows[[4, 0, 4]]),
        (as_array(first.take([])), rows[:0]),
        (as_array(scaled(first.matrix, factors)), rows * factors[:, None]),
        (products(second.take([0, 1]), first.matrix), others[:2] @ rows.T),
        (row_products(first.matrix, second.matrix), (rows * others).sum(axis=1)),
    ]:
        assert found.dtype == np.float32 and found.shape == expected.shape
        np.testing.assert_allclose(found, expected, atol=1e-5)


@pytest.mark.parametrize(
    "scale", [1, 1e15, 1e-20, 1e-30, 1e-42, np.logspace(-42, 0, 7)[:, None]], ids=range(6)
)
def test_lengths_and_cosines_at_any_scale(store, scale):
    rows = sample(scale)
    storage, lengths = store(rows), np.linalg.norm(rows, axis=1)
    inverse = np.array([1 / length if length else 0 for length in lengths])
    units = rows * inverse[:, None]
    np.testing.assert_allclose(storage.inverse_norms, inverse, rtol=1e-6)
    np.testing.assert_allclose(as_array(unit_rows(storage.matrix)), units, atol=1e-6)
    np.testing.assert_allclose(storage.cosines(storage.matrix), units @ units.T, atol=1e-6)
    short = compact(storage.matrix) / lengths.max()
    np.testing.assert_allclose(short @ short.T, rows @ rows.T / lengths.max() ** 2, atol=1e-9)


@pytest.mark.parametrize("value", [np.nan, np.inf, 1e30])
def test_values_that_have_no_length_are_refused(store, value):
    with pytest.raises(DataError, match="damaged"):
        unit_rows(store([[1, 0], [value, 1]]).matrix)


def test_only_a_dense_storage_gives_its_whole_matrix():
    assert (Dense(sample()).whole("A job") == sample()).all()
    with pytest.raises(NotDenseError, match="A job needs dense"):
        Sparse(csr_array(sample())).whole("A job")


@pytest.mark.parametrize(("dim", "most"), [(300, 200_000), (2001, 2000), (100_000, 600)])
def test_longer_dense_rows_are_compacted_in_smaller_numbers(dim, most):
    assert compact_limit(np.zeros((1, dim))) == most
