"""Documents that are rows of a table or lines of a JSON Lines file."""

import logging
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from w2v_cli.errors import DataError, OptionError
from w2v_cli.files.sources import Source
from w2v_cli.tables.columns import JSON_LINES, TABLES, Cells, Columns
from w2v_cli.tables.conditions import Condition
from w2v_cli.text.options import TextOptions

log = logging.getLogger(__name__)


class Record(NamedTuple):
    id: str
    """Empty where the row has none."""
    number: int
    text: str


def record_sources(sources: Sequence[Source], options: TextOptions) -> set[Source]:
    """The sources to read as rows, known by their extensions or by options such as `--column`."""
    chosen = {source for source in sources if source.suffix in JSON_LINES + TABLES}
    if options.column and not chosen:
        return set(sources)
    if options.column or options.id_column or options.where:
        chosen |= {source for source in sources if not source.suffix}
    plain = [source for source in sources if source not in chosen]
    if plain and (options.where or (options.id_column and not chosen)):
        raise OptionError(
            f"{'--where' if options.where else '--id-column'} needs a table or JSON Lines, but "
            f"{plain[0].path} is plain text. If it is a table, name the text's --column."
        )
    return chosen


class RecordReader:
    """Reads the rows that `--where` keeps, and counts them over all the files."""

    def __init__(self, options: TextOptions) -> None:
        self._encoding, self._conditions = options.encoding, list(map(Condition, options.where))
        text, tested = options.column or "text", [c.column for c in self._conditions]
        required = {text: "--column"} | dict.fromkeys(tested, "--where")
        if options.id_column:
            required[options.id_column] = "--id-column"
        self._columns = Columns([text, options.id_column or "id", *tested], required)
        self._seen = self._kept = 0
        self._example: Cells = []

    def read(self, source: Source) -> Iterator[Record]:
        short, first_short = 0, 0
        rows = self._columns.rows(source, self._encoding)
        for number, (line, (text, id, *tested)) in enumerate(rows, 1):
            if text is None:
                short, first_short = short + 1, first_short or line
            self._seen, self._example = self._seen + 1, self._example or tested
            if self._keeps(tested, source.path, line):
                self._kept += 1
                yield Record(id or "", number, text or "")
        if short:
            log.warning(
                f"{source.path}, line {first_short}: the row has no {self._columns.names[0]!r}, "
                f"so it counts as empty. Rows like that: {short:,}."
            )

    def finish(self) -> None:
        """Say what `--where` did."""
        where = " ".join(f"--where {condition.typed}" for condition in self._conditions)
        if where and self._seen and not self._kept:
            values = ", ".join(repr((cell or "")[:40]) for cell in self._example)
            raise DataError(f"No row matches {where}. The first of {self._seen:,} has {values}.")
        if where:
            log.info(f"{where} kept {self._kept:,} of {self._seen:,} rows.")

    def _keeps(self, cells: Cells, path: str, line: int) -> bool:
        for condition, cell in zip(self._conditions, cells, strict=True):
            try:
                if not condition.holds(cell or ""):
                    return False
            except ValueError as wanted:
                raise DataError(
                    f"{path}, line {line}: --where {condition.typed} needs {wanted}, "
                    f"not {cell!r:.40}. Export that column in that form."
                ) from None
        return True
