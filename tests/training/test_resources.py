from types import SimpleNamespace

import pytest

import w2v_cli

TEXT = [["a", "b", "c", "d", "e"]]


def test_the_disk_must_hold_both_matrices(monkeypatch, tmp_path):
    disk = SimpleNamespace(free=2 * 5 * 1000 * 4 - 1)
    monkeypatch.setattr("shutil.disk_usage", lambda _: disk)
    with pytest.raises(w2v_cli.DataError, match=r"needs 40\.0 kB of disk space"):
        w2v_cli.train(TEXT, dim=1000, output=tmp_path / "model.npz")
    assert list(tmp_path.iterdir()) == []
    disk.free += 1
    w2v_cli.train(TEXT, dim=1000, output=tmp_path / "model.npz")


def test_the_memory_check_can_be_turned_off(monkeypatch):
    monkeypatch.setattr("w2v_cli.base.memory.free_memory", lambda: 0)
    with pytest.raises(w2v_cli.DataError, match=r"memory.check"):
        w2v_cli.train(TEXT)
    assert len(w2v_cli.train(TEXT, memory_check=False).words) == 5
