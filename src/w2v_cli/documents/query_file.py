"""A file of queries: `id<TAB>text` on each line, or a table whose header names those columns."""

from contextlib import suppress
from pathlib import Path

from w2v_cli.base.errors import DataError
from w2v_cli.base.messages import flag
from w2v_cli.reading.files.sources import Source
from w2v_cli.reading.tables.delimited import SEPARATORS
from w2v_cli.reading.tables.layout import ID_COLUMNS
from w2v_cli.reading.tables.limit import Limit
from w2v_cli.reading.tables.names import naming, no_column
from w2v_cli.reading.tables.table import TABLE_SUFFIXES, TABLES, Table, open_table, parse_table

LIMIT = Limit("a file of queries")
# Beside a query's own id may stand that of the document that answers it.
_IDS = ("qid", "query_id", "queryid", "query-id", *ID_COLUMNS)
_TEXTS = ("query", "question", "text")
_IS_HEADER = naming(_IDS, _TEXTS)


def read_queries(path: Path, encoding: str, header: bool = True) -> dict[str, str]:
    """Each query's text by its id. An empty one is kept, so that the others are answered."""
    table = _open(Source.of(path), encoding, header)
    table.header = table.header or ["id", "text"]
    ids, texts = table.find(*_IDS), table.find(*_TEXTS)
    if ids is None or texts is None:
        raise no_column("id" if ids is None else "text", table.header, table.path, "Rename one.")
    queries: dict[str, str] = {}
    shape = (
        "Each line needs an id, a tab and a query. A table needs the header id,text, or "
        f"{flag.header(False)}."
    )
    for line, cells in table.rows:
        where = f"{table.path}, line {line}"
        if any(cells[len(table.header) :]):
            raise DataError(f"{where} has too many cells. {shape}")
        name, text = (cells[at] if at < len(cells) else "" for at in (ids, texts))
        if not name or (not text and (" " in name or "," in name or ";" in name)):  # not a tab
            raise DataError(f"{where} has no {'query' if name else 'id'}. {shape}")
        if name in queries:
            raise DataError(f"{where}: the id {name[:40]!r} stands twice. Give each its own.")
        queries[name] = text
    if not queries:
        raise DataError(f"{table.path} holds no queries. {shape}")
    return queries


def _open(source: Source, encoding: str, header: bool) -> Table:
    """With neither a header nor --no-header, only a tab separates, so commas stay in queries."""
    if source.suffix in TABLE_SUFFIXES and source.suffix not in TABLES:
        return open_table(source, encoding, _IS_HEADER, LIMIT)
    lines = LIMIT.lines_of(source, encoding)
    with suppress(DataError):  # it is no table by the separator that was guessed
        if (table := parse_table(lines, source.path, _IS_HEADER)).header:
            return table
    return parse_table(lines, source.path, separators="\t" if header else SEPARATORS)
