"""The cells of spreadsheets, Parquet and JSON have types. Each becomes the text that CSV has."""

from datetime import date, datetime, time
from decimal import Decimal

from w2v_cli.base.errors import DataError


class Joined(str):
    """A list as text. In a log, each of its `parts` is an item."""

    parts: list[str]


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


def not_text(path: str, line: int, column: str) -> DataError:
    return DataError(
        f"{path}, line {line}: {column!r} holds nested JSON or binary data. "
        "Choose a column of text."
    )
