"""The cells of spreadsheets, Parquet and JSON have types. Each becomes the text that CSV has."""

import re
from collections.abc import Callable, Sequence
from datetime import date, datetime, time
from decimal import Decimal

from w2v_cli.base.errors import DataError

ZONED = "TIMESTAMP AT TIME ZONE "
"""Starts the type of a column of times that have a zone. SQL for the zone follows."""


class Joined(str):
    """A list as text. In a log, each of its `parts` is an item."""

    parts: list[str]


class Absent(str):
    """Stands, empty, for a key that a record lacks."""


class Nested(str):
    """Stands, empty, for a value that is no text."""


def as_text(value: object) -> str | None:
    """None for a value that is no text, such as a picture or a nested record."""
    match value:
        case str():
            return value.strip()
        case None:
            return ""
        case bool():
            return str(value).lower()
        case float():
            is_whole = value.is_integer() and abs(value) < 1e21
            return (
                "" if value != value else f"{Decimal(repr(value)):.0f}" if is_whole else repr(value)
            )
        case datetime() if value.time() == time() and not value.tzinfo:
            return value.date().isoformat()
        case date() | time():
            return value.isoformat()
        case list():
            parts = [None if isinstance(part, list) else as_text(part) for part in value]
            joined = Joined(" ".join(filter(None, parts)))
            joined.parts = list(filter(None, parts))
            return None if None in parts else joined
        case dict() | tuple() | bytes():
            return None
    return str(value)


def is_numeric(kind: str) -> bool:
    """Of one of DuckDB's types."""
    return bool(re.fullmatch(r"\w*INT(EGER)?|DOUBLE|FLOAT|DECIMAL\(.*\)", kind))


def is_scaled(kind: str) -> bool:
    return is_numeric(kind) or bool(re.fullmatch(r"TIMESTAMP[^\]]*|DATE", kind))


def on_own_clock(column: str, kind: str) -> str:
    """SQL for a column of times or dates, as the clocks of its zone showed them."""
    zone = kind.removeprefix("TIMESTAMP") if kind.startswith(ZONED) else ""
    return f"({column}{zone})::TIMESTAMP"


def sql_as_text(column: str, kind: str, between: str = "' '") -> str | None:
    """`as_text` in the engine, for a column of that type. A list's parts have `between` them."""
    if inner := re.fullmatch(r"(.*[^\]])\[\d*\]", kind):
        part = sql_as_text("part", inner[1])
        return part and f"array_to_string(list_transform({column}, lambda part: {part}), {between})"
    if kind in ("DOUBLE", "FLOAT"):
        return (
            f"CASE WHEN {column} = floor({column}) AND abs({column}) < 1e21 "
            f"THEN {column}::HUGEINT::VARCHAR ELSE nullif({column}::VARCHAR, 'nan') END"
        )
    if kind.startswith("TIMESTAMP"):
        local = on_own_clock(column, kind)
        text = f"replace({local}::VARCHAR, ' ', 'T')"
        if kind.startswith(ZONED):
            east = f"((epoch({local}) - epoch({column})) / 60)::INT"
            parts = f"if({east} < 0, '-', '+'), abs({east}) // 60, abs({east}) % 60"
            text += f" || printf('%s%02d:%02d', {parts})"
        return f"CASE WHEN {local} = {local}::DATE THEN {local}::DATE::VARCHAR ELSE {text} END"
    is_nested = kind.startswith(("STRUCT", "MAP", "BLOB", "UNION")) or kind.endswith("]")
    return None if is_nested else f"{column}::VARCHAR"


def as_values(cells: Sequence[str], kind: str) -> Sequence[object]:
    """From such a column's text back to its values."""
    read: Callable[[str], object] | None
    if is_numeric(kind):
        read = int if "INT" in kind else float
    elif kind.startswith("TIMESTAMP"):
        read = datetime.fromisoformat
    else:
        read = {"DATE": date.fromisoformat, "BOOLEAN": "true".__eq__}.get(kind)
    return [read(cell) if cell else None for cell in cells] if read else cells


def not_text(where: str, column: str) -> DataError:
    return DataError(
        f"{where}: {column!r} holds nested JSON or binary data. Choose a column of text."
    )
