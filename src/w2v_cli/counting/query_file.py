"""A file of queries: `id<TAB>text` on each line."""

from pathlib import Path

from w2v_cli.errors import DataError
from w2v_cli.text.sources import Source

_ID_HEADERS = ("id", "qid", "query_id")
_TEXT_HEADERS = ("text", "query")


def read_queries(path: Path, encoding: str) -> dict[str, str]:
    """Each query's text by its id. A header is skipped, and so is a title above it."""
    source = Source.of(path)
    with source.open_text(encoding) as stream:
        # Not the csv module: a query may well begin with a quotation mark and not end with one.
        rows = [
            (number, [cell.strip().strip('"') for cell in line.split("\t")])
            for number, line in enumerate(stream, 1)
            if line.strip()
        ]
    start = next((after for after, row in enumerate(rows[:30], 1) if _is_header(row[1])), 0)
    queries: dict[str, str] = {}
    for number, (name, *text) in rows[start:]:
        where = f"{source.path}, line {number}"
        if not name or not text:
            raise DataError(f"{where} is not an id, a tab and a query.")
        if name in queries:
            raise DataError(f"{where}: the id {name[:40]!r} stands twice. Give each its own.")
        queries[name] = " ".join(text).strip()
    if not queries:
        raise DataError(f"{source.path} holds no queries. Each line is an id, a tab and a query.")
    return queries


def _is_header(cells: list[str]) -> bool:
    return len(cells) > 1 and cells[0].lower() in _ID_HEADERS and cells[1].lower() in _TEXT_HEADERS
