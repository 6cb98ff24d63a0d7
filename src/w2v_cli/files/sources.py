"""Finding and opening users' files: folders, archives, compression and standard input."""

import bz2
import codecs
import glob
import gzip
import io
import logging
import lzma
import os
import stat
import sys
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from functools import lru_cache, partial
from pathlib import Path, PurePath, PurePosixPath
from typing import IO, Any, TextIO, cast

from w2v_cli.errors import DataError, OptionError, reason
from w2v_cli.files.kinds import refuse_by_content, refuse_by_name

log = logging.getLogger(__name__)
STDIN = Path("-")
ON_WINDOWS = sys.platform == "win32"
MAX_LINE = 10_000_000
"""Characters in one line, where a file is read by whole lines."""
_DECOMPRESSORS: dict[str, Callable[..., Any]] = {
    ".gz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
}
_READ_ERRORS = (OSError, EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile)
_ZIP_ERRORS = (RuntimeError, ValueError, OverflowError)  # for an unknown method, or for damage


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
            return cls("standard input", "stdin", lambda: os.fdopen(os.dup(0), "rb"))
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
    def open_text(self, encoding: str = "utf-8", longest: int = MAX_LINE) -> Iterator[TextIO]:
        """The text, without a BOM and with every line ending in `\\n`.

        Reading a whole line refuses one of over `longest` characters, or one that holds NUL.
        """
        refuse_by_name(self.path, self.suffix)
        try:
            with self.open_bytes() as stream:
                refuse_by_content(self.path, cast(io.BufferedReader, stream).peek(512))
                yield _BoundedText(stream, codec_for(encoding), self, longest)
        except UnicodeError as error:
            raise self.not_text(encoding) from error

    def lines(self, encoding: str = "utf-8", longest: int = MAX_LINE) -> Iterator[str]:
        """Each line with its `\\n`, as soon as it arrives. See `open_text` for what is refused."""
        with self.open_text(encoding, longest) as stream:
            yield from stream

    def not_text(self, encoding: str) -> DataError:
        return DataError(
            f"{self.path} is not {encoding} text. If it is text, name its encoding, "
            "such as --encoding cp1252 or --encoding utf-16. If it is binary, leave it out."
        )

    def holds_nul(self) -> DataError:
        return DataError(
            f"{self.path} holds a NUL character. If it is UTF-16, say so with --encoding "
            "utf-16-le. If it is binary, leave it out. Otherwise remove the NULs."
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
    try:
        "".encode(encoding)  # unlike codecs.lookup, this refuses hex, rot13 and their like
    except (LookupError, ValueError):
        raise OptionError(f"--encoding {encoding!r} is not an encoding; try cp1252.") from None
    name = codecs.lookup(encoding).name
    return "utf-8-sig" if name == "utf-8" else name


def find_sources(paths: Sequence[Path]) -> list[Source]:
    """Every file under the paths: as given, and sorted by name within a folder or archive."""
    sources: list[Source] = []
    open_zip = lru_cache(maxsize=1)(zipfile.ZipFile)  # there may be more than can be open at once
    paths = [match for path in paths for match in expand_pattern(path)]
    for path in paths:
        try:
            for file in [path] if path == STDIN else _files_under(path, ()):
                name = file.relative_to(path) if len(paths) == 1 else file
                if file.suffix.lower() == ".zip":
                    sources += _members(file, name, open_zip)
                else:
                    sources.append(Source.of(file, _document_name(name if name.name else file)))
        except OSError as error:
            culprit = error.filename or path
            raise DataError(f"Cannot read {culprit}: {reason(error)}. Check the path.") from error
    if not sources:
        raise DataError(f"There are no files in {', '.join(map(str, paths))}.")
    return sources


def expand_pattern(path: Path) -> list[Path]:
    """The files that a pattern such as `*.txt` matches, on Windows, whose shells leave that to us.

    Elsewhere, and for a path that exists as typed or matches nothing, it is the path itself.
    """
    if not ON_WINDOWS or os.path.lexists(path):
        return [path]
    matches = map(Path, glob.glob(str(path)))  # noqa: PTH207 (Path.glob refuses absolute patterns)
    return sorted(matches, key=lambda match: match.parts) or [path]


def same_file(one: Path, other: Path) -> bool:
    """Some network and cloud drives give every file the inode 0. There the paths must decide."""
    first, second = one.stat(), other.stat()
    if first.st_ino and second.st_ino:
        return os.path.samestat(first, second)
    return one.resolve() == other.resolve()


def is_our_output(path: Path) -> bool:
    """Models and checkpoints in a corpus folder are skipped, so a run can write its model there."""
    return path.suffix.lower() in (".npz", ".checkpoint")


def _files_under(path: Path, above: tuple[Path, ...]) -> Iterator[Path]:
    """`above` holds the folders that led here, so that a link back to one is not followed."""
    status = path.stat()  # a missing file is reported before any work
    if not stat.S_ISDIR(status.st_mode):
        if above and not stat.S_ISREG(status.st_mode):
            log.warning(f"Skipped {path}, which is a pipe, a socket or a device.")
        else:
            yield path
    elif any(same_file(path, folder) for folder in above):
        log.warning(f"Skipped {path}, which links to a folder that holds it.")
    else:
        for child in sorted(path.iterdir(), key=lambda child: child.name):
            if is_our_output(child) and child.is_file():
                log.info(f"Skipped {child}, which is a model or a checkpoint.")
            elif not _hidden(child.name):
                yield from _files_under(child, (*above, path))


def _members(
    path: Path, prefix: PurePath, open_zip: Callable[[Path], zipfile.ZipFile]
) -> Iterator[Source]:
    def open_member(member: zipfile.ZipInfo) -> IO[bytes]:
        if member.flag_bits & 1:
            raise DataError(f"{path} is encrypted. Unpack it first, with its password.")
        try:
            return open_zip(path).open(member)
        except _ZIP_ERRORS as error:
            raise DataError(f"Cannot read {path}: {reason(error)}. Unpack it first.") from error

    try:
        members = open_zip(path).infolist()
    except (zipfile.BadZipFile, *_ZIP_ERRORS) as error:
        raise DataError(f"{path} is cut short, damaged or not a zip archive.") from error
    # Some Windows tools write backslashes. Paths of Windows' own kind would sort without case.
    named = [(member.filename.replace("\\", "/"), member) for member in members]
    for filename, member in sorted(named, key=lambda pair: PurePosixPath(pair[0]).parts):
        name = PurePosixPath(filename)
        if not filename.endswith("/") and not any(map(_hidden, name.parts)):
            opener = partial(open_member, member)
            yield Source(
                f"{path}/{name}", _document_name(PurePosixPath(prefix.as_posix()) / name), opener
            )


def _document_name(path: PurePath) -> str:
    """As the user would type it, even if the system keeps it decomposed or in another encoding."""
    name = path.as_posix().encode(errors="surrogateescape").decode(errors="backslashreplace")
    return unicodedata.normalize("NFC", name)


def _hidden(name: str) -> bool:
    litter = ("__MACOSX", "Thumbs.db", "desktop.ini")
    return name != ".." and (name.startswith((".", "~$")) or name in litter)
