"""An archive's bytes, to be read in any order at a cost that follows their number."""

import io
import os
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import IO

from w2v_cli.base.errors import DataError
from w2v_cli.base.messages import reason
from w2v_cli.reading.files.sources import Source

MAX_UNPACKED = 64 << 30
MAX_MEMBERS = 1_000_000
_MOST_PASSES = 3
"""A compressed archive that is begun more often than this gets an unpacked copy that stays."""


class OpenFiles:
    """What the archives of a corpus share, since there may be more than can be open at once."""

    def __init__(self) -> None:
        self.by_depth: dict[int, tuple[ArchiveBytes, ExitStack]] = {}
        """The one archive that is open at each depth."""
        self._copies: dict[int, IO[bytes]] = {}

    def close(self, depth: int) -> None:
        if depth in self.by_depth:
            self.by_depth.pop(depth)[1].close()

    def close_all(self) -> None:
        for depth in list(self.by_depth):
            self.close(depth)
        for file in self._copies.values():
            file.close()

    def copies(self, depth: int) -> IO[bytes]:
        """A temporary file for the copies that stay, one after another."""
        if depth not in self._copies:
            self._copies[depth] = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115
        return self._copies[depth]


class ArchiveBytes(io.RawIOBase):
    """A file for `zipfile` and `tarfile` that opens its source again whenever it must.

    Going back in a compressed stream means starting again, so that is done in a copy.
    """

    def __init__(self, source: Source, depth: int, files: OpenFiles) -> None:
        self._source, self._depth, self._files = source, depth, files
        self._is_packed = depth > 0 or source.is_compressed
        self._stream: IO[bytes] = io.BytesIO()
        self._must_restart = False
        """Whether the open stream cannot go back."""
        self._position = self._passes = 0
        self._kept: range | None = None
        """Its place among the copies that stay."""
        self._last: tuple[int, bytes] = 0, b""
        """The last short read and its position, so that a tar's header can be read twice."""
        self.in_order = True
        """Set to False when reading is known to go back and forth."""

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        if whence == os.SEEK_END:
            stream = self._opened()
            offset += stream.seek(0, os.SEEK_END) if self._kept is None else len(self._kept)
        elif whence == os.SEEK_CUR:
            offset += self._position
        if offset < 0:
            raise OSError("a position before the start of the file")
        self._position = offset
        return offset

    def read(self, size: int = -1) -> bytes:
        start, data = self._last
        if (start, len(data)) != (self._position, size):
            stream, start = self._opened(), self._position
            if self._kept is not None:
                wanted = self._kept[start:] if size < 0 else self._kept[start : start + size]
                start, size = wanted.start, len(wanted)
            stream.seek(start)
            data = stream.read(size)
            self._last = self._position, data[:512]
        self._position += len(data)
        return data

    def _opened(self) -> IO[bytes]:
        if self._kept is not None:
            return self._stream
        is_open = self._files.by_depth.get(self._depth, [None])[0] is self
        if is_open and not (self._must_restart and self._position < self._stream.tell()):
            return self._stream
        self._files.close(self._depth)
        self._passes += 1
        with ExitStack() as stack:
            stream = stack.enter_context(self._source.open_bytes())
            if self._is_packed and self._passes > _MOST_PASSES:
                with self._explain_no_room():
                    self._stream = self._files.copies(self._depth)
                self._kept = self._append(stream, self._stream)
                return self._stream
            self._stream, self._must_restart = stream, self._is_packed and self.in_order
            if self._is_packed and not self.in_order:
                with self._explain_no_room():
                    self._stream = stack.enter_context(tempfile.TemporaryFile(buffering=0))
                self._append(stream, self._stream)
            self._files.by_depth[self._depth] = self, stack.pop_all()
        return self._stream

    def _append(self, stream: IO[bytes], copy: IO[bytes]) -> range:
        start = copy.seek(0, os.SEEK_END)
        while block := stream.read(1 << 20):
            if copy.tell() - start > MAX_UNPACKED:
                raise too_large(self._source)
            with self._explain_no_room():
                while block:
                    block = block[copy.write(block) :]
        return range(start, copy.tell())

    @contextmanager
    def _explain_no_room(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise DataError(
                f"Cannot unpack {self._source.path} in the temporary folder: {reason(error)}. "
                "Free some space, or set TMPDIR to another folder."
            ) from error


def too_large(archive: Source) -> DataError:
    return DataError(
        f"{archive.path} is over the limit of {MAX_UNPACKED >> 30} GB or {MAX_MEMBERS:,} files for "
        "an archive. Unpack it first."
    )
