"""Uncompressed `.npz` archives that are the same bytes every time and can be memory-mapped."""

import math
import mmap
import struct
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import BinaryIO

import numpy as np

from w2v_cli.arrays import Array
from w2v_cli.files.atomic import write_atomically

_ALIGNMENT = 64
_LOCAL_HEADER, _ZIP64_FIELD, _FIELD_HEADER = 30, 20, 4
_PADDING_FIELD = 0xD935


def write_arrays(path: Path, arrays: Mapping[str, Array]) -> None:
    """Unlike `np.savez`, this aligns each array, which a mapped one needs to be fast."""
    with write_atomically(path) as file, zipfile.ZipFile(file, "w") as archive:
        for name, array in arrays.items():
            member = zipfile.ZipInfo(f"{name}.npy")  # dated 1980, not now
            member.create_system, member.external_attr = 3, 0o644 << 16
            headers = _LOCAL_HEADER + len(member.filename.encode()) + _ZIP64_FIELD + _FIELD_HEADER
            padding = -(file.tell() + headers) % _ALIGNMENT
            member.extra = struct.pack("<HH", _PADDING_FIELD, padding) + bytes(padding)
            with archive.open(member, "w", force_zip64=True) as stream:
                np.lib.format.write_array(stream, array, allow_pickle=False)


def map_arrays(path: Path) -> dict[str, Array]:
    """Every array, read-only and not yet read. Raises `ValueError` for a damaged archive."""
    with path.open("rb") as file:
        try:
            with zipfile.ZipFile(file) as archive:
                mapped = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
                return {
                    member.filename.removesuffix(".npy"): _map(file, mapped, member)
                    for member in archive.infolist()
                }
        except Exception as error:  # zipfile and the .npy header parser raise a dozen kinds
            raise ValueError(str(error)) from error


def _map(file: BinaryIO, mapped: mmap.mmap, member: zipfile.ZipInfo) -> Array:
    if member.compress_type != zipfile.ZIP_STORED:
        raise ValueError("its members are compressed")
    name_length, extra_length = struct.unpack_from("<HH", mapped, member.header_offset + 26)
    start = member.header_offset + _LOCAL_HEADER + name_length + extra_length
    file.seek(start)
    np.lib.format.read_magic(file)
    shape, fortran_order, dtype = np.lib.format.read_array_header_1_0(file)
    if dtype.hasobject:
        raise ValueError("it holds pickled objects, which are never loaded")
    if file.tell() - start + math.prod(shape) * dtype.itemsize != member.file_size:
        raise ValueError(f"{member.filename} has the wrong size")
    array = np.frombuffer(mapped, dtype, math.prod(shape), offset=file.tell())
    return array.reshape(shape, order="F" if fortran_order else "C")


def read_into(path: Path, arrays: Mapping[str, Array]) -> None:
    """Fill contiguous arrays from the members of their names, with the checksums verified."""
    try:
        with zipfile.ZipFile(path) as archive:
            for name, array in arrays.items():
                with archive.open(f"{name}.npy") as stream:
                    np.lib.format.read_magic(stream)
                    if np.lib.format.read_array_header_1_0(stream)[0] != array.shape:
                        raise ValueError(f"{name} has the wrong shape")
                    for part in np.array_split(array.reshape(-1), 1 + array.nbytes // 2**24):
                        part[:] = np.frombuffer(stream.read(part.nbytes), array.dtype)
    except zipfile.BadZipFile as error:
        raise ValueError(str(error)) from error
