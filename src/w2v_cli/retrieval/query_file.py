"""A file of queries: `id<TAB>text` on each line, or a table whose header names those columns."""

from collections.abc import Iterator
from pathlib import Path

from w2v_cli.errors import DataError
from w2v_cli.files.bounded_lines import bounded_lines
from w2v_cli.files.sources import Source
from w2v_cli.tables.rows import read_table

_HEADERS = (("id", "qid", "query_id", "query id"), ("text", "query", "question"))
_SHAPE = "Each line needs an id, a tab and a query; or give a table the header id,text."


def read_queries(path: Path, encoding: str) -> dict[str, str]:
    """Each query's text by its id. An empty one is kept, so that the others are answered."""
    source = Source.of(path)
    lines = bounded_lines(source, encoding, "a file of queries")
    queries: dict[str, str] = {}
    for line, name, text in _entries(lines, source.path):
        where = f"{source.path}, line {line}"
        if not name or (not text and len(name.split()) > 1):  # a space was typed for the tab
            raise DataError(f"{where} has no {'query' if name else 'id'}. {_SHAPE}")
        if name in queries:
            raise DataError(f"{where}: the id {name[:40]!r} stands twice. Give each its own.")
        queries[name] = text
    if not queries:
        raise DataError(f"{source.path} holds no queries. {_SHAPE}")
    return queries


def _entries(lines: list[str], path: str) -> Iterator[tuple[int, str, str]]:
    """Each query's line number, id and text.

    A file with no header is given one with a tab in it, so that commas stay part of the queries.
    """
    added = [] if _has_header(lines, path) else ["id\ttext\n"]
    rows = read_table(added + lines, path, _is_header)
    header = next(rows).cells
    for line, cells in rows:
        line -= len(added)
        if any(cells[len(header) :]):
            raise DataError(f"{path}, line {line} has too many cells. {_SHAPE}")
        if cells != header:  # several files joined together repeat the header
            name, text = (cells[at] if at < len(cells) else "" for at in _places(header))
            yield line, name, text


def _has_header(lines: list[str], path: str) -> bool:
    try:
        return _is_header(next(read_table(lines, path, _is_header)).cells)
    except (StopIteration, DataError):  # empty, or not a table by the delimiter that was guessed
        return False


def _is_header(cells: list[str]) -> bool:
    return len(_places(cells)) == len(_HEADERS)


def _places(cells: list[str]) -> list[int]:
    """The numbers of the id's column and the text's. One that the cells do not name is omitted."""
    names = [cell.casefold() for cell in cells]
    found = ([names.index(name) for name in known if name in names] for known in _HEADERS)
    return [places[0] for places in found if places]
