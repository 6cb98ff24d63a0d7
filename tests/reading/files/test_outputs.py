"""No write harms an input, a protected file or a finished result."""

import os
import subprocess
from pathlib import Path

import pytest
from support import PROGRAM

from w2v_cli.base.errors import DataError, OptionError
from w2v_cli.reading.files import finding
from w2v_cli.reading.files.atomic import write_atomically
from w2v_cli.reading.files.outputs import check_output


@pytest.fixture
def old(tmp_path):
    (tmp_path / "a.txt").write_text("old")
    return tmp_path / "a.txt"


def test_standard_input_is_an_input(old):
    with old.open() as stdin:
        command = [*PROGRAM, "phrases", "-", "-o", old]
        done = subprocess.run(command, stdin=stdin, capture_output=True, text=True)
    assert "also an input" in done.stderr and old.read_text() == "old"


def test_a_read_only_output_is_refused_before_and_after_the_work(old):
    old.chmod(0o444)
    with pytest.raises(OptionError, match="read-only"):
        check_output(old)
    with pytest.raises(DataError, match=r"read-only.*new-1-a\.txt"), write_atomically(old) as file:
        file.write(b"new")
    assert old.read_text() == "old"


def test_a_finished_file_that_cannot_be_renamed_is_kept(old, monkeypatch):
    def locked(*_):
        raise PermissionError(13, "Access is denied")

    monkeypatch.setattr(Path, "replace", locked)
    for text in (b"first", b"second"):
        with pytest.raises(DataError, match="kept as"), write_atomically(old) as file:
            file.write(text)
    files = {path.name: path.read_text() for path in old.parent.iterdir()}
    assert files == {"a.txt": "old", "new-1-a.txt": "first", "new-2-a.txt": "second"}


def test_files_without_inodes_are_told_apart(old, monkeypatch):
    inner = old.parent / "folder" / "b.txt"
    inner.parent.mkdir()
    inner.touch()
    (inner.parent / "loop").symlink_to(old.parent)

    def without_inode(path, **options):
        mode, _, *rest = os.stat(path, **options)  # noqa: PTH116
        return os.stat_result((mode, 0, *rest))

    monkeypatch.setattr(Path, "stat", without_inode)
    check_output(old, [inner])
    with pytest.raises(OptionError, match="also an input"):
        check_output(old, [old])
    assert [each.name for each in finding.find_sources([old.parent])] == ["a.txt", "folder/b.txt"]


def test_patterns_are_expanded_on_windows_only(old, monkeypatch):
    pattern = old.with_name("*.txt")
    with pytest.raises(DataError, match="Check the path"):
        finding.find_sources([pattern])
    monkeypatch.setattr(finding, "ON_WINDOWS", True)
    assert [each.path for each in finding.find_sources([pattern])] == [str(old)]
    with pytest.raises(OptionError, match="also an input"):
        check_output(old, [pattern])
