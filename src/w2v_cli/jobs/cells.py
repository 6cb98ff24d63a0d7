"""How the cells of a result are written, in a terminal, a file or a notebook."""

import math
from collections.abc import Sequence
from typing import TypeAlias

from w2v_cli.base.messages import printable

Cell: TypeAlias = str | int | float | None
Row: TypeAlias = Sequence[Cell]
_FORMATS = [f"z.{decimals}f" for decimals in range(12)]


def as_cell(field: Cell | tuple[str | float, ...]) -> Cell:
    """A tuple, such as a word's neighbours, becomes text with spaces."""
    if isinstance(field, tuple):
        return " ".join(item if isinstance(item, str) else f"{item:.4f}" for item in field)
    return field


def cell_text(cell: Cell, decimals: int) -> str:
    if isinstance(cell, str):
        return printable(cell)
    if cell is None or isinstance(cell, int) or not math.isfinite(cell):
        return str(cell) if isinstance(cell, int) else ""
    if 1e-8 < cell < 10.0**-decimals:  # a small p-value must not read as 0
        decimals = 2 - math.floor(math.log10(abs(cell)))
    return format(cell, _FORMATS[decimals])


def flush_left(columns: Sequence[str], rows: Sequence[Row]) -> list[bool]:
    """Text is, but a concordance's `left` is set against the match, so that the matches line up."""
    return [
        name != "left" and any(isinstance(cell, str) for cell in cells)
        for name, *cells in zip(columns, *rows, strict=True)
    ]
