"""What a failed download leaves under the name of a model or a benchmark."""

import re
from contextlib import suppress
from pathlib import Path

from w2v_cli.errors import DataError

_START = 512
_NOT_A_VECTOR = rb"(?![^\s<]*[ \t]+[-+]?[\d.])"
"""`<html>` is also a word in vectors that were trained on the web."""
_STAND_INS = {
    rb"(?i)(\xef\xbb\xbf)?\s*<(!doctype\s+html|(!--|html|head|body|meta|script|title|\?xml)"
    + _NOT_A_VECTOR
    + rb"[\s>])": "a web page, saved in place of the file. Open it in a browser to see why, and "
    "download the file itself",
    rb"version https://git-lfs\.": "a Git LFS pointer, not the file itself. Fetch that with "
    "`git lfs pull`",
    rb"(?i)(40[134]:? ?)?((entry |repository )?not found|forbidden|unauthorized)\s*\Z"
    rb'|\{\s*"(error|message|detail)"\s*:': "a server's error message, saved in place of the "
    "file. Check the address, and download it again",
}
_COMPRESSED = {
    ".gz": ("gzip", rb"\x1f\x8b\x08"),
    ".bz2": ("bzip2", rb"BZh\d1AY&SY"),
    ".xz": ("xz", rb"\xfd7zXZ\0"),
}


def check_download(path: Path) -> None:
    """Look at a file as it is on disk, since a web page named `.gz` cannot be unpacked."""
    with suppress(OSError):  # whoever reads the file reports this
        if path.is_file():
            with path.open("rb") as file:
                check_start(str(path), file.read(_START), path.suffix.lower())


def check_start(where: str, start: bytes, suffix: str = "") -> None:
    """Raise if a file's first bytes are a stand-in's, or compressed but not as `suffix` says."""
    for signature, what in _STAND_INS.items():
        if re.match(signature, start[:_START]):
            raise DataError(f"{where} is {what}.")
    for fitting, (name, signature) in _COMPRESSED.items():
        if suffix != fitting and re.match(signature, start):
            raise DataError(
                f"{where} is compressed with {name}. Unpack it, or add {fitting} to its name."
            )
