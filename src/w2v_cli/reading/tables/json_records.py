"""Rows in JSON: one object on each line, an array, a lone object, or what pandas writes."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any, TypeAlias

from w2v_cli.base.errors import DataError
from w2v_cli.reading.tables.delimited import MAX_COLUMNS, HeaderTest, Row, too_many_columns
from w2v_cli.reading.tables.typed_cells import Absent, Joined, Nested, as_text

JSON_LINES = (".jsonl", ".ndjson")
JSON = (*JSON_LINES, ".json")
MAX_JSON = 200_000_000
"""Characters of JSON that is not JSON Lines, and so must be parsed whole."""
# Numbers are kept as the text that was typed. NaN, which Python writes for a gap, is empty.
_DECODER = json.JSONDecoder(
    parse_int=str, parse_float=str, parse_constant=lambda _: None, strict=False
)
_SPACE = re.compile(r"[\s\ufeff]*")
Record: TypeAlias = dict[str, Any]


def looks_like_json(head: list[str]) -> bool:
    return re.match(r'\s*(\[\s*)?\{\s*"', "".join(line[:100] for line in head)) is not None


def json_records(
    lines: Iterator[str], path: str, suffix: str, is_header: HeaderTest | None
) -> Iterator[tuple[int, Record]]:
    """Each record with its line, or in an array with its place."""
    filled = (pair for pair in enumerate(lines, 1) if not pair[1].isspace())
    if not (head := list(islice(filled, 2))):
        return
    if (len(head) > 1 or suffix in JSON_LINES) and _object(*head[0], path) is not None:
        for line, text in chain(head, filled):
            if (record := _object(line, text, path)) is None:
                raise DataError(
                    f"{path}, line {line}: not a whole JSON object. Correct or remove that line."
                )
            yield line, record
        return
    start = ["\n" * (head[0][0] - 1), head[0][1]]  # with the blank lines, for messages
    start += ("\n" * (line - head[0][0] - 1) + text for line, text in head[1:])
    values = _values(_whole(chain(start, lines), path), path)
    yield from enumerate(chain.from_iterable(_records(each, is_header) for each in values), 1)


def json_rows(records: Iterator[tuple[int, Record]], look_ahead: int | None) -> Iterator[Row]:
    """The header, which the first records make, and then every row. Keys may differ in case."""
    head = list(islice(records, look_ahead))
    names: dict[str, str] = {}
    for name in chain.from_iterable(record for _, record in head):
        names.setdefault(name.casefold(), name)
    if head:
        yield Row(0, list(map(_cell, names.values())) if any(map(str.strip, names)) else ["index"])
    spellings = set(names.values())
    for line, record in chain(head, records):
        if not record.keys() <= spellings:
            record = {names.get(name.casefold(), ""): value for name, value in record.items()}
        yield Row(
            line, [_cell(record[name]) if name in record else Absent() for name in names.values()]
        )


def _cell(value: object) -> str:
    if (text := as_text(value)) is None:
        return Nested()
    if text.isascii() or isinstance(text, Joined):
        return text
    return text.encode(errors="replace").decode()  # JSON can spell half a letter


def _object(number: int, line: str, path: str) -> Record | None:
    if line.startswith("["):
        return None
    try:
        record = _DECODER.decode(line.lstrip("\ufeff"))
    except (ValueError, RecursionError):
        return None
    if not isinstance(record, dict):
        return None
    if len(record) > MAX_COLUMNS:
        raise too_many_columns(path, number)
    return record


def _whole(lines: Iterable[str], path: str) -> str:
    held, size = [], 0
    for line in lines:
        held.append(line)
        if (size := size + len(line)) > MAX_JSON:
            raise DataError(
                f"{path} is over the limit of {MAX_JSON:,} characters for JSON. JSON Lines, with "
                "an object on each line, has no limit; jq -c '.[]' makes that of an array."
            )
    return "".join(held)


def _values(text: str, path: str) -> Iterator[Any]:
    """There is one, or several in a row, as jq prints them."""
    end = 0
    while (space := _SPACE.match(text, end)) and space.end() < len(text):
        try:
            value, end = _DECODER.raw_decode(text, space.end())
        except json.JSONDecodeError as error:
            raise DataError(
                f"{path}, line {error.lineno}: not whole JSON ({error.msg}: column {error.colno}). "
                "Correct it there."
            ) from None
        except RecursionError:
            raise DataError(f"{path}, line 1: the JSON is nested too deeply.") from None
        yield value


def _records(value: Any, is_header: HeaderTest | None) -> Iterable[Record]:
    """pandas' row labels become the column `index`."""

    def has_names(record: Record) -> bool:
        return is_header is not None and is_header(list(record))

    match value:
        case list():
            return map(_as_record, value)
        case {"columns": list(names), "data": list(rows)} if _all(rows, list):  # orient="split"
            records = [dict(zip(map(str, names), row, strict=False)) for row in rows]
            if isinstance(labels := value.get("index"), list) and len(labels) == len(rows):
                return map(_labelled, labels, records)
            return records
        case dict() if value and _all(value.values(), dict):
            inner = next(iter(value.values()))
            if not has_names(value) and (has_names(inner) or _are_numbers(value, inner)):
                return map(_labelled, value, value.values())  # orient="index"
            by_label: dict[str, Record] = {}
            for name, column in value.items():
                for label, cell in column.items():
                    by_label.setdefault(label, {})[name] = cell
            return map(_labelled, by_label, by_label.values())
        case dict() if not has_names(value) and len(arrays := _arrays_of_records(value)) == 1:
            return arrays[0]  # orient="table", or a web service's {"data": [...]}
        case dict() if _all(value.values(), list) and len(set(map(len, value.values()))) == 1:
            return (dict(zip(value, row, strict=True)) for row in zip(*value.values(), strict=True))
    return [_as_record(value)]


def _as_record(item: Any) -> Record:
    if isinstance(item, list):
        return {str(number): cell for number, cell in enumerate(item, 1)}
    return item if isinstance(item, dict) else {"text": item}


def _labelled(label: Any, record: Record) -> Record:
    return {"index": label} | record


def _are_numbers(outer: Record, inner: Record) -> bool:
    return all(map(str.isdecimal, outer)) and not all(map(str.isdecimal, inner))


def _arrays_of_records(record: Record) -> list[list[Record]]:
    return [
        each for each in record.values() if isinstance(each, list) and each and _all(each, dict)
    ]


def _all(values: Iterable[Any], kind: type) -> bool:
    return all(isinstance(value, kind) for value in values)
