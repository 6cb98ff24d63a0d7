"""`.npz` archives. Ours are uncompressed, the same bytes every time, and can be memory-mapped."""

import io
import math
import mmap
import os
import struct
import weakref
import zipfile
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import IO, Any, BinaryIO

import numpy as np

from w2v_cli.base.arrays import Array
from w2v_cli.base.errors import DataError
from w2v_cli.base.memory import require_memory
from w2v_cli.reading.files.sources import ON_WINDOWS

_ALIGNMENT = 64
_LOCAL_HEADER, _ZIP64_FIELD, _FIELD_HEADER = 30, 20, 4
_PADDING_FIELD = 0xD935
_COPY_ON_WINDOWS = 1 << 30
"""Windows cannot replace a file while it is mapped, so one up to this size is read instead."""
_QUICK_TO_VERIFY = 1 << 22
"""A member up to this size is verified on opening. Reading a larger one would slow every query.

A whole file up to this size is read and not mapped, so nothing that happens to it later matters.
"""


class Archive:
    """Named arrays, which are read-only and if possible not yet read.

    Its checks look at the mapped bytes, so they hold after the file is renamed over or deleted.
    A compressed member is verified as it is unpacked.
    """

    def __init__(self, path: Path) -> None:
        with path.open("rb") as file, zipfile.ZipFile(file) as archive:
            # A zip tool may have added files of its own, such as macOS's `__MACOSX/._*`.
            members = {
                member.filename.removesuffix(".npy"): member
                for member in archive.infolist()
                if member.filename.endswith(".npy") and "/" not in member.filename
            }
            self._stored = [m for m in members.values() if m.compress_type == zipfile.ZIP_STORED]
            if unpacked := sum(m.file_size for m in {*members.values()} - {*self._stored}):
                require_memory(unpacked, f"Unpacking {path}", "Use an uncompressed copy.")
            self._path, self._opened_as = path, os.fstat(file.fileno())
            self._content = _content_of(file, self._opened_as.st_size)
            self._descriptor = None
            if isinstance(self._content.obj, mmap.mmap):
                self._descriptor = os.dup(file.fileno())
                weakref.finalize(self, os.close, self._descriptor)
            self.arrays = {name: self._array(archive, each) for name, each in members.items()}
        self.checksums = {name: each.CRC for name, each in members.items()}
        """As the archive states them, which takes no reading."""
        self.verify(_QUICK_TO_VERIFY)

    def verify(self, largest: float = math.inf) -> None:
        """Read every member up to that size, and raise if one has changed since it was saved."""
        self.check_unchanged()
        if damaged := self._damaged(largest):
            raise damaged_model(self._path, f"wrong checksum for {', '.join(damaged)}")

    def check_unchanged(self) -> None:
        """Raise if the mapped file has been written over, as `cp` does. This is quick."""
        if self._descriptor is None:
            return
        then, now = self._opened_as, os.fstat(self._descriptor)
        if now.st_size != then.st_size or (now.st_mtime_ns != then.st_mtime_ns and self._damaged()):
            raise DataError(
                f"{self._path} was written over while it was open. Open it again. To replace a "
                "model that is in use, rename the new file into its place, as `mv` does."
            )
        self._opened_as = now

    def _damaged(self, largest: float = math.inf) -> list[str]:
        members = (each for each in self._stored if each.file_size <= largest)
        return [each.filename for each in members if zlib.crc32(self._bytes(each)) != each.CRC]

    def _bytes(self, member: zipfile.ZipInfo) -> memoryview:
        """An uncompressed member's part of the file, after a header, a name and extra fields."""
        name_size, extra_size = struct.unpack_from("<HH", self._content, member.header_offset + 26)
        start = member.header_offset + _LOCAL_HEADER + name_size + extra_size
        return self._content[start : start + member.file_size]

    def _array(self, archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> Array:
        with archive.open(member) as stream:
            shape, fortran_order, dtype = _read_header(stream)
            header_size, size = stream.tell(), math.prod(shape)
            if header_size + size * dtype.itemsize != member.file_size:
                raise ValueError(f"{member.filename} has the wrong size")
            if member.compress_type == zipfile.ZIP_STORED:
                array = np.frombuffer(self._bytes(member), dtype, size, header_size)
            else:
                array = np.empty(size, dtype)
                _fill(array, stream)
                array.flags.writeable = False
        return array.reshape(shape, order="F" if fortran_order else "C")


def write_arrays(file: BinaryIO, arrays: Mapping[str, Array]) -> None:
    """Unlike `np.savez`, this aligns each array, which a mapped one needs to be fast."""
    with zipfile.ZipFile(file, "w") as archive:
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


def _content_of(file: BinaryIO, size: int) -> memoryview:
    if size <= (_COPY_ON_WINDOWS if ON_WINDOWS else _QUICK_TO_VERIFY):
        room = np.empty(size + _ALIGNMENT, np.uint8)
        content = room[-room.ctypes.data % _ALIGNMENT :][:size]  # BLAS rounds as for a mapped one
        file.seek(0)
        return content[: file.readinto(content)].data.toreadonly()  # type: ignore[attr-defined]
    return memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))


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
