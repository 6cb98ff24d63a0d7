import os
import signal
from pathlib import Path

import numpy as np
import pytest
from hypothesis import settings
from support import ROOT, make_model, run_w2v

from w2v_cli.vectors import WordVectors, load

settings.register_profile("quick", derandomize=True, database=None, deadline=None, max_examples=60)
settings.load_profile("quick")


def pytest_configure(config):
    os.environ.pop("W2V_MODEL", None)
    # A background job ignores these, and so would each program that a test sends them to.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    if hasattr(signal, "SIGHUP"):
        signal.signal(signal.SIGHUP, signal.SIG_DFL)


@pytest.fixture
def w2v(tmp_path, monkeypatch):
    """Runs the real program in an empty folder, which is also the test's working folder."""
    monkeypatch.chdir(tmp_path)
    return run_w2v


@pytest.fixture(scope="session")
def data():
    """The folder of real corpora and benchmarks."""
    folder = Path(os.environ.get("W2V_DATA", ROOT.parent / "shared" / "data")).resolve()
    if not folder.is_dir():
        pytest.skip("the real data is absent; set W2V_DATA to its folder")
    return folder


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
