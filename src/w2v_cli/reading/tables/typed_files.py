"""Parquet files and data frames, whose columns have types."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from types import SimpleNamespace
from typing import Any

from w2v_cli.base.errors import DataError
from w2v_cli.reading.files.kinds import refuse_download
from w2v_cli.reading.files.sources import FRAME, Source
from w2v_cli.reading.tables.delimited import TITLE_LINES
from w2v_cli.reading.tables.engine import Engine, EngineError
from w2v_cli.reading.tables.typed_cells import sql_as_text

SPREADSHEETS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
PARQUET = (".parquet", ".pq")
TYPED = (*PARQUET, FRAME)
_LONG_ROW = 30_000


class TypedTable:
    """`scan` is SQL for its rows, and `columns` has each one's SQL and type, as in the `header`."""

    def __init__(self, engine: Engine, source: Source) -> None:
        self._engine, self._source = engine, source
        self.index: str | None = None
        """The column that a pandas frame's index has become."""
        with self.explaining():
            scan, index, zones = self._parquet() if source.frame is None else self._frame()
            described = engine.rows(f"DESCRIBE FROM {scan}")
        if any("ZONE" in kind for _, kind, *_ in described):
            for zone in ("UTC", *zones[:1]):  # so that a time is read on its own clock
                with suppress(EngineError):
                    engine.rows("SET TimeZone = ?", zone)
        self.scan = f"{scan} AS scanned({', '.join(f'c{n}' for n in range(len(described)))})"
        # pandas stores its index last, but shows it first.
        order = sorted(enumerate(described), key=lambda each: each[1][0] not in index)
        self.header = [each[0].replace("__index_level_0__", "index") for _, each in order]
        self.columns = [(f"c{at}", each[1]) for at, each in order]

    def cells(self) -> Iterator[list[str]]:
        """The header, and then every row. The first are read apart, since they may be enough."""
        yield self.header
        texts = (f"coalesce({sql_as_text(*each) or 'NULL'}, '')" for each in self.columns)
        query = f"SELECT {', '.join(texts)} FROM (FROM {self.scan} {{}} {2 * TITLE_LINES})"
        with self.explaining():
            yield from map(list, self._engine.rows(query.replace("{}", "LIMIT")))
            for batch in self._engine.batches(query.replace("{}", "OFFSET")):
                yield from map(list, batch)

    def scans(self, length: float) -> list[str]:
        """`scan` in parts, if rows have this `length`. The engine would copy 2,048 at a time."""
        if length < _LONG_ROW or self._source.frame is not None:
            return [self.scan]
        self._engine.rows("SET memory_limit = '4GB'")  # a page is unpacked whole
        ((rows,),) = self._engine.rows(f"SELECT count(*) FROM {self.scan}")
        step = int(2048 * _LONG_ROW / length) + 1
        return [
            f"{self.scan} WHERE file_row_number BETWEEN {n} AND {n + step - 1}"
            for n in range(0, rows, step)
        ]

    @contextmanager
    def explaining(self) -> Iterator[None]:
        try:
            yield
        except EngineError as error:
            if self._source.frame is not None:
                raise DataError(f"Cannot read {self._source.path}: {error.cause}.") from error
            raise DataError(
                f"Cannot read {self._source.path} as Parquet: {error.cause}. Is it whole, rightly "
                "named and free of a password?"
            ) from error

    def _parquet(self) -> tuple[str, list[object], list[str]]:
        source, start = self._source.peeked()
        refuse_download(source.path, start.encode())
        file, index, zones = self._engine.file(source), [], []
        query = f"SELECT value FROM parquet_kv_metadata({file}) WHERE key = 'pandas'"
        for (text,) in self._engine.rows(query):
            with suppress(ValueError, LookupError, TypeError):
                index = (notes := json.loads(text))["index_columns"]
                zones = [
                    c["metadata"]["timezone"]
                    for c in notes["columns"]
                    if c["pandas_type"] == "datetimetz"
                ]
        return f"read_parquet({file}, hive_partitioning = false)", index, zones

    def _frame(self) -> tuple[str, list[object], list[str]]:
        frame, zones = self._source.frame, []
        if hasattr(frame, "iloc"):  # pandas
            zones = [str(kind.tz) for kind in frame.dtypes if getattr(kind, "tz", None)]
            frame = self._with_index(frame)
        elif not isinstance(frame, dict):  # this way, Polars needs no pyarrow
            frame = frame.collect() if hasattr(type(frame), "collect") else frame
            if not hasattr(frame, "__arrow_c_stream__"):
                raise DataError(f"A {type(frame).__name__} is no table of pandas, Polars or Arrow.")
            zones = re.findall(r"(?:time_zone='|tz=)([^'\]]+)", str(frame.schema))
            frame = SimpleNamespace(__arrow_c_stream__=frame.__arrow_c_stream__)
        return self._engine.frame(frame), [], zones

    def _with_index(self, frame: Any) -> Any:
        """The index becomes a column, unless one has its name. Periods become text."""
        index = frame.index
        self.index = "index" if index.name is None else str(index.name)
        if index.nlevels > 1:
            frame = frame.reset_index(allow_duplicates=True)
            index = index.map(lambda labels: " / ".join(map(str, labels)))
        frame = frame.rename(columns=str).reset_index(drop=True)
        if self.index not in frame.columns:
            frame.insert(0, self.index, index)
        odd = [
            name
            for name, kind in frame.dtypes.items()
            if kind.name.startswith(("period", "interval", "complex"))
        ]
        return frame.astype(dict.fromkeys(odd, str)) if odd else frame


def typed_cells(source: Source) -> Iterator[list[str]]:
    with Engine() as engine:
        yield from TypedTable(engine, source).cells()
