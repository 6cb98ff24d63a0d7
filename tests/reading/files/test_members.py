"""No member of an archive is dropped in silence, and none is slow to reach."""

import gzip
import io
import random
import stat
import sys
import tarfile
import zipfile
from pathlib import PurePath

import pytest

from w2v_cli.base.errors import DataError
from w2v_cli.reading.corpus.metadata import _Files
from w2v_cli.reading.files.archives import Archives
from w2v_cli.reading.files.sources import Source

FILES = {"a.txt": b"one", "b.txt": b"two"}


def tarred(files, links=()):
    with tarfile.open(fileobj=(packed := io.BytesIO()), mode="w") as tar:
        for name, content in files.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(content)
            tar.addfile(entry, io.BytesIO(content))
        for name, kind, target in links:
            entry = tarfile.TarInfo(name)
            entry.type, entry.linkname = kind, target
            tar.addfile(entry)
    return packed.getvalue()


def zipped(files):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


def in_memory(name, data, openings=None):
    def open_raw():
        if openings is not None:
            openings.append(name)
        return io.BufferedReader(io.BytesIO(data))

    return Source(name, name, open_raw)


def contents(name, data):
    members = Archives().unpacked(in_memory(name, data), PurePath())
    return {member.name: member.read_bytes() for member in list(members)}


@pytest.mark.parametrize("name", ["a.tar", "a.tgz"])
def test_joined_tars_are_read_whole(name, caplog):
    pack = gzip.compress if name == "a.tgz" else bytes
    assert contents(name, b"".join(pack(tarred({k: v})) for k, v in FILES.items())) == FILES
    assert not caplog.text


@pytest.mark.parametrize("name", ["a.tar", "a.tar.gz"])
def test_a_tar_may_be_compressed_once_more_than_its_name_says(name):
    once = gzip.compress(tarred(FILES))
    assert contents(name, once if name == "a.tar" else gzip.compress(once)) == FILES


def test_a_tar_that_is_cut_anywhere_is_refused_or_gets_a_warning(caplog):
    whole = tarred(FILES)
    for end in range(0, 2049, 64):
        caplog.clear()
        try:
            contents("a.tar", whole[:end])
        except DataError as error:
            assert ("cut short" if end else "is empty") in str(error)
        else:
            assert "may be cut short" in caplog.text


@pytest.mark.parametrize("header", [b"x" * 512, bytes(512)])
def test_a_damaged_header_is_no_end(header):
    whole = tarred(FILES)
    with pytest.raises(DataError, match="damaged"):
        contents("a.tar", whole[:1024] + header + whole[1536:])


def test_other_data_after_a_tar_gets_a_warning(caplog):
    assert contents("a.tar", tarred(FILES) + b"signature") == FILES
    assert "Skipped what follows the end" in caplog.text


def test_links_in_a_tar_are_followed_or_named(caplog):
    links = [
        ("hard", tarfile.LNKTYPE, "a.txt"),
        ("in/soft", tarfile.SYMTYPE, "../hard"),
        ("loop", tarfile.SYMTYPE, "loop"),
        ("outside", tarfile.SYMTYPE, "../a.txt"),
        ("pipe", tarfile.FIFOTYPE, ""),
    ]
    assert contents("a.tar", tarred(FILES, links)) == FILES | {"hard": b"one", "in/soft": b"one"}
    assert "devices: loop, outside, pipe." in caplog.text


def test_a_link_in_a_zip_is_no_text(caplog):
    link = zipfile.ZipInfo("link")
    link.external_attr = stat.S_IFLNK << 16
    assert contents("a.zip", zipped(FILES | {link: b"a.txt"})) == FILES
    assert "devices: link." in caplog.text


@pytest.mark.parametrize("stored", ["café".encode(), "café".encode("cp437")])
def test_names_in_a_zip_without_the_flag_for_utf8(stored):
    blank = b"_" * len(stored)
    assert list(contents("a.zip", zipped({blank.decode(): b""}).replace(blank, stored))) == ["café"]


def test_an_unknown_compression_is_not_called_damage():
    packed = bytearray(zipped(FILES))
    packed[packed.index(b"PK\1\2") + 10] = 9
    with pytest.raises(DataError, match="Deflate64"):
        contents("a.zip", packed)


def test_zstd_with_a_long_window():
    zstd = pytest.importorskip(
        f"{'compression' if sys.version_info >= (3, 14) else 'backports'}.zstd"
    )
    packer = zstd.ZstdCompressor(options={zstd.CompressionParameter.window_log: 28})
    assert in_memory("a.zst", packer.compress(b"war") + packer.flush()).read_bytes() == b"war"


@pytest.mark.parametrize("count", [1, 3])
@pytest.mark.parametrize("kind", ["tgz", "zip.gz", "tar.zip"])
def test_members_in_any_order_cost_a_few_passes(kind, count):
    archives, openings, wanted = Archives(), [], {}
    for number in range(count):
        files = {f"{n:03}": f"{number} {n} ".encode() * 2000 for n in range(100)}
        packed = {
            "tgz": gzip.compress(tarred(files)),
            "zip.gz": gzip.compress(zipped(files)),
            "tar.zip": gzip.compress(tarred({"inner.zip": zipped(files)})),
        }[kind]
        source = in_memory(f"{number}.{kind.replace('tar.zip', 'tgz')}", packed, openings)
        wanted |= zip(archives.unpacked(source, PurePath()), files.values(), strict=True)
    for member in random.Random(0).sample(list(wanted), len(wanted)):
        assert member.read_bytes() == wanted[member]
    assert len(openings) <= 5 * count


def test_a_tar_that_is_read_in_order_needs_no_copy(monkeypatch):
    monkeypatch.delattr("tempfile.TemporaryFile")
    assert contents("a.tgz", gzip.compress(tarred(FILES))) == FILES


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on the size of files")
def test_a_full_temporary_folder_is_named(tmp_path, w2v):
    import resource

    (tmp_path / "a.zip.gz").write_bytes(gzip.compress(zipped({"a.txt": b"war " * 1000})))

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

    assert "TMPDIR" in w2v("concordance", "war", "a.zip.gz", status=1, preexec_fn=limit).err


def test_files_of_one_name_are_told_apart_by_their_folders():
    files = _Files([in_memory(f"{n}/in/text.txt", b"") for n in range(3)])
    for name in ("1/in/text.txt", "1/IN/text", "C:\\corpus\\1\\in\\text.txt"):
        assert files.called(name, "").name == "1/in/text.txt"
    assert files.called("1/text.txt", "") is None
    with pytest.raises(DataError, match="could be any of"):
        files.called("in/text.txt", "")
