"""The details of an `.ods` sheet (OpenDocument 1.3, part 3, section 9)."""

import io
import re
from collections.abc import Iterator
from itertools import product
from typing import Any
from zipfile import ZipFile

from lxml import etree

from w2v_cli.reading.tables.sheets.details import Details

CONTENT = "content.xml"
_OFFICE, _TABLE, _TEXT = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}" for name in ("office", "table", "text")
)
_LIBREOFFICE = "{urn:org:documentfoundation:names:experimental:calc:xmlns:calcext:1.0}"
_BREAKS = {f"{_TEXT}tab": "\t", f"{_TEXT}line-break": "\n"}
"""calamine leaves these out, which joins the words around them."""
_SIGNS = (rb"rows-spanned", rb"formula=", rb'"error"', rb"text:tab", rb"line-break", rb"p>0\d")
"""Parsing takes longer than calamine does, so it waits for one of these."""


def details(archive: ZipFile, name: str) -> Details:
    found, xml = Details(), archive.read(CONTENT)
    if not any(re.search(sign, xml) for sign in _SIGNS):
        return found
    for rows, columns, cell in _cells(xml, name):
        kind, paragraphs = cell.get(f"{_OFFICE}value-type"), cell.findall(f"{_TEXT}p")
        is_unsaved = cell.get(f"{_TABLE}formula") and not (kind or paragraphs)
        if is_unsaved or cell.get(f"{_LIBREOFFICE}value-type") == "error":
            for row, column in product(rows, columns):
                found.lacks_value(row, column)
        elif not paragraphs:
            continue
        elif _differs(cell, text := "\n".join(map(_text, paragraphs))):
            for row, column in product(rows, columns):
                found.shown[row][column] = text
        if (height := int(cell.get(f"{_TABLE}number-rows-spanned", 1))) > 1:
            found.merges[rows[0]] += ((rows[0] + height - 1, column) for column in columns)
    return found


def _differs(cell: Any, text: str) -> bool:
    """Whether it is a number that is padded with zeros, or text with a break."""
    if cell.get(f"{_OFFICE}value-type") == "float":
        is_padded = text.startswith("0") and text.isdecimal()
        return is_padded and float(text) == float(cell.get(f"{_OFFICE}value", "nan"))
    return next(cell.iter(*_BREAKS), None) is not None


def _text(element: Any) -> str:
    if element.tag == f"{_TEXT}s":
        return " " * int(element.get(f"{_TEXT}c", 1))
    inner = "".join(_text(child) + (child.tail or "") for child in element)
    return _BREAKS.get(element.tag, element.text or "") + inner


def _cells(xml: bytes, name: str) -> Iterator[tuple[range, range, Any]]:
    """One element stands for a run of equal rows, or of equal cells."""
    rows = range(0)
    for _, row in etree.iterparse(io.BytesIO(xml), tag=f"{_TABLE}table-row", huge_tree=True):
        if next(row.iterancestors(f"{_TABLE}table")).get(f"{_TABLE}name") == name:
            rows, columns = _after(rows, row.get(f"{_TABLE}number-rows-repeated")), range(0)
            for cell in row:
                columns = _after(columns, cell.get(f"{_TABLE}number-columns-repeated"))
                yield rows, columns, cell
        row.clear()


def _after(before: range, repeats: str | None) -> range:
    return range(before.stop, before.stop + int(repeats or 1))
