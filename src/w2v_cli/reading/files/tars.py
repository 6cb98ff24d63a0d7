"""The entries of a tar. `tarfile` alone takes a damaged header or a joined tar for the end."""

import posixpath
import tarfile
from collections.abc import Iterator
from typing import IO

from w2v_cli.base.errors import DataError
from w2v_cli.base.messages import log

MAX_PADDING = 256 << 20
"""Bytes of zeros after a tar's last file."""
_BLOCK = tarfile.BLOCKSIZE
_MOST_LINKS = 40
"""The longest chain of links that is followed, as on Linux."""


def tar_entries(file: IO[bytes], path: str) -> Iterator[tuple[tarfile.TarFile, tarfile.TarInfo]]:
    """Each entry with its tar, since `cat` may have joined several."""
    while True:
        tar = tarfile.TarFile(fileobj=file)
        yield from ((tar, entry) for entry in tar)
        file.seek(tar.offset)
        padding = 0
        while (block := file.read(_BLOCK)) and not block.strip(b"\0"):
            if (padding := padding + _BLOCK) > MAX_PADDING:
                raise DataError(
                    f"{path} is over the limit of {MAX_PADDING >> 20} MB of zeros after the files "
                    "of a tar. If it is whole, unpack it first."
                )
        if not block:
            if not padding:
                log.warning(f"{path} lacks the mark that ends a tar. It may be cut short.")
            return
        if padding and _is_header(block):
            file.seek(file.tell() - _BLOCK)
        elif padding >= 2 * _BLOCK:
            log.warning(f"Skipped what follows the end of {path}, which is no tar or is damaged.")
            return
        else:
            raise tarfile.ReadError(f"no whole header at byte {tar.offset:,}")


def linked_entry(
    entry: tarfile.TarInfo, by_name: dict[str, tarfile.TarInfo]
) -> tarfile.TarInfo | None:
    """The file that an entry is or links to, if the tar has it."""
    for _ in range(_MOST_LINKS):
        if not (entry.issym() or entry.islnk()):
            break
        folder = posixpath.dirname(entry.name) if entry.issym() else ""
        entry = by_name.get(posixpath.normpath(posixpath.join(folder, entry.linkname)), entry)
    return entry if entry.isfile() else None


def _is_header(block: bytes) -> bool:
    try:
        tarfile.TarInfo.frombuf(block, "utf-8", "surrogateescape")
    except tarfile.HeaderError:
        return False
    return True
