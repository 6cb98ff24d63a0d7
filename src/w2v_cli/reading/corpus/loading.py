"""A corpus's rows and files, gathered in one table of the engine's."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from typing import Any

from w2v_cli.reading.corpus.rows import TableRows
from w2v_cli.reading.tables.engine import Engine
from w2v_cli.reading.tables.typed_cells import is_scaled

_CHARACTERS = 1 << 18
_HELD_BATCHES = 16


class Loaded:
    """Its columns are `text`, `line`, `id`, and k0, k1 and so on for those that were asked for."""

    def __init__(
        self, engine: Engine, columns: Iterable[str], is_lone: bool, is_sorted: bool
    ) -> None:
        self._engine, self._is_lone, self._is_sorted = engine, is_lone, is_sorted
        self.table = ""
        self.kinds = dict.fromkeys(columns, "VARCHAR")
        """A lone table keeps its types, which spares parsing its times again."""
        self._held: list[tuple[str, ...]] = []
        self._starts, self._count = list[int](), 0

    def add_file(self, cells: Iterable[str]) -> None:
        self._starts.append(self._count)
        self._held.append(("", "0", "", *cells))
        self._count += 1

    def add_table(self, table: TableRows, needs_lines: bool) -> None:
        self._starts.append(self._count)
        if self._is_lone:
            self.kinds |= {name: kind for name, kind in table.kinds.items() if is_scaled(kind)}
        with table.attempt():
            if queries := table.queries(needs_lines, scaled=self._is_lone):
                self.flush()
                if self._is_lone and table.typed and len(queries) == 1 and not self._is_sorted:
                    # To choose rows from these, their texts need not be copied first.
                    numbered = f"SELECT *, row_number() OVER () - 1 AS rowid FROM ({queries[0]})"
                    self._insert(numbered, "VIEW")
                else:
                    for query in queries:
                        self._insert(query)
                ((self._count,),) = self._engine.rows(f"SELECT count(*) FROM {self.table}")
                return
        for number, batch in enumerate(in_batches(table.parsed()), 1):
            self._held += [(text, str(line), *cells) for text, line, *cells in batch]
            self._count += len(batch)
            if number % _HELD_BATCHES == 0 or len(self._held) > 100_000:
                self.flush()

    def flush(self) -> int:
        """Returns how many rows there are."""
        if self._held:
            texts = self._engine.texts(*zip(*self._held, strict=True))
            self._insert(f"SELECT * REPLACE (c1::INT AS c1) FROM ({texts})")
            self._held.clear()
        return self._count

    def origin(self, rowid: int) -> tuple[int, int]:
        """The number of a row's source, from 0, and its own number there, from 1."""
        source = bisect_right(self._starts, rowid) - 1
        return source, rowid - self._starts[source] + 1

    def _insert(self, query: str, kind: str = "TABLE") -> None:
        if self.table:
            self._engine.rows(f"INSERT INTO {self.table} {query}")
        else:
            names = ", ".join(["text", "line", "id", *(f"k{n}" for n in range(len(self.kinds)))])
            self.table = self._engine.table(f"FROM ({query}) AS loaded({names})", kind)


def in_batches(rows: Iterable[tuple[Any, ...]]) -> Iterator[list[tuple[Any, ...]]]:
    """Of rows that start with their text."""
    batch, size = [], 0
    for row in rows:
        batch.append(row)
        if (size := size + len(row[0]) + 10) > _CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
