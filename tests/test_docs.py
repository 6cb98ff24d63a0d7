"""The docs' examples are run, in order.

`sh` and `python` blocks need only the demo corpus. `bash` blocks need real data. A `console` block
is run if it shows output, which must be what its commands print.
"""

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
STUDY = ROOT / "docs" / "change.md"
DEMOCRATS = "Cleveland|Wilson|Truman|Kennedy|Johnson|Carter|Clinton|Obama|Biden|19[34].-Roosevelt"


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


def transcript(page):
    """Each command of the page's `bash` blocks and shown sessions, with what it should print."""
    steps = []
    for language, text in blocks(page, "(bash|console)"):
        typed = re.findall(r"^\$ ((?:.*\\\n)*.*)\n((?:[^$].*\n)*)", text, re.MULTILINE)
        if language == "bash":
            steps.append((text, ""))
        elif any(shown for _, shown in typed):
            steps += typed
    return steps


def cells(table):
    return [float(cell) if re.fullmatch(r"-?\d+\.\d+", cell) else cell for cell in table.split()]


def check_transcript(page, folder, tolerance):
    steps = transcript(page)
    assert steps
    for command, shown in steps:
        as_on_a_terminal = f"{command} --format table" if shown else command
        printed = run_in(folder, "bash", "-eo", "pipefail", "-c", as_on_a_terminal)
        if shown:
            assert cells(printed) == pytest.approx(cells(shown), abs=tolerance), command


@pytest.fixture
def real_files(data, tmp_path):
    """A folder with the files that the manual's examples name."""
    (tmp_path / "addresses").symlink_to(data / "state-of-the-union")
    rows = ["file,year,president,party,era\n"]
    for path in sorted((tmp_path / "addresses").iterdir()):
        year, president, _ = path.name.split("-")
        is_democrat = re.search(DEMOCRATS, path.name)
        party = "" if year < "1869" else "Democratic" if is_democrat else "Republican"
        rows.append(
            f"{path.name},{year},{president},{party},{'early' if year < '1914' else 'late'}\n"
        )
    (tmp_path / "addresses.csv").write_text("".join(rows))
    for path in [*data.glob("vectors/googlenews*"), *data.glob("eval/*")]:
        (tmp_path / path.name).symlink_to(path)
    return tmp_path


@pytest.mark.parametrize(
    "page", [p for p in PAGES if transcript(p) and p != STUDY], ids=lambda page: page.name
)
def test_the_manual_shows_real_output(page, real_files):
    check_transcript(page, real_files, tolerance=2e-4)


def test_the_study_starts_from_a_data_frame_too(real_files):
    (real_files / "study.py").write_text(
        "from pathlib import Path\nimport pandas, w2v_cli as w2v\n"
        f"{blocks(STUDY, 'py')[0]}print(*pandas.DataFrame(rows).by)"
    )
    assert run_in(real_files, "python", "study.py") == "party year\n"


def test_the_study_finds_what_it_says(real_files):
    check_transcript(STUDY, real_files, tolerance=2e-4)
    named = w2v_cli.senses(real_files / "model.npz", "power", real_files / "addresses")
    senses = [{row.sense for row in named if part in row.words} for part in ("electric", "exercis")]
    assert all(senses) and senses[0] != senses[1]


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


@pytest.mark.parametrize(
    ("recipe", "page"), [("command_reference.py", "commands.md"), ("python_reference.py", "api.md")]
)
def test_the_references_are_current(recipe, page):
    assert printed_by(recipe) == text_of(ROOT / "docs" / page), "make docs"


def test_the_python_reference_has_every_public_name():
    headings = re.findall(r"^#+ `(\w+)`$", text_of(ROOT / "docs" / "api.md"), re.MULTILINE)
    assert sorted(headings) == w2v_cli.__all__


def test_the_demo_corpus_is_what_its_generator_prints():
    assert printed_by("generate_demo.py") == text_of(DEMO)


def test_the_lesson_quotes_the_files_that_it_names():
    lesson = text_of(ROOT / "docs" / "word2vec.md")
    found = []
    for head, rows in re.findall(r"\| Code in (.*) \|\n((?:\|.*\n)+)", lesson):
        names = re.findall(r"`(.*?)`", head)
        code = "".join(text_of(ROOT / "src/w2v_cli" / name) for name in names)
        found += [line in code for line in re.findall(r"\| `(.*)` \|", rows)]
    assert found == [True] * 11


def test_the_type_stub_is_current():
    assert printed_by("public_stub.py") == text_of(ROOT / "src/w2v_cli/__init__.pyi"), "make docs"
