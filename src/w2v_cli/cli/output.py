"""Standard output: rows as a table, TSV, CSV, JSON or markup. Users' text stays text in each."""

import csv
import json
import re
import sys
from collections.abc import Container, Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Literal, TypeAlias

from w2v_cli.base.messages import printable
from w2v_cli.cli import console
from w2v_cli.cli.articles import latex_lines, markdown_lines
from w2v_cli.jobs.cells import Cell, Row, cell_text, flush_left
from w2v_cli.jobs.results import Batches, Listing, Rows

Format: TypeAlias = Literal["table", "tsv", "csv", "json", "markdown", "latex"]

_ROWS_THAT_SET_WIDTHS = 1000
_PROSE = ("left", "match", "right", "snippet", "name")
"""The columns that hold running text. In TSV the others, such as words and ids, stay exact."""
_NUMBER = re.compile(r"[-+](\d[\d.,]*|\.\d+)([eE][-+]?\d+)?%?")
_HANDLE = re.compile(r"@\w+")


def resolve_format(format: Format | None) -> Format:
    return format or ("table" if sys.stdout.isatty() else "tsv")


def emit(result: Listing | Rows, format: Format | None, prose: Container[str] = _PROSE) -> None:
    """Print rows as they come. None is an empty cell, and null in JSON.

    A batch's rows reach the reader before the next batch is asked for.
    """
    console.end_progress()
    listing = result if isinstance(result, Listing) else Listing(result.columns, result)
    columns, tsv_header = listing.columns, listing.is_matrix
    groups = _with_rows(Batches.of(listing.rows).each)
    first = next(groups, [])  # an error before the first row prints no header
    groups = chain([first], groups)
    rows = chain.from_iterable(groups)
    match resolve_format(format):
        case "table":
            for group in groups:
                _table(columns, group)
        case "tsv":
            guarded = [at for at, name in enumerate(columns) if name in prose and not tsv_header]
            for row in chain([columns] if tsv_header else [], rows):
                cells = [cell_text(cell, 6) for cell in row]
                for at in guarded:
                    cells[at] = _inert(cells[at], is_match=columns[at] == "match")
                sys.stdout.write("\t".join(cells) + "\n")
        case "csv":
            writer = csv.writer(sys.stdout, lineterminator="\n")
            writer.writerows(map(_spreadsheet_cell, row) for row in chain([columns], rows))
        case "json":
            _json(columns, groups)
        case article:
            lines = markdown_lines if article == "markdown" else latex_lines
            head = list(islice(rows, _ROWS_THAT_SET_WIDTHS))
            texts = ([cell_text(cell, 4) for cell in row] for row in chain(head, rows))
            for line in lines([*map(printable, columns)], texts, flush_left(columns, head)):
                sys.stdout.write(line + "\n")


def _with_rows(groups: Iterable[Iterable[Row]]) -> Iterator[Iterable[Row]]:
    """The groups that are not empty, with a flush after each."""
    for rows in map(iter, groups):
        if first := list(islice(rows, 1)):
            yield chain(first, rows)
            sys.stdout.flush()


def _is_formula(text: str) -> bool:
    return text.startswith(("=", "+", "-", "@")) and not _NUMBER.fullmatch(text)


def _spreadsheet_cell(cell: Cell) -> str:
    text = cell_text(cell, 6)
    is_text = isinstance(cell, str | tuple)
    return (
        f"'{text}"
        if is_text and _is_formula((cell if isinstance(cell, str) else text).strip())
        else text
    )


def _inert(text: str, is_match: bool) -> str:
    """A space in front keeps a reader of TSV from taking it for a quoted cell or a formula."""
    is_handle = is_match and _HANDLE.fullmatch(text)
    return f" {text}" if text[:1] in ("'", '"') or (_is_formula(text) and not is_handle) else text


def _json(columns: Sequence[str], groups: Iterable[Iterable[Row]]) -> None:
    def encode(cell: Cell) -> str:
        cell = cell_text(cell, 6) if isinstance(cell, tuple) else cell
        if not isinstance(cell, str):
            return cell_text(cell, 6) or "null"
        return json.dumps(cell, ensure_ascii=printable(cell) != cell)

    keys = [encode(column) for column in columns]
    opening = "[\n  "
    for rows in groups:
        before = opening
        for row in rows:
            pairs = ", ".join(f"{key}: {encode(cell)}" for key, cell in zip(keys, row, strict=True))
            sys.stdout.write(f"{before}{{{pairs}}}")
            before = ",\n  "
        if before != opening:
            # A reader of lines gets the group's last row now, so its comma starts the next line.
            sys.stdout.write("\n")
            opening = ", "
    sys.stdout.write("]\n" if opening == ", " else "[]\n")


def _table(columns: Sequence[str], rows: Iterable[Row]) -> None:
    """Aligned here, because a rich Table holds every row and cuts long words short."""
    from rich.cells import cell_len
    from rich.console import Console

    rows = iter(rows)
    head = list(islice(rows, _ROWS_THAT_SET_WIDTHS))
    if not head:
        return
    by_column, textual = zip(columns, *head, strict=True), flush_left(columns, head)
    widths = [max(cell_len(cell_text(cell, 4)) for cell in cells) for cells in by_column]

    def line(row: Row) -> str:
        padded = []
        for cell, width, left in zip(row, widths, textual, strict=True):
            text = cell_text(cell, 4)
            gap = " " * (width - cell_len(text))
            padded.append(text + gap if left else gap + text)
        return "  ".join(padded).rstrip()

    Console().out(line(columns), style="bold", highlight=False)
    for row in chain(head, rows):
        print(line(row))
