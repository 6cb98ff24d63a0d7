"""The files and the rows of tables that make up a corpus, less those that `--where` drops."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from w2v_cli.base.errors import OptionError
from w2v_cli.base.idle import idle, refuse
from w2v_cli.base.messages import flag, log
from w2v_cli.reading.corpus.filtering import Candidate, filtered
from w2v_cli.reading.corpus.metadata import Metadata, refuse_as_text
from w2v_cli.reading.files.sources import Source
from w2v_cli.reading.tables.columns import ID_COLUMNS, TABLE_SUFFIXES, Columns
from w2v_cli.reading.tables.conditions import parse_condition
from w2v_cli.reading.tables.dates import DateColumn
from w2v_cli.reading.text.options import TextOptions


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
    cells: tuple[str, ...] = ()
    """In the columns that the job asks for."""


class Records:
    """Iterating gives each `Record`, in the order of the sources."""

    USUAL_COLUMNS: tuple[str, ...] = ("text",)
    """Unless the options name the text's column, it is the first of these."""

    def __init__(
        self,
        sources: Sequence[Source],
        options: TextOptions,
        spacers: bool,
        columns: Mapping[str, str],
    ) -> None:
        """With `spacers`, an empty row is a record too, unless rows are chosen or arranged."""
        self._sources, self._options, self._spacers = sources, options, spacers
        self._conditions = list(map(parse_condition, options.where))
        self._flags: dict[str, str] = {each.column: flag.where for each in self._conditions}
        """The columns that choose, arrange or describe records, each with the flag that asks."""
        for column, option in (
            (options.group_by, flag.group_by),
            (options.order_by, flag.order_by),
        ):
            self._flags |= {column: option} if column else {}
        self._flags, self.columns = self._flags | dict(columns), columns
        if not options.group_by:
            refuse("bin", when=f"without {flag.group_by}")
        self.tables = self._find_tables()
        has_plain = len(self.tables) < len(set(sources))
        if not self.tables:
            idle("header", when="without a table")
        if not self._flags:
            users = f"an option that names a column, such as {flag.where} or {flag.group_by}"
            idle("metadata", when=f"without {users}; but its sheet is not read as text")
        self._metadata = None
        if options.metadata:
            self._metadata = Metadata(
                options.metadata, sources, self._flags, has_plain, options.encoding
            )
        self.order_dates = DateColumn()
        """It sees the whole column of `--order-by`, also in the rows that `--where` drops."""

    def __iter__(self) -> Iterator[Record]:
        group_by, order_by = self._options.group_by or "", self._options.order_by or ""
        rows = self._candidates()
        if self._conditions:
            rows = filtered(rows, self._conditions, "row" if self.tables else "file")
        for source, line, name, text, cells, _ in rows:
            group, order = cells.get(group_by, ""), cells.get(order_by, "")
            asked = tuple(map(cells.__getitem__, self.columns)) if self.columns else ()
            yield Record(source, line, name, text, group, order, asked)

    def _candidates(self) -> Iterator[Candidate]:
        order_by = self._options.order_by
        for number, source in enumerate(self._sources):
            line, described = self._metadata.row(source) if self._metadata else (0, {})
            if source in self.tables:
                rows, path = self._rows(source, described), source.path
            else:
                rows = iter([(line, source.name, None, described)])
                path = str(self._options.metadata)
            for line, name, text, cells in rows:
                if order_by:
                    self.order_dates.see(cells[order_by])
                yield Candidate(number, line, name, text, cells, path)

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
        flags += [flag.id_column] if options.id_column and not tables else []
        plain = next((source for source in self._sources if source not in tables), None)
        if plain and flags:
            raise OptionError(
                f"{flags[0]} needs a table, but {plain.path} is plain text. If it is a table, "
                f"name the text's {flag.column}. To describe files in a spreadsheet, use "
                f"{flag.metadata}."
            )
        return tables

    def _rows(
        self, source: Source, described: dict[str, str]
    ) -> Iterator[tuple[int, str, str | None, dict[str, str]]]:
        """Each row's line, name, text and other cells, with those `described` for the file."""
        options = self._options
        usual = self.USUAL_COLUMNS if options.header else ("1",)
        text_columns = (options.column,) if options.column else usual
        text_column = text_columns[0]
        others = {
            column: option for column, option in self._flags.items() if column not in described
        }
        may_be_sheet = len(self.tables) < len(self._sources) and not options.metadata
        advice = (
            f", or if it describes the other files, use {flag.metadata}" if may_be_sheet else ""
        )
        required = {text_column: f"{flag.column}{advice}"} | others
        required |= {options.id_column: flag.id_column} if options.id_column else {}
        names = [text_columns, options.id_column or ID_COLUMNS, *others]
        columns = Columns(names, required, options.header, self._spacers and not self._flags)
        prefix = f"{source.name}:" if len(self._sources) > 1 else ""
        number = short = first_short = 0
        for line, row in columns.rows(source, options.encoding):
            if not row:  # it takes no number, so that the others have theirs in every command
                yield line, f"{prefix}line {line}", "", {}
                continue
            number, (text, id, *rest) = number + 1, row
            if text is None:
                short, first_short = short + 1, first_short or line
            cells = dict(zip(others, map(_whole, rest), strict=True), **described)
            yield line, _whole(id) or f"{prefix}{number}", _whole(self._text_of(text or "")), cells
        if short:
            log.warning(
                f"{source.path}, line {first_short}: the row has no {text_column!r}, "
                f"so it counts as empty. Rows like that: {short:,}."
            )

    def _text_of(self, cell: str) -> str:
        return cell


def _whole(cell: str | None) -> str:
    """JSON can spell half of a character."""
    return cell or "" if not cell or cell.isascii() else cell.encode(errors="replace").decode()
