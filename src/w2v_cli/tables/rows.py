"""The rows of a table from its header on. New code uses `open_table`."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice

from w2v_cli.tables.delimited import SEPARATORS, TITLE_LINES, HeaderTest, Row, split_lines

__all__ = ["Row", "read_table"]


def read_table(stream: Iterable[str], path: str, starts_table: HeaderTest) -> Iterator[Row]:
    rows = split_lines(stream, path, starts_table, SEPARATORS).rows
    head = list(islice(rows, TITLE_LINES))
    start = next((n for n, row in enumerate(head) if starts_table(row.cells)), 0)
    return chain(head[start:], rows)
