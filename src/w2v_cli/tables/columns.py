"""Picking named columns out of a table or a JSON Lines file."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import chain, islice
from statistics import mode
from typing import Any, TypeAlias

from w2v_cli.errors import DataError, did_you_mean
from w2v_cli.files.sources import Source
from w2v_cli.tables.conditions import fold
from w2v_cli.tables.rows import MAX_CELL, Row, read_table

JSON_LINES = (".jsonl", ".ndjson", ".json")
TABLES = (".csv", ".tsv", ".tab")
_LOOK_AHEAD = 1000
"""JSON Lines have no header, so a column must occur within this many of them."""
# Numbers stay as they were typed. Python writes a missing value as NaN.
_DECODER = json.JSONDecoder(
    parse_int=str, parse_float=str, parse_constant=lambda _: None, strict=False
)
Cells: TypeAlias = list[str | None]
"""The wanted columns of a row. None is a cell that the row does not have."""


@dataclass(frozen=True)
class Columns:
    names: Sequence[str]
    """The first is the text's, by which a header is known."""
    required: Mapping[str, str]
    """Those that must exist, each with the option that names it."""

    def rows(self, source: Source, encoding: str) -> Iterator[tuple[int, Cells]]:
        """Each row's line, and its cells in the order of `names`."""
        lines = _lines(source, encoding)
        head = list(islice(lines, 10))
        braced = next(filter(str.strip, head), "").lstrip().startswith(("{", "[{"))
        if source.suffix in JSON_LINES or (braced and source.suffix not in TABLES):
            return self._json_rows(chain(head, lines), source.path)
        return self._table_rows(head, lines, source.path)

    def _table_rows(
        self, head: list[str], lines: Iterator[str], path: str
    ) -> Iterator[tuple[int, Cells]]:
        def is_header(cells: list[str]) -> bool:
            return fold(self.names[0]) in map(fold, cells)

        rows = read_table(chain(head, lines), path, is_header)
        if not (first := next(rows, None)):
            return
        header = first.cells if is_header(first.cells) else _likely_header(first, rows)
        if first.line > 1 and (top := _labels(head[0])) and len(top) == len(header):
            header = top  # no title but the real header, above a value that happens to be `text`
        self._check_columns(header, path)
        places = [_find(column, tuple(header), path) for column in self.names]
        for line, cells in rows:
            if any(cells[len(header) :]):
                raise DataError(
                    f"{path}, line {line}: the row has {len(cells)} cells, but the header has "
                    f"{len(header)}. Put quotes around a cell that holds the delimiter."
                )
            if cells != header or len(header) == 1:  # files that were joined repeat the header
                yield line, [None if at is None or at >= len(cells) else cells[at] for at in places]

    def _json_rows(self, lines: Iterator[str], path: str) -> Iterator[tuple[int, Cells]]:
        objects = ((n, _parse(line, path, n)) for n, line in enumerate(lines, 1) if line.strip())
        head: list[tuple[int, dict[str, Any]]] = []
        keys: dict[str, Any] = {}
        for numbered in islice(objects, _LOOK_AHEAD):
            head.append(numbered)
            keys |= numbered[1]
            if not self._missing(keys):
                break
        if head:
            self._check_columns(list(keys), path)
        for line, record in chain(head, objects):
            names = tuple(record)
            places = [_find(column, names, path) for column in self.names]
            yield (
                line,
                [None if at is None else _text(record, names[at], path, line) for at in places],
            )

    def _missing(self, names: Iterable[str]) -> list[str]:
        present = set(map(fold, names))
        return [column for column in self.required if fold(column) not in present]

    def _check_columns(self, names: list[str], path: str) -> None:
        if missing := self._missing(names):
            listed = ", ".join([repr(name[:40]) for name in names if name][:50]) or "none"
            raise DataError(
                f"{path} has no column {missing[0]!r}. Its columns are: {listed}."
                + did_you_mean(missing[0], [name[:40] for name in names])
                + f" Name one with {self.required[missing[0]]}."
            )


def _lines(source: Source, encoding: str) -> Iterator[str]:
    with source.open_text(encoding) as stream:
        for number, line in enumerate(iter(partial(stream.readline, MAX_CELL), ""), 1):
            if "\0" in line:
                raise source.holds_nul()
            if len(line) == MAX_CELL:
                raise DataError(
                    f"{source.path}, line {number}: over the limit of {MAX_CELL:,} characters."
                )
            yield line


def _labels(line: str) -> list[str]:
    """The line's cells, if it is a row of several short names and nothing else."""
    cells = [cell.strip('"') for cell in re.split("[,;\t]", line.rstrip("\n"))]
    short = all(re.fullmatch(r"[^\W\d]\w*( \w+)?", cell) for cell in cells)
    return cells if short and len(cells) > 1 else []


def _likely_header(first: Row, rest: Iterator[Row]) -> list[str]:
    """For a message: the first row as full as most, which passes over a title."""
    rows = [first.cells]
    try:
        rows += (row.cells for row in islice(rest, 20))
    except DataError:  # the missing column is the better thing to report
        return first.cells
    usual = mode(sum(map(bool, cells)) for cells in rows)
    full = next(cells for cells in rows if sum(map(bool, cells)) >= usual)
    return full if all(len(cell.split()) < 4 for cell in full) else first.cells


@lru_cache(maxsize=256)
def _find(column: str, names: tuple[str, ...], path: str) -> int | None:
    """Where the column is: as typed, or else in any letter case."""
    places = [at for at, name in enumerate(names) if name == column]
    places = places or [at for at, name in enumerate(names) if fold(name) == fold(column)]
    if len(places) > 1:
        raise DataError(f"{path} has {len(places)} columns called {column!r}. Rename all but one.")
    return places[0] if places else None


def _parse(line: str, path: str, number: int) -> dict[str, Any]:
    try:
        record = _DECODER.decode(line.lstrip("\ufeff"))
    except (ValueError, RecursionError):
        record = None
    if not isinstance(record, dict):
        remedy = "Correct or remove that line."
        if line.strip() == "{" or line.lstrip().startswith("["):
            remedy = "JSON Lines has one on each line; jq -c '.[]' makes that of an array."
        raise DataError(f"{path}, line {number}: not a whole JSON object. {remedy}")
    return record


def _text(record: dict[str, Any], key: str, path: str, line: int) -> str:
    match value := record[key]:
        case str():
            return value.strip()
        case None:
            return ""
        case bool():
            return str(value).lower()
        case list() if all(isinstance(item, str) for item in value):
            return " ".join(value)
    raise DataError(f"{path}, line {line}: {key!r} holds nested JSON. Choose a column of text.")
