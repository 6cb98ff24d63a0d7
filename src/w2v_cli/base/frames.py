"""A data frame in the place of a table's path. No library of frames is imported."""

from pathlib import Path
from typing import Any


class FramePath(type(Path())):  # type: ignore[misc]  # Path can be extended from Python 3.12
    """Goes wherever a path does. Its text is what messages call the frame."""

    frame: Any


def is_frame(given: object) -> bool:
    """Of pandas, Polars or Arrow."""
    return any(hasattr(type(given), name) for name in ("columns", "column_names"))


def as_path(frame: object, name: str = "the data frame") -> Path:
    """`frame` may also be a dict of NumPy arrays."""
    path = FramePath(name)
    path.frame = frame
    return path
