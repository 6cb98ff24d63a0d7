"""Checking a mapped archive's bytes against the CRC-32s that were saved with them."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from w2v_cli.errors import DataError


class StoredMember(NamedTuple):
    name: str
    content: memoryview
    crc: int


@dataclass(frozen=True, eq=False)
class Checksums:
    """These look at the mapped bytes, so they hold after the file is replaced or deleted."""

    path: Path
    """Used only in the message."""
    members: Sequence[StoredMember] = ()
    known_damage: Sequence[str] = ()
    """The names of members that failed before this object was pickled."""

    def verify(self) -> None:
        """Read every member, and raise if one has changed since it was saved."""
        if damaged := self._damaged():
            raise damaged_model(self.path, f"wrong checksum for {', '.join(damaged)}")

    def _damaged(self) -> list[str]:
        failed = [name for name, content, crc in self.members if zlib.crc32(content) != crc]
        return [*self.known_damage, *failed]

    def __reduce__(self) -> tuple[Any, ...]:
        """A memory map cannot be pickled, so it is checked now and the copy keeps the result."""
        return Checksums, (self.path, (), self._damaged())


def damaged_model(path: Path, cause: str) -> DataError:
    return DataError(
        f"{path} is cut short, damaged or not a w2v model ({cause}). Copy or make it again."
    )
