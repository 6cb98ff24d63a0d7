"""A table of outside figures about words, such as census shares or ratings."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from w2v_cli.errors import DataError, did_you_mean
from w2v_cli.files.sources import Source
from w2v_cli.tables.conditions import Condition, fold
from w2v_cli.tables.rows import Row, read_table

MAX_LINES = 1_000_000
MAX_CHARACTERS = 20_000_000
"""The whole table is held in memory. Its cells, empty ones included, have the same limit."""
_NUMBER = re.compile(r"[-+−]?(\d[\d.,]*|[.,]\d+)([eE][-+]?\d{1,2})?\s?%?")
_MAYBE_THOUSANDS = re.compile(r"[-+−]?[1-9]\d{0,2}(,\d{3})+")
_NO_FIGURE = ("", "na", "n/a", "#n/a", "nan", "null", "none", "-", "–", "—", ".", "..", "(x)")


class Figures(NamedTuple):
    name: str
    values: dict[str, float]


def read_figures(
    path: Path,
    words: Sequence[str],
    column: str | None = None,
    where: Sequence[str] = (),
    encoding: str = "utf-8",
) -> Figures:
    """The figure of each of `words` that has one.

    The words are looked for in whichever column holds most of them. The figures are in `column`,
    or else in the only column of numbers.
    """
    conditions = [Condition(text) for text in where]
    named = [*filter(None, [column]), *(condition.column for condition in conditions)]
    header, rows = _read(path, encoding, named)
    place = {name: _place(name, header, path) for name in named}
    for condition in conditions:
        rows = _matching(rows, place[condition.column], condition, path)

    wanted = set(map(_key, words))
    hits = [[row for row in rows if _key(row.cells[n]) in wanted] for n in range(len(header))]
    if not any(hits):
        raise DataError(f"No column of {path} holds any of the spec's words.")
    rows = max(hits, key=len)
    word_column = hits.index(rows)
    taken = {word_column, *place.values()}
    chosen = place[column] if column else _only_numbers(header, rows, taken, path)

    rows = [row for row in rows if row.cells[chosen].casefold() not in _NO_FIGURE]
    values: dict[str, float] = {}
    for row, number in zip(rows, _numbers(rows, chosen, path), strict=True):
        if values.setdefault(_key(row.cells[word_column]), number) != number:
            raise DataError(
                f"{path}, line {row.line}: {row.cells[word_column]!r} has a second figure. "
                "Choose the rows with --where COLUMN=VALUE, or remove one."
            )
    found = {word: values[_key(word)] for word in words if _key(word) in values}
    return Figures(header[chosen] or path.name, found)


def _read(path: Path, encoding: str, named: Sequence[str]) -> tuple[list[str], list[Row]]:
    """The headings (blank if there are none), and the rows below them, padded to equal length.

    The header is the row that holds the first of the `named` columns. If no column is named, the
    table starts at the first row with a number, and a full row above that is its header.
    """
    lines = _read_lines(path, encoding)

    def rows_from(starts_table: Callable[[list[str]], bool]) -> list[Row]:
        return list(read_table(lines, str(path), starts_table))

    if named:
        rows = rows_from(lambda cells: len(cells) > 1 and _key(named[0]) in map(_key, cells))
        header, rows = (rows[0].cells if rows else []), rows[1:]
        for row in rows:
            if any(row.cells[len(header) :]) and _key(named[0]) in map(_key, header):
                raise DataError(f"{path}, line {row.line}, has more cells than its header.")
    else:
        rows = rows_from(lambda cells: len(cells) > 1 and any(map(_NUMBER.fullmatch, cells)))
        width = max((len(row.cells) for row in rows), default=0)
        above = rows_from(lambda cells: len(cells) == width and any(cells[1:]))[:1]
        header = above[0].cells if above and above[0].line < rows[0].line else [""] * width
    if len(rows) * len(header) > MAX_CHARACTERS:
        raise _too_large(path, f"{MAX_CHARACTERS:,} cells")
    return header, [Row(line, cells + [""] * (len(header) - len(cells))) for line, cells in rows]


def _read_lines(path: Path, encoding: str) -> list[str]:
    lines, characters = [], 0
    for line in Source.of(path).lines(encoding):
        lines.append(line)
        characters += len(line)
        if len(lines) > MAX_LINES or characters > MAX_CHARACTERS:
            raise _too_large(path, f"{MAX_LINES:,} lines or {MAX_CHARACTERS:,} characters")
    return lines


def _too_large(path: Path, limit: str) -> DataError:
    return DataError(f"{path} is over the limit of {limit}. Keep only the part that you need.")


def _key(text: str) -> str:
    """A table has `Police officer` where a model has `police_officer`."""
    return fold(text).replace(" ", "_")


def _matching(rows: list[Row], column: int, condition: Condition, path: Path) -> list[Row]:
    try:
        kept = [row for row in rows if condition.holds(row.cells[column])]
    except ValueError as error:
        raise DataError(f"{path}: every {condition.column!r} must be {error}.") from None
    if not kept:
        raise DataError(f"No row of {path} is left by --where {condition.typed!r}.")
    return kept


def _place(name: str, header: list[str], path: Path) -> int:
    places = [n for n, heading in enumerate(header) if _key(heading) == _key(name)]
    if len(places) != 1:
        hint = did_you_mean(name, header) or f" Its first row has: {', '.join(header)[:200]}."
        raise DataError(f"{path} has {len(places) or 'no'} columns named {name!r}.{hint}")
    return places[0]


def _only_numbers(header: list[str], rows: list[Row], taken: set[int], path: Path) -> int:
    others = [n for n in range(len(header)) if n not in taken]
    numeric = [n for n in others if any(_NUMBER.fullmatch(row.cells[n]) for row in rows)]
    if not numeric:
        raise DataError(f"{path} has no column of plain numbers beside the words.")
    if len(numeric) > 1:
        names = ", ".join(header[n] or f"column {n + 1}" for n in numeric)
        raise DataError(
            f"{path} has several columns of numbers: {names}. Name one by its heading in --column."
        )
    return numeric[0]


def _numbers(rows: list[Row], column: int, path: Path) -> list[float]:
    """A column's numbers. `1,234` is ambiguous, so it is refused unless the column settles it.

    Commas are decimal commas if no cell has a point, and some cell, such as `0,5`, cannot be read
    as thousands.
    """
    cells = [row.cells[column] for row in rows]
    decimal_comma = not any("." in cell for cell in cells) and any(
        "," in cell and not _MAYBE_THOUSANDS.fullmatch(cell) for cell in cells
    )
    numbers = []
    for row, cell in zip(rows, cells, strict=True):
        text = cell.replace("−", "-").replace(",", "." if decimal_comma else ",")
        if not _NUMBER.fullmatch(text) or "," in text or text.count(".") > 1:
            raise DataError(
                f"{path}, line {row.line}: {cell[:40]!r} is not a plain number. "
                "Write it like 1234.5, with no thousands separator, or leave the cell empty."
            )
        numbers.append(float(text.removesuffix("%")) / (100 if text.endswith("%") else 1))
    return numbers
