"""Every config that ships does what its comments say."""

import re
import shlex
import shutil

import pytest
from support import DEMO, ROOT

import w2v_cli

CONFIGS = sorted((ROOT / "configs").glob("*.yaml"))


@pytest.mark.parametrize("config", CONFIGS, ids=lambda path: path.name)
def test_its_examples_run(config, w2v, tmp_path):
    for folder in ("corpora", "configs"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    for folder in ("texts", "documents"):
        (tmp_path / folder).mkdir()
        shutil.copy(DEMO, tmp_path / folder)
        (tmp_path / folder / "slabs.txt").write_text("Heat transfer in slabs.")
    examples = re.findall(r"^#   w2v (.*)", config.read_text(encoding="utf-8"), re.MULTILINE)
    assert any(f"-c configs/{config.name}" in example for example in examples)
    assert [w2v(*shlex.split(example)) for example in examples][-1].rows


def test_the_textbook_adds_nothing(w2v):
    w2v("train", ROOT / "corpora" / "toy.txt", "-c", ROOT / "configs" / "textbook.yaml")
    model = w2v_cli.load("model.npz")
    info = model.info()
    assert (info["engine"], info["fixed_window"], info["sample"]) == ("reference", True, 0)
    assert info["lr"] == info["min_lr"]
    assert "mat." in model.words
