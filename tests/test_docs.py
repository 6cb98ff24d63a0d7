"""The docs' `sh` and `python` blocks are run, in order. `bash` and `console` need real data."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from support import DEMO, ROOT

import w2v_cli

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def text_of(path):
    return path.read_text(encoding="utf-8")


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", text_of(page), re.MULTILINE | re.DOTALL)


def printed_by(recipe):
    command = [sys.executable, ROOT / "recipes" / recipe]
    return subprocess.run(command, capture_output=True, check=True).stdout.decode()


def run_in(folder, *command):
    env = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    done = subprocess.run(command, cwd=folder, env=env, capture_output=True, timeout=300)
    assert done.returncode == 0, done.stderr.decode()
    return done.stdout.decode()


@pytest.fixture(scope="module")
def demo_model():
    return w2v_cli.train(DEMO)


@pytest.mark.parametrize(
    "page", [p for p in PAGES if blocks(p, "(?:sh|python)")], ids=lambda page: page.name
)
def test_examples_run(page, demo_model, tmp_path):
    for folder in ("corpora", "configs"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    demo_model.save(tmp_path / "model.npz")
    for language, interpreter in (("sh", ["bash", "-eo", "pipefail"]), ("python", ["python"])):
        run_in(tmp_path, *interpreter, "-c", "\n".join(blocks(page, language)))


def test_the_study_runs_on_the_real_addresses(data, tmp_path):
    (tmp_path / "addresses").symlink_to(data / "state-of-the-union")
    years = {path.name: int(path.name[:4]) for path in (tmp_path / "addresses").iterdir()}
    rows = [f"{name},{y},{'early' if y < 1914 else 'late'}\n" for name, y in years.items()]
    (tmp_path / "addresses.csv").write_text("file,year,era\n" + "".join(rows))
    script = "\n".join(blocks(ROOT / "docs" / "study.md", "bash"))
    printed = run_in(tmp_path, "bash", "-eo", "pipefail", "-c", script)
    assert "early\t96\t" in printed and "1842-Tyler-1.txt\t57\t" in printed
    models = [tmp_path / "early.npz", tmp_path / "late.npz"]
    assert w2v_cli.trajectory(models, "energy")[-1].p_value < 0.01


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text_of(page)):
        path = page.parent / target if target else page
        assert path.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", text_of(path).lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", each).replace(" ", "-") for each in headings]


def test_the_readme_lists_every_page():
    assert [page.name for page in PAGES[1:] if f"docs/{page.name}" not in text_of(PAGES[0])] == []


def test_the_command_reference_is_current():
    assert printed_by("command_reference.py") == text_of(ROOT / "docs" / "commands.md"), "make docs"


def test_the_demo_corpus_is_what_its_generator_prints():
    assert printed_by("generate_demo.py") == text_of(DEMO)


def test_the_lesson_quotes_the_lines_that_it_links_to():
    quoted = re.findall(r"\]\((\S+\.py)\) \| `(.*)` \|", text_of(ROOT / "docs" / "word2vec.md"))
    assert len(quoted) == 11
    assert [line for path, line in quoted if line not in text_of(ROOT / "docs" / path)] == []
