"""How the cells of a result are written, in a terminal, a file or a notebook."""

import math
from collections.abc import Sequence
from typing import TypeAlias

from w2v_cli.base.messages import printable

Cell: TypeAlias = str | int | float | tuple[str | float, ...] | None
Row: TypeAlias = Sequence[Cell]
_FORMATS = [f"z.{decimals}f" for decimals in range(12)]


def cell_text(cell: Cell, decimals: int) -> str:
    if isinstance(cell, str):
        return printable(cell)
    if isinstance(cell, tuple):  # such as a word's neighbours
        return printable(
            " ".join(each if isinstance(each, str) else f"{each:.4f}" for each in cell)
        )
    if cell is None or isinstance(cell, int) or not math.isfinite(cell):
        return str(cell) if isinstance(cell, int) else ""
    if 1e-8 < cell < 10.0**-decimals:  # a small p-value must not read as 0
        decimals = 2 - math.floor(math.log10(abs(cell)))
    return format(cell, _FORMATS[decimals])


def flush_left(columns: Sequence[str], rows: Sequence[Row]) -> list[bool]:
    """Text is, but a concordance's `left` is set against the match, so that the matches line up."""
    return [
        name != "left" and any(isinstance(cell, str | tuple) for cell in cells)
        for name, *cells in zip(columns, *rows, strict=True)
    ]
