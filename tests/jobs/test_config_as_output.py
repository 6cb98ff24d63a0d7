"""A config is an input too, so no output may replace it."""

from pathlib import Path

import pytest

import w2v_cli
from w2v_cli import OptionError

CONFIG = "min-count: 1\n"


@pytest.fixture(autouse=True)
def files(w2v):
    Path("settings.txt").write_text(CONFIG)
    Path("corpus.txt").write_text("new york is big\n" * 5)
    Path("tiny.vec").write_text("2 2\na 1 0\nb 0 1\n")


@pytest.mark.parametrize(
    "command",
    [("phrases", "corpus.txt", "-o"), ("train", "corpus.txt", "-o"), ("convert", "tiny.vec")],
)
def test_a_command_spares_its_config(w2v, command):
    assert "also an input" in w2v(*command, "settings.txt", "-c", "settings.txt", status=2).err
    assert Path("settings.txt").read_text() == CONFIG


def test_a_function_spares_its_config():
    with pytest.raises(OptionError, match="also an input"):
        w2v_cli.ppmi("corpus.txt", svd=2, output="settings.txt", config="settings.txt")
    with pytest.raises(OptionError, match="also an input"):
        w2v_cli.convert("tiny.vec", "settings.txt", config="settings.txt")
    assert Path("settings.txt").read_text() == CONFIG


def test_another_file_is_still_replaced():
    Path("old.txt").write_text("1 2\ncat 0.5 1.5\n")
    w2v_cli.convert("tiny.vec", "old.txt", config="settings.txt")
    assert Path("old.txt").read_text().startswith("2 2\n")
