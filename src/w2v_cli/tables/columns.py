"""Picking named columns out of a table or a JSON Lines file."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, islice
from statistics import mode
from typing import Any, TypeAlias

from w2v_cli.errors import DataError, did_you_mean
from w2v_cli.files.sources import Source
from w2v_cli.tables.conditions import fold
from w2v_cli.tables.rows import MAX_COLUMNS, MAX_ROW, Row, first_lines, read_table, too_many_columns

JSON_LINES = (".jsonl", ".ndjson", ".json")
TABLES = (".csv", ".tsv", ".tab")
_LOOK_AHEAD = 1000
"""JSON Lines have no header, so a column must occur within this many of them."""
# Numbers are kept as the text that was typed. NaN, which Python writes for a gap, is empty.
_DECODER = json.JSONDecoder(
    parse_int=str, parse_float=str, parse_constant=lambda _: None, strict=False
)
Cells: TypeAlias = list[str | None]
"""The wanted columns of a row. None is a cell that the row does not have."""


@dataclass(frozen=True)
class Columns:
    names: Sequence[str]
    """The text's column comes first. A row that holds its name is taken for the header."""
    required: Mapping[str, str]
    """The columns that must exist, each with the flag that a message should suggest."""

    def rows(self, source: Source, encoding: str) -> Iterator[tuple[int, Cells]]:
        """Each row's line, and its cells in the order of `names`."""
        lines = source.lines(encoding, MAX_ROW)
        head = first_lines(lines, 10)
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
            # What was skipped as a title is the real header, and the row that looked like one
            # only has a value that happens to be the column's name.
            header = top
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
        numbered = ((number, line) for number, line in enumerate(lines, 1) if line.strip())
        head: list[tuple[int, str]] = []
        keys: dict[str, None] = {}
        size = 0
        for line, text in islice(numbered, _LOOK_AHEAD):
            head.append((line, text))
            keys |= dict.fromkeys(_parse(text, path, line))
            size += len(text)
            if not self._missing(keys) or size > MAX_ROW or len(keys) > MAX_COLUMNS:
                break
        if head:
            self._check_columns(list(keys), path)
        for line, text in chain(head, numbered):
            record = _parse(text, path, line)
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


def _labels(line: str) -> list[str]:
    """The line's cells, if it is a row of several short names and nothing else."""
    cells = [
        cell.strip('"') for cell in re.split("[,;\t]", line.rstrip("\n"), maxsplit=MAX_COLUMNS)
    ]
    short = all(re.fullmatch(r"[^\W\d]\w*( \w+)?", cell) for cell in cells)
    return cells if short and len(cells) > 1 else []


def _likely_header(first: Row, rest: Iterator[Row]) -> list[str]:
    """Guess the header of a table that lacks the wanted column, to list its columns in a message.

    A title fills fewer cells than the rows below it, so take the first row that is as full as most.
    """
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
    # A key ends in `":`, which inside a string would have a backslash before it.
    if len(line) > MAX_COLUMNS and line.count('":') - line.count('\\":') > MAX_COLUMNS:
        raise too_many_columns(path, number)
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
