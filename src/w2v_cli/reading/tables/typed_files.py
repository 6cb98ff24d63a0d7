"""The rows of Parquet files, and the extensions of the tables whose cells have types."""

import io
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import islice
from typing import Any

from w2v_cli.base.errors import DataError
from w2v_cli.base.extras import import_extra
from w2v_cli.base.messages import reason
from w2v_cli.reading.files.kinds import refuse_download
from w2v_cli.reading.files.sources import Source
from w2v_cli.reading.tables.typed_cells import as_text

SPREADSHEETS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
PARQUET = (".parquet", ".pq")
_BATCH_ROWS = 128
"""Few, since the sizes that a file states do not show a long value that is repeated."""
_BATCH_BYTES = 16 << 20


@contextmanager
def open_parquet(source: Source) -> Iterator["Parquet"]:
    library = import_extra("pyarrow.parquet", "parquet", source.path)
    with _explain_failure(source), source.open_bytes() as stream:
        on_disk = isinstance(getattr(stream, "raw", None), io.FileIO) and stream.seekable()
        file = stream if on_disk else io.BytesIO(source.read_bytes())
        refuse_download(source.path, file.read(512))
        yield Parquet(library.ParquetFile(file, buffer_size=1 << 20, pre_buffer=False))


def parquet_cells(source: Source) -> Iterator[list[str]]:
    """The header, and then every row."""
    with open_parquet(source) as file:
        yield ["index" if name == "__index_level_0__" else name for name in file.names]
        yield from ([cell or "" for cell in row] for row in file.rows(file.names))


class Parquet:
    def __init__(self, file: Any) -> None:
        self._file = file
        # pandas stores its index last, but shows it first.
        index = (file.schema_arrow.pandas_metadata or {}).get("index_columns", [])
        self.names: list[str] = sorted(file.schema_arrow.names, key=lambda name: name not in index)

    def rows(self, names: Sequence[str | None]) -> Iterator[tuple[str | None, ...]]:
        """Only the named columns are read, a batch at a time. A name of None gives ""."""
        wanted = list(dict.fromkeys(name for name in names if name is not None))
        for batch in self._batches(wanted):
            texts = {name: list(map(as_text, _values(batch.column(name)))) for name in wanted}
            empty = [""] * batch.num_rows
            yield from zip(*(empty if name is None else texts[name] for name in names), strict=True)

    def _batches(self, columns: list[str]) -> Iterator[Any]:
        """A batch has fewer rows where a group's mean row, or the file's first, is long."""
        read = partial(self._file.iter_batches, columns=columns, use_threads=False)
        first = sum(batch.nbytes for batch in islice(read(1), 1))
        for number in range(self._file.num_row_groups):
            group = self._file.metadata.row_group(number)
            size = max(first, group.total_byte_size // max(group.num_rows, 1), 1)
            yield from read(min(_BATCH_ROWS, _BATCH_BYTES // size + 1), row_groups=[number])


def _values(column: Any) -> list[object]:
    import pyarrow as pa

    if pa.types.is_timestamp(column.type):  # Python's times have no nanoseconds
        column = column.cast(pa.timestamp("us", column.type.tz), safe=False)
    elif pa.types.is_float32(column.type):  # so that 0.1 is not 0.10000000149
        column = column.cast(pa.string()).cast(pa.float64())
    values: list[object] = column.to_pylist()
    return values


@contextmanager
def _explain_failure(source: Source) -> Iterator[None]:
    """A damaged file makes the library raise all sorts."""
    try:
        yield
    except DataError:
        raise
    except MemoryError as error:
        raise DataError(
            f"{source.path} is over the limit of this system's memory, since Parquet is unpacked "
            "a page at a time. Write it with smaller row groups, or as JSON Lines."
        ) from error
    except Exception as error:
        raise DataError(
            f"Cannot read {source.path} as Parquet: {reason(error)[:200].rstrip('. ')}. "
            "Is it whole, rightly named and free of a password?"
        ) from error
