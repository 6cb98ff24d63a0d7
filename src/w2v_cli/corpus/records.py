"""The files and the rows of tables that make up a corpus, less those that `--where` drops."""

import logging
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from w2v_cli.corpus.metadata import Metadata, refuse_as_text
from w2v_cli.errors import DataError, OptionError
from w2v_cli.files.sources import Source
from w2v_cli.tables.columns import ID_COLUMNS, TABLE_SUFFIXES, Columns
from w2v_cli.tables.conditions import Condition
from w2v_cli.text.options import TextOptions

log = logging.getLogger(__name__)
_ITEM_COLUMNS = ("item", "item_id", "itemid", "product_id", "product", "sku", "text")


class Record(NamedTuple):
    """A row or a whole file."""

    source: int
    """Its number among the sources."""
    line: int
    """Where a row starts."""
    name: str
    text: str | None
    """None for a file, which is read later and in blocks."""
    group: str = ""
    order: str = ""


class Records:
    def __init__(self, sources: Sequence[Source], options: TextOptions) -> None:
        self._sources, self._options = sources, options
        self._conditions = list(map(Condition, options.where))
        self._flags = {condition.column: "--where" for condition in self._conditions}
        """The columns that choose and arrange records, each with the flag that names it."""
        for column, flag in ((options.group_by, "--group-by"), (options.order_by, "--order-by")):
            self._flags |= {column: flag} if column else {}
        self.tables = self._find_tables()
        has_plain = len(self.tables) < len(set(sources))
        self._metadata = None
        if options.metadata:
            self._metadata = Metadata(
                options.metadata, sources, self._flags, has_plain, options.encoding
            )
        self._seen = self._kept = 0
        self._example: list[str] = []

    def __iter__(self) -> Iterator[Record]:
        group_by, order_by = self._options.group_by or "", self._options.order_by or ""
        for number, source in enumerate(self._sources):
            line, described = self._metadata.row(source) if self._metadata else (0, {})
            if source in self.tables:
                rows, path = self._rows(source, described), source.path
            else:
                rows = iter([(line, source.name, None, described)])
                path = str(self._options.metadata)
            for line, name, text, cells in rows:
                if not self._conditions or self._keeps(cells, f"{path}, line {line}"):
                    yield Record(
                        number, line, name, text, cells.get(group_by, ""), cells.get(order_by, "")
                    )
        self._report()

    def _find_tables(self) -> set[Source]:
        """Known by their extensions, or by options such as `--column`."""
        options = self._options
        tables = {source for source in self._sources if source.suffix in TABLE_SUFFIXES}
        if options.column and not tables:
            return set(self._sources)
        if not (options.column or options.metadata) and len(tables) < len(set(self._sources)):
            refuse_as_text(source for source in self._sources if source in tables)
        flags = [] if options.metadata else list(self._flags.values())
        if options.column or options.id_column or flags:
            tables |= {source for source in self._sources if not source.suffix}
        flags += ["--id-column"] if options.id_column and not tables else []
        plain = next((source for source in self._sources if source not in tables), None)
        if plain and flags:
            raise OptionError(
                f"{flags[0]} needs a table, but {plain.path} is plain text. If it is a table, "
                "name the text's --column. To describe files in a spreadsheet, use --metadata."
            )
        return tables

    def _rows(
        self, source: Source, described: dict[str, str]
    ) -> Iterator[tuple[int, str, str | None, dict[str, str]]]:
        """Each row's line, name, text and other cells, with those `described` for the file."""
        options = self._options
        usual = _ITEM_COLUMNS if options.tokenizer == "items" else ("text",)
        text_columns = (options.column,) if options.column else usual if options.header else ("1",)
        text_column = text_columns[0]
        others = {column: flag for column, flag in self._flags.items() if column not in described}
        may_be_sheet = len(self.tables) < len(self._sources) and not options.metadata
        advice = ", or if it describes the other files, use --metadata" if may_be_sheet else ""
        required = {text_column: f"--column{advice}"} | others
        required |= {options.id_column: "--id-column"} if options.id_column else {}
        names = [text_columns, options.id_column or ID_COLUMNS, *others]
        rows = Columns(names, required, header=options.header).rows(source, options.encoding)
        prefix = f"{source.name}:" if len(self._sources) > 1 else ""
        short, first_short = 0, 0
        for number, (line, (text, id, *rest)) in enumerate(rows, 1):
            if text is None:
                short, first_short = short + 1, first_short or line
            cells = described | {c: _whole(cell) for c, cell in zip(others, rest, strict=True)}
            yield line, _whole(id) or f"{prefix}{number}", _whole(text), cells
        if short:
            log.warning(
                f"{source.path}, line {first_short}: the row has no {text_column!r}, "
                f"so it counts as empty. Rows like that: {short:,}."
            )

    def _keeps(self, cells: dict[str, str], where: str) -> bool:
        self._seen += 1
        self._example = self._example or [cells[each.column] for each in self._conditions]
        for condition in self._conditions:
            try:
                if not condition.holds(cell := cells[condition.column]):
                    return False
            except ValueError as wanted:
                raise DataError(
                    f"{where}: --where {condition.typed} needs {wanted}, not {cell!r:.40}. "
                    "Export that column in that form."
                ) from None
        self._kept += 1
        return True

    def _report(self) -> None:
        where = " ".join(f"--where {condition.typed}" for condition in self._conditions)
        unit = "row" if self.tables else "file"
        if self._seen and not self._kept:
            values = ", ".join(repr(cell[:40]) for cell in self._example)
            raise DataError(f"No {unit} matches {where}. The first of {self._seen:,} has {values}.")
        if where:
            log.info(f"{where} kept {self._kept:,} of {self._seen:,} {unit}s.")


def _whole(cell: str | None) -> str:
    """JSON can spell half of a character."""
    return cell or "" if not cell or cell.isascii() else cell.encode(errors="replace").decode()
