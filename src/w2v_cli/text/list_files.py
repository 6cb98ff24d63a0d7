"""The text of a file that lists words, which may be a table or a spreadsheet."""

import io
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from w2v_cli.errors import DataError, reason
from w2v_cli.files.sources import Source
from w2v_cli.tables.columns import TABLES
from w2v_cli.tables.table import Limit, naming, open_table, parse_table
from w2v_cli.tables.typed_files import PARQUET, SPREADSHEETS

MAX_CHARACTERS = 10_000_000


def read_list(source: Source, encoding: str, what: str, headings: Sequence[str]) -> str:
    """The file's text; of a table with one of the headings, only that column."""
    limit = Limit(what, characters=MAX_CHARACTERS)
    if source.suffix in SPREADSHEETS + PARQUET:
        table = open_table(source, is_header=naming(headings), limit=limit)
        rows = list(table.rows)
        text = "\n".join("\t".join(row.cells) for row in rows)
    else:
        text = _read_text(source, encoding, what)
        if source.suffix not in TABLES:
            return text
        table = parse_table(io.StringIO(text), source.path, naming(headings))
        rows = list(table.rows)
    if (column := table.find(*headings)) is None or not rows:
        return text
    return "\n".join(cells[column] for _, cells in rows if len(cells) > column)


def _read_text(source: Source, encoding: str, what: str) -> str:
    """As UTF-8 if it is that, and otherwise in the corpus's encoding."""
    try:
        with source.open_raw() as stream:  # once only, since it may be a pipe
            raw = stream.read(4 * (MAX_CHARACTERS + 2))
    except OSError as error:
        raise DataError(f"Cannot read {source.path}: {reason(error)}.") from error
    held = replace(source, open_raw=lambda: io.BufferedReader(io.BytesIO(raw)))
    with suppress(DataError):
        if "\x1b" not in (text := _decoded(held, "utf-8", what)):  # ISO 2022 is ASCII with escapes
            return text
    return _decoded(held, encoding, what)


def _decoded(source: Source, encoding: str, what: str) -> str:
    with source.open_text(encoding) as stream:
        text = stream.read(MAX_CHARACTERS + 1)
    if len(text) > MAX_CHARACTERS:
        raise DataError(
            f"{source.path} is over the limit of {MAX_CHARACTERS:,} characters for {what}."
        )
    if "\0" in text:
        raise source.holds_nul()
    return text
