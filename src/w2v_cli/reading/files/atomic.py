"""Writing files so that no failure leaves half of one, or harms the one that was there."""

import os
import secrets
import stat
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import BinaryIO

from w2v_cli.base.errors import DataError, OptionError
from w2v_cli.base.messages import reason
from w2v_cli.reading.files.finding import expand_pattern, is_our_output, same_file
from w2v_cli.reading.files.sources import STDIN


def check_output(path: Path, inputs: Iterable[Path] = ()) -> None:
    """Raise now if `path` could not be written later, or if writing it would destroy an input."""
    try:
        if path == STDIN or (path.exists() and not path.is_file()):
            raise OptionError(f"The output {path} must be a plain file. Give a file name.")
        if path.exists():
            if any(_is_or_holds(file, path) for given in inputs for file in expand_pattern(given)):
                raise OptionError(f"The output {path} is also an input. Write to another path.")
            if _is_read_only(path):
                raise OptionError(
                    f"The output {path} is read-only. Make it writable, or write to another path."
                )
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


def _is_read_only(path: Path) -> bool:
    """The mode counts too, because the system lets the superuser write to any file."""
    return not path.stat().st_mode & 0o222 or not os.access(path, os.W_OK)


@contextmanager
def write_atomically(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only once it is whole and on the disk.

    If it is whole but cannot take that place, it is kept under another name, which the error gives.
    """
    target = path.resolve()  # a link is written through, not replaced
    partial = target.with_name(f"{_partial_prefix(target)}{secrets.token_hex(4)}")
    whole = False
    try:
        with partial.open("xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if target.exists() and not target.is_file():
            raise OptionError(f"The output {path} must be a plain file. Give a file name.")
        whole = True
        _replace(target, partial)
    except OSError as error:
        failure = (
            f"Cannot write {path}: {reason(error).rstrip('.')}. Any earlier file is unchanged."
        )
        if whole and partial.exists():
            raise DataError(
                f"{failure} The new one is kept as {_keep(partial, target)}. Rename it once "
                f"{path.name} is writable and no program has it open."
            ) from error
        raise DataError(f"{failure} Free some space, or choose another path.") from error
    finally:
        if not whole and os.path.lexists(partial):
            partial.unlink()


def _replace(target: Path, finished: Path) -> None:
    if target.exists():
        if _is_read_only(target):  # renaming needs only the folder's permission
            raise PermissionError("it is read-only")
        with suppress(OSError):  # some drives have no modes
            finished.chmod(target.stat().st_mode)
    finished.replace(target)


def _keep(finished: Path, target: Path) -> Path:
    """Give the file a visible name with the same extension, and return where it now is."""
    names = (target.with_name(f"new-{number}-{target.name[-200:]}") for number in count(1))
    try:
        return finished.rename(next(name for name in names if not os.path.lexists(name)))
    except OSError:
        return finished


def remove_partial_files(path: Path) -> None:
    """Remove what a killed process left of its attempts to write `path`."""
    target = path.resolve()
    for sibling in target.parent.iterdir():
        if sibling.name.startswith(_partial_prefix(target)):
            sibling.unlink(missing_ok=True)


def _partial_prefix(target: Path) -> str:
    return f".{target.name[:200]}.partial-"
