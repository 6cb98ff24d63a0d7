"""Finding and opening users' files: folders, archives, compression and standard input."""

import bz2
import codecs
import gzip
import io
import lzma
import os
import sys
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePath
from typing import IO, Any, TextIO

from w2v_cli.errors import DataError, OptionError, reason

STDIN = Path("-")
_DECOMPRESSORS: dict[str, Callable[..., Any]] = {
    ".gz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
}
_READ_ERRORS = (OSError, EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile)
_NOT_TEXT = {
    suffix: kind
    for kind, suffixes in {
        "a PDF": ".pdf",
        "a word processor's file": ".doc .docx .odt .rtf .pages",
        "a spreadsheet": ".xls .xlsx .ods",
        "an image": ".png .jpg .jpeg .gif .tif .tiff .bmp .webp .svg",
        "a model": ".npz",
    }.items()
    for suffix in suffixes.split()
}


@dataclass(frozen=True)
class Source:
    """One file, archive member or stream."""

    path: str
    """Where the user would look for it; for messages."""
    name: str
    """What to call it as a document."""
    open_raw: Callable[[], IO[bytes]]

    @classmethod
    def of(cls, path: Path, name: str | None = None) -> "Source":
        if path == STDIN:
            return cls(
                "standard input", "stdin", lambda: os.fdopen(os.dup(sys.stdin.fileno()), "rb")
            )
        return cls(str(path), name or path.as_posix(), lambda: path.open("rb"))

    @property
    def suffix(self) -> str:
        """The extension under any compression, in lower case: `.csv` for `a.CSV.gz`."""
        path = PurePath(self.path.lower())
        return PurePath(path.stem).suffix if path.suffix in _DECOMPRESSORS else path.suffix

    @contextmanager
    def open_bytes(self) -> Iterator[IO[bytes]]:
        """The decompressed bytes. A failure to read them becomes a `DataError`."""
        decompress: Callable[..., Any]
        decompress = _DECOMPRESSORS.get(PurePath(self.path).suffix.lower(), nullcontext)
        try:
            with self.open_raw() as raw, decompress(raw) as stream:
                yield stream
        except BrokenPipeError:
            raise
        except _READ_ERRORS as error:
            raise DataError(f"Cannot read {self.path}: {reason(error)}.") from error

    @contextmanager
    def open_text(self, encoding: str = "utf-8") -> Iterator[TextIO]:
        """The text, without a BOM and with every line ending in `\\n`."""
        if kind := _NOT_TEXT.get(self.suffix):
            raise DataError(f"{self.path} is {kind}. Export it as plain text, or leave it out.")
        try:
            with self.open_bytes() as stream:
                yield io.TextIOWrapper(stream, codec_for(encoding))
        except UnicodeError as error:
            raise self.not_text(encoding) from error

    def not_text(self, encoding: str) -> DataError:
        return DataError(
            f"{self.path} is not {encoding} text. If it is text, name its encoding, "
            "such as --encoding cp1252 or --encoding utf-16. If it is binary, leave it out."
        )


def codec_for(encoding: str) -> str:
    """Python's name for the user's encoding."""
    try:
        "".encode(encoding)  # unlike codecs.lookup, this refuses hex, rot13 and their like
    except (LookupError, ValueError):
        raise OptionError(f"--encoding {encoding!r} is not an encoding; try cp1252.") from None
    name = codecs.lookup(encoding).name
    return "utf-8-sig" if name == "utf-8" else name


def find_sources(paths: Sequence[Path]) -> list[Source]:
    """Every file under the paths: as given, and sorted by name within a folder or archive."""
    sources: list[Source] = []
    for path in paths:
        try:
            sources += _sources_under(path, name_from=path if len(paths) == 1 else None)
        except _READ_ERRORS as error:
            culprit = getattr(error, "filename", None) or path
            raise DataError(f"Cannot read {culprit}: {reason(error)}. Check the path.") from error
    if not sources:
        raise DataError(f"There are no files in {', '.join(map(str, paths))}.")
    return sources


def _sources_under(path: Path, name_from: Path | None) -> Iterator[Source]:
    if path == STDIN:
        yield Source.of(path)
    elif path.is_dir():
        for child in sorted(path.iterdir()):
            if not _hidden(child.name):
                yield from _sources_under(child, name_from)
    else:
        path.stat()  # a missing file is reported before any work
        name = path.relative_to(name_from) if name_from and name_from != path else path
        if path.suffix.lower() == ".zip":
            yield from _members(path, PurePath() if name_from == path else name)
        else:
            yield Source.of(path, name.as_posix())


def _members(path: Path, prefix: PurePath) -> Iterator[Source]:
    archive = zipfile.ZipFile(path)
    for member in sorted(archive.infolist(), key=lambda info: PurePath(info.filename)):
        name = PurePath(member.filename)
        if not member.is_dir() and not any(map(_hidden, name.parts)):
            yield Source(
                f"{path}/{name}", (prefix / name).as_posix(), partial(archive.open, member)
            )


def _hidden(name: str) -> bool:
    return name.startswith(".") or name in ("__MACOSX", "Thumbs.db", "desktop.ini")
