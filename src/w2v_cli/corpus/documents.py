"""Sources become one stream of text in pieces of bounded size.

In the stream, a newline ends a context, so that no window crosses it. NUL ends a document.
"""

import io
import logging
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import chain

from w2v_cli.corpus.records import RecordReader, record_sources
from w2v_cli.files.kinds import refuse_by_name
from w2v_cli.files.sources import Source
from w2v_cli.text.options import TextOptions

log = logging.getLogger(__name__)
END_OF_DOCUMENT = "\0"
_PIECE = 1 << 16
"""Text is decoded three times as fast in pieces that stay in the cache."""


class Documents:
    """Iterating gives the stream. If the documents are `named`, it also fills `names`.

    Callers that need no documents leave them unnamed, and files are then read in large pieces.
    """

    def __init__(self, sources: Sequence[Source], options: TextOptions, named: bool) -> None:
        self._sources, self._options, self._named = sources, options, named
        for source in sources:  # refuse a wrong kind of file before time is spent on the others
            refuse_by_name(source.path, source.suffix)
        self._records, self._with_rows = RecordReader(options), record_sources(sources, options)
        self._lone = len(sources) == 1
        lone_text = named and self._lone and not self._with_rows
        self._unit = options.documents or ("lines" if lone_text else "files")
        self.names: list[str] = []

    @property
    def unit(self) -> str:
        """What the documents are, for the summary."""
        by_row = not self._options.documents
        units = {"rows" if by_row and s in self._with_rows else self._unit for s in self._sources}
        return " and ".join(sorted(units))

    def __iter__(self) -> Iterator[str]:
        for source in self._sources:
            prefix = "" if self._lone else f"{source.name}:"
            if source not in self._with_rows:
                yield from self._split(self._read(source), source.name, prefix)
            elif self._options.documents == "files":
                cells = (_lines_of(f"{text}\n\n") for _, _, text in self._records.read(source))
                yield from self._split(chain.from_iterable(cells), source.name, prefix)
            else:
                for id, number, text in self._records.read(source):
                    name = id.encode(errors="replace").decode() or f"{prefix}{number}"
                    yield from self._split(_lines_of(text), name, f"{name}:")
        self._records.finish()
        if len(set(self.names)) < len(self.names):
            name, times = Counter(self.names).most_common(1)[0]
            log.warning(
                f"{times:,} documents are called {name[:40]!r}, so results cannot tell them apart. "
                "Name a column of distinct values with --id-column, and give each file once."
            )

    @property
    def _by_line(self) -> bool:
        return self._unit != "files" or self._options.context == "paragraphs"

    def _read(self, source: Source) -> Iterator[str]:
        with source.open_text(self._options.encoding) as stream:
            read = stream.readline if self._by_line else stream.read
            for piece in iter(partial(read, _PIECE), ""):
                if "\0" in piece:
                    raise source.holds_nul()
                yield piece

    def _split(self, pieces: Iterable[str], name: str, prefix: str) -> Iterator[str]:
        """Pass on a file or a row, as one document or as one for each line or paragraph."""
        if self._unit == "files":
            self._name(name)
        yield from self._split_lines(pieces, prefix) if self._by_line else pieces
        yield END_OF_DOCUMENT if self._unit == "files" else "\n"

    def _split_lines(self, pieces: Iterable[str], prefix: str) -> Iterator[str]:
        """A document is named by the line where it starts. A long line comes in several pieces."""
        unwrap = self._options.context == "paragraphs"
        line, blank, in_document = 1, True, False
        for piece in pieces:
            blank = blank and piece.isspace()
            if not blank and not in_document and self._unit != "files":
                self._name(f"{prefix}{line}")
                in_document = True
            yield piece.replace("\n", " ") if unwrap and not blank else piece
            if piece.endswith("\n"):
                if in_document and (blank or self._unit == "lines"):
                    yield END_OF_DOCUMENT
                    in_document = False
                line, blank = line + 1, True
        if in_document:
            yield END_OF_DOCUMENT

    def _name(self, name: str) -> None:
        if self._named:
            self.names.append(name)


def _lines_of(cell: str) -> Iterable[str]:
    return io.StringIO(cell.replace("\0", " "), newline=None)
