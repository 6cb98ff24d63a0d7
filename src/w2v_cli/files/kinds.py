"""Files that are not plain text, told by their names or their first bytes."""

import re
from typing import NamedTuple

from w2v_cli.errors import DataError


class _Kind(NamedTuple):
    description: str
    suffixes: str
    signature: bytes | None
    remedy: str = "Export it as plain text, or leave it out"


_KINDS = (
    _Kind("a PDF", ".pdf", rb"%PDF-\d"),
    _Kind("a Word file or the like", ".doc .docx .odt .rtf .pages", rb"\{\\rtf1"),
    _Kind("a spreadsheet", ".xls .xlsx .ods .numbers", None, "Export it as CSV, or leave it out"),
    _Kind(
        "a Word or other Office file",
        ".ppt .pptx .odp",
        rb"\xd0\xcf\x11\xe0|PK\x03\x04.{26}(\[Content_Types|_rels/|docProps/|word/|xl/)",
    ),
    _Kind("an e-book", ".epub .mobi", None),
    _Kind(
        "an image",
        ".png .jpg .jpeg .gif .tif .tiff .bmp .webp .svg .heic",
        rb"\x89PNG|\xff\xd8\xff|GIF8[79]a.{,8}[\0\x80-\xff]|II\*\0|MM\0\*|RIFF....WEBP",
        "Leave it out",
    ),
    _Kind("a Parquet file", ".parquet", rb"PAR1\x15", "Export it as CSV or JSON Lines"),
    _Kind("a model", ".npz", None, "Leave it out"),
    _Kind("a zip archive, nested, piped or misnamed", "", rb"PK\x03\x04", "Unpack it first"),
    _Kind(
        "a kind of archive that is not read",
        ".tar .tgz .7z .rar .zst",
        rb".{257}ustar[\0 ][0 ][0\0]|7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd",
        "Unpack it first",
    ),
    _Kind(
        "compressed",
        "",
        rb"\x1f\x8b|BZh\d1AY&SY|\xfd7zXZ",
        "Unpack it first, or end its name in .gz, .bz2 or .xz",
    ),
)
_BY_SUFFIX = {suffix: kind for kind in _KINDS for suffix in kind.suffixes.split()}


def refuse_by_name(path: str, suffix: str) -> None:
    if kind := _BY_SUFFIX.get(suffix):
        raise _refusal(path, kind)


def refuse_by_content(path: str, start: bytes) -> None:
    for kind in _KINDS:
        if kind.signature and re.match(kind.signature, start, re.DOTALL):
            raise _refusal(path, kind)


def _refusal(path: str, kind: _Kind) -> DataError:
    return DataError(f"{path} is {kind.description}. {kind.remedy}.")
