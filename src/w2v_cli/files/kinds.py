"""Files that are not plain text, told by their names or their first bytes."""

import re
from typing import NamedTuple

from w2v_cli.errors import DataError


class _Kind(NamedTuple):
    description: str
    suffixes: str
    signature: bytes | None
    remedy: str = "Export it as plain text, or leave it out"


_FOR_A_CORPUS = "Export it as plain text or, in a corpus, {}"
_LFS_POINTER = _Kind(
    "a Git LFS pointer, which only stands in for the file",
    "",
    rb"version https://git-lfs",
    "Fetch the file with `git lfs pull`",
)
_WEB_PAGE = _Kind(
    "a web page",
    "",
    rb"(?i)(\xef\xbb\xbf)?\s*<(!doctype html|html)",
    "The download probably failed, so fetch it again",
)
_KINDS = (
    _LFS_POINTER,
    _Kind("a PDF", ".pdf", rb"%PDF-\d", _FOR_A_CORPUS.format("end its name in .pdf")),
    _Kind(
        "a Word file or the like",
        ".doc .docx .odt .rtf .pages",
        rb"\{\\rtf1",
        _FOR_A_CORPUS.format("save it as .docx"),
    ),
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
    _Kind("a Parquet file", ".parquet", rb"PAR1\x15", "End its name in .parquet"),
    _Kind("a model", ".npz", None, "Leave it out"),
    _Kind("a zip archive", "", rb"PK\x03\x04", "Unpack it first, or end its name in .zip"),
    _Kind(
        "a tar archive",
        ".tar",
        rb".{257}ustar[\0 ][0 ][0\0]",
        "Unpack it first, or end its name in .tar or .tar.gz",
    ),
    _Kind(
        "a kind of archive that is not read", ".7z .rar", rb"7z\xbc\xaf|Rar!\x1a", "Unpack it first"
    ),
    _Kind(
        "compressed",
        "",
        rb"\x1f\x8b|BZh\d1AY&SY|\xfd7zXZ|\x28\xb5\x2f\xfd",
        "Unpack it first, or end its name in .gz, .bz2, .xz or .zst",
    ),
)
_BY_SUFFIX = {suffix: kind for kind in _KINDS for suffix in kind.suffixes.split()}


def refuse_by_name(path: str, suffix: str) -> None:
    if kind := _BY_SUFFIX.get(suffix):
        raise _refusal(path, kind)


def refuse_by_content(path: str, start: bytes, kinds: tuple[_Kind, ...] = _KINDS) -> None:
    for kind in kinds:
        if kind.signature and re.match(kind.signature, start, re.DOTALL):
            raise _refusal(path, kind)


def refuse_download(path: str, start: bytes) -> None:
    """For a file that should be binary: refuse what a failed download leaves in its place."""
    refuse_by_content(path, start, (_LFS_POINTER, _WEB_PAGE))


def _refusal(path: str, kind: _Kind) -> DataError:
    return DataError(f"{path} is {kind.description}. {kind.remedy}.")
