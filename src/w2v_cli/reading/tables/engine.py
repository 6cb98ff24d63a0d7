"""DuckDB, which reads, filters, sorts and groups tables by the column, beyond memory if need be.

Nothing that a user wrote becomes SQL. Columns go by their places, and values through `value`.
"""

import glob
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import cached_property
from itertools import count
from pathlib import Path
from typing import Any, Self

import numpy as np

from w2v_cli.base.errors import DataError
from w2v_cli.reading.files.sources import Source

_MEMORY, _MOST_MEMORY = 400, 4000
"""Megabytes. The engine holds 2,048 rows at a time, so long texts need more than it starts with."""
_MOST_THREADS = 4  # each takes its own share of that memory
_MOST_ROWS, _CHARACTERS = 60_000, 1 << 20
"""In one batch."""


class EngineError(DataError):
    def __init__(self, cause: str) -> None:
        super().__init__(
            f"Cannot work on the table: {cause}. If the disk is full, set TMPDIR to another folder."
        )
        self.cause = cause


class Engine:
    """DuckDB is imported by the first query. Use it in a `with` block, which frees its files."""

    def __init__(self, threads: int = 1) -> None:
        self._threads, self._memory = min(threads, _MOST_THREADS), _MEMORY
        self._stack, self._numbers = ExitStack(), count()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    def rows(self, sql: str, *parameters: object) -> list[tuple[Any, ...]]:
        """A query that runs out of memory has changed nothing, and is run again with more."""
        try:
            with _explained():
                return list(self._connection.execute(sql, parameters).fetchall())
        except EngineError as error:
            if not error.cause.startswith("Out of Memory") or self._memory == _MOST_MEMORY:
                raise
        self.allow_memory(min(2 * self._memory, _MOST_MEMORY))
        return self.rows(sql, *parameters)

    def allow_memory(self, megabytes: int = _MOST_MEMORY) -> None:
        self._memory = megabytes
        self.rows(f"SET memory_limit = '{megabytes}MB'")

    def batches(self, sql: str) -> Iterator[list[tuple[Any, ...]]]:
        """No other query may come between them."""
        with _explained():
            result, size = self._connection.execute(sql), 8
            while batch := result.fetchmany(size):
                yield batch
                size = _next_size([row[0] for row in batch[:8]], size)

    def slices(self, table: str) -> Iterator[list[list[Any]]]:
        """A table's columns, some rows at a time. That is quicker than a tuple for each row."""
        start, size = 0, 8
        query = f"FROM {table} WHERE rowid >= ? AND rowid < ?"
        while (some := [each.tolist() for each in self.arrays(query, start, start + size)])[0]:
            yield some
            start, size = start + size, _next_size(some[0][:8], size)

    def arrays(self, sql: str, *parameters: object) -> list[Any]:
        with _explained():
            return list(self._connection.execute(sql, parameters).fetchnumpy().values())

    def value(self, value: object) -> str:
        """SQL that stands for the value."""
        self.rows(f"SET VARIABLE {(name := self._name())} = ?", value)
        return f"getvariable('{name}')"

    def table(self, query: str, kind: str = "TABLE") -> str:
        """The name of a new table of the query's rows, whose `rowid` follows their order."""
        self.rows(f"CREATE {kind} {(name := self._name())} AS {query}")
        return name

    def frame(self, frame: object) -> str:
        """The name of a data frame, or of a dict of NumPy arrays, which is read in place."""
        with _explained():
            self._connection.register(name := self._name(), frame)
        return name

    def texts(self, *columns: Sequence[str | None]) -> str:
        """A query of these columns, as c0, c1 and so on."""
        view = self.frame({f"c{n}": np.array(each, object) for n, each in enumerate(columns)})
        return f"SELECT COLUMNS(*)::VARCHAR FROM {view}"

    def file(self, source: Source, encoding: str | None = None, skip: int = 0) -> str:
        """SQL for a plain file of the source's bytes; or of its text in UTF-8, past `skip` lines.

        It has a name of ours, since DuckDB reads some paths as patterns or addresses.
        """
        path = self.new_path()
        if source.file and not (source.is_compressed or encoding):
            with suppress(OSError):  # Windows lets few users make links
                path.symlink_to(source.file.resolve())
        if not path.exists() and encoding:
            with source.open_text(encoding) as text, path.open("w", encoding="utf-8") as copy:
                for _ in range(skip):
                    text.readline()
                shutil.copyfileobj(text, copy)
        elif not path.exists():
            with source.open_bytes() as stream, path.open("wb") as raw:
                shutil.copyfileobj(stream, raw)
        return self.value(glob.escape(str(path)))

    def new_path(self) -> Path:
        return self._folder / self._name()

    def _name(self) -> str:
        return f"x{next(self._numbers)}"

    @cached_property
    def _folder(self) -> Path:
        return Path(self._stack.enter_context(tempfile.TemporaryDirectory(prefix="w2v-"))).resolve()

    @cached_property
    def _connection(self) -> Any:
        import duckdb

        config: dict[str, Any] = {
            "threads": self._threads,
            "async_threads": 0,  # each would reserve 70 MB
            "memory_limit": f"{_MEMORY}MB",
            "temp_directory": str(self._folder / "spill"),
            "autoinstall_known_extensions": False,
            "autoload_known_extensions": False,
            "python_enable_replacements": False,
        }
        connection = self._stack.enter_context(duckdb.connect(config=config))
        return connection.execute("SET enable_progress_bar = false")


def _next_size(texts: list[str], size: int) -> int:
    """Fewer rows are taken at a time where they are long."""
    return min(8 * size, _MOST_ROWS, _CHARACTERS * len(texts) // sum(map(len, texts), 1) + 1)


@contextmanager
def _explained() -> Iterator[None]:
    import duckdb

    try:
        yield
    except (duckdb.Error, RuntimeError, UnicodeError) as error:
        if isinstance(error, duckdb.InterruptException) or str(error) == "Query interrupted":
            raise error.__cause__ or KeyboardInterrupt from None
        raise EngineError(str(error).partition("\n")[0][:200].rstrip(". ")) from error
