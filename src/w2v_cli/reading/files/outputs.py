"""Which files an output may replace: only those of its own kind, and never an input."""

import os
import re
import stat
import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

from w2v_cli.base.errors import DataError, OptionError
from w2v_cli.base.messages import flag, reason
from w2v_cli.base.options import DefaultOutput
from w2v_cli.reading.files.atomic import is_read_only
from w2v_cli.reading.files.finding import expand_pattern, is_our_output, same_file
from w2v_cli.reading.files.sources import STDIN, Source


class FileKind(NamedTuple):
    name: str
    includes: Callable[[Path], object]


def starting_as(name: str, pattern: bytes) -> FileKind:
    """The files whose bytes, under any compression, start with this pattern."""
    return FileKind(name, lambda path: re.match(pattern, start_of(path), re.DOTALL))


def start_of(path: Path) -> bytes:
    try:
        with Source.of(path).open_bytes() as stream:
            return stream.read(1 << 22)
    except DataError:
        return b""


def previous_of(path: Path) -> Path:
    """Where a file is kept when an output that nobody named replaces it."""
    return Path(path.with_suffix(f".previous{path.suffix}"))


def check_output(path: Path, inputs: Iterable[Path] = (), kind: FileKind | None = None) -> None:
    """Raise now if `path` could not be written later, or if writing it would destroy something."""
    try:
        if path == STDIN or (path.exists() and not path.is_file()):
            raise OptionError(f"The output {path} must be a plain file. Give a file name.")
        if path.exists():
            if any(_is_or_holds(file, path) for given in inputs for file in expand_pattern(given)):
                raise OptionError(f"The output {path} is also an input. Write to another path.")
            if is_read_only(path):
                raise OptionError(
                    f"The output {path} is read-only. Make it writable, or write to another path."
                )
            if kind and path.stat().st_size and not kind.includes(path):
                raise OptionError(
                    f"{path} would be replaced, and it is not {kind.name}. Write to another path, "
                    "or remove that file first."
                )
            if isinstance(path, DefaultOutput) and (previous := previous_of(path)).exists():
                if any(_is_or_holds(given, previous) for given in inputs):
                    raise OptionError(
                        f"{path} would be kept as {previous}, which is an input. "
                        f"Name the output with {flag.output}."
                    )
                check_output(previous, (), kind)
        if not path.resolve().parent.is_dir():
            raise OptionError(f"The output folder {path.parent} does not exist. Create it first.")
        tempfile.TemporaryFile(dir=path.resolve().parent).close()
    except OSError as error:
        raise OptionError(f"Cannot write {path}: {reason(error)}. Choose another path.") from error


def _is_or_holds(given: Path, path: Path) -> bool:
    if given == STDIN:
        return _is_standard_input(path)
    if given.is_dir():
        return not is_our_output(path) and given.resolve() in path.resolve().parents
    return given.exists() and same_file(given, path)


def _is_standard_input(path: Path) -> bool:
    """Whether the shell has redirected standard input from this file, as in `< path`."""
    try:
        stream, file = os.fstat(0), path.stat()
    except OSError:  # standard input is closed
        return False
    if stream.st_ino:
        return os.path.samestat(stream, file)
    # Without inodes or a name to compare, the same size and time are the best evidence.
    return stat.S_ISREG(stream.st_mode) and (
        (stream.st_size, stream.st_mtime_ns) == (file.st_size, file.st_mtime_ns)
    )
