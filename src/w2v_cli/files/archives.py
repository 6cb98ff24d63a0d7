"""Zip and tar archives, which are read like folders."""

import shutil
import tarfile
import tempfile
import weakref
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import PurePath, PurePosixPath
from typing import IO, Any, NamedTuple

from w2v_cli.errors import DataError, reason
from w2v_cli.files.kinds import refuse_download
from w2v_cli.files.sources import Source, document_name, is_hidden, read_errors

MAX_UNPACKED = 64 << 30
MAX_MEMBERS = 1_000_000
MAX_DEPTH = 2


class _Member(NamedTuple):
    name: PurePosixPath
    entry: Any
    """The library's record of it."""


class Archives:
    """Opens archives when their members are read. There may be more than can be open at once."""

    def __init__(self) -> None:
        self._open: dict[int, tuple[Source, Any, ExitStack]] = {}
        """By depth, the archive that was used last."""
        self._bytes = self._members = 0
        weakref.finalize(self, _close_all, self._open)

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
        stored = list(self._list(source, depth))
        members = sorted(stored, key=lambda member: member.name.parts)
        in_order = members == stored
        for member in members:
            name = PurePosixPath(prefix.as_posix()) / member.name
            opener = partial(self._open_member, source, depth, member, in_order)
            inner = Source(f"{source.path}/{member.name}", document_name(name), opener)
            yield from self.unpacked(inner, name, depth + 1)

    def _list(self, source: Source, depth: int) -> Iterator[_Member]:
        with source.open_bytes() as stream:
            refuse_download(source.path, stream.read(512))
        with _explain_damage(source):
            archive = self._opened(source, depth, in_order=True)
            is_zip = isinstance(archive, zipfile.ZipFile)
            for entry in archive.infolist() if is_zip else archive:
                name, size = (
                    (entry.filename, entry.file_size) if is_zip else (entry.name, entry.size)
                )
                self._bytes, self._members = self._bytes + size, self._members + 1
                if self._bytes > MAX_UNPACKED or self._members > MAX_MEMBERS:
                    raise DataError(
                        f"{source.path} is over the limit of {MAX_UNPACKED >> 30} GB or "
                        f"{MAX_MEMBERS:,} files for an archive. Unpack it first."
                    )
                name = name.replace("\\", "/")  # as some Windows tools write it
                is_file = not name.endswith("/") if is_zip else entry.isfile() or entry.islnk()
                if is_file and not any(map(is_hidden, PurePosixPath(name).parts)):
                    yield _Member(PurePosixPath(name), entry)
            if not is_zip:  # the checksum of a compressed tar comes after its last block
                archive.fileobj.read(1 << 24)
        self._open.pop(depth)[2].close()

    def _open_member(
        self, source: Source, depth: int, member: _Member, in_order: bool
    ) -> IO[bytes]:
        if source.suffix == ".zip" and member.entry.flag_bits & 1:
            raise DataError(f"{source.path} is encrypted. Unpack it first, with its password.")
        with _explain_damage(source):
            archive = self._opened(source, depth, in_order)
            extract = archive.open if source.suffix == ".zip" else archive.extractfile
            stream: IO[bytes] = extract(member.entry)
            return stream

    def _opened(self, source: Source, depth: int, in_order: bool) -> Any:
        """Going back in a compressed stream means starting again, so that is done in a copy."""
        if depth in self._open and self._open[depth][0] is source:
            return self._open[depth][1]
        if depth in self._open:
            self._open.pop(depth)[2].close()
        with ExitStack() as stack:
            stream = stack.enter_context(source.open_bytes())
            goes_back = source.suffix == ".zip" or not in_order
            if goes_back and (depth or source.is_compressed):
                copy = stack.enter_context(tempfile.TemporaryFile())
                shutil.copyfileobj(stream, copy)
                copy.seek(0)
                stream = copy
            archive: Any
            if source.suffix == ".zip":
                archive = stack.enter_context(zipfile.ZipFile(stream))
            else:
                archive = stack.enter_context(tarfile.open(fileobj=stream))
            self._open[depth] = source, archive, stack.pop_all()
        return archive


@contextmanager
def _explain_damage(source: Source) -> Iterator[None]:
    try:
        yield
    except read_errors(RuntimeError, ValueError, OverflowError, KeyError) as error:
        raise DataError(
            f"{source.path} is cut short, damaged or not a {source.suffix[1:]} archive "
            f"({reason(error).splitlines()[0].rstrip(':')})."
        ) from error


def _close_all(opened: dict[int, tuple[Source, Any, ExitStack]]) -> None:
    for _, _, stack in opened.values():
        stack.close()
