"""A spreadsheet's values from calamine, with the details that calamine leaves out."""

import io
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from typing import Any, TypeAlias

from w2v_cli.base.errors import DataError
from w2v_cli.reading.files.sources import MAX_WHOLE
from w2v_cli.reading.tables.sheets.details import XLS_SIGNATURE, Details, Merge, cell_name
from w2v_cli.reading.tables.typed_cells import as_text

MAX_SHEET_CELLS = 50_000_000
_Row: TypeAlias = tuple[int, list[str]]


class Workbook:
    """Call `open`, and then `choose` and `rows` for each sheet."""

    def open(self, data: bytes, top: int) -> Iterator[tuple[str, list[_Row]]]:
        """The name and the `top` rows of each sheet that is visible and has cells."""
        from python_calamine import CalamineWorkbook

        self._data, self._sheets = data, dict[str, Any]()
        self._is_ods = _is_ods(data)
        if _unpacked_size(data) > MAX_WHOLE:
            raise DataError(
                f"it is over the limit of {MAX_WHOLE >> 30} GB, unpacked. Export it as CSV."
            )
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        shown = [each.name for each in book.sheets_metadata if "Hidden" not in str(each.visible)]
        for name in shown:
            sheet = book.get_sheet_by_name(name, load_merged_cells=not self._is_ods)
            if sheet.height * sheet.width > MAX_SHEET_CELLS:
                raise DataError(
                    f"it is over the limit of {MAX_SHEET_CELLS:,} cells for a sheet: {name!r} "
                    f"reaches to {cell_name(*sheet.end or (0, 0))}. Copy the table to a new file."
                )
            if sheet.height:
                self._sheets[name] = sheet
                yield name, list(islice(_texts(sheet), top))

    def choose(self, name: str, is_last: bool) -> Iterator[str]:
        """The names of that sheet's cells that lack a value."""
        self._sheet, self._sheets = self._sheets[name], {} if is_last else self._sheets
        self._details = _details(self._data, name, self._is_ods)
        if not self._is_ods:  # calamine does not read its merges, so they are among the details
            for (first, column), (last, _) in self._sheet.merged_cell_ranges:
                self._details.merges.append(Merge(first, last, column))
        return (cell_name(*place) for place in self._details.lacking)

    def rows(self, header_line: int) -> Iterator[_Row]:
        """The rows that have cells of their own, by the sheet's numbers."""
        sheet, details, left = self._sheet, self._details, self._sheet.start[1]
        del self._sheet, self._details  # this process may now wait long for another file
        rows = _as_shown(_texts(sheet), details, left)
        return _filled_down(rows, details.merges, left, header_line)


def _unpacked_size(data: bytes) -> int:
    if not data.startswith(b"PK"):
        return len(data)
    return sum(member.file_size for member in zipfile.ZipFile(io.BytesIO(data)).infolist())


def _is_ods(data: bytes) -> bool:
    from w2v_cli.reading.tables.sheets.ods import CONTENT

    return data.startswith(b"PK") and CONTENT in zipfile.ZipFile(io.BytesIO(data)).namelist()


def _details(data: bytes, sheet: str, is_ods: bool) -> Details:
    """The format is known by the content, as calamine knows it."""
    from w2v_cli.reading.tables.sheets import ods, xls, xlsx

    if data.startswith(XLS_SIGNATURE):
        return xls.details(data, sheet)
    archive = zipfile.ZipFile(io.BytesIO(data))
    return ods.details(archive, sheet) if is_ods else xlsx.details(archive, sheet)


def _texts(sheet: Any) -> Iterator[_Row]:
    """calamine keeps the empty rows above the cells, but not the empty columns to their left."""
    text = lru_cache(maxsize=4096, typed=True)(as_text)  # years and dates repeat
    for line, cells in enumerate(sheet.iter_rows(), 1):
        if cells.count("") < len(cells):
            yield line, [c.strip() if type(c) is str else text(c) or "" for c in cells]


def _as_shown(rows: Iterator[_Row], details: Details, left: int) -> Iterator[_Row]:
    for line, cells in rows:
        for column, text in details.shown.get(line - 1, {}).items():
            if 0 <= column - left < len(cells):
                cells[column - left] = text
        yield line, cells


def _filled_down(
    rows: Iterator[_Row], merges: list[Merge], left: int, header_line: int
) -> Iterator[_Row]:
    """A merged cell's text is in each of its rows, but a title or a heading never becomes data."""
    starting: dict[int, list[Merge]] = defaultdict(list)
    for merge in merges:
        if merge.last > merge.first:
            starting[merge.first + 1].append(merge)
    covering: dict[int, tuple[int, str]] = {}
    """By place in the row, the last line and the text."""
    for line, cells in rows:
        for at, (last_line, text) in list(covering.items()):
            if line > last_line:
                del covering[at]
            else:
                cells[at] = cells[at] or text
        for _, last, column in starting.get(line, ()):
            last_line = last + 1 if line > header_line else min(last + 1, header_line)
            if 0 <= column - left < len(cells):
                covering[column - left] = last_line, cells[column - left]
        yield line, cells
