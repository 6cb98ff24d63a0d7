"""Standard output: rows as a table, TSV, CSV, JSON or markup. Users' text stays text in each."""

import csv
import json
import sys
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Literal, TypeAlias

from w2v_cli.base.messages import printable
from w2v_cli.cli.articles import latex_lines, markdown_lines
from w2v_cli.jobs.cells import Cell, Row, cell_text, flush_left

Format: TypeAlias = Literal["table", "tsv", "csv", "json", "markdown", "latex"]

_ROWS_THAT_SET_WIDTHS = 1000


def resolve_format(format: Format | None) -> Format:
    return format or ("table" if sys.stdout.isatty() else "tsv")


def emit(
    columns: Sequence[str], rows: Iterable[Row], format: Format | None, tsv_header: bool = False
) -> None:
    """Print rows as they come. None is an empty cell, and null in JSON."""
    emit_groups(columns, [rows], format, tsv_header)


def emit_groups(
    columns: Sequence[str],
    groups: Iterable[Iterable[Row]],
    format: Format | None,
    tsv_header: bool = False,
) -> None:
    """Like `emit`. A group's rows reach the reader before the next group is asked for."""
    groups = _with_rows(groups)
    first = next(groups, [])  # an error before the first row prints no header
    groups = chain([first], groups)
    rows = chain.from_iterable(groups)
    match resolve_format(format):
        case "table":
            for group in groups:
                _table(columns, group)
        case "tsv":
            for row in chain([columns] if tsv_header else [], rows):
                sys.stdout.write("\t".join([cell_text(cell, 6) for cell in row]) + "\n")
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


def _spreadsheet_cell(cell: Cell) -> str:
    runs = isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@"))
    return "'" * runs + cell_text(cell, 6)


def _json(columns: Sequence[str], groups: Iterable[Iterable[Row]]) -> None:
    def encode(cell: Cell) -> str:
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
