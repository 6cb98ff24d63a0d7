"""Token ids on disk, so that memory does not grow with the corpus."""

import os
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from w2v_cli.base.arrays import Ints
from w2v_cli.base.errors import DataError
from w2v_cli.base.messages import reason


class Spill:
    """An int32 array in a temporary file, which the system removes however the process ends."""

    def __init__(self, holds: str = "tokens", bytes_each: int = 4) -> None:
        """The arguments describe the contents, for the message about a full disk."""
        self._holds, self._bytes_each = holds, bytes_each
        self._folder = os.environ.get("TMPDIR") or tempfile.gettempdir()
        self._lock = threading.Lock()
        self.size = 0
        with self._explain_failure():
            self._file = tempfile.TemporaryFile(dir=self._folder, buffering=0)  # noqa: SIM115

    def write(self, ids: Ints, at: int) -> None:
        """Write from index `at` on, over what is there or at the end."""
        data = np.ascontiguousarray(ids, np.int32).data.cast("B")
        with self._lock, self._explain_failure():
            self._file.seek(4 * at)
            while data:
                data = data[self._file.write(data) :]
        self.size = max(self.size, at + len(ids))

    def read(self, start: int, stop: int) -> Ints:
        ids = np.empty(max(0, min(stop, self.size) - start), np.int32)
        self.read_into(ids, start)
        return ids

    def read_into(self, ids: Ints, start: int) -> None:
        room = ids.view(np.uint8).data
        with self._lock:
            self._file.seek(4 * start)
            while room and (count := self._file.readinto(room)):  # one read stops at 2 GB
                room = room[count:]

    def blocks(self, size: int = 1 << 20) -> Iterator[Ints]:
        for start in range(0, self.size, size):
            yield self.read(start, start + size)

    def truncate(self, size: int) -> None:
        self._file.truncate(4 * size)
        self.size = size

    def close(self) -> None:
        self._file.close()

    @contextmanager
    def _explain_failure(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise DataError(
                f"Cannot keep the {self._holds} in {self._folder}: {reason(error)}. They need "
                f"{self._bytes_each} bytes each. Free some space, or set TMPDIR to another folder."
            ) from error
