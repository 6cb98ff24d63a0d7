import bz2
import gzip
import lzma

import pytest

from w2v_cli.base.errors import DataError
from w2v_cli.evaluation.benchmarks.kinds import read_benchmark
from w2v_cli.model.formats.models import load_model

PAGE = b"<!DOCTYPE html>\n<html><body>Confirm the download</body></html>\n"
STAND_INS = [
    (PAGE, "a web page"),
    (b'\xef\xbb\xbf\n\n<HTML lang="en">\n<head>', "a web page"),
    (b"<html><head><title>Error 404</title>", "a web page"),
    (b'<?xml version="1.0"?>\n<Error><Code>AccessDenied</Code></Error>', "a web page"),
    (b"version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 1000\n", "Git LFS"),
    (b"404: Not Found", "server's error"),
    (b'{"error": "Log in"}', "server's error"),
]


@pytest.mark.parametrize("read", [load_model, read_benchmark])
@pytest.mark.parametrize("name", ["a.bin", "a.npz", "a.csv", "a.txt.gz", "a.zip"])
def test_a_stand_in_is_called_what_it_is(tmp_path, read, name):
    for content, what in STAND_INS:
        (tmp_path / name).write_bytes(content)
        with pytest.raises(DataError, match=what):
            read(tmp_path / name)


@pytest.mark.parametrize("read", [load_model, read_benchmark])
@pytest.mark.parametrize(("module", "what"), [(gzip, "gzip"), (bz2, "bzip2"), (lzma, "xz")])
@pytest.mark.parametrize("name", ["a.bin", "a.npz"])
def test_compression_under_another_name(tmp_path, read, name, module, what):
    (tmp_path / name).write_bytes(module.compress(b"cat 1 2\n"))
    with pytest.raises(DataError, match=f"compressed with {what}"):
        read(tmp_path / name)


def test_a_page_inside_a_compressed_file(tmp_path):
    (tmp_path / "a.vec.gz").write_bytes(gzip.compress(PAGE))
    with pytest.raises(DataError, match="a web page"):
        load_model(tmp_path / "a.vec.gz")


@pytest.mark.parametrize("word", ["<html>", "<!--", "<title>", "forbidden"])
def test_such_a_word_may_start_a_vector_file(tmp_path, word):
    (tmp_path / "a.txt").write_text(f"{word} -0.5 1\ncat 1 2\n")
    assert load_model(tmp_path / "a.txt").words == [word, "cat"]
