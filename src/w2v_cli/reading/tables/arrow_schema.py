"""The names and time zones in an Arrow schema, which Parquet's own types leave out.

The schema is a FlatBuffer, laid out by Arrow's Message.fbs and Schema.fbs.
"""

import base64
import struct
from collections.abc import Iterator

_HEADER, _FIELDS, _NAME, _KIND, _TYPE, _ZONE = 2, 1, 0, 2, 3, 1
_TIMESTAMP = 10


def names_and_zones(encoded: bytes) -> Iterator[tuple[str, str | None]]:
    """From the value of a Parquet file's `ARROW:schema`."""
    data = base64.b64decode(encoded).removeprefix(b"\xff" * 4)[4:]

    def number(at: int, format: str = "<i") -> int:
        return int(struct.unpack_from(format, data, at)[0])

    def member(table: int, index: int) -> int:
        """Where it is, or 0 if the table lacks it."""
        places, entry = table - number(table), 4 + 2 * index
        offset = number(places + entry, "<H") if entry < number(places, "<H") else 0
        return offset and table + offset

    def target(at: int) -> int:
        return at + number(at)

    def text(at: int) -> str:
        return data[target(at) + 4 :][: number(target(at))].decode() if at else ""

    fields = target(member(target(member(number(0), _HEADER)), _FIELDS))
    for field in map(target, range(fields + 4, fields + 4 + 4 * number(fields), 4)):
        is_time = data[member(field, _KIND)] == _TIMESTAMP
        zone = text(member(target(member(field, _TYPE)), _ZONE)) if is_time else None
        yield text(member(field, _NAME)), zone
