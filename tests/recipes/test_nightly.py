import subprocess
from pathlib import Path

import numpy as np
import pytest
from support import PROGRAM, ROOT, write_log

import w2v_cli


def nightly(*variables):
    given = ["MODEL=items.npz", "LOG=today.csv", "CHECK=check.csv", f"W2V={' '.join(PROGRAM)}"]
    command = ["make", "-s", "-f", ROOT / "recipes" / "nightly.mk", *given, *variables]
    return subprocess.run(command, capture_output=True, text=True, timeout=300)


@pytest.fixture
def before(tmp_path, monkeypatch):
    """Each item is followed by the next one."""
    monkeypatch.chdir(tmp_path)
    write_log("check.csv", [range(start, start + 4) for start in [*range(100)] * 5])
    log = write_log("first.csv", [range(start, start + 4) for start in [*range(100)] * 6])
    w2v_cli.train(log, tokenizer="items", group_by="session", dim=24, output="items.npz")
    return Path("items.npz").read_bytes()


def test_a_good_update_is_put_in_place_and_exported(before):
    write_log("today.csv", [range(start, start + 4) for start in [*range(95, 105)] * 5])
    done = nightly()
    assert done.returncode == 0, done.stderr
    assert done.stdout == "hit@10 on 500 sessions: 1.000000 before, 1.000000 after\n"
    model, exported = w2v_cli.load("items.npz"), w2v_cli.load("items.parquet")
    assert "I106" in model and exported.words == model.words
    np.testing.assert_allclose(np.linalg.norm(exported.vectors, axis=1), 1, atol=1e-6)


def test_a_harmful_update_changes_nothing(before):
    write_log("today.csv", np.random.default_rng(0).integers(100, size=(3000, 4)))
    done = nightly("UPDATE=--keep-old 0")
    assert done.returncode and "items.npz stays as it was" in done.stderr
    assert Path("items.npz").read_bytes() == before and not Path("items.parquet").exists()


def test_a_check_that_cannot_run_does_not_pass(before):
    write_log("today.csv", [range(4)] * 20)
    assert nightly("CHECK=absent.csv").returncode
    assert Path("items.npz").read_bytes() == before


def test_run_alone_it_calls_the_installed_program():
    given = ["MODEL=a.npz", "LOG=today.csv", "CHECK=check.csv"]
    command = ["make", "-sn", "-f", ROOT / "recipes" / "nightly.mk", *given]
    assert subprocess.check_output(command, text=True).startswith('w2v train "today.csv"')


def test_look_alikes_that_the_model_has_are_not_warned_of_again(before):
    for name in ("first.csv", "check.csv"):
        Path(name).write_text(Path(name).read_text().replace(",I7\n", ",i8\n"))
    w2v_cli.train("first.csv", tokenizer="items", group_by="session", dim=24, output="items.npz")
    done = nightly("LOG=first.csv")
    assert done.returncode == 0 and "Warning" not in done.stderr
