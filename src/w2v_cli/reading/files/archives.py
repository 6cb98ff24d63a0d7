"""Zip and tar archives, which are read like folders."""

import posixpath
import stat
import tarfile
import weakref
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import PurePath, PurePosixPath
from typing import IO, Any, NamedTuple, cast

from w2v_cli.base.errors import DataError
from w2v_cli.base.messages import log, reason, some_of
from w2v_cli.reading.files.archive_bytes import (
    MAX_MEMBERS,
    MAX_UNPACKED,
    ArchiveBytes,
    OpenFiles,
    too_large,
)
from w2v_cli.reading.files.kinds import compression_of, refuse_download
from w2v_cli.reading.files.sources import Source, document_name, is_hidden, read_errors

MAX_DEPTH = 2
_ENCRYPTED, _UTF8_NAME = 1, 0x800
"""Flags of a zip's entry."""
MAX_PADDING = 256 << 20
"""Bytes of zeros after a tar's last file."""
_BLOCK = tarfile.BLOCKSIZE
_MOST_LINKS = 40
"""The longest chain of links that is followed, as on Linux."""


class _Member(NamedTuple):
    name: PurePosixPath
    open: Callable[[], Any] | None
    """None for a device, or a link that is not followed."""


class Archives:
    """Lists archives at once, and unpacks each member when it is read."""

    def __init__(self) -> None:
        self._files = OpenFiles()
        self._bytes = self._members = 0
        weakref.finalize(self, self._files.close_all)

    def unpacked(self, source: Source, prefix: PurePath, depth: int = 0) -> Iterator[Source]:
        """An archive's members, sorted by name; or any other source itself."""
        if source.suffix not in (".zip", ".tar"):
            yield source
            return
        if depth == MAX_DEPTH:
            raise DataError(
                f"{source.path} is past the limit of {MAX_DEPTH} archives, one inside the other. "
                "Unpack it first."
            )
        if depth == 0:
            self._bytes = self._members = 0
        for member in self._list(source, depth):
            name = PurePosixPath(prefix.as_posix()) / member.name
            opener = partial(self._open_member, source, member)
            inner = Source(f"{source.path}/{member.name}", document_name(name), opener)
            yield from self.unpacked(inner, name, depth + 1)

    def _list(self, source: Source, depth: int) -> list[_Member]:
        with source.open_bytes() as stream:
            refuse_download(source.path, start := stream.read(512))
        if source.is_pipe:
            raise DataError(
                f"{source.path} is a pipe, and an archive is read twice. Save it first."
            )
        if not start:
            raise DataError(f"{source.path} is empty. Fetch it again, or leave it out.")
        is_zip = source.suffix == ".zip"
        file = ArchiveBytes(source if is_zip else _as_compressed(source, start), depth, self._files)
        file.in_order = not is_zip
        with _explain_damage(source):
            listed = (self._zipped if is_zip else self._tarred)(cast(IO[bytes], file), source)
            shown = [each for each in listed if not any(map(is_hidden, each.name.parts))]
        if skipped := [str(each.name) for each in shown if not each.open]:
            log.warning(
                f"{source.path}: skipped these links or devices: {some_of(skipped)}. To follow "
                "the links, unpack it first."
            )
        stored = [each for each in shown if each.open]
        members = sorted(stored, key=lambda member: member.name.parts)
        file.in_order &= members == stored
        self._files.close(depth)
        return members

    def _zipped(self, file: IO[bytes], source: Source) -> Iterator[_Member]:
        archive = zipfile.ZipFile(file)
        for entry in archive.infolist():
            self._count(source, entry.file_size)
            name = entry.filename.replace("\\", "/")  # as some Windows tools write it
            if not entry.flag_bits & _UTF8_NAME:
                with suppress(UnicodeError):  # Info-ZIP and macOS write UTF-8 without the flag
                    name = name.encode("cp437").decode()
            if stat.S_ISLNK(entry.external_attr >> 16):
                yield _Member(PurePosixPath(name), None)
            elif not name.endswith("/"):
                yield _Member(PurePosixPath(name), partial(_unzip, archive, entry, source))

    def _tarred(self, file: IO[bytes], source: Source) -> Iterator[_Member]:
        entries = []
        for tar, entry in _tar_entries(file, source.path):
            self._count(source, entry.size)
            entries.append((tar, entry))
        by_name = {posixpath.normpath(entry.name): entry for _, entry in entries}
        for tar, entry in entries:
            if not entry.isdir():
                target = _linked_entry(entry, by_name)
                if target and target is not entry:
                    self._count(source, target.size, members=0)
                name = PurePosixPath(entry.name.replace("\\", "/"))
                yield _Member(name, partial(tar.extractfile, target) if target else None)

    def _count(self, source: Source, size: int, members: int = 1) -> None:
        self._bytes, self._members = self._bytes + size, self._members + members
        if self._bytes > MAX_UNPACKED or self._members > MAX_MEMBERS:
            raise too_large(source)

    def _open_member(self, source: Source, member: _Member) -> IO[bytes]:
        """A method, so that the files stay open for as long as any member is in use."""
        assert member.open
        with _explain_damage(source):
            return cast(IO[bytes], member.open())


def _as_compressed(tar: Source, start: bytes) -> Source:
    """`tar czf corpus.tar` compresses, whatever the name says."""
    suffix = compression_of(start)
    return Source(tar.path + suffix, tar.name, tar.open_bytes) if suffix else tar


def _unzip(archive: zipfile.ZipFile, entry: zipfile.ZipInfo, source: Source) -> IO[bytes]:
    if entry.flag_bits & _ENCRYPTED:
        raise DataError(f"{source.path} is encrypted. Unpack it first, with its password.")
    try:
        return archive.open(entry)
    except NotImplementedError as error:
        raise DataError(
            f"{source.path} is compressed in a way that Python does not read, such as Deflate64. "
            "Unpack it first."
        ) from error


@contextmanager
def _explain_damage(source: Source) -> Iterator[None]:
    try:
        yield
    except read_errors(RuntimeError, ValueError, OverflowError, KeyError) as error:
        raise DataError(
            f"{source.path} is cut short, damaged or not a {source.suffix[1:]} archive "
            f"({reason(error).splitlines()[0].rstrip(':')})."
        ) from error


def _tar_entries(file: IO[bytes], path: str) -> Iterator[tuple[tarfile.TarFile, tarfile.TarInfo]]:
    """Each entry with its tar, since `cat` may have joined several.

    `tarfile` alone takes a damaged header or a joined tar for the end.
    """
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


def _linked_entry(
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
