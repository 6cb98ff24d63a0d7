import numpy as np
import pytest
from support import make_model

from w2v_cli.api.vectors import WordVectors, load


@pytest.fixture
def numbered():
    """Makes a model of the words w0, w1, … from the rows of a matrix."""

    def make(vectors, counts=None, sparse=False):
        rows = {f"w{number}": row for number, row in enumerate(vectors)}
        return WordVectors(make_model(rows, counts, sparse=sparse))

    return make


@pytest.fixture
def units():
    """300 random unit vectors of 8 dimensions."""
    vectors = np.random.default_rng(0).normal(size=(300, 8))
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


@pytest.fixture(scope="session")
def googlenews(data):
    return load(data / "vectors" / "googlenews-26k.bin")
