import os
from pathlib import Path

import pytest
from hypothesis import settings
from support import ROOT, run_w2v

from w2v_cli import naming

settings.register_profile("quick", derandomize=True, database=None, deadline=None, max_examples=60)
settings.load_profile("quick")


def pytest_configure(config):
    os.environ.pop("W2V_MODEL", None)


@pytest.fixture(autouse=True)
def messages_with_flags(monkeypatch):
    """Tests match messages as they are written. test_one_path.py checks their Python form."""
    monkeypatch.setattr(naming, "keep_flags", True)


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
