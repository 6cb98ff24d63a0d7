"""An output replaces only its own kind, and one that nobody named is kept."""

import os
import shutil
from pathlib import Path

import numpy as np
import pytest
from support import ROOT

import w2v_cli

TOY = ROOT / "corpora" / "toy.txt"
MODEL = w2v_cli.from_arrays(["cat", "dog", "été"], np.random.default_rng(0).normal(size=(3, 2)))
OTHER = w2v_cli.from_arrays(["sun", "sea"], [[1, 2], [3, 4]])
EXPORTS = ["a.npz", "a.txt", "a.vec.gz", "a.bin", "a.tsv", "a.npy", "a.parquet"]
WRITERS = {
    **dict.fromkeys(EXPORTS, MODEL.save),
    "glove.txt": lambda path: w2v_cli.convert(MODEL, path, header=False),
    "a.html": lambda path: w2v_cli.explore(MODEL, path),
    "phrases.tsv": lambda path: w2v_cli.phrases(TOY, output=path),
    "features.npy": lambda path: w2v_cli.embed(MODEL, ["cat"], output=path),
    **{f"a.{end}": lambda path: w2v_cli.pca(MODEL, plot=path) for end in ("png", "svg", "pdf")},
}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def files():
    return {str(path): path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.mark.parametrize("name", WRITERS)
def test_an_output_replaces_its_own_kind_and_no_other(name):
    WRITERS[name](name)
    first = files()
    WRITERS[name](name)
    assert files() == first
    for own in (
        b"my diary\n",
        b"%PDF-1.4\n",
        b"<!doctype html><p>mine",
        b"year 1990 2000\nsales 3 4\n",
    ):
        Path(name).write_bytes(own)
        with pytest.raises(w2v_cli.OptionError, match="would be replaced"):
            WRITERS[name](name)
        assert files() == first | {name: own}


def test_the_users_own_arrays_and_tables_are_no_models():
    import pandas

    np.savez("a.npz", labels=np.arange(3))
    np.save("a.npy", np.arange(3))
    pandas.DataFrame({"text": ["mine"]}).to_parquet("a.parquet")
    for name in ("a.npz", "a.npy", "a.parquet"):
        with pytest.raises(w2v_cli.OptionError, match="would be replaced"):
            MODEL.save(name)


@pytest.mark.parametrize(
    ("output", "own", "layout"),
    [
        ("a.tsv", "a_metadata.tsv", None),
        ("a.npy", "a.words.txt", None),
        (".", "config.json", "model2vec"),
    ],
)
def test_a_file_that_was_never_named_is_not_replaced(output, own, layout):
    Path(own).write_text("mine\n")
    with pytest.raises(w2v_cli.OptionError, match=f"{own} would be replaced"):
        w2v_cli.convert(MODEL, output, layout=layout)
    assert files() == {own: b"mine\n"}


@pytest.mark.parametrize(
    ("output", "layout"), [("a.tsv", None), ("a.npy", None), ("a", "model2vec")]
)
@pytest.mark.parametrize(("call", "failing"), [("fsync", 2), ("replace", 2), ("replace", 4)])
def test_an_export_is_all_or_nothing(monkeypatch, output, layout, call, failing):
    w2v_cli.convert(MODEL, output, layout=layout)
    before, real, calls = files(), getattr(os, call), iter(range(1, 99))

    def sometimes(*arguments):
        if next(calls) == failing:
            raise OSError(28, "No space left on device")
        return real(*arguments)

    monkeypatch.setattr(os, call, sometimes)
    with pytest.raises(w2v_cli.DataError, match="Any earlier file is unchanged"):
        w2v_cli.convert(OTHER, output, layout=layout)
    assert files() == before


@pytest.mark.parametrize(
    ("command", "name"),
    [("train", "model"), ("tfidf", "tfidf"), ("ppmi", "ppmi"), ("embed", "documents")],
)
def test_with_no_output_a_model_of_other_text_is_kept(w2v, command, name):
    output, previous = Path(f"{name}.npz"), Path(f"{name}.previous.npz")
    Path("other.txt").write_text("the dog saw the sea\nthe cat saw the sun\n")
    MODEL.save("words.npz")
    more = ["-m", "words.npz"] if command == "embed" else []
    for _ in range(2):
        w2v(command, TOY, *more)
    assert not previous.exists()
    first = output.read_bytes()
    assert f"Kept the earlier {output} as {previous}." in w2v(command, "other.txt", *more).err
    assert previous.read_bytes() == first != output.read_bytes()
    previous.unlink()
    w2v(command, TOY, *more, "-o", output)
    assert not previous.exists()


@pytest.mark.parametrize(
    "edit", [lambda lines: [*lines, "bank of england\n"], lambda lines: [lines[0], *lines[2:]]]
)
def test_an_edited_list_of_phrases_outlasts_any_number_of_runs(w2v, edit):
    Path("t.txt").write_text("".join(f"we flew to new york w{n} and x{n}\n" for n in range(8)))
    for threshold in (0.9, 0.3):
        w2v("phrases", "t.txt", "--threshold", threshold)
    assert set(files()) == {"t.txt", "phrases.tsv"}
    edited = "".join(edit(Path("phrases.tsv").read_text().splitlines(keepends=True)))
    Path("phrases.tsv").write_text(edited)
    for more in (["--threshold", 0.4], ["--stopwords", "english"], []):
        w2v("phrases", "t.txt", *more)
    assert Path("phrases.previous.tsv").read_text() == edited


@pytest.mark.parametrize("rows", [50, 12_000])
def test_a_model_that_is_copied_over_answers_as_before_or_not_at_all(numbered, rows):
    random = np.random.default_rng(0)
    for name, size in (("large.npz", 12_000), ("small.npz", 50), ("new.npz", rows)):
        numbered(random.normal(size=(size, 100))).save(name)
    large, small = w2v_cli.load("large.npz"), w2v_cli.load("small.npz")
    answers = large.similar("w1"), small.similar("w1")
    os.utime("large.npz", (0, 0))
    shutil.copyfile("new.npz", "small.npz")
    assert (large.similar("w1"), small.similar("w1")) == answers
    shutil.copyfile("new.npz", "large.npz")
    with pytest.raises(w2v_cli.DataError, match="written over"):
        large.similar("w1")
