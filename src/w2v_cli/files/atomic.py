"""Writing files so that no failure leaves half of one, or harms the one that was there."""

import os
import secrets
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from w2v_cli.errors import DataError, OptionError, reason
from w2v_cli.files.sources import is_our_output


def check_output(path: Path, inputs: Iterable[Path] = ()) -> None:
    """Raise now if `path` could not be written later, or if writing it would destroy an input."""
    try:
        if path == Path("-") or (path.exists() and not path.is_file()):
            raise OptionError(f"The output {path} must be a plain file. Give a file name.")
        if path.exists() and any(_is_or_holds(given, path) for given in inputs):
            raise OptionError(f"The output {path} is also an input. Write to another path.")
        if not path.resolve().parent.is_dir():
            raise OptionError(f"The output folder {path.parent} does not exist. Create it first.")
        tempfile.TemporaryFile(dir=path.resolve().parent).close()
    except OSError as error:
        raise OptionError(f"Cannot write {path}: {reason(error)}. Choose another path.") from error


def _is_or_holds(given: Path, path: Path) -> bool:
    if given.is_dir():
        return not is_our_output(path) and given.resolve() in path.resolve().parents
    return given.exists() and given.samefile(path)


@contextmanager
def write_atomically(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only once it is whole and on the disk."""
    target = path.resolve()  # a link is written through, not replaced
    partial = target.with_name(f"{_partial_prefix(target)}{secrets.token_hex(4)}")
    try:
        with partial.open("xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            if not target.is_file():
                raise OptionError(f"The output {path} must be a plain file. Give a file name.")
            partial.chmod(target.stat().st_mode)
        partial.replace(target)
    except OSError as error:
        raise DataError(
            f"Cannot write {path}: {reason(error)}. Any earlier file is unchanged. "
            "Free some space, or choose another path."
        ) from error
    finally:
        if os.path.lexists(partial):
            partial.unlink()


def remove_partial_files(path: Path) -> None:
    """Remove what a killed process left of its attempts to write `path`."""
    target = path.resolve()
    for sibling in target.parent.iterdir():
        if sibling.name.startswith(_partial_prefix(target)):
            sibling.unlink(missing_ok=True)


def _partial_prefix(target: Path) -> str:
    return f".{target.name[:200]}.partial-"
