"""Noticing a damaged PDF. PDFium reads what it can of one, and does not say what it lost."""

import base64
import re
import zlib

_STREAM = re.compile(rb">>\s*stream(?:\r\n|\n|\r)")
_FLATE = re.compile(rb"/Filter\s*\[?\s*(/ASCII85Decode\s*)?/FlateDecode")
_PICTURE = re.compile(rb"/Subtype\s*/Image")
_STEP, _MOST_CHECKED = 1 << 12, 1 << 26


def is_damaged(content: bytes, is_encrypted: bool) -> bool:
    """It is cut short, has a hole between its streams, or has a stream that does not unpack."""
    content = content.rstrip(b"\0\r\n\t ")
    at = 0
    while stream := _STREAM.search(content, at):
        objects, end = content[at : stream.start()], content.find(b"endstream", stream.end())
        if end < 0 or _has_hole(objects):
            return True
        entries = objects.rpartition(b"obj")[2]
        flate = _FLATE.search(entries)
        is_checked = flate and not is_encrypted and not _PICTURE.search(entries)
        if is_checked and not _unpacks(content[stream.end() : end], bool(flate and flate[1])):
            return True
        at = end
    return _has_hole(content[at:]) or b"%%EOF" not in content[at:]


def _has_hole(objects: bytes) -> bool:
    """Zeros stand where bytes were lost. An encrypted file's keys are padded with up to 16."""
    return bytes(32) in objects


def _unpacks(stream: bytes, is_ascii85: bool) -> bool:
    """A Flate stream ends with a checksum."""
    unpacker, size = zlib.decompressobj(), 0
    try:
        if is_ascii85:
            stream = base64.a85decode(stream.strip(), adobe=True)
        for start in range(0, len(stream), _STEP):
            size += len(unpacker.decompress(stream[start : start + _STEP]))
            if unpacker.eof or size > _MOST_CHECKED:
                return True
    except (zlib.error, ValueError):
        return False
    return not stream.strip()
