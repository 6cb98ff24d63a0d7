"""A table of items' ids and their names."""

from pathlib import Path

from w2v_cli.base.errors import DataError
from w2v_cli.base.messages import log
from w2v_cli.reading.corpus.encodings import encoding_beside
from w2v_cli.reading.files.sources import Source
from w2v_cli.reading.tables.cells import spelling
from w2v_cli.reading.tables.layout import ITEM_HEADINGS
from w2v_cli.reading.tables.names import naming
from w2v_cli.reading.tables.table import open_table

_NAMES = ("name", "description", "title", "label", "product_name", "item_name")


def read_names(path: Path, encoding: str) -> dict[str, str]:
    """With no heading that says otherwise, the ids come first and the names next."""
    source = Source.of(path)
    table = open_table(source, encoding_beside(source, encoding), naming(ITEM_HEADINGS + _NAMES))
    ids, names = table.find(*ITEM_HEADINGS), table.find(*_NAMES)
    width = len(table.header) or max((len(row.cells) for row in table.sample), default=0)
    if width < 2 or (width > 2 and (names is None or (ids is None and names == 0))):
        raise DataError(f"{path} must have two columns, or ones that are headed `id` and `name`.")
    ids = int(names == 0) if ids is None else ids
    names = 1 - ids if names is None else names
    found: dict[str, str] = {}
    others = []
    for line, cells in table.rows:
        if len(cells) > width and table.header:
            table.check_length(line, cells)
        if len(cells) > max(ids, names) and cells[ids] and (name := " ".join(cells[names].split())):
            id = spelling(cells[ids])
            others += [id] * (found.setdefault(id, name) != name)
    if not found:
        raise DataError(f"{path} has no row with both an id and a name.")
    if others:
        log.warning(
            f"{path} has several names for {len(set(others)):,} ids, such as {others[0][:40]!r}. "
            "The first is kept."
        )
    return found
