"""The program as a whole: its completion, streams and install folder."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from support import DEMO, PROGRAM

import w2v_cli


def test_version(w2v):
    assert w2v("--version").out == f"w2v {w2v_cli.__version__}\n"


@pytest.mark.parametrize(
    ("typed", "offered"),
    [("w2v an", "analogy"), ("w2v train --min-c", "--min-count"), ("w2v train --arch c", "cbow")],
)
def test_completion(w2v, typed, offered):
    env = {"_W2V_COMPLETE": "complete_bash", "COMP_WORDS": typed}
    assert w2v(env=env | {"COMP_CWORD": str(typed.count(" "))}).out.split() == [offered]


@pytest.mark.parametrize("closing", ["<&-", ">&-", "2>&-", "2>/dev/full"])
def test_a_closed_stream_loses_no_model(tmp_path, closing):
    command = ["sh", "-c", f'"$@" {closing}', "sh", *PROGRAM, "train", DEMO, "--engine=numpy"]
    assert subprocess.run(command, cwd=tmp_path, capture_output=True).returncode == 0
    assert "king" in w2v_cli.load(tmp_path / "model.npz")


def test_a_closed_pipe_on_standard_error_loses_no_model(tmp_path):
    reader, writer = os.pipe()
    os.close(reader)
    command = [*PROGRAM, "train", DEMO, "--epochs=1", "--engine=numpy"]
    done = subprocess.run(command, cwd=tmp_path, stdout=subprocess.DEVNULL, stderr=writer)
    os.close(writer)
    assert done.returncode == 0 and "king" in w2v_cli.load(tmp_path / "model.npz")


def test_kernels_run_where_no_cache_can_be_written(tmp_path):
    """A file stands where each cache folder would go, which stops even the superuser."""
    package = Path(w2v_cli.__file__).parent
    shutil.copytree(package, tmp_path / "w2v_cli", ignore=shutil.ignore_patterns("__pycache__"))
    (tmp_path / "w2v_cli" / "reading" / "corpus" / "__pycache__").touch()
    nowhere = dict.fromkeys(["HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"], os.devnull)
    code = (
        "from w2v_cli.reading.corpus import interning as i;"
        "print(i._intern.stats.cache_path, "
        "*i.CompiledTable().intern(b'a b a', bytes(range(256)))[1])"
    )
    command = [sys.executable, "-c", code]
    done = subprocess.run(command, cwd=tmp_path, env=os.environ | nowhere, capture_output=True)
    assert done.stdout.split() == [b"None", b"0", b"1", b"0"], done.stderr.decode()
