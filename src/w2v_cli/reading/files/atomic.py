"""Writing files so that no failure leaves half of one, or harms the one that was there."""

import functools
import os
import secrets
import stat
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import BinaryIO

from w2v_cli.base.errors import DataError, OptionError
from w2v_cli.base.messages import log, reason


def is_read_only(path: Path) -> bool:
    """The mode counts too, because the system lets the superuser write to any file."""
    return not path.stat().st_mode & 0o222 or not os.access(path, os.W_OK)


@contextmanager
def write_atomically(
    path: Path, *, keep_as: Path | None = None, as_private_as: Path | None = None
) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only once it is whole and on the disk.

    The earlier file is removed, or moved to `keep_as`. If the new one is whole but cannot take its
    place, it is kept under another name, which the error gives.
    """
    target = path.resolve()  # a link is written through, not replaced
    with _explaining_failure(path), _partial_file(target, as_private_as) as (partial, file):
        yield file
        _finish(file, target)
        try:
            _replace({target: partial}, {target: keep_as} if keep_as else {})
        except OSError as error:
            if not partial.exists():
                raise
            raise DataError(
                f"{_failure(path, error)} The new one is kept as {_keep(partial, target)}. Rename "
                f"it once {path.name} is writable and no program has it open."
            ) from error
    if keep_as:
        log.info(f"Kept the earlier {path} as {keep_as}.")


@contextmanager
def write_together(*paths: Path) -> Iterator[list[BinaryIO]]:
    """Like `write_atomically`, for files that belong together. All are replaced, or none is."""
    targets = [path.resolve() for path in paths]
    with _explaining_failure(paths[0]), ExitStack() as stack:
        opened = {target: stack.enter_context(_partial_file(target)) for target in targets}
        yield [file for _, file in opened.values()]
        for target, (_, file) in opened.items():
            _finish(file, target)
        aside = {target: _partial_name(target) for target in targets if target.exists()}
        _replace({target: partial for target, (partial, _) in opened.items()}, aside)
        for earlier in aside.values():
            earlier.unlink()


@contextmanager
def _partial_file(target: Path, mode_of: Path | None = None) -> Iterator[tuple[Path, BinaryIO]]:
    """It has its mode before it has any content, so that a private file is private throughout."""
    partial, like = _partial_name(target), mode_of if mode_of and mode_of.exists() else target
    mode = like.stat().st_mode & 0o777 | stat.S_IWUSR if like.exists() else None
    try:
        opener = functools.partial(os.open, mode=mode or 0o666)
        with open(partial, "xb", opener=opener) as file:
            with suppress(OSError):  # some drives have no modes
                if mode:
                    partial.chmod(mode)
            yield partial, file
    finally:
        if os.path.lexists(partial):
            partial.unlink()


def _finish(file: BinaryIO, target: Path) -> None:
    file.flush()
    os.fsync(file.fileno())
    file.close()
    if target.exists() and not target.is_file():
        raise OptionError(f"The output {target} must be a plain file. Give a file name.")


def _replace(finished: Mapping[Path, Path], aside: Mapping[Path, Path]) -> None:
    """Give each target its finished file, having moved some `aside`. A failure undoes it all."""
    if any(target.exists() and is_read_only(target) for target in finished):
        raise PermissionError("it is read-only")  # renaming needs only the folder's permission
    with ExitStack() as undo:
        for source, destination in (*aside.items(), *((new, old) for old, new in finished.items())):
            source.replace(destination)
            if aside or len(finished) > 1:
                undo.callback(destination.replace, source)
        undo.pop_all()


@contextmanager
def _explaining_failure(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        remedy = "Free some space, or choose another path."
        raise DataError(f"{_failure(path, error)} {remedy}") from error


def _failure(path: Path, error: OSError) -> str:
    return f"Cannot write {path}: {reason(error).rstrip('.')}. Any earlier file is unchanged."


def _keep(finished: Path, target: Path) -> Path:
    """Give the file a visible name with the same extension, and return that."""
    names = (target.with_name(f"new-{number}-{target.name[-200:]}") for number in count(1))
    return finished.rename(next(name for name in names if not os.path.lexists(name)))


def remove_partial_files(path: Path) -> None:
    """Remove what a killed process left of its attempts to write `path`."""
    target = path.resolve()
    for sibling in target.parent.iterdir():
        if sibling.name.startswith(_partial_prefix(target)):
            sibling.unlink(missing_ok=True)


def _partial_name(target: Path) -> Path:
    return target.with_name(f"{_partial_prefix(target)}{secrets.token_hex(4)}")


def _partial_prefix(target: Path) -> str:
    return f".{target.name[:200]}.partial-"
