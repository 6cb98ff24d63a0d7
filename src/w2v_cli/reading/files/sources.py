"""Opening a user's file, archive member or standard input, as bytes or as text."""

import bz2
import codecs
import functools
import importlib
import io
import lzma
import os
import sys
import tarfile
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePath
from typing import IO, Any, TextIO, cast

from isal import igzip, igzip_lib

from w2v_cli.base.errors import DataError, OptionError
from w2v_cli.base.frames import FramePath
from w2v_cli.base.idle import used
from w2v_cli.base.messages import flag, reason
from w2v_cli.reading.files.kinds import refuse_by_content, refuse_by_name, refuse_download

STDIN = Path("-")
FRAME = ".frame"
"""Stands for the extension of a data frame."""
ON_WINDOWS = sys.platform == "win32"
MAX_LINE = 10_000_000
"""Characters in one line, where a file is read by whole lines."""
MAX_WHOLE = 1 << 30
"""Bytes in a file that must be held whole, such as a PDF."""
_ZSTD = "compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd"


def _open_zstd(raw: IO[bytes]) -> Any:
    """With the window of `zstd --long=31`, which dumps use and the library refuses by default."""
    zstd = importlib.import_module(_ZSTD)
    return zstd.open(raw, options={zstd.DecompressionParameter.window_log_max: 31})


_DECOMPRESSORS: dict[str, Callable[..., Any]] = {
    ".gz": igzip.open,  # three times as fast as `gzip`, on the thread that feeds all the others
    ".bz2": bz2.open,
    ".xz": lzma.open,
    ".zst": _open_zstd,
}
_SHORT_FOR_TAR = {".tgz": ".gz", ".tbz": ".bz2", ".tbz2": ".bz2", ".txz": ".xz", ".tzst": ".zst"}


class NotTextError(DataError):
    """A file's bytes are not text in the encoding that was expected."""


@dataclass(frozen=True)
class Source:
    """One file, archive member or stream."""

    path: str
    """Where the user would look for it; for messages."""
    name: str
    """What to call it as a document."""
    open_raw: Callable[[], AbstractContextManager[IO[bytes]]]
    is_pipe: bool = False
    """It can be read only once."""
    file: Path | None = None
    """Where it lies, unless it is in an archive or is no plain file."""
    frame: Any = field(default=None, compare=False)

    @classmethod
    def of(cls, path: Path, name: str | None = None) -> "Source":
        if path == STDIN:
            return cls("standard input", "stdin", lambda: os.fdopen(os.dup(0), "rb"), True)
        if isinstance(path, FramePath):
            return cls(str(path), str(path), lambda: io.BytesIO(), frame=path.frame)
        file = path if os.path.isfile(path) else None  # noqa: PTH113 (Path's can raise)
        return cls(str(path), name or path.as_posix(), lambda: path.open("rb"), not file, file)

    @functools.cached_property
    def suffix(self) -> str:
        """The extension under any compression, in lower case: `.csv` for `a.CSV.gz`."""
        if self.frame is not None:
            return FRAME
        path = PurePath(self.path.lower())
        if path.suffix in _SHORT_FOR_TAR:
            return ".tar"
        return PurePath(path.stem).suffix if self.is_compressed else path.suffix

    @property
    def is_compressed(self) -> bool:
        return self._last_suffix in _DECOMPRESSORS

    @property
    def _last_suffix(self) -> str:
        suffix = PurePath(self.path).suffix.lower()
        return _SHORT_FOR_TAR.get(suffix, suffix)

    @contextmanager
    def open_bytes(self) -> Iterator[IO[bytes]]:
        """The decompressed bytes. A failure to read them becomes a `DataError`."""
        decompress: Callable[..., Any] = _DECOMPRESSORS.get(self._last_suffix, nullcontext)
        try:
            with self.open_raw() as raw:
                if self.is_compressed:
                    refuse_download(self.path, _peek(raw))
                with decompress(raw) as stream:
                    yield stream
        except BrokenPipeError:
            raise
        except read_errors() as error:
            why = reason(error)
            if self._last_suffix == ".zst" and "not enough memory" in why:
                why = "its window needs up to 2 GB of memory. Unpack it with `zstd -d --long=31`"
            raise DataError(f"Cannot read {self.path}: {why}.") from error

    def peeked(self) -> tuple["Source", str]:
        """The source, which is still whole if it is a pipe, and its first few thousand bytes."""
        if self.is_pipe:
            stream = cast(io.BufferedReader, self.open_raw())
            start, source = stream.peek(4096), replace(self, open_raw=lambda: stream)
        else:
            with self.open_bytes() as opened:
                start, source = opened.read(4096), self
        return source, start.decode("utf-8-sig", "replace").replace("\r\n", "\n")

    def read_bytes(self) -> bytes:
        """All of them, for a format that cannot be read as a stream."""
        whole = io.BytesIO()
        with self.open_bytes() as stream:
            while whole.write(stream.read(1 << 24)):
                if whole.tell() > MAX_WHOLE:
                    raise DataError(
                        f"{self.path} is over the limit of {MAX_WHOLE >> 30} GB for a file of its "
                        "kind. Split it."
                    )
        return whole.getvalue()

    @contextmanager
    def open_text(
        self, encoding: str = "utf-8", longest: int = MAX_LINE, *, declares: bool = False
    ) -> Iterator[TextIO]:
        """The text, with every line ending in `\\n`. A byte-order mark overrules `encoding`.

        So does what a web page or an XML file says of itself, if it `declares` its encoding.
        Reading a whole line refuses one of over `longest` characters, or one that holds NUL.
        """
        from w3lib.encoding import html_body_declared_encoding, read_bom

        refuse_by_name(self.path, self.suffix)
        codec = codec_for(encoding)
        try:
            with self.open_bytes() as stream:
                start = _peek(stream)
                refuse_by_content(self.path, start)
                # UTF-32's mark starts as UTF-16's does, and its own codec reads it.
                marked, mark = (None, None) if "32" in codec else read_bom(start)
                stream.read(len(mark or b""))
                if said := marked or (declares and html_body_declared_encoding(start)):
                    codec = encoding = said
                yield _BoundedText(stream, codec, self, longest)
        except UnicodeError as error:
            raise self.not_text(encoding, self._place_of_error(codec)) from error

    def _place_of_error(self, codec: str) -> str:
        """The line where decoding fails. A text stream reads ahead, and so cannot tell."""
        decode, line = codecs.getincrementaldecoder(codec)().decode, 1
        if not self.is_pipe:
            with self.open_bytes() as stream, suppress(UnicodeError):
                for piece in iter(lambda: stream.readline(1 << 20), b""):
                    line += decode(piece).count("\n")
        return "" if self.is_pipe else f" on line {line}"

    def lines(self, encoding: str = "utf-8", longest: int = MAX_LINE) -> Iterator[str]:
        """Each line with its `\\n`, as soon as it arrives. See `open_text` for what is refused."""
        with self.open_text(encoding, longest) as stream:
            yield from stream

    def not_text(self, encoding: str, place: str = "") -> DataError:
        return NotTextError(
            f"{self.path} is not {encoding} text{place}. If it is text, name its encoding, such "
            f"as {flag.encoding('cp1252')}. If it is binary, leave it out."
        )

    def holds_nul(self) -> DataError:
        return DataError(
            f"{self.path} holds a NUL character. If it is UTF-16, say so with "
            f"{flag.encoding('utf-16-le')}. If it is binary, leave it out. Otherwise remove the "
            "NULs."
        )


class _BoundedText(io.TextIOWrapper):
    """Iterating and `readlines` both call `readline`, so its checks hold for them too."""

    def __init__(self, stream: IO[bytes], codec: str, source: Source, longest: int) -> None:
        super().__init__(stream, codec)
        self._source, self._longest, self._number = source, longest, 0

    def readline(self, size: int = -1, /) -> str:  # type: ignore[override]
        self._number += 1
        if size >= 0:  # the caller has a bound of its own
            return super().readline(size)
        line = super().readline(self._longest + 1)
        if "\0" in line:
            raise self._source.holds_nul()
        if len(line) > self._longest and not line.endswith("\n"):
            raise DataError(
                f"{self._source.path}, line {self._number}: over the limit of "
                f"{self._longest:,} characters for a line. Is it the right file?"
            )
        return line


def codec_for(encoding: str) -> str:
    """Python's name for the user's encoding."""
    used("encoding")
    try:
        "".encode(encoding)  # unlike codecs.lookup, this refuses hex, rot13 and their like
    except (LookupError, ValueError):
        raise OptionError(f"{flag.encoding} {encoding!r} is not an encoding; try cp1252.") from None
    name = codecs.lookup(encoding).name
    return "utf-8-sig" if name == "utf-8" else name


def is_utf8(encoding: str) -> bool:
    return codec_for(encoding) == codec_for("utf-8")


def read_errors(*more: type[Exception]) -> tuple[type[Exception], ...]:
    """What a damaged or unreadable file raises."""
    gzip_error = cast(type[Exception], igzip_lib.IsalError)  # its stub declares an instance
    unpacking = (gzip_error, zlib.error, lzma.LZMAError, zipfile.BadZipFile, tarfile.TarError)
    zstd = (sys.modules[_ZSTD].ZstdError,) if sys.modules.get(_ZSTD) else ()
    return (OSError, EOFError, *unpacking, *zstd, *more)


def _peek(stream: IO[bytes]) -> bytes:
    return cast(io.BufferedReader, stream).peek(512)


def document_name(path: PurePath) -> str:
    """As the user would type it, even if the system keeps it decomposed or in another encoding."""
    name = path.as_posix().encode(errors="surrogateescape").decode(errors="backslashreplace")
    return unicodedata.normalize("NFC", name)


def is_hidden(name: str) -> bool:
    litter = ("__MACOSX", "Thumbs.db", "desktop.ini")
    return name != ".." and (name.startswith((".", "~$")) or name in litter)
