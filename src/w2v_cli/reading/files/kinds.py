"""Files that are not what was expected: other formats, and what a failed download leaves."""

import re
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from w2v_cli.base.errors import DataError

_START = 512
_VECTOR_ROW = re.compile(rb"\S+[ \t][-+]?\d+\.\d")
"""`<html>` is also a word in vectors that were trained on the web."""
_SERVER_ERROR = re.compile(
    rb"(40[134]:? ?)?((entry |repository )?not found|forbidden|unauthorized)\s*\Z"
    rb'|\{\s*"(error|message|detail)"\s*:|\s*<(\?xml|!--|head|body|meta|script|title)[\s>]',
    re.IGNORECASE,
)


class _Kind(NamedTuple):
    description: str
    suffixes: str
    signature: bytes | None
    remedy: str = "Export it as plain text, or leave it out"


_COMPRESSED = {
    ".gz": ("gzip", rb"\x1f\x8b\x08"),
    ".bz2": ("bzip2", rb"BZh\d1AY&SY"),
    ".xz": ("xz", rb"\xfd7zXZ\0"),
    ".zst": ("Zstandard", rb"\x28\xb5\x2f\xfd"),
}

_FOR_A_CORPUS = "Export it as plain text or, in a corpus, {}"
_AS_DOCX = _FOR_A_CORPUS.format("save it as .docx, as `soffice --convert-to docx` does")
_ZIP_OF_TYPE = rb"PK\x03\x04.{26}mimetypeapplication/"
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
    _Kind("a Word file or the like", ".doc .docx .pages", None, _AS_DOCX),
    _Kind("an RTF document", ".rtf", rb"\{\\rtf1", _AS_DOCX),
    _Kind(
        "an OpenDocument text (ODT)",
        ".odt .ott .fodt",
        _ZIP_OF_TYPE + rb"vnd\.oasis\.opendocument\.text",
        _AS_DOCX,
    ),
    _Kind("a spreadsheet", ".xls .xlsx .ods .numbers", None, "Export it as CSV, or leave it out"),
    _Kind(
        "a Word or other Office file",
        ".ppt .pptx .odp",
        rb"\xd0\xcf\x11\xe0|PK\x03\x04.{26}(\[Content_Types|_rels/|docProps/|word/|xl/)",
    ),
    _Kind(
        "an EPUB book",
        ".epub",
        _ZIP_OF_TYPE + b"epub",
        _FOR_A_CORPUS.format("end its name in .epub"),
    ),
    _Kind(
        "an e-book",
        ".mobi .azw .azw3 .fb2",
        None,
        _FOR_A_CORPUS.format("convert it to .epub, as Calibre does"),
    ),
    _Kind("Outlook's e-mail", ".pst .ost", None),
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
        b"|".join(signature for _, signature in _COMPRESSED.values()),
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


def check_download(path: Path) -> None:
    """Look at a file as it is on disk, since a web page named `.gz` cannot be unpacked."""
    with suppress(OSError):  # whoever reads the file reports this
        if path.is_file():
            with path.open("rb") as file:
                check_start(str(path), file.read(_START), path.suffix.lower())


def check_start(where: str, start: bytes, suffix: str = "") -> None:
    """Raise if a file's first bytes are a stand-in's, or compressed but not as `suffix` says."""
    if _VECTOR_ROW.match(start := start[:_START]):
        return
    refuse_download(where, start)
    if _SERVER_ERROR.match(start):
        raise DataError(
            f"{where} is a web page or a server's error, saved in place of the file. Check the "
            "address, and download it again."
        )
    fitting = compression_of(start)
    if fitting and suffix not in (fitting, f".t{fitting[1:]}"):
        name = _COMPRESSED[fitting][0]
        raise DataError(
            f"{where} is compressed with {name}. Unpack it, or add {fitting} to its name."
        )


def compression_of(start: bytes) -> str | None:
    """The extension that these first bytes call for."""
    return next((each for each, (_, sign) in _COMPRESSED.items() if re.match(sign, start)), None)
