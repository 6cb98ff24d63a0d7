"""The library as a program meets it."""

import re
import subprocess
import sys

import pandas
import pytest
from support import DEMO, ROOT

import w2v_cli


def test_python_and_the_command_line_write_the_same_file(w2v, tmp_path):
    w2v("train", DEMO, "--dim", 20, "--neg", 3)
    w2v_cli.train(DEMO, dim=20, neg=3).save("python.npz")
    assert (tmp_path / "python.npz").read_bytes() == (tmp_path / "model.npz").read_bytes()


def test_token_lists_are_read_once_and_as_they_are():
    model = w2v_cli.train((["A-1", "b", f"c{n % 3}"] for n in range(60)), dim=4)
    assert model.words == ["A-1", "b", "c0", "c1", "c2"]


@pytest.mark.parametrize(
    ("options", "message"), [({"dims": 3}, "Did you mean 'dim'"), ({"dim": 0}, "dim")]
)
def test_a_wrong_option_is_a_value_error(options, message):
    with pytest.raises(ValueError, match=message):
        w2v_cli.train(DEMO, **options)


def test_a_data_frame_is_not_taken_for_the_files_that_its_columns_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "text").write_text("other words here")
    assert w2v_cli.tfidf(pandas.DataFrame({"text": ["the cat"]})).words == ["cat", "the"]


def test_a_query_prints_nothing_and_imports_nothing_heavy(tmp_path):
    w2v_cli.train(DEMO, epochs=1, output=tmp_path / "model.npz")
    code = (
        "import sys, w2v_cli; w2v_cli.load('model.npz').similar('cat');"
        "print(*{'numba', 'scipy', 'matplotlib', 'rich', 'typer'} & set(sys.modules))"
    )
    done = subprocess.run([sys.executable, "-c", code], cwd=tmp_path, capture_output=True)
    assert (done.returncode, done.stdout.strip(), done.stderr) == (0, b"", b"")


def test_a_type_checker_knows_each_keyword_and_its_type(tmp_path):
    program = """import w2v_cli as w2v
model = w2v.train("a.txt", dim=5, window="auto", stopwords=["a.txt"], where="a=b", config="fast")
w2v.similar(w2v.load("a.npz"), "cat", among=["dog"], top="all")[0].score + 1
w2v.train("a.txt", dims=5)
w2v.train("a.txt", dim="5")
w2v.train("a.txt", keep_case="no")
w2v.trian
w2v.search(model, "cat")[0].document + w2v.search(model, like="a", snippets="a.txt")[0].snippet
w2v.search(model, like=["a"])[0].query + w2v.concordance("a", "a.txt")[0].left
w2v.concordance("a", "a.txt", count=True, plot=True)[0].per_million + model.dim
w2v.train("a.txt", init=model, plot=True, progress=False).figure.savefig("a.png")
model.similar("a", among=5, plus={"b": 2})[0].word + model.similar(["a"], next=True)[0].query
w2v.search(model, "cat")[0].document + 1
w2v.concordance("a", "a.txt", min_count=2)
model.similar("a", amid=5)
"""
    (tmp_path / "program.py").write_text(program)
    command = [sys.executable, "-m", "mypy", "--follow-imports=silent", tmp_path / "program.py"]
    printed = subprocess.run(command, cwd=ROOT, capture_output=True, text=True).stdout
    assert set(re.findall(r"program.py:(\d+): error", printed)) == {*"4567", "13", "14", "15"}


@pytest.mark.parametrize("setup", ["", "import logging; logging.basicConfig()"])
def test_a_warning_is_printed_once_with_or_without_logging(setup):
    code = f"{setup}\nimport w2v_cli; w2v_cli.tfidf([['a'], ['b']], k1=3)"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, check=True)
    assert done.stderr.count(b"`k1` changes nothing") == 1 == done.stderr.count(b"\n")
