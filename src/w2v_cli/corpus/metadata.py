"""`--metadata`: a spreadsheet with a row for each file of the corpus."""

import logging
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path, PurePosixPath

from w2v_cli.corpus.encodings import encoding_beside
from w2v_cli.errors import DataError, OptionError, some_of
from w2v_cli.files.sources import Source
from w2v_cli.tables.columns import ID_COLUMNS, Columns
from w2v_cli.tables.conditions import fold

log = logging.getLogger(__name__)
_FILE_COLUMNS = ("file", "filename", "file_name", "path", "filepath", "file_path", "doc_id")
_SHEET_NAMES = ("metadata", "meta")


def refuse_as_text(tables: Iterable[Source]) -> None:
    """A sheet that lies among the files it describes is no part of their text."""
    for table in tables:
        if _parts(table.name)[-1].partition(".")[0] in _SHEET_NAMES:
            raise OptionError(
                f"{table.path} seems to describe the other files. If so, name it with --metadata "
                "(an unpacked copy, if in an archive). To read it as text, name its --column."
            )


class Metadata:
    """The `wanted` columns that the sheet has, and each file's cells in them."""

    def __init__(
        self,
        path: Path,
        sources: Sequence[Source],
        wanted: Mapping[str, str],
        all_required: bool,
        encoding: str,
    ) -> None:
        """`wanted` gives, for each column, the flag that asks for it."""
        self.path = path
        required = {"file": ""} | (dict(wanted) if all_required else {})
        sheet = Source.of(path)
        columns = Columns([(*_FILE_COLUMNS, *ID_COLUMNS), *wanted], required)
        rows = list(columns.rows(sheet, encoding_beside(sheet, encoding)))
        self.columns = [
            column
            for at, column in enumerate(wanted, 1)
            if all_required or any(cells[at] is not None for _, cells in rows)
        ]
        self._rows: dict[Source, tuple[int, dict[str, str]]] = {}
        files, unmatched = _Files(sources), []
        for line, (name, *cells) in rows:
            source = files.called(name or "", f"{path}, line {line}")
            values = {column: cell or "" for column, cell in zip(wanted, cells, strict=True)}
            if source is None:
                unmatched.append(repr(name) if name else f"line {line}")
            elif (earlier := self._rows.setdefault(source, (line, values)))[1] != values:
                raise DataError(
                    f"{path}, lines {earlier[0]} and {line}: both describe {source.path}. Keep one."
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
        self._by_name: dict[str, list[Source]] = defaultdict(list)
        self._by_number: dict[str, list[Source]] = defaultdict(list)
        for source in sources:
            name = PurePosixPath(_parts(source.name)[-1])
            unpacked = PurePosixPath(name.stem) if source.is_compressed else name
            for form in {name.name, unpacked.name, unpacked.stem}:
                self._by_name[form].append(source)
            if unpacked.stem.isdecimal():  # a spreadsheet turns 007 into 7
                self._by_number[unpacked.stem.lstrip("0") or "0"].append(source)

    def called(self, name: str, where: str) -> Source | None:
        *folders, last = _parts(name) or [""]
        found = []
        for source in self._by_name.get(last) or self._by_number.get(last, []):
            own = _parts(source.name)[:-1]
            if all(a == b for a, b in zip(own[::-1], folders[::-1], strict=False)):
                found.append(source)
        if len(found) > 1:
            found = [source for source in found if source.name == name] or found
        if len(found) > 1:
            choices = some_of([source.name for source in found])
            raise DataError(f"{where}: {name!r} could be any of {choices}. Write its whole path.")
        return found[0] if found else None


def _parts(name: str) -> tuple[str, ...]:
    return PurePosixPath(fold(name).replace("\\", "/")).parts
