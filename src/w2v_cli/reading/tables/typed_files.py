"""Parquet files and data frames, whose columns have types."""

import base64
import json
import re
import struct
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timezone, tzinfo
from types import SimpleNamespace
from typing import Any

from w2v_cli.base.errors import DataError
from w2v_cli.reading.files.kinds import refuse_download
from w2v_cli.reading.files.sources import FRAME, Source
from w2v_cli.reading.tables.delimited import TITLE_LINES
from w2v_cli.reading.tables.engine import Engine, EngineError
from w2v_cli.reading.tables.typed_cells import ZONED, sql_as_text

SPREADSHEETS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
PARQUET = (".parquet", ".pq")
TYPED = (*PARQUET, FRAME)
_LONG_ROW = 30_000
_NamesAndZones = list[tuple[str, object]]
_HEADER, _FIELDS, _NAME, _KIND, _TYPE, _ZONE = 2, 1, 0, 2, 3, 1
_TIMESTAMP = 10
"""Places and a type in an Arrow schema."""


class TypedTable:
    """`scan` is SQL for its rows, and `columns` has each one's SQL and type, as in the `header`."""

    def __init__(self, engine: Engine, source: Source) -> None:
        self._engine, self._source = engine, source
        self.index: str | None = None
        """The column that a pandas frame's index has become."""
        self.is_numbered = False
        """Whether that is the one that pandas gives by itself."""
        with self.explaining():
            scan, index, own = self._parquet() if source.frame is None else self._frame()
            described = engine.rows(f"DESCRIBE FROM {scan}")
        self.scan = f"{scan} AS scanned({', '.join(f'c{n}' for n in range(len(described)))})"
        # DuckDB renames a column that differs from another only in case, and forgets time zones.
        own = own if len(own) == len(described) else [(name, None) for name, *_ in described]
        # pandas stores its index last, but shows it first.
        order = sorted(range(len(own)), key=lambda at: own[at][0] not in index)
        self.header = [own[at][0].replace("__index_level_0__", "index") for at in order]
        self.columns = [(f"c{at}", self._with_zone(described[at][1], own[at][1])) for at in order]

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
        self._engine.allow_memory()  # a page is unpacked whole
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

    def _with_zone(self, kind: str, zone: object) -> str:
        """So that each time is read on its own clock."""
        if kind != "TIMESTAMP WITH TIME ZONE":
            return kind
        offset = zone.utcoffset(None) if isinstance(zone, tzinfo) else None
        name = re.sub(r"^(UTC)?(?=[-+])", "GMT", str(timezone(offset) if offset else zone or "UTC"))
        return ZONED + self._engine.value(re.sub(r".*zoneinfo/|'\)$", "", name))  # dateutil's

    def _parquet(self) -> tuple[str, list[object], _NamesAndZones]:
        source, start = self._source.peeked()
        refuse_download(source.path, start.encode())
        file, index, own = self._engine.file(source), [], _NamesAndZones()
        notes = dict(self._engine.rows(f"SELECT key, value FROM parquet_kv_metadata({file})"))
        with suppress(ValueError, LookupError, TypeError):
            index = (of_pandas := json.loads(notes[b"pandas"]))["index_columns"]
            columns = (
                (each["field_name"], each["metadata"] or {}) for each in of_pandas["columns"]
            )
            own = [(str(name), more.get("timezone")) for name, more in columns]
        with suppress(ValueError, LookupError, struct.error):
            own = [*_names_and_zones(notes[b"ARROW:schema"])]
        return f"read_parquet({file}, hive_partitioning = false)", index, own

    def _frame(self) -> tuple[str, list[object], _NamesAndZones]:
        frame = self._source.frame
        if isinstance(frame, dict):
            return self._engine.frame(frame), [], []
        if hasattr(frame, "iloc"):  # pandas
            frame = readable = self._with_index(frame)
        else:
            frame = frame.collect() if hasattr(type(frame), "collect") else frame
            if not hasattr(frame, "__arrow_c_stream__"):
                raise DataError(f"A {type(frame).__name__} is no table of pandas, Polars or Arrow.")
            # This way, Polars needs no pyarrow.
            readable = SimpleNamespace(__arrow_c_stream__=frame.__arrow_c_stream__)
        is_arrow = hasattr(type(frame), "column_names")
        names = frame.column_names if is_arrow else frame.columns
        kinds = frame.schema.types if is_arrow else frame.dtypes
        zones = (getattr(kind, "tz", None) or getattr(kind, "time_zone", None) for kind in kinds)
        return self._engine.frame(readable), [], [*zip(names, zones, strict=True)]

    def _with_index(self, frame: Any) -> Any:
        """The index becomes a column, unless one has its name. Types that DuckDB lacks go."""
        index = frame.index
        self.index = "index" if index.name is None else str(index.name)
        if index.nlevels > 1:
            frame = frame.reset_index(allow_duplicates=True)
            index = index.map(lambda labels: " / ".join(map(str, labels)))
        frame = frame.rename(columns=str).reset_index(drop=True)
        if self.index not in frame.columns:
            frame.insert(0, self.index, index)
            self.is_numbered = index.name is None and getattr(index, "start", None) == 0
        plain = {}
        for name, kind in frame.dtypes.items():
            inner = kind.categories.dtype if kind.name == "category" else kind
            if inner.name.startswith(("period", "interval", "complex", "Sparse")):
                plain[name] = kind.subtype if kind.name.startswith("Sparse") else str
        return frame.astype(plain) if plain else frame


def typed_cells(source: Source) -> Iterator[list[str]]:
    with Engine() as engine:
        yield from TypedTable(engine, source).cells()


def _names_and_zones(encoded: bytes) -> Iterator[tuple[str, str | None]]:
    """From a Parquet file's `ARROW:schema`, since Parquet's own types leave them out.

    That is a FlatBuffer, laid out by Arrow's Message.fbs and Schema.fbs.
    """
    data = base64.b64decode(encoded).removeprefix(b"\xff" * 4)[4:]

    def number(at: int, format: str = "<i") -> int:
        return int(struct.unpack_from(format, data, at)[0])

    def member(table: int, index: int) -> int:
        """Where it is, or 0 if the table lacks it."""
        places, entry = table - number(table), 4 + 2 * index
        offset = number(places + entry, "<H") if entry < number(places, "<H") else 0
        return offset and table + offset

    def target(at: int) -> int:
        return at + number(at)

    def text(at: int) -> str:
        return data[target(at) + 4 :][: number(target(at))].decode() if at else ""

    fields = target(member(target(member(number(0), _HEADER)), _FIELDS))
    for field in map(target, range(fields + 4, fields + 4 + 4 * number(fields), 4)):
        is_time = data[member(field, _KIND)] == _TIMESTAMP
        zone = text(member(target(member(field, _TYPE)), _ZONE)) if is_time else None
        yield text(member(field, _NAME)), zone
