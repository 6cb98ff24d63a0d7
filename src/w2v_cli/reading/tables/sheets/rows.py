"""The rows of a spreadsheet, which are fetched from a process of its own.

calamine makes room for every cell up to the last, copies a shared string into each cell, and
aborts its process when memory runs out. A small file can cause that.
"""

import atexit
import os
import pickle
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from w2v_cli.base.errors import DataError
from w2v_cli.base.extras import import_extra
from w2v_cli.base.messages import log, some_of
from w2v_cli.reading.files.kinds import refuse_download
from w2v_cli.reading.files.sources import Source
from w2v_cli.reading.tables.delimited import TITLE_LINES, HeaderTest, Row, trimmed_rows
from w2v_cli.reading.tables.sheets import server
from w2v_cli.reading.tables.sheets.details import XLS_SIGNATURE

_SMALL_FILE = 1 << 20


def sheet_rows(source: Source, is_header: HeaderTest | None) -> Iterator[Row]:
    """The rows of the first sheet that has the header, or else of the first that has any."""
    path, data = source.path, source.read_bytes()
    refuse_download(path, data[:512])
    import_extra("python_calamine", "documents", path)
    if data.startswith(XLS_SIGNATURE):
        import_extra("xlrd", "documents", path)
    with _reader(keep=len(data) < _SMALL_FILE) as reader:
        headers = {
            name: next((line for line, cells in top if is_header and is_header(cells)), 0)
            for name, top in reader.ask(path, "open", data, TITLE_LINES)
        }
        if not headers:
            return
        chosen = next(filter(headers.get, headers), next(iter(headers)))
        if others := [repr(name) for name in headers if name != chosen]:
            log.warning(
                f"{path}: read the sheet {chosen!r}, and not {', '.join(others)}. "
                "To read another, save it as a file of its own."
            )
        if lacking := list(reader.ask(path, "choose", chosen)):
            log.warning(
                f"{path}: cells with an error, or with a formula but no saved value, count as "
                f"empty: {some_of(lacking)}. Open it in a spreadsheet program, mend any errors, "
                "and save it."
            )
        yield from trimmed_rows(_with_gaps(reader.ask(path, "rows", headers[chosen])), path)


def _with_gaps(rows: Iterator[tuple[int, list[str]]]) -> Iterator[tuple[int, list[str]]]:
    """The empty rows between the others, as CSV has them: a separator and nothing else."""
    last = 0
    for line, cells in rows:
        yield from ((empty, ["", ""]) for empty in range(last + 1, line) if last)
        yield (last := line), cells


class _Reader:
    """The process that runs `server.py`."""

    def __init__(self) -> None:
        self._process: Any = subprocess.Popen(
            [sys.executable, "-P", "-m", server.__name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))},
        )

    def ask(self, path: str, method: str, *arguments: object) -> Iterator[Any]:
        """What that method of `Workbook` yields there."""
        try:
            pickle.dump((method, arguments), self._process.stdin)
            self._process.stdin.flush()
            while isinstance(answer := pickle.load(self._process.stdout), list):
                yield from answer
        except (OSError, EOFError, pickle.UnpicklingError):
            with suppress(OSError):
                self._process.stdin.close()
            self._process.stdout.close()
            # Python ends with 1 on an error of its own, such as a failed import.
            is_aborted = self._process.wait() != 1
            answer = server.out_of_memory() if is_aborted else f"{sys.executable} failed to run."
        if answer:
            raise DataError(f"Cannot read {path} as a spreadsheet: {answer}")

    @property
    def is_running(self) -> bool:
        return self._process.poll() is None

    def close(self) -> None:
        with suppress(OSError), self._process:
            self._process.kill()


_idle: dict[int, _Reader] = {}
"""Starting a reader takes longer than a small file does. By process id, since forks inherit it."""


@contextmanager
def _reader(keep: bool) -> Iterator[_Reader]:
    idle = _idle.pop(os.getpid(), None)
    reader = idle if idle and idle.is_running else _Reader()
    is_kept = False
    try:
        yield reader
        is_kept = keep and _idle.setdefault(os.getpid(), reader) is reader
    finally:
        if not is_kept:
            reader.close()


@atexit.register
def _close_idle() -> None:
    if reader := _idle.pop(os.getpid(), None):
        reader.close()
