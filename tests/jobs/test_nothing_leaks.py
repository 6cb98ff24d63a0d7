"""What was left out of a model or a page cannot be read back from it."""

import csv
import io
import zlib
from pathlib import Path

import numpy as np
import pytest
from support import ROOT

import w2v_cli

TOY = (ROOT / "corpora" / "toy.txt").read_text()
SECRETS = ("okonkwo", "vandersloot", "eva", "lind", "zebed")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_a_rare_word_leaves_no_trace():
    for code in ("739154", "111222"):
        Path("a.txt").write_text(TOY * 3 + f"the cat {code}\n")
        w2v_cli.train("a.txt", min_count=2, dim=2, epochs=1, output=f"{code}.npz")
    assert Path("739154.npz").read_bytes() == Path("111222.npz").read_bytes()


def test_a_page_has_no_checksum_of_a_word_that_it_leaves_off():
    pages = set()
    for code in ("739154", "111222"):
        model = w2v_cli.from_arrays(["a", "b", "c", code], np.eye(4) + 1)
        pages.add(zlib.crc32(w2v_cli.explore(model, "a.html", stopwords=[code]).read_bytes()))
    assert len(pages) == 1


@pytest.mark.parametrize("when", ["training", "exploring"])
def test_a_users_stop_list_stays_out_of_what_is_passed_on(when):
    Path("patients.txt").write_text("okonkwo\nvandersloot\neva\nbo lind\nzebed*\n")
    Path("talks").mkdir()
    Path("talks/okonkwo_1.txt").write_text(
        "The cat met Okonkwo's dog, with @eva and Zebedee\nthe dog bit Bo Lind and the mat\n"
    )
    Path("talks/b.txt").write_text(TOY)
    lists = {"stopwords": ["patients.txt", "english"]}
    if when == "training":
        model = w2v_cli.train("talks/b.txt", dim=4, **lists)
        shared = w2v_cli.convert(model, "shared.npz", vectors_only=True)
        assert not any(word.encode() in Path("shared.npz").read_bytes() for word in SECRETS)
        with pytest.raises(w2v_cli.UnknownWordError, match="stop word"):
            shared["the"]
        page = w2v_cli.explore(model, "a.html", corpus="talks")
    else:
        page = w2v_cli.explore(
            w2v_cli.train("talks/b.txt", dim=4), "a.html", corpus="talks", **lists
        )
    data = page.read_text("utf-8").partition('"passages"')[2].partition("</script>")[0].lower()
    assert not any(word in data for word in SECRETS)
    assert "bit […] and the" in data


@pytest.mark.parametrize(
    ("given", "names"),
    [
        (["{}/letters/a.txt", "{}/letters/b.txt"], ["a.txt", "b.txt"]),
        (["{}/letters/a.txt"], ["a.txt"]),
        (["jsmith/letters/a.txt", "jsmith/notes"], ["letters/a.txt", "notes/a.txt"]),
        (["{}/letters/a.txt", "{}/../other/notes"], ["letters/a.txt", "notes/a.txt"]),
        (["{}/notes", "other/notes"], ["jsmith/notes/a.txt", "other/notes/a.txt"]),
        (["jsmith/c.txt", "jsmith/d.txt"], ["jsmith/c.txt", "jsmith/d.txt"]),
    ],
)
def test_a_name_has_only_the_folders_that_tell_the_files_apart(tmp_path, given, names):
    for name in ("letters/a", "letters/b", "notes/a", "c", "d", "../other/notes/a"):
        (path := Path("jsmith", f"{name}.txt")).parent.mkdir(parents=True, exist_ok=True)
        path.write_text("cat")
    paths = [each.format(tmp_path / "jsmith") for each in given]
    rows = w2v_cli.concordance("cat", paths, count=True, documents="files")
    assert [row.document for row in rows] == names


def test_a_page_shows_only_the_columns_to_keep():
    Path("a.txt").write_text(TOY)
    Path("about.csv").write_text("file,diagnosis,year\na.txt,epilepsy,1987\n")
    model, options = w2v_cli.train("a.txt", dim=4), {"corpus": "a.txt", "metadata": "about.csv"}
    page = w2v_cli.explore(model, "a.html", where="diagnosis=epilepsy", keep="year", **options)
    assert '"sources":["a.txt · 1987"]' in page.read_text("utf-8")
    assert "epilepsy" not in page.read_text("utf-8")


@pytest.mark.parametrize("mode", [0o600, 0o640])
def test_a_checkpoint_is_as_private_as_its_model(mode):
    Path("a.txt").write_text(TOY)
    w2v_cli.train("a.txt", epochs=1, output="m.npz")
    Path("m.npz").chmod(mode)
    modes = set()

    def look(_):
        modes.update(path.stat().st_mode & 0o777 for path in Path().glob("*.checkpoint"))

    w2v_cli.train("a.txt", epochs=9, output="m.npz", checkpoint_every=0, progress=look)
    assert modes == {mode} == {Path("m.npz").stat().st_mode & 0o777}


def test_a_passage_in_tsv_is_inert_and_a_word_is_exact(w2v):
    Path("a.txt").write_text('"Give me liberty\n=1+1 liberty\n@al liberty\n-5 liberty\n')
    printed = w2v("concordance", "liberty", "a.txt").out
    lefts = [row[2] for row in csv.reader(io.StringIO(printed), "excel-tab")]
    assert lefts == [' "Give me ', " =1+1 ", " @al ", " -5 "]
    assert w2v("concordance", "@al", "a.txt").rows[0][3] == "@al"
    assert "=1+1" in {
        row[0] for row in w2v("tfidf", "a.txt", "--tokenizer=whitespace", "--idf").rows
    }


def test_a_negative_number_in_csv_stays_a_number(w2v):
    w2v_cli.from_arrays(["cat", "dog"], np.eye(2)).save("model.npz")
    Path("a.csv").write_text("text,x\ncat,-1.5\ncat,-2e-3\ncat,-1+1\n")
    printed = w2v("score", "a.csv", "--toward=cat", "--keep=x", "--format=csv").out
    assert [row["x"] for row in csv.DictReader(io.StringIO(printed))] == ["-1.5", "-2e-3", "'-1+1"]
