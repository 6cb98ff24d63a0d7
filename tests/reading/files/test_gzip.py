"""A `.gz` file reads as it does with Python's own `gzip`, whole or damaged."""

import gzip
import random
import zlib

import pytest

from w2v_cli.base.errors import DataError
from w2v_cli.reading.files.sources import Source

TEXT = random.Random(0).randbytes(1 << 20).hex().encode()
PACKED = gzip.compress(TEXT, 1, mtime=0)


def flipped(at):
    return PACKED[:at] + bytes([PACKED[at] ^ 0xFF]) + PACKED[at + 1 :]


@pytest.mark.parametrize(
    "content",
    [PACKED, PACKED * 2, PACKED + bytes(512), PACKED + gzip.compress(b""), b""],
    ids=["one member", "two", "padded", "an empty last member", "no bytes"],
)
def test_a_whole_file_gives_all_its_bytes(tmp_path, content):
    (path := tmp_path / "a.gz").write_bytes(content)
    assert Source.of(path).read_bytes() == gzip.decompress(content)


DAMAGED = {
    "cut in the header": PACKED[:5],
    "cut in the data": PACKED[:700_000],
    "cut in the checksum": PACKED[:-6],
    "cut in the second member": PACKED + PACKED[:20],
    "a wrong code table": flipped(11),
    "a wrong byte": flipped(700_000),
    "a wrong checksum": flipped(len(PACKED) - 6),
    "a wrong length": flipped(len(PACKED) - 2),
    "text after the end": PACKED + b"more words",
    "not packed": b"plain words",
}


@pytest.mark.parametrize("damage", DAMAGED)
def test_a_damaged_file_is_refused(tmp_path, damage):
    with pytest.raises((OSError, EOFError, zlib.error)):
        gzip.decompress(DAMAGED[damage])
    (path := tmp_path / "a.gz").write_bytes(DAMAGED[damage])
    with pytest.raises(DataError, match=r"Cannot read .*a\.gz"):
        Source.of(path).read_bytes()


def test_reading_can_go_back_and_forth(tmp_path):
    (path := tmp_path / "a.gz").write_bytes(PACKED * 2)
    with Source.of(path).open_bytes() as stream:
        for at in (3_000_000, 5, 2_097_100, 900_000):
            stream.seek(at)
            assert stream.read(100) == (TEXT * 2)[at : at + 100]
