"""The library as a program meets it."""

import subprocess
import sys

import pytest
from support import DEMO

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


def test_sentences_given_as_strings_are_explained():
    with pytest.raises(w2v_cli.DataError, match="list of tokens"):
        w2v_cli.train(["the cat sat", "the dog ran"])


def test_a_query_prints_nothing_and_imports_nothing_heavy(tmp_path):
    w2v_cli.train(DEMO, epochs=1, output=tmp_path / "model.npz")
    code = (
        "import sys, w2v_cli; w2v_cli.load('model.npz').similar('cat');"
        "print(*{'numba', 'scipy', 'matplotlib', 'rich', 'typer'} & set(sys.modules))"
    )
    done = subprocess.run([sys.executable, "-c", code], cwd=tmp_path, capture_output=True)
    assert (done.returncode, done.stdout.strip(), done.stderr) == (0, b"", b"")
