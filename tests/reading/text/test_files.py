"""Plain text as people save, pack and pipe it."""

import bz2
import gzip
import io
import lzma
import os
import random
import resource
import tarfile
import threading
import unicodedata
import zipfile
from pathlib import Path

import pyarrow
import pytest

from w2v_cli.base.errors import DataError, OptionError

CLEAN = "L'été est déjà là\nLe cœur a ses raisons\n"
CONTEXTS = ["l été est déjà là", "le cœur a ses raisons"]


def zipped(members):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def tarred(members):
    with tarfile.open(fileobj=(packed := io.BytesIO()), mode="w") as archive:
        for name, content in members.items():
            entry, data = tarfile.TarInfo(name), content.encode()
            entry.size = len(data)
            archive.addfile(entry, io.BytesIO(data))
    return packed.getvalue()


BACKWARDS = tarred(dict(zip(("./b.txt", "./a.txt"), CLEAN.splitlines()[::-1], strict=True)))
SAME = {
    "bom.txt": "\ufeff" + CLEAN,
    "crlf.txt": CLEAN.replace("\n", "\r\n"),
    "cr.txt": CLEAN.replace("\n", "\r"),
    "nfd.txt": unicodedata.normalize("NFD", CLEAN),
    "no-break.txt": CLEAN.replace(" ", "\xa0"),
    "narrow.txt": CLEAN.replace(" ", "\u202f"),
    "curly.txt": CLEAN.replace("'", "’"),
    "soft-hyphen.txt": CLEAN.replace("raisons", "rai\xadsons"),
    "blank-lines.txt": "\n" + CLEAN.replace("\n", "\n \n\n"),
    "no-final-newline.txt": CLEAN.rstrip(),
    "a.txt.GZ": gzip.compress(CLEAN.encode()),
    "a.Bz2": bz2.compress(CLEAN.encode()),
    "a.xz": lzma.compress(CLEAN.encode()),
    "a.ZIP": zipped({"a.txt": CLEAN, "__MACOSX/._a.txt": "\0", "folder/": ""}),
    "a.zst": pyarrow.compress(CLEAN.encode(), "zstd", asbytes=True),
    "a.tar": BACKWARDS,
    "a.tgz": gzip.compress(BACKWARDS),
    "a.tar.xz": lzma.compress(tarred({"a.txt": CLEAN, "._a.txt": "\0"})),
    "nested.zip": zipped({"a.tar.gz": gzip.compress(BACKWARDS)}),
    "utf-16.txt": CLEAN.encode("utf-16"),
    "utf-16-be.txt": ("\ufeff" + CLEAN).encode("utf-16-be"),
    "gz.zip": zipped({"a.txt.gz": gzip.compress(CLEAN.encode())}),
}


@pytest.mark.parametrize("name", SAME)
def test_a_file_as_it_was_saved_reads_as_the_clean_one(read, caplog, name):
    clean = read(files={"clean.txt": CLEAN})
    assert clean.contexts == CONTEXTS
    assert read(files={name: SAME[name]}).digest == clean.digest
    assert "WARNING" not in caplog.text


def test_a_named_pipe_is_read(read):
    os.mkfifo("pipe")
    threading.Thread(target=Path("pipe").write_bytes, args=[CLEAN.encode()], daemon=True).start()
    assert read("pipe").contexts == CONTEXTS


@pytest.mark.parametrize("name", ["a.tgz", "gz.zip"])
def test_an_archive_in_a_named_pipe_is_refused_and_not_waited_for(read, name):
    os.mkfifo(name)
    threading.Thread(target=Path(name).write_bytes, args=[SAME[name]], daemon=True).start()
    with pytest.raises(DataError, match=f"{name} is a pipe"):
        read(name)


def test_standard_input_gives_the_same_model(w2v):
    Path("a.txt").write_text(CLEAN)
    w2v("ppmi", "a.txt", "--min-count", 1, "-o", "file.npz")
    w2v("ppmi", "-", "--min-count", 1, "-o", "piped.npz", stdin=CLEAN)
    assert Path("piped.npz").read_bytes() == Path("file.npz").read_bytes()


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16-le", "utf-32"])
def test_another_encoding_must_be_named(read, encoding):
    with pytest.raises(DataError, match=r"a\.txt .*encoding="):
        read(files={"a.txt": CLEAN.encode(encoding)})
    assert read("a.txt", encoding=encoding).contexts == CONTEXTS


def test_the_wrong_encoding_is_refused(read):
    with pytest.raises(DataError, match=r"NUL.*encoding="):
        read(files={"a.csv": "text\nhello".encode("utf-16-le")}, encoding="cp1252")
    with pytest.raises(OptionError, match="not an encoding"):
        read("a.csv", encoding="klingon")


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize(
    ("name", "content", "kind"),
    [
        ("a.PDF", "anything", "damaged, or is not a PDF"),
        ("a.doc", "anything", "a Word file"),
        ("a.txt", "version https://git-lfs.github.com/spec/v1\noid", "a Git LFS pointer"),
        ("a.tar.gz", "<!DOCTYPE html><p>Not found", "a web page"),
        ("a.jpg", "anything", "an image"),
        ("a.txt", "%PDF-1.4\n1 0 obj", "a PDF"),
        ("a.txt", "{\\rtf1\\ansi hello}", "an RTF document"),
        ("a.txt", zipped({"[Content_Types].xml": "<x/>"}), "a Word or other Office file"),
        ("a", b"\x89PNG\r\n\x1a\n", "an image"),
        ("a", gzip.compress(b"hello"), "compressed"),
        ("a.gz", gzip.compress(BACKWARDS), "a tar archive"),
        ("a.zip", zipped({"b.zip": zipped({"c.tar": BACKWARDS})}), "past the limit of 2"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_not_text_is_named(read, name, content, kind, encoding):
    files = {"folder/0.txt": "fine", f"folder/{name}": content}
    with pytest.raises(DataError, match=f"folder/{name}.* is {kind}"):
        read("folder", files=files, encoding=encoding)


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_a_folder_of_mixed_encodings_is_named_file_by_file(read, encoding):
    old = CLEAN.encode("cp1252")
    files = {"f/a.txt": old, "f/b.txt": CLEAN, "f/c.txt": "plain", "f/d.txt": old}
    with pytest.raises(DataError, match=r"UTF-8: f/b\.txt\. In another: f/a\.txt, f/d\.txt\."):
        read("f", files=files, encoding=encoding)


def test_an_archive_past_the_size_limit_is_refused_by_its_header(read):
    entry = tarfile.TarInfo("a.txt")
    entry.size = 1 << 40
    with pytest.raises(DataError, match="limit of 64 GB"):
        read(files={"a.tar.gz": gzip.compress(entry.tobuf(tarfile.GNU_FORMAT))})


def test_an_encrypted_zip_is_named(read):
    packed = bytearray(zipped({"a.txt": "hello"}))
    packed[packed.index(b"PK\x01\x02") + 8] |= 1
    with pytest.raises(DataError, match=r"a\.zip is encrypted"):
        read(files={"a.zip": packed})


@pytest.mark.parametrize("name", ["a.txt.GZ", "a.Bz2", "a.xz", "gz.zip", "a.tar.xz", "a.tgz"])
def test_a_damaged_archive_gives_its_text_or_our_error(read, name):
    whole, refused = SAME[name], 0
    for at in range(1, len(whole)):
        for damaged in (whole[:at], whole[:at] + bytes([whole[at] ^ 0x94]) + whole[at + 1 :]):
            try:
                assert read(files={name: damaged}).contexts == CONTEXTS
            except DataError:
                refused += 1
    assert refused > len(whole)


def test_a_folder_is_sorted_and_recursive_and_skips_hidden_files(read):
    files = {
        "f/b.txt": "two",
        "f/a/z.txt": "one",
        "f/.git/x": "no",
        "f/c.txt": "",
        "f/~$a.docx": "",
    }
    documents = read("f", files=files).documents
    assert list(documents.items()) == [("a/z.txt", "one"), ("b.txt", "two"), ("c.txt", "")]


def test_a_link_to_a_parent_and_a_pipe_in_a_folder_are_skipped(read, caplog):
    Path("f/inner").mkdir(parents=True)
    Path("f/inner/loop").symlink_to("..")
    os.mkfifo("f/pipe")
    assert read("f", files={"f/a.txt": "once"}).contexts == ["once"]
    assert "Skipped f/inner/loop" in caplog.text and "Skipped f/pipe" in caplog.text


def test_a_broken_link_or_an_empty_folder_is_named(read):
    Path("f").mkdir()
    with pytest.raises(DataError, match="no files in f"):
        read("f")
    Path("f/self").symlink_to("self")
    with pytest.raises(DataError, match="Cannot read f/self"):
        read("f")


def test_a_file_name_that_is_not_utf8_becomes_a_printable_one(read):
    try:
        reading = read("f", files={os.fsdecode(b"f/caf\xe9.txt"): "one", "f/e\u0301.txt": "two"})
    except OSError:
        pytest.skip("this file system takes only UTF-8 names")
    assert reading.documents == {"caf\\xe9.txt": "one", "é.txt": "two"}


def test_more_zips_than_can_be_open_at_once(read):
    files = {f"f/{n:03}.zip": zipped({"a.txt": f"w{n}"}) for n in range(300)}
    limits = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (128, limits[1]))
    try:
        documents = read("f", files=files).documents
    finally:
        resource.setrlimit(resource.RLIMIT_NOFILE, limits)
    assert documents == {f"{n:03}.zip/a.txt": f"w{n}" for n in range(300)}


def test_an_archive_that_outgrows_the_disk_leaves_no_litter(w2v, tmp_path):
    words = random.Random(0).choices(["a ", "b ", "c\n"], k=400_000)
    Path("big.gz").write_bytes(gzip.compress("".join(words).encode(), 1))
    Path("scratch").mkdir()

    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1 << 20, 1 << 20))

    result = w2v("tfidf", "big.gz", status=1, env={"TMPDIR": "scratch"}, preexec_fn=small_disk)
    assert "Free some space" in result.err
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["big.gz", "scratch"]


def test_documents_and_contexts(read):
    text = {"a.txt": "one\ntwo\n\nthree\n"}
    assert read(files=text).documents == {"1": "one", "2": "two", "4": "three"}
    assert read(files=text, documents="paragraphs").documents == {"1": "one two", "4": "three"}
    assert read(files=text, documents="files").documents == {"a.txt": "one two three"}
    assert read(files=text, documents="files", context="paragraphs").contexts == [
        "one two",
        "three",
    ]


def test_real_corpora(read, data):
    with pytest.raises(DataError, match=r"flaubert.*encoding="):
        read(data / "novels-fr")
    novels = read(data / "novels-fr", encoding="cp1252", context="paragraphs")
    assert len(novels.documents) == 4
    assert any("quand le proviseur entra suivi d un nouveau habillé" in c for c in novels.contexts)
    abstracts = read(data / "cranfield" / "documents.jsonl").documents
    assert (len(abstracts), list(abstracts.values()).count("")) == (1400, 2)
    assert len(read(data / "state-of-the-union").documents) == 249
