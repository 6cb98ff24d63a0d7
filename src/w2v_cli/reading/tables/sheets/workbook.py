"""A spreadsheet's values from calamine, with the details that calamine leaves out."""

import io
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import islice
from typing import Any, TypeAlias
from zipfile import ZipFile, is_zipfile

from w2v_cli.base.errors import DataError
from w2v_cli.reading.files.sources import MAX_WHOLE
from w2v_cli.reading.tables.sheets.details import XLS_SIGNATURE, Details, cell_name
from w2v_cli.reading.tables.typed_cells import as_text

MAX_SHEET_CELLS = 50_000_000
_Row: TypeAlias = tuple[int, list[str]]


def answers(ask: Callable[[], Any]) -> Iterator[Iterable[Any]]:
    """Asks for a file and a number, and gives each visible sheet's name with so many of its rows.

    Then asks for some of the names, each with its header's line. For each it gives the cells that
    lack a value, and then the rows.
    """
    from w2v_cli.reading.tables.sheets import ods, xls, xlsx

    data, top = ask()
    # The format is known by the content, as calamine knows it.
    is_zip = not data.startswith(XLS_SIGNATURE) and is_zipfile(io.BytesIO(data))
    archive = ZipFile(io.BytesIO(data)) if is_zip else None
    if archive and sum(member.file_size for member in archive.infolist()) > MAX_WHOLE:
        raise DataError(
            f"it is over the limit of {MAX_WHOLE >> 30} GB, unpacked. Export it as CSV."
        )
    is_ods = archive is not None and ods.CONTENT in archive.namelist()
    sheets = {sheet.name: sheet for sheet in _visible_sheets(data, is_ods) if sheet.height}
    yield [(name, list(islice(_texts(sheet), top))) for name, sheet in sheets.items()]

    header_lines = ask()
    sheets = {name: sheets[name] for name in header_lines}  # which frees the others
    for name, sheet in sheets.items():
        if archive:
            details = ods.details(archive, name) if is_ods else xlsx.details(archive, name)
        else:
            details = xls.details(data, name)
        if not is_ods:  # calamine does not read its merges, so they are among the details
            for (first, column), (last, _) in sheet.merged_cell_ranges:
                details.merges[first].append((last, column))
        yield (cell_name(*place) for place in details.lacking)
        yield _as_shown(sheet, details, header_lines[name])


def _visible_sheets(data: bytes, is_ods: bool) -> Iterator[Any]:
    from python_calamine import CalamineWorkbook

    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    for name in [each.name for each in book.sheets_metadata if "Hidden" not in str(each.visible)]:
        sheet = book.get_sheet_by_name(name, load_merged_cells=not is_ods)
        if sheet.height * sheet.width > MAX_SHEET_CELLS:
            raise DataError(
                f"it is over the limit of {MAX_SHEET_CELLS:,} cells for a sheet: {name!r} "
                f"reaches to {cell_name(*sheet.end or (0, 0))}. Copy the table to a new file."
            )
        yield sheet


def _texts(sheet: Any) -> Iterator[_Row]:
    """calamine keeps the empty rows above the cells, but not the empty columns to their left."""
    text = lru_cache(maxsize=4096, typed=True)(as_text)  # years and dates repeat
    for line, cells in enumerate(sheet.iter_rows(), 1):
        if cells.count("") < len(cells):
            yield line, [c.strip() if type(c) is str else text(c) or "" for c in cells]


def _as_shown(sheet: Any, details: Details, header_line: int) -> Iterator[_Row]:
    """A merged cell's text is in each of its rows, but a title or a heading never becomes data."""
    left = sheet.start[1]
    covering: dict[int, tuple[int, str]] = {}
    """By place in the row, the last line and the text."""
    for line, cells in _texts(sheet):
        for column, text in details.shown.get(line - 1, {}).items():
            if 0 <= column - left < len(cells):
                cells[column - left] = text
        for at, (last_line, text) in list(covering.items()):
            if line > last_line:
                del covering[at]
            else:
                cells[at] = cells[at] or text
        for last, column in details.merges.get(line - 1, ()):
            last_line = last + 1 if line > header_line else min(last + 1, header_line)
            if 0 <= column - left < len(cells):
                covering[column - left] = last_line, cells[column - left]
        yield line, cells
