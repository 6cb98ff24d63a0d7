"""A file of queries: `id<TAB>text` on each line, or a table whose header names those columns."""

from collections.abc import Iterator
from pathlib import Path

from w2v_cli.errors import DataError
from w2v_cli.files.sources import Source
from w2v_cli.tables.rows import read_table

_HEADERS = (("id", "qid", "query_id", "query id"), ("text", "query", "question"))
_SHAPE = "Each line needs an id, a tab and a query; or give a table the header id,text."


def read_queries(path: Path, encoding: str) -> dict[str, str]:
    """Each query's text by its id. An empty one is kept, so that the others are answered."""
    source = Source.of(path)
    with source.open_text(encoding) as stream:
        lines = list(stream)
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
    """Line, id and text. With no header only a tab divides them, since queries have commas."""
    added = [] if _has_header(lines, path) else ["id\ttext\n"]
    (_, header), *rows = read_table(added + lines, path, _is_header)
    for line, cells in rows:
        line -= len(added)
        if any(cells[len(header) :]):
            raise DataError(f"{path}, line {line} has too many cells. {_SHAPE}")
        if cells != header:  # files that were joined repeat it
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
    """The columns of the id and the text, as far as these cells name them."""
    names = [cell.casefold() for cell in cells]
    found = ([names.index(name) for name in known if name in names] for known in _HEADERS)
    return [places[0] for places in found if places]
