"""Archives that other tools have saved again."""

import zipfile

import numpy as np
import pytest

from w2v_cli.base import memory
from w2v_cli.base.errors import DataError
from w2v_cli.model.formats import archive

MATRIX = np.arange(12, dtype=np.float32).reshape(3, 4)


@pytest.mark.parametrize("version", [(1, 0), (2, 0), (3, 0)])
@pytest.mark.parametrize("method", [zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_LZMA])
def test_any_header_and_compression(tmp_path, version, method):
    with zipfile.ZipFile(tmp_path / "a.npz", "w", method) as file:
        file.writestr("__MACOSX/._v.npy", "litter")
        with file.open("v.npy", "w") as stream:
            np.lib.format.write_array(stream, np.asfortranarray(MATRIX), version)
    arrays = archive.Archive(tmp_path / "a.npz").arrays
    assert list(arrays) == ["v"] and not arrays["v"].flags.writeable
    np.testing.assert_array_equal(arrays["v"], MATRIX)


def test_unpacking_needs_the_memory(tmp_path, monkeypatch):
    np.savez_compressed(tmp_path / "a.npz", v=np.zeros(10_000))
    monkeypatch.setattr(memory, "free_memory", lambda: 50_000)
    with pytest.raises(DataError, match="memory"):
        archive.Archive(tmp_path / "a.npz")


def test_windows_lets_go_of_the_file(tmp_path, monkeypatch):
    monkeypatch.setattr(archive, "ON_WINDOWS", True)
    monkeypatch.setattr(archive, "_QUICK_TO_VERIFY", 0)
    with (tmp_path / "a.npz").open("wb") as file:
        archive.write_arrays(file, {"v": MATRIX})
    arrays = archive.Archive(tmp_path / "a.npz").arrays
    with (tmp_path / "a.npz").open("r+b") as file:
        file.write(bytes(500))
    np.testing.assert_array_equal(arrays["v"], MATRIX)
