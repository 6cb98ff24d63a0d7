"""The details of an `.xlsx` sheet (ECMA-376, part 1, section 18)."""

import io
import re
from collections.abc import Iterator
from typing import Any
from zipfile import ZipFile

from lxml import etree

from w2v_cli.reading.tables.sheets.details import Details, cell_place, padded_digits, shows_a_date

# Parsing takes several times as long as calamine does, so it waits for one of these signs.
_ERROR = re.compile(rb"""t=["']e["']""")
_FORMULA_ALONE = re.compile(rb"f(?<=[</:]f)(?:(?<!<f)>|\b[^<>]*/>)(?!<(?:\w+:)?v>(?:[^<0]|0[^<]))")
"""The end of a formula, with no value after it or with 0."""
_BUILT_IN_DATES = dict.fromkeys(("14", "15", "16", "17", "22"), "yyyy-mm-dd")


def details(archive: ZipFile, name: str) -> Details:
    found = Details()
    parts = {path.replace("\\", "/").lower(): path for path in archive.namelist()}
    if "xl/workbook.xml" not in parts:  # `.xlsb`
        return found

    def part(path: str) -> Any:
        return etree.fromstring(archive.read(parts[path]) if path in parts else b"<none/>")

    book = part("xl/workbook.xml")
    path = _sheet_path(book, part("xl/_rels/workbook.xml.rels"), name)
    xml = archive.read(parts[path])
    formats = _telling_formats(part("xl/styles.xml"), has_negatives=b"v>-" in xml)
    if not (formats or _ERROR.search(xml) or _FORMULA_ALONE.search(xml)):
        return found
    # XlsxWriter saves 0 for every formula, and asks for them to be calculated on opening.
    is_stale = any(c.get("fullCalcOnLoad") in ("1", "true") for c in book.iterfind("{*}calcPr"))
    from_1904 = any(c.get("date1904") in ("1", "true") for c in book.iterfind("{*}workbookPr"))
    for row, column, cell in _cells(xml):
        kind, value = cell.get("t", "n"), cell.findtext("{*}v")
        is_unsaved = (not value and kind in ("n", "b")) or (value is None and kind != "inlineStr")
        is_unsaved |= is_stale and value == "0" and kind == "n"
        if kind == "e" or (is_unsaved and cell.find("{*}f") is not None):
            found.lacks_value(row, column)
        elif value and kind == "n" and (format := formats.get(cell.get("s", "0"))):
            found.has_number(row, column, float(value), format, from_1904)
    return found


def _sheet_path(book: Any, relations: Any, name: str) -> str:
    sheet = next(each for each in book.iter("{*}sheet") if each.get("name") == name)
    key = next(value for key, value in sheet.items() if key.endswith("}id"))
    target: str = next(each.get("Target") for each in relations if each.get("Id") == key)
    return f"xl/{target.lstrip('/').removeprefix('xl/')}".lower()


def _telling_formats(styles: Any, has_negatives: bool) -> dict[str, str]:
    """By style, the formats that pad numbers with zeros or may show a date before 1900."""
    own = styles.iterfind("{*}numFmts/{*}numFmt")
    formats = _BUILT_IN_DATES | {each.get("numFmtId"): each.get("formatCode", "") for each in own}
    used = (formats.get(each.get("numFmtId"), "") for each in styles.iterfind("{*}cellXfs/{*}xf"))
    return {
        str(style): format
        for style, format in enumerate(used)
        if padded_digits(format) or (has_negatives and shows_a_date(format))
    }


def _cells(xml: bytes) -> Iterator[tuple[int, int, Any]]:
    """A row or a cell that does not give its place follows the one before."""
    row = -1
    for _, element in etree.iterparse(io.BytesIO(xml), tag="{*}row", huge_tree=True):
        row, column = int(element.get("r", row + 2)) - 1, -1
        for cell in element:
            row, column = cell_place(name) if (name := cell.get("r")) else (row, column + 1)
            yield row, column, cell
        element.clear()
