"""`.npz` archives. Ours are uncompressed, the same bytes every time, and can be memory-mapped."""

import io
import math
import mmap
import struct
import zipfile
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any, BinaryIO, NamedTuple

import numpy as np

from w2v_cli.base.arrays import Array
from w2v_cli.base.errors import DataError, W2VError
from w2v_cli.base.memory import require_memory
from w2v_cli.reading.files.atomic import write_atomically
from w2v_cli.reading.files.sources import ON_WINDOWS

_ALIGNMENT = 64
_LOCAL_HEADER, _ZIP64_FIELD, _FIELD_HEADER = 30, 20, 4
_PADDING_FIELD = 0xD935
_COPY_ON_WINDOWS = 1 << 30
"""Windows cannot replace a file while it is mapped, so one up to this size is read instead."""
_QUICK_TO_VERIFY = 1 << 22
"""A member up to this size is verified on opening. Reading a larger one would slow every query."""


class StoredMember(NamedTuple):
    name: str
    content: memoryview
    crc: int


@dataclass(frozen=True, eq=False)
class Checksums:
    """These look at the mapped bytes, so they hold after the file is replaced or deleted."""

    path: Path
    """Used only in the message."""
    members: Sequence[StoredMember]

    def verify(self) -> None:
        """Read every member, and raise if one has changed since it was saved."""
        if damaged := [name for name, content, crc in self.members if zlib.crc32(content) != crc]:
            raise damaged_model(self.path, f"wrong checksum for {', '.join(damaged)}")


class MappedArrays(dict[str, Array]):
    """An archive's arrays by name."""

    checksums: Checksums
    """For the arrays that are mapped. A compressed one is verified as it is unpacked."""
    stated: dict[str, int]
    """Each array's checksum as the archive gives it, which takes no reading."""


def write_arrays(path: Path, arrays: Mapping[str, Array]) -> None:
    """Unlike `np.savez`, this aligns each array, which a mapped one needs to be fast."""
    with write_atomically(path) as file, zipfile.ZipFile(file, "w") as archive:
        for name, array in arrays.items():
            member = zipfile.ZipInfo(f"{name}.npy")  # its date stays 1980, so runs give equal bytes
            member.create_system, member.external_attr = 3, 0o644 << 16
            headers = _LOCAL_HEADER + len(member.filename.encode()) + _ZIP64_FIELD + _FIELD_HEADER
            padding = -(file.tell() + headers) % _ALIGNMENT
            member.extra = struct.pack("<HH", _PADDING_FIELD, padding) + bytes(padding)
            with archive.open(member, "w", force_zip64=True) as stream:
                np.lib.format.write_array(stream, array, allow_pickle=False)


def checksum_of(array: Array) -> int:
    """What an archive would state for it."""
    header = io.BytesIO()
    np.lib.format.write_array_header_1_0(header, np.lib.format.header_data_from_array_1_0(array))
    return zlib.crc32(array.ravel("A").data, zlib.crc32(header.getvalue()))


def map_arrays(path: Path) -> MappedArrays:
    """Every array, read-only and if possible not yet read.

    A wrong checksum raises `DataError`, and other damage raises `ValueError`.
    """
    with path.open("rb") as file:
        try:
            with zipfile.ZipFile(file) as archive:
                # A zip tool may have added files of its own, such as macOS's `__MACOSX/._*`.
                members = [
                    member
                    for member in archive.infolist()
                    if member.filename.endswith(".npy") and "/" not in member.filename
                ]
                unpacked = sum(member.file_size for member in members if _is_compressed(member))
                if unpacked:
                    require_memory(unpacked, f"Unpacking {path}", "Use an uncompressed copy.")
                content = _content_of(file, path.stat().st_size)
                arrays = MappedArrays(
                    (member.filename.removesuffix(".npy"), _array(archive, content, member))
                    for member in members
                )
                stored = [_stored(content, each) for each in members if not _is_compressed(each)]
                Checksums(path, [m for m in stored if len(m.content) <= _QUICK_TO_VERIFY]).verify()
                arrays.checksums = Checksums(path, stored)
                arrays.stated = {m.filename.removesuffix(".npy"): m.CRC for m in members}
                return arrays
        except (W2VError, MemoryError):
            raise
        except Exception as error:  # zipfile and the .npy header parser raise a dozen kinds
            raise ValueError(str(error)) from error


def _is_compressed(member: zipfile.ZipInfo) -> bool:
    return member.compress_type != zipfile.ZIP_STORED


def _content_of(file: BinaryIO, size: int) -> memoryview:
    if ON_WINDOWS and size <= _COPY_ON_WINDOWS:
        file.seek(0)
        return np.fromfile(file, np.uint8).data.toreadonly()
    return memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))


def _stored(content: memoryview, member: zipfile.ZipInfo) -> StoredMember:
    """An uncompressed member's part of the file. It follows a header, a name and extra fields."""
    name_size, extra_size = struct.unpack_from("<HH", content, member.header_offset + 26)
    start = member.header_offset + _LOCAL_HEADER + name_size + extra_size
    return StoredMember(member.filename, content[start : start + member.file_size], member.CRC)


def _array(archive: zipfile.ZipFile, content: memoryview, member: zipfile.ZipInfo) -> Array:
    with archive.open(member) as stream:
        shape, fortran_order, dtype = _read_header(stream)
        header_size, size = stream.tell(), math.prod(shape)
        if header_size + size * dtype.itemsize != member.file_size:
            raise ValueError(f"{member.filename} has the wrong size")
        if _is_compressed(member):
            array = np.empty(size, dtype)
            _fill(array, stream)
            array.flags.writeable = False
        else:
            array = np.frombuffer(_stored(content, member).content, dtype, size, header_size)
    return array.reshape(shape, order="F" if fortran_order else "C")


def _read_header(stream: IO[bytes]) -> tuple[tuple[int, ...], bool, np.dtype[Any]]:
    """An `.npy` file's shape, whether it is in Fortran order, and its type."""
    if np.lib.format.read_magic(stream) == (1, 0):
        shape, fortran_order, dtype = np.lib.format.read_array_header_1_0(stream)
    else:  # version 3 differs from 2 only in the names of fields, which our arrays do not have
        shape, fortran_order, dtype = np.lib.format.read_array_header_2_0(stream)
    if dtype.hasobject:
        raise ValueError("it holds pickled objects, which are never loaded")
    return shape, fortran_order, dtype


def _fill(array: Array, stream: IO[bytes]) -> None:
    """Read in parts, so that a large array is never in memory twice."""
    for part in np.array_split(array.reshape(-1), 1 + array.nbytes // 2**24):
        part[:] = np.frombuffer(stream.read(part.nbytes), array.dtype, part.size)


def read_into(path: Path, arrays: Mapping[str, Array]) -> None:
    """Fill contiguous arrays from the members of their names, with the checksums verified."""
    try:
        with zipfile.ZipFile(path) as archive:
            for name, array in arrays.items():
                with archive.open(f"{name}.npy") as stream:
                    if _read_header(stream)[0] != array.shape:
                        raise ValueError(f"{name} has the wrong shape")
                    _fill(array, stream)
    except zipfile.BadZipFile as error:
        raise ValueError(str(error)) from error


def damaged_model(path: Path, cause: str) -> DataError:
    return DataError(
        f"{path} is cut short, damaged or not a w2v model ({cause}). Copy or make it again."
    )
