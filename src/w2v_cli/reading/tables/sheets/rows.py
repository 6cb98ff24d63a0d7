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
from typing import IO, Any

from w2v_cli.base.errors import DataError
from w2v_cli.base.extras import import_extra
from w2v_cli.base.messages import log, some_of
from w2v_cli.reading.files.kinds import refuse_download
from w2v_cli.reading.files.sources import Source
from w2v_cli.reading.tables.delimited import TITLE_LINES, HeaderTest, Row, trimmed_rows
from w2v_cli.reading.tables.sheets import server
from w2v_cli.reading.tables.sheets.details import XLS_SIGNATURE

_SMALL_FILE = 1 << 20


def sheet_rows(
    source: Source, is_header: HeaderTest | None, goes_on: bool = False
) -> Iterator[Row]:
    """The rows of the first sheet that has the header, or else of the first that has any.

    If it `goes_on`, the rows of each later sheet with the same header follow.
    """
    path, data = source.path, source.read_bytes()
    refuse_download(path, data[:512])
    import_extra("python_calamine", "documents", path)
    if data.startswith(XLS_SIGNATURE):
        import_extra("xlrd", "documents", path)
    with _reader(keep=len(data) < _SMALL_FILE) as reader:
        reader.tell((data, TITLE_LINES))
        tops = {name: top for name, top in reader.answer(path) if top}
        found = {
            name: [row for row in top if is_header and is_header(row[1])]
            for name, top in tops.items()
        }
        headers = {name: (found[name] or tops[name])[0] for name in tops}
        first = next(filter(found.get, headers), next(iter(headers), ""))
        names = {name: "\t".join(cells).rstrip() for name, (_, cells) in headers.items()}
        chosen = [
            name for name in headers if name == first or (goes_on and names[name] == names[first])
        ]
        others = [name for name in headers if name not in chosen]
        if goes_on and (unlike := next(filter(found.get, others), None)):
            raise DataError(
                f"{path}: the sheets {first!r} and {unlike!r} have different columns. "
                "Save each as a file of its own."
            )
        if others:
            log.warning(
                f"{path}: read the sheet {first!r}, and not {', '.join(map(repr, others))}. "
                "To read another, save it as a file of its own."
            )
        reader.tell({name: headers[name][0] if found[name] else 0 for name in chosen})
        for name in chosen:
            if lacking := list(reader.answer(path)):
                log.warning(
                    f"{path}: cells with an error, or with a formula but no saved value, count as "
                    f"empty: {some_of(lacking)}. Open it in a spreadsheet program, mend any "
                    "errors, and save it."
                )
            below = (
                row for row in reader.answer(path) if name == first or row[0] > headers[name][0]
            )
            yield from trimmed_rows(_with_gaps(below), path)


def _with_gaps(rows: Iterator[tuple[int, list[str]]]) -> Iterator[tuple[int, list[str]]]:
    """The empty rows between the others, as CSV has them: a separator and nothing else."""
    last = 0
    for line, cells in rows:
        yield from ((empty, ["", ""]) for empty in range(last + 1, line) if last)
        yield (last := line), cells


class _Reader(subprocess.Popen[bytes]):
    """The process that runs `server.py`."""

    stdin: IO[bytes]
    stdout: IO[bytes]

    def __init__(self) -> None:
        super().__init__(
            [sys.executable, "-P", "-m", server.__name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))},
        )

    def tell(self, message: object) -> None:
        with suppress(OSError):  # if it has ended, `answer` says why
            pickle.dump(message, self.stdin)
            self.stdin.flush()

    def answer(self, path: str) -> Iterator[Any]:
        try:
            while isinstance(answer := pickle.load(self.stdout), list):
                yield from answer
        except (OSError, EOFError, pickle.UnpicklingError):
            with suppress(OSError):
                self.stdin.close()
            self.stdout.close()
            # Python ends with 1 on an error of its own, such as a failed import.
            is_aborted = self.wait() != 1
            answer = server.out_of_memory() if is_aborted else f"{sys.executable} failed to run."
        if answer:
            raise DataError(f"Cannot read {path} as a spreadsheet: {answer}")

    def close(self) -> None:
        with suppress(OSError), self:
            self.kill()


_idle: dict[int, _Reader] = {}
"""Starting a reader takes longer than a small file does. By process id, since forks inherit it."""


@contextmanager
def _reader(keep: bool) -> Iterator[_Reader]:
    idle = _idle.pop(os.getpid(), None)
    reader = idle if idle and idle.poll() is None else _Reader()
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
