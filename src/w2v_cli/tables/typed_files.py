"""Spreadsheets and Parquet, whose cells have types. Each cell becomes the text that CSV has."""

import io
import logging
import re
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import date, datetime, time
from itertools import islice
from typing import Any

from w2v_cli.errors import DataError, reason
from w2v_cli.extras import import_extra
from w2v_cli.files.kinds import refuse_download
from w2v_cli.files.sources import MAX_WHOLE, Source
from w2v_cli.tables.delimited import TITLE_LINES, HeaderTest, Row, filled_rows

log = logging.getLogger(__name__)
SPREADSHEETS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
PARQUET = (".parquet", ".pq")
MAX_SHEET_CELLS = 50_000_000
_BATCH_ROWS = 2048
_LAST_CELL = re.compile(rb'<dimension ref="\w+:([A-Z]{1,3})(\d{1,9})"')


def as_text(value: object) -> str | None:
    """None for a value that is no text, such as a picture or a nested record."""
    match value:
        case str():
            return value.strip()
        case None:
            return ""
        case bool():
            return str(value).lower()
        case float():
            return "" if value != value else repr(value).removesuffix(".0")
        case datetime() if value.time() == time() and not value.tzinfo:
            return value.date().isoformat()
        case date() | time():
            return value.isoformat()
        case list():
            items = [None if isinstance(item, list) else as_text(item) for item in value]
            return None if None in items else " ".join(filter(None, items))
        case dict() | tuple() | bytes():
            return None
    return str(value)


def not_text(path: str, line: int, column: str) -> DataError:
    return DataError(
        f"{path}, line {line}: {column!r} holds nested JSON or binary data. "
        "Choose a column of text."
    )


def sheet_rows(source: Source, is_header: HeaderTest | None) -> Iterator[Row]:
    """The rows of the first sheet that has the header, or else of the first that has any."""
    calamine = import_extra("python_calamine", "documents", source.path)

    def rows(sheet: Any) -> Iterator[Row]:
        texts = ([as_text(cell) or "" for cell in cells] for cells in sheet.iter_rows())
        return filled_rows(enumerate(texts, 1), source.path)

    def has_header(sheet: Any) -> bool:
        top = islice(rows(sheet), TITLE_LINES)
        return is_header is not None and any(is_header(row.cells) for row in top)

    with _reading(source, "a spreadsheet"):
        file = io.BytesIO(source.read_bytes())
        refuse_download(source.path, file.read(512))
        _check_unpacked_size(file, source.path)
        book = calamine.CalamineWorkbook.from_filelike(file)
        shown = [each.name for each in book.sheets_metadata if "Hidden" not in str(each.visible)]
        if sheets := [sheet for sheet in map(book.get_sheet_by_name, shown) if sheet.height]:
            chosen = next(filter(has_header, sheets), sheets[0])
            if others := [repr(sheet.name) for sheet in sheets if sheet is not chosen]:
                log.warning(
                    f"{source.path}: read the sheet {chosen.name!r}, and not {', '.join(others)}. "
                    "To read another, save it as a file of its own."
                )
            yield from rows(chosen)


def _check_unpacked_size(file: io.BytesIO, path: str) -> None:
    """The library makes room for every cell up to the last, and cannot survive a lack of it."""
    if zipfile.is_zipfile(file):
        archive = zipfile.ZipFile(file)
        if sum(member.file_size for member in archive.infolist()) > MAX_WHOLE:
            raise DataError(
                f"{path} is over the limit of {MAX_WHOLE >> 30} GB, unpacked, for a spreadsheet. "
                "Export it as CSV."
            )
        for name in archive.namelist():
            if "worksheets/" in name and (last := _LAST_CELL.search(archive.open(name).read(4096))):
                columns = sum(26**n * (letter - 64) for n, letter in enumerate(last[1][::-1]))
                if columns * int(last[2]) > MAX_SHEET_CELLS:
                    raise DataError(
                        f"{path} is over the limit of {MAX_SHEET_CELLS:,} cells for a sheet: one "
                        f"reaches to {(last[1] + last[2]).decode()}. Copy the table to a new file."
                    )
    file.seek(0)


@contextmanager
def open_parquet(source: Source) -> Iterator["Parquet"]:
    library = import_extra("pyarrow.parquet", "parquet", source.path)
    with _reading(source, "Parquet"), source.open_bytes() as stream:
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
        for batch in self._file.iter_batches(_BATCH_ROWS, columns=wanted, use_threads=False):
            texts = {name: list(map(as_text, _values(batch.column(name)))) for name in wanted}
            empty = [""] * batch.num_rows
            yield from zip(*(empty if name is None else texts[name] for name in names), strict=True)


def _values(column: Any) -> list[object]:
    import pyarrow as pa

    if pa.types.is_timestamp(column.type):  # Python's times have no nanoseconds
        column = column.cast(pa.timestamp("us", column.type.tz), safe=False)
    elif pa.types.is_float32(column.type):  # so that 0.1 is not 0.10000000149
        column = column.cast(pa.string()).cast(pa.float64())
    values: list[object] = column.to_pylist()
    return values


@contextmanager
def _reading(source: Source, kind: str) -> Iterator[None]:
    """A damaged file makes the libraries raise all sorts, and Rust's panic is no `Exception`."""
    try:
        yield
    except (DataError, MemoryError, KeyboardInterrupt, SystemExit, GeneratorExit):
        raise
    except BaseException as error:
        raise DataError(
            f"Cannot read {source.path} as {kind}: {reason(error)[:200].rstrip('. ')}. "
            "Is it whole, rightly named and free of a password?"
        ) from error
