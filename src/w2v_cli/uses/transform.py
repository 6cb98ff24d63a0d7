"""`--transform`: the matrix that conText's users download with their vectors."""

from pathlib import Path

import numpy as np

from w2v_cli.base.arrays import Array, Floats
from w2v_cli.base.errors import DataError
from w2v_cli.base.messages import flag, reason
from w2v_cli.reading.files.sources import Source
from w2v_cli.reading.tables.limit import Limit
from w2v_cli.reading.tables.table import open_table


def read_transform(given: Path | Array, dim: int, encoding: str) -> Floats:
    """A table may have a header and a column of row names, as R writes them."""
    if isinstance(given, np.ndarray):
        matrix = given
    elif given.suffix.lower() == ".npy":
        try:
            matrix = np.load(given)
        except (OSError, ValueError, EOFError) as error:
            raise DataError(f"Cannot read {given}: {reason(error)}.") from error
    else:
        table = open_table(Source.of(given), encoding, limit=Limit("a matrix"), separators=",\t; ")
        rows = [*table.rows]
        is_headed = len(rows) == dim + 1 or any(r.cells[-1] == str(dim - 1) for r in rows[:1])
        rows, width = rows[is_headed:], len(rows[-1].cells) if rows else 0
        matrix = np.array([table.numbers(rows, at) for at in range(width == dim + 1, width)]).T
    if matrix.shape != (dim, dim) or matrix.dtype.kind not in "fi" or not np.isfinite(matrix).all():
        shape = " × ".join(map(str, matrix.shape))
        raise DataError(
            f"{flag.transform} needs {dim} × {dim} numbers for this model, not {shape}."
        )
    return matrix.astype(np.float32)
