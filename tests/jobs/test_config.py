"""Configs as people type them, and their place among defaults, the environment and flags."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import pytest
from support import make_model

from w2v_cli.base.errors import OptionError
from w2v_cli.base.options import Option, settings_of
from w2v_cli.jobs.config import read_config
from w2v_cli.model.formats.models import save_model


def train(
    corpus: Annotated[list[Path], Option("")],
    output: Annotated[Path, Option("")],
    phrases: Annotated[Path, Option("")],
    stopwords: Annotated[str, Option("", maybe_path=True)],
    column: Annotated[str, Option("")],
    min_count: Annotated[int, Option("", low=1)],
    sample: Annotated[float, Option("")],
    keep_case: Annotated[bool, Option("")],
):
    """Stands for a command."""


SETTINGS = settings_of(train)
TOP = [replace(SETTINGS[0], name="top")]
FLAGS = {"train": SETTINGS, "similar": TOP, "phrases": TOP}


@pytest.fixture
def read(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("configs").mkdir()

    def read(content):
        path = Path("configs/a.yaml")
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_config(path, "train", SETTINGS, FLAGS)

    return read


@pytest.mark.parametrize(
    "content",
    [
        "min-count: 2\nsample: 1e-4\n",
        "\ufeffmin_count: 2  \r\n\r\n# a note\r\nsample: '0.0001'",
        "min-count: 9\ntop: 3\ntrain: {min_count: 2, sample: 1.0E-4}\nsimilar: {top: 5}",
        "---\nmin-count: 2.0\nsample: .0001\ncolumn:\nsimilar:\n",
        "min-count: 2\nsample: 1e-4\n".encode("utf-16"),
    ],
)
def test_a_config_as_it_was_typed(read, content):
    assert read(content) == {"min_count": 2, "sample": 1e-4}


def test_a_value_has_its_options_type_whatever_yaml_would_make_of_it(read):
    values = read("stopwords: no\ncolumn: 010\nkeep-case: Yes")
    assert values == {"stopwords": "no", "column": "010", "keep_case": True}


def test_paths_are_relative_to_the_config(read):
    Path("configs/mine").touch()
    assert read("corpus: [../a, /b, '-']\nstopwords: mine\nphrases: p\ntrain: {output: m}") == {
        "corpus": [Path("configs/../a"), Path("/b"), Path("-")],
        "stopwords": "configs/mine",
        "phrases": Path("configs/p"),
        "output": Path("configs/m"),
    }


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("min-cuont: 1", "unknown key 'min-cuont'. Did you mean 'min-count'"),
        ("similar: {tpo: 1}", "section similar: unknown key 'tpo'"),
        ("trian: {sample: 1}", "no command 'trian'. Did you mean 'train'"),
        ("output: m.npz", "put `output` in a command's section"),
        ("min-count: 0", "`min_count` must be at least 1"),
        ("sample: 0,001", "`sample` must be a number, not '0,001'"),
        ("column: [a, b]", "a single piece of text"),
        ("sample: 1\nsample: 2", "'sample' twice"),
        ("min-count: 1\nmin_count: 2", "'min-count' stands twice"),
        ("train:\n\tsample: 1", "line 2 is not valid YAML"),
        ("sample=1", "`key: value`"),
        ("column: été".encode("cp1252"), "not UTF-8"),
        ("column: a\x1bb", "control character"),
        ("column: " + "[" * 5000, "nested too deeply"),
        ("#" * 1_100_000, "limit of 1 MB"),
    ],
    ids=lambda value: ascii(value[:20]),
)
def test_a_wrong_config_is_named_with_the_cause(read, content, message):
    with pytest.raises(OptionError, match=rf"configs/a\.yaml.*{message}"):
        read(content)


def test_flags_beat_the_environment_which_beats_the_config(w2v):
    for name in ("config", "environment", "flag"):
        save_model(make_model({"a": [1, 0], name: [1, 1], "far": [0, 1]}), Path(f"{name}.npz"))
    Path("a.yaml").write_text("model: config.npz\ntop: 2\nsimilar: {top: 1}")

    def nearest(*flags, **env):
        return [row[0] for row in w2v("similar", "a", "-c", "a.yaml", *flags, env=env).rows]

    assert nearest() == ["config"]
    assert nearest(W2V_MODEL="environment.npz") == ["environment"]
    assert nearest("-m", "flag.npz", "-n", 2, W2V_MODEL="environment.npz") == ["flag", "far"]
    assert "Cannot read none.yaml" in w2v("info", "-c", "none.yaml", status=2).err
