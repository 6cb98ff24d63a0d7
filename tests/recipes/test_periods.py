import subprocess
import sys

import numpy as np
import pytest
from support import PROGRAM, ROOT


def make_periods(texts, out, periods):
    variables = {
        "W2V": " ".join(PROGRAM),
        "PYTHON": sys.executable,
        "TEXTS": texts,
        "PERIODS": periods,
        "PERIODS_OUT": out,
        "PERIODS_TRAIN": "--engine numpy --dim 8 --epochs 5 --sample 0 --min-count 1",
    }
    command = [
        "make",
        "-s",
        "-f",
        "recipes/periods.mk",
        *(f"{k}={v}" for k, v in variables.items()),
    ]
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=300)


@pytest.fixture
def texts(tmp_path):
    """Four topics. `mouse` belongs to the first until 1950, and then to the second."""
    folder, random = tmp_path / "my texts", np.random.default_rng(0)
    folder.mkdir()
    for name in ["1901 a.txt", "b-19490704.txt", "a-1950.txt", "1999.txt", "notes.txt"]:
        topics = [[f"{topic}{n}" for n in range(6)] for topic in "pqrs"]
        topics["1950" in name or "1999" in name].append("mouse")
        lines = (" ".join(random.choice(topic, 10)) for topic in topics * 80)
        (folder / name).write_text("\n".join(lines))
    return folder


def test_the_recipe_finds_a_planted_change_and_its_controls_do_not(texts, tmp_path):
    out = tmp_path / "out"
    done = make_periods(texts, out, "1900-1949 1950-1999")
    assert done.returncode == 0, done.stderr
    assert "left out notes.txt" in done.stderr and "1900-1949: 2 of 4 files" in done.stderr
    assert done.stdout.splitlines()[1].startswith("mouse")
    drift, *controls = (
        float((out / f"{name}.tsv").read_text().split("\t")[1])
        for name in ["drift", "control-seed", "control-mixed"]
    )
    assert drift > 3 * max(controls)
    assert f"largest {drift:.2f}, of 25 words" in done.stdout
    assert all((out / name).read_bytes()[1:4] == b"PNG" for name in ["drift.png", "paths.png"])


@pytest.mark.parametrize(
    ("periods", "message"),
    [
        ("1800-1899 1900-1999", "no file in"),
        ("1900-1950 1950-1999", "do not overlap"),
        ("1900s 1950s", "looks like 1900-1949"),
    ],
)
def test_wrong_periods(texts, tmp_path, periods, message):
    done = make_periods(texts, tmp_path / "out", periods)
    assert done.returncode and message in done.stderr
