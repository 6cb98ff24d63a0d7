"""`--metadata`: a spreadsheet with a row for each file of the corpus."""

from collections import defaultdict
from collections.abc import Container, Iterable, Mapping, Sequence
from pathlib import Path, PurePosixPath

from w2v_cli.base.errors import DataError, OptionError
from w2v_cli.base.messages import flag, log, some_of
from w2v_cli.reading.corpus.encodings import encoding_beside
from w2v_cli.reading.corpus.text_column import place_of
from w2v_cli.reading.files.sources import Source
from w2v_cli.reading.tables.cells import caseless, normal_form
from w2v_cli.reading.tables.layout import ID_COLUMNS
from w2v_cli.reading.tables.names import naming, no_column
from w2v_cli.reading.tables.table import open_table

_FILE_COLUMNS = ("file", "filename", "file_name", "path", "filepath", "file_path", "doc_id")
_SHEET_NAMES = ("metadata", "meta")


def refuse_as_text(tables: Iterable[Source]) -> None:
    """A sheet that lies among the files it describes is no part of their text."""
    for table in tables:
        if _parts(table.name)[-1].partition(".")[0] in _SHEET_NAMES:
            raise OptionError(
                f"{table.path} seems to describe the other files. If so, name it with "
                f"{flag.metadata} (an unpacked copy, if in an archive). To read it as text, name "
                f"its {flag.column}."
            )


def describing_columns(path: Path, encoding: str) -> list[str]:
    """The sheet's headings, but for those that name the files."""
    sheet, keys = Source.of(path), (*_FILE_COLUMNS, *ID_COLUMNS)
    table = open_table(sheet, encoding_beside(sheet, encoding), naming(keys))
    key, header = table.find(*keys), table.header
    return [
        name for at, name in enumerate(header) if name and at != key and header.count(name) == 1
    ]


class Metadata:
    """The `wanted` columns that the sheet has, and each file's cells in them."""

    def __init__(
        self,
        path: Path,
        sources: Sequence[Source],
        wanted: Mapping[str, str],
        required: Container[str],
        encoding: str,
        numbered: bool = False,
    ) -> None:
        """`wanted` gives, for each column, the flag that asks for it.

        If the sources are `numbered` from 1, the sheet need not name them.
        """
        self.path = path
        sheet, keys = Source.of(path), (*_FILE_COLUMNS, *ID_COLUMNS)
        table = open_table(sheet, encoding_beside(sheet, encoding), naming(keys))
        table.take_header()
        key = table.find(*keys, *([] if numbered or sheet.frame is None else ["index"]))
        if key is None and not numbered:
            raise no_column("file", table.header, table.path, "Give the right one that name.")
        if key is None:
            log.warning(f"{path} has no column 'file' or 'id', so its rows are matched in order.")
        self.columns = {
            name: place_of(name, table, option)
            for name, option in wanted.items()
            if name in required or table.find(name) is not None
        }
        self._rows: dict[Source, tuple[int, dict[str, str]]] = {}
        files, unmatched = _Files(sources), []
        for number, (line, cells) in enumerate(table.even_rows(), 1):
            name = str(number) if key is None else cells[key]
            source = files.called(name, f"{path}, line {line}")
            values = {column: cells[at] for column, at in self.columns.items()}
            if source is None:
                unmatched.append(repr(name) if name else f"line {line}")
                continue
            first_line, first = self._rows.setdefault(source, (line, values))
            if any(normal_form(first[column]) != normal_form(values[column]) for column in values):
                raise DataError(
                    f"{path}, lines {first_line} and {line}: both describe {source.path}. Keep one."
                )
        self._report(sources, unmatched)

    def row(self, source: Source) -> tuple[int, dict[str, str]]:
        """The file's line in the sheet, and its cells. They are empty if the sheet lacks it."""
        line, cells = self._rows.get(source, (0, {}))
        return line, {column: cells.get(column, "") for column in self.columns}

    def _report(self, sources: Sequence[Source], unmatched: list[str]) -> None:
        lacking = [source.name for source in sources if source not in self._rows]
        if not self._rows:
            raise DataError(
                f"{self.path} names none of the files, such as {some_of(lacking, 3)}. "
                f"It has {some_of(unmatched, 3) or 'no rows'}."
            )
        if lacking:
            log.warning(f"{self.path} has no row for: {some_of(lacking)}.")
        if unmatched:
            log.warning(f"{self.path} has rows that name no file: {some_of(unmatched)}.")


class _Files:
    """Finds a file by its name in any case, with or without its folders and its extension."""

    def __init__(self, sources: Sequence[Source]) -> None:
        self._by_end: dict[tuple[str, ...], list[Source]] = defaultdict(list)
        """By each form of the name, with none, some or all of the folders before it."""
        self._by_whole: dict[tuple[str, ...], list[Source]] = defaultdict(list)
        for source in sources:
            *folders, last = _parts(source.name)
            unpacked = PurePosixPath(PurePosixPath(last).stem if source.is_compressed else last)
            forms = {last, unpacked.name, unpacked.stem}
            # A spreadsheet turns 007 into 7. The slash keeps that apart from a file called 7.
            if unpacked.stem.isdecimal():
                forms.add(f"/{unpacked.stem.lstrip('0') or '0'}")
            for form in forms:
                self._by_whole[*folders, form].append(source)
                for start in range(len(folders) + 1):
                    self._by_end[*folders[start:], form].append(source)

    def called(self, name: str, where: str) -> Source | None:
        *folders, last = _parts(normal_form(name)) or [""]
        path = (*folders, last if (last,) in self._by_end else f"/{last}")
        found = list(self._by_end.get(path, []))
        for start in range(1, len(path)):  # the sheet may name folders above the corpus
            found += self._by_whole.get(path[start:], [])
        if len(found) > 1:
            found = [source for source in found if source.name == name] or found
        if len(found) > 1:
            choices = some_of([source.name for source in found])
            raise DataError(f"{where}: {name!r} could be any of {choices}. Write its whole path.")
        return found[0] if found else None


def _parts(name: str) -> tuple[str, ...]:
    return PurePosixPath(caseless(name).replace("\\", "/")).parts
