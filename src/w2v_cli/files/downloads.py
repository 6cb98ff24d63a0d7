"""What a failed download leaves under the name of a model or a benchmark."""

import re
from contextlib import suppress
from pathlib import Path

from w2v_cli.errors import DataError
from w2v_cli.files.kinds import refuse_download

_START = 512
_VECTOR_ROW = re.compile(rb"\S+[ \t][-+]?\d+\.\d")
"""`<html>` is also a word in vectors that were trained on the web."""
_SERVER_ERROR = re.compile(
    rb"(40[134]:? ?)?((entry |repository )?not found|forbidden|unauthorized)\s*\Z"
    rb'|\{\s*"(error|message|detail)"\s*:|\s*<(\?xml|!--|head|body|meta|script|title)[\s>]',
    re.IGNORECASE,
)
_COMPRESSED = {
    ".gz": ("gzip", rb"\x1f\x8b\x08"),
    ".bz2": ("bzip2", rb"BZh\d1AY&SY"),
    ".xz": ("xz", rb"\xfd7zXZ\0"),
    ".zst": ("Zstandard", rb"\x28\xb5\x2f\xfd"),
}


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
    for fitting, (name, signature) in _COMPRESSED.items():
        if suffix not in (fitting, f".t{fitting[1:]}") and re.match(signature, start):
            raise DataError(
                f"{where} is compressed with {name}. Unpack it, or add {fitting} to its name."
            )
