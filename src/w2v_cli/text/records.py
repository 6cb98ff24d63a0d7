"""Documents that are rows of a table or lines of a JSON Lines file."""

import json
from collections.abc import Iterator
from typing import Any, TextIO

from w2v_cli.errors import DataError
from w2v_cli.text.options import TextOptions
from w2v_cli.text.sources import Source
from w2v_cli.text.tables import read_table

_JSON_LINES = (".jsonl", ".ndjson")
_TABLES = (".csv", ".tsv")


def holds_records(source: Source) -> bool:
    return source.suffix in _JSON_LINES + _TABLES


def read_records(source: Source, options: TextOptions) -> Iterator[tuple[str, str]]:
    """The name and text of each row."""
    column = (options.column or "text").casefold()
    with source.open_text(options.encoding) as stream:
        if source.suffix in _JSON_LINES:
            records = _json_records(stream, source.path)
        else:
            records = _table_records(stream, source.path, column)
        for number, record in enumerate(records, 1):
            if column not in record:
                raise DataError(f"{source.path} has no column {column!r}: {', '.join(record)}.")
            name = record.get((options.id_column or "id").casefold(), number)
            yield str(name), str(record[column] or "")


def _json_records(stream: TextIO, path: str) -> Iterator[dict[str, Any]]:
    for number, line in enumerate(stream, 1):
        if line.strip():
            try:
                yield {key.casefold(): value for key, value in json.loads(line).items()}
            except (ValueError, AttributeError) as error:
                raise DataError(f"{path}, line {number}: not a JSON object.") from error


def _table_records(stream: TextIO, path: str, column: str) -> Iterator[dict[str, Any]]:
    rows = read_table(stream, path, lambda cells: column in map(str.casefold, cells))
    header = [cell.casefold() for row in [next(rows, None)] if row for cell in row.cells]
    for row in rows:
        yield dict(zip(header, row.cells, strict=False))
