"""The text of a PDF, with a warning wherever it cannot be trusted."""

import base64
import re
import unicodedata
import zlib
from collections.abc import Iterator
from contextlib import closing
from typing import Any, NamedTuple

from w2v_cli.base.errors import DataError
from w2v_cli.base.extras import import_extra
from w2v_cli.base.messages import log, some_of
from w2v_cli.reading.extraction.hyphens import UNSPACED, join_split_words, unwrapped
from w2v_cli.reading.files.kinds import refuse_download
from w2v_cli.reading.files.sources import Source

_LINE_END_HYPHEN = re.compile("[\x02\ufffe]")  # PDFium's marks for a hyphen and the break after it
_SENTENCE_AT_LINE_END = re.compile(r"(?<=[.!?。])[ \t]*\n")
_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]{2}")
_NO_MEANING = re.compile("[\ue000-\uf8ff\ufffd]")
_MOST_UNMAPPED = 0.05
"""Of a page's characters. A sound page may have a few, in its bullets and formulas."""
_ADJACENT = re.compile(rf"(?=\w\w)[{UNSPACED}]{{2}}")
_GAP = re.compile(f"(?<=[{UNSPACED}]) (?=[{UNSPACED}])")
_RADICAL = re.compile("[\u2f00-\u2fd5]")  # fonts draw these and common characters with one glyph
_DIGIT_AFTER_LETTER = re.compile(r"(?<=[^\W\d_])\d")
_STREAM = re.compile(rb">>\s*stream(?:\r\n|\n|\r)")
_FLATE = re.compile(rb"/Filter\s*\[?\s*(/ASCII85Decode\s*)?/FlateDecode")
_PICTURE = re.compile(rb"/Subtype\s*/Image")
_STEP, _MOST_CHECKED = 1 << 12, 1 << 26


class _Page(NamedTuple):
    text: str
    is_garbled: bool
    is_picture: bool


def pdf_text(source: Source) -> Iterator[str]:
    """A PDF marks no paragraphs, so one is taken to end where a sentence ends with its line."""
    pdfium = import_extra("pypdfium2", "documents", source.path)
    content = source.read_bytes()
    refuse_download(source.path, content[:512])
    try:
        with closing(pdfium.PdfDocument(content)) as document:
            pages = [_read(page, pdfium.raw) for page in document]
            is_encrypted = pdfium.raw.FPDF_GetSecurityHandlerRevision(document) != -1
    except pdfium.PdfiumError as error:
        fault = "needs a password" if "password" in str(error) else "is damaged, or is not a PDF"
        raise DataError(f"{source.path} {fault}. Save it again, or leave it out.") from error
    if _is_damaged(content, is_encrypted):
        log.warning(f"{source.path} is damaged, so text may be missing. Fetch or save it again.")
    for doubt in _doubts(pages):
        log.warning(f"{source.path} {doubt}")
    text = "\n".join(_closed_up(line) for page in pages for line in page.text.split("\r\n"))
    text = _RADICAL.sub(lambda radical: unicodedata.normalize("NFKC", radical[0]), text)
    text = join_split_words(_LINE_END_HYPHEN.sub("-\n", text))
    for paragraph in _SENTENCE_AT_LINE_END.split(text):
        yield unwrapped(paragraph) + "\n\n"


def _read(page: Any, raw: Any) -> _Page:
    _keep_missing_glyphs(page, raw)
    with closing(page), closing(page.get_textpage()) as characters:
        count = characters.count_chars()
        # The bounded text, which is the default, loses line ends on a sideways page.
        text = characters.get_text_range(0, count) if count else ""
        is_garbled = _is_garbled(text, characters, raw)
        pictures = page.get_objects([raw.FPDF_PAGEOBJ_IMAGE])
        is_picture = not text.strip() and next(pictures, None) is not None
        if len(text) == count:  # or else places in the text are not those of the characters
            text = _DIGIT_AFTER_LETTER.sub(lambda digit: _set_off(digit, characters), text)
        return _Page(text, is_garbled, is_picture)


def _keep_missing_glyphs(page: Any, raw: Any) -> None:
    """PDFium skips text of no width, such as a lone Chinese character whose font is not installed.

    Drawing it as an outline gives it the width of the pen.
    """
    for text in page.get_objects([raw.FPDF_PAGEOBJ_TEXT]):
        left, _, right, _ = text.get_bounds()
        if right - left < 0.01 and not raw.FPDFFont_GetIsEmbedded(raw.FPDFTextObj_GetFont(text)):
            raw.FPDFTextObj_SetTextRenderMode(text, raw.FPDF_TEXTRENDERMODE_STROKE)
            raw.FPDFPageObj_Transform(text, 1, 0, 0, 1, 0, 0)  # which measures it again


def _is_garbled(text: str, characters: Any, raw: Any) -> bool:
    """Many characters have no map to Unicode, or some are mapped to nothing."""
    handle, places = characters.raw, range(characters.count_chars())
    mapped = [at for at in places if raw.FPDFText_HasUnicodeMapError(handle, at) != 1]
    unmapped = len(places) - len(mapped) + len(_NO_MEANING.findall(text))
    return unmapped > _MOST_UNMAPPED * len(places) or (
        len(text) < len(places) and not all(raw.FPDFText_GetUnicode(handle, at) for at in mapped)
    )


def _set_off(digit: re.Match[str], characters: Any) -> str:
    """A raised digit is a footnote's mark or a power, and no part of the word before it."""
    _, bottom, _, top = characters.get_charbox(digit.start() - 1, loose=True)
    _, digit_bottom, _, digit_top = characters.get_charbox(digit.start(), loose=True)
    is_raised = (
        digit_bottom > bottom + (top - bottom) / 5 and digit_top - digit_bottom < top - bottom
    )
    return f" {digit[0]}" if is_raised else digit[0]


def _closed_up(line: str) -> str:
    """PDFium puts spaces between widely set Chinese or Japanese characters."""
    if _ADJACENT.search(line):
        return line
    closed, gaps = _GAP.subn("", line)
    return closed if gaps > 1 else line


def _doubts(pages: list[_Page]) -> Iterator[str]:
    def listed(marks: list[bool]) -> str:
        numbers = [str(number) for number, mark in enumerate(marks, 1) if mark]
        return "" if all(marks) else f" on page{'s' if numbers[1:] else ''} {some_of(numbers)}"

    blank = [not page.text.strip() for page in pages]
    lost = blank if 2 * sum(blank) > len(pages) else [page.is_picture for page in pages]
    if any(lost) or not pages:
        yield f"has no text{listed(lost)}. If it is a scan, run OCR on it first."
    if any(garbled := [page.is_garbled for page in pages]):
        yield (
            f"has a font with no map to Unicode, so its text may be garbled{listed(garbled)}. "
            "Use the file that it was made from, or run OCR on it."
        )
    if any(backwards := [bool(_RIGHT_TO_LEFT.search(page.text)) for page in pages]):
        yield (
            f"has right-to-left text{listed(backwards)}, whose letters or words may come out "
            "reversed. Use the file that it was made from, or run OCR on it."
        )


def _is_damaged(content: bytes, is_encrypted: bool) -> bool:
    """It is cut short, has a hole between its streams, or has a stream that does not unpack.

    PDFium reads what it can of such a file, and does not say what it lost.
    """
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
