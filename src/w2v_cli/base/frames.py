"""A data frame in the place of a table's path. No library of frames is imported."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

TEXTS = "the texts"
"""What messages call a frame that was made of a program's strings."""


class FramePath(type(Path())):  # type: ignore[misc]  # Path can be extended from Python 3.12
    """Goes wherever a path does. Its text is what messages call the frame."""

    frame: Any


def is_frame(given: object) -> bool:
    """Of pandas, Polars or Arrow."""
    return any(hasattr(type(given), name) for name in ("columns", "column_names"))


def is_columns(given: object) -> bool:
    """A dict of lists of one length."""
    lists = [*given.values()] if isinstance(given, Mapping) else []
    return all(isinstance(each, list) for each in lists) and len({*map(len, lists)}) == 1


def as_path(table: Any, name: str = "the data frame") -> Path:
    """It may also be a dict of columns, a Series, or a dict from ids to names."""
    if isinstance(table, Mapping):
        import numpy as np

        columns = table if is_columns(table) else {"id": [*table], "name": [*table.values()]}
        table = {str(heading): np.array(cells, object) for heading, cells in columns.items()}
    path = FramePath(name)
    path.frame = table.to_frame(table.name or "name") if hasattr(type(table), "to_frame") else table
    return path
