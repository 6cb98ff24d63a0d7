"""Sources become one stream of text in pieces of bounded size.

In the stream, a newline ends a context, so that no window crosses it. NUL ends a document.
"""

import io
import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import accumulate, chain, groupby, islice
from typing import Any

from w2v_cli.base.errors import DataError, OptionError
from w2v_cli.base.messages import flag, log
from w2v_cli.reading.corpus.encodings import refuse_mixture
from w2v_cli.reading.corpus.records import Detail, Record, Records
from w2v_cli.reading.corpus.rows import NEXT_COLUMN
from w2v_cli.reading.corpus.stretches import Stretch, contexts_of
from w2v_cli.reading.extraction.extract import (
    is_stored_as_text,
    refuse_unreadable,
    text_of,
    text_of_cell,
)
from w2v_cli.reading.extraction.wrapping import PARAGRAPH_MARK, Wrapped
from w2v_cli.reading.files.sources import NotTextError, Source, is_utf8
from w2v_cli.reading.tables.cells import normal_form
from w2v_cli.reading.tables.typed_files import SPREADSHEETS, TYPED
from w2v_cli.reading.text.decisions import Decisions
from w2v_cli.reading.text.options import TextOptions

END_OF_DOCUMENT = "\0"
_PIECE = 1 << 15
_PARAGRAPH_END = re.compile(rf"\n(?:\s*\n|(?<={PARAGRAPH_MARK}\n))")


class Documents:
    """Iterating gives the stream. If the documents are `named`, it also fills `names`
    and, if `columns` are asked for, `cells`.

    Callers that need no documents leave them unnamed, and files are then read in large pieces.
    With `blank_lines`, a lone text's blank lines are documents too, up to its last line of text.
    So are a table's empty rows.
    """

    _BETWEEN_ROWS = "\n\n"

    def __init__(
        self,
        sources: Sequence[Source],
        options: TextOptions,
        named: bool,
        blank_lines: bool = False,
        columns: Mapping[str, str] | None = None,
        threads: int = 1,
    ) -> None:
        if options.group_by and options.documents:
            raise OptionError(
                f"{flag.group_by} makes the documents, so leave out {flag.documents}."
            )
        self.decisions = Decisions()
        self._records = Records(sources, options, columns or {}, self.decisions, threads)
        sources = self._sources = self._records.sources
        self._options, self._named, self._spacers = options, named, blank_lines
        for source in sources:  # refuse a wrong kind of file before time is spent on the others
            if source not in self._records.tables:
                refuse_unreadable(source)
        if not is_utf8(options.encoding):
            self._refuse_mixed_encodings()
        self._lone = len(sources) == 1
        lone_text = named and self._lone and not (self._records.tables or options.metadata)
        self._unit = options.documents or ("lines" if lone_text else "files")
        self._is_cut_by_context = lone_text and not options.documents
        self._blank_lines = blank_lines and lone_text
        self.can_be_read_again = not any(source.is_pipe for source in sources)
        self.names: list[str] = []
        self.cells: list[tuple[str, ...]] = []

    @property
    def unit(self) -> str:
        """What the documents are, for the summary."""
        if self._options.group_by:
            return f"one for each {' / '.join(self._options.group_by)!r}"
        tables = () if self._options.documents else self._records.tables
        units = {"rows" if source in tables else self._unit for source in self._sources}
        return " and ".join(sorted(units))

    @property
    def cell_kinds(self) -> Mapping[str, str]:
        return self._records.kinds

    @property
    def are_numbered(self) -> bool:
        """Whether their names only say where they stand in a lone file."""
        has_names = self._records.has_ids or self._options.group_by or self.unit == "files"
        return self._lone and not has_names

    def _cells_of(self, record: Record) -> tuple[str, ...]:
        """A file may spell 1990 as `1990.0`. A frame's types leave no such doubt."""
        return record.cells if self.cell_kinds else tuple(map(normal_form, record.cells))

    def __iter__(self) -> Iterator[str]:
        """Lines and rows are passed on many at a time, so that what follows is spared the calls."""
        held, size = [], 0
        for piece in self._pieces():
            held.append(piece)
            if (size := size + len(piece)) >= _PIECE:
                yield "".join(held)
                held, size = [], 0
        yield "".join(held)

    def _pieces(self) -> Iterator[str]:
        options, records = self._options, self._records
        has_only_rows = len(records.tables) == len(set(self._sources)) and not options.documents
        with self._naming_encodings():
            if has_only_rows and not (options.group_by and records.columns):
                yield from self._by_the_batch()
            else:
                for name, prefix, some in self._wholes(Detail.RECORDS):
                    cells: list[tuple[str, ...]] = []
                    some = self._noting_cells(some, name, cells) if records.columns else some
                    yield from self._split(self._text(some), name, prefix)
                    self.cells += cells * (len(self.names) - len(self.cells))
        if len(set(self.names)) < len(self.names):
            name, times = Counter(self.names).most_common(1)[0]
            log.warning(
                f"{times:,} documents are called {name[:40]!r}, so results cannot tell them "
                f"apart. Name a column of distinct values with {flag.id_column}, and give each "
                "file once."
            )

    def _by_the_batch(self) -> Iterator[str]:
        """Where each row or each group is a document, many are joined at once."""
        records, done, ends = self._records, 0, None
        wanted = Detail.GROUPS if self._options.group_by else Detail.RECORDS
        detail = wanted if self._named else Detail.TEXTS
        for batch in records.batches(detail, self._spacers):
            if detail is Detail.RECORDS:
                self.names += [record.name for record in batch]
                self.cells += [self._cells_of(each) for each in batch if each.cells]
                batch = [record.text for record in batch]
            texts = self._cleaned(batch)
            if records.group_sizes is None:
                yield END_OF_DOCUMENT.join([*texts, ""])
                continue
            ends = records.group_sizes.cumsum() if ends is None else ends
            first, last = ends.searchsorted([done, done + len(texts)], "right")
            for end in (ends[first:last] - done - 1).tolist():
                texts[end] += END_OF_DOCUMENT
            done += len(texts)
            yield self._BETWEEN_ROWS.join([*texts, ""])
        self.names += records.group_names

    def _cleaned(self, cells: list[str]) -> list[str]:
        """Most cells have nothing that needs a closer look."""
        for at in _holding_any(cells, f"\n\r\0<&{NEXT_COLUMN}"):
            cells[at] = "".join(_unwrapped(self._text_of_row(cells[at])))
        return cells

    def _text_of_row(self, text: str) -> Iterator[str]:
        for number, cell in enumerate(filter(None, text.split(NEXT_COLUMN))):
            if number:
                yield "\n\n"
            yield text_of_cell(cell.strip(), self._options, self.decisions)

    def stretches(
        self, wanted: Callable[[str], bool] = bool, across_lines: bool = False
    ) -> Iterator[Stretch]:
        """Instead of the stream: each `wanted` context as it was written, and where it stands.

        With `across_lines`, each is a paragraph, unless the documents are lines.
        """

        def by_paragraph(block: str) -> bool:
            return (across_lines or isinstance(block, Wrapped)) and self._unit != "lines"

        with self._naming_encodings():
            for name, prefix, records in self._wholes(Detail.LINES):
                for part in self._quoted_together(records):
                    first, path = part[0], self._sources[part[0].source].path
                    lines_above = 0 if first.text is None else first.line - 1
                    for context in contexts_of(self._text(part), by_paragraph, wanted):
                        start = context.line if self._unit == "lines" else context.paragraph_line
                        document = name if self._unit == "files" else f"{prefix}{start}"
                        line = lines_above + context.line
                        yield Stretch(
                            document, first.name, line, context.text, context.own, path, first.cells
                        )

    def _wholes(self, detail: Detail) -> Iterator[tuple[str, str, Iterable[Record]]]:
        """Each group, file or row: its name, what its lines' names start with, and its records."""
        options, found = self._options, self._records
        batches = found.batches(detail, self._spacers)
        records: Iterator[Any] = chain.from_iterable(chain([next(batches, ())], batches))
        if found.group_sizes is not None:
            for name, size in zip(found.group_names, found.group_sizes.tolist(), strict=True):
                yield name, "", islice(records, size)
            return
        for number, run in groupby(records, lambda record: record.source):
            source = self._sources[number]
            if source in self._records.tables and options.documents != "files":
                yield from ((row.name, f"{row.name}:", [row]) for row in run)
            else:
                yield source.name, "" if self._lone else f"{source.name}:", run

    def _noting_cells(
        self, records: Iterable[Record], name: str, noted: list[tuple[str, ...]]
    ) -> Iterator[Record]:
        """The records of one whole must agree, since its documents get a single value."""
        for record in records:
            cells = self._cells_of(record)
            noted[:] = noted or [cells]
            for (column, option), first, cell in zip(
                self._records.columns.items(), noted[0], cells, strict=True
            ):
                if cell != first:
                    raise DataError(
                        f"{option} needs one {column!r} for each document, but {name[:40]!r} has "
                        f"both {first[:40]!r} and {cell[:40]!r}."
                    )
            yield record

    def _quoted_together(self, records: Iterable[Record]) -> Iterable[list[Record]]:
        """Each of a row's columns starts on the row's line."""
        for record in records:
            if record.text and self._unit == "files":
                yield from ([record._replace(text=cell)] for cell in record.text.split(NEXT_COLUMN))
            else:
                yield [record]

    def _text(self, records: Iterable[Record]) -> Iterator[str]:
        for number, record in enumerate(records):
            if number:
                yield "\n\n"
            if record.text is not None:
                yield from self._text_of_row(record.text)
                continue
            source = self._sources[record.source]
            for block in text_of(source, self._options, self.decisions, self._named):
                if self._is_cut_by_context and isinstance(block, Wrapped):
                    self._unit = "paragraphs"
                yield block

    def _split(self, blocks: Iterable[str], name: str, prefix: str) -> Iterator[str]:
        """Pass on a whole, as one document or as one for each line or paragraph."""
        if self._unit == "files":
            self._name(name)
            yield from _unwrapped(blocks)
            yield END_OF_DOCUMENT
        else:
            yield from self._split_lines(blocks, prefix)
            yield "\n"

    def _split_lines(self, blocks: Iterable[str], prefix: str) -> Iterator[str]:
        """A document is named by the line where it starts. A long line comes in several pieces."""
        line, blank, in_document = 1, True, False
        for block in blocks:
            unwrap, by_line, parts = isinstance(block, Wrapped), self._unit == "lines", []
            for piece in io.StringIO(block, newline="\n"):
                blank = blank and piece.isspace()
                if not blank and not in_document:
                    while self._blank_lines and by_line and len(self.names) + 1 < line:
                        self._name(f"{prefix}{len(self.names) + 1}")
                        parts.append(END_OF_DOCUMENT)
                    self._name(f"{prefix}{line}")
                    in_document = True
                ends = blank or piece.endswith(f"{PARAGRAPH_MARK}\n")
                parts.append(piece.replace("\n", " ") if unwrap and not ends else piece)
                if piece.endswith("\n"):
                    if in_document and (ends or by_line):
                        parts.append(END_OF_DOCUMENT)
                        in_document = False
                    line, blank = line + 1, True
            yield "".join(parts)
        if in_document:
            yield END_OF_DOCUMENT

    def _name(self, name: str) -> None:
        if self._named:
            self.names.append(name)

    @contextmanager
    def _naming_encodings(self) -> Iterator[None]:
        try:
            yield
        except NotTextError:
            self._refuse_mixed_encodings()
            raise

    def _refuse_mixed_encodings(self) -> None:
        binary = SPREADSHEETS + TYPED
        texts = [s for s in self._sources if is_stored_as_text(s) and s.suffix not in binary]
        refuse_mixture(texts, self._options.encoding)


def _unwrapped(blocks: Iterable[str]) -> Iterator[str]:
    """With a line for each paragraph of the blocks that are `Wrapped`."""
    before = "\n"  # if the line so far is blank, the block may start with a paragraph's end
    for block in blocks:
        if isinstance(block, Wrapped):
            first, *others = _PARAGRAPH_END.split(before + block)
            paragraphs = (first[len(before) :], *others)
            yield "\n".join([paragraph.replace("\n", " ") for paragraph in paragraphs])
        else:
            yield block
        line_start = block.rfind("\n") + 1
        before = "" if block[line_start:].strip() else "\n" if line_start else before


def _holding_any(cells: list[str], signs: str) -> set[int]:
    """One search of them all for each sign is far quicker than one of each cell."""
    joined, ends, found = "".join(cells), list(accumulate(map(len, cells))), set()
    for sign in signs:
        at = joined.find(sign)
        while at >= 0:
            found.add(cell := bisect_right(ends, at))
            at = joined.find(sign, ends[cell])
    return found
