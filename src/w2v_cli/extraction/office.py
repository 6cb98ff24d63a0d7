"""The text of PDF and Word files."""

import io
import logging
import re
import zipfile
from collections.abc import Iterator

from w2v_cli.errors import DataError
from w2v_cli.extraction.hyphens import join_split_words
from w2v_cli.extras import import_extra
from w2v_cli.files.kinds import refuse_download
from w2v_cli.files.sources import Source, read_errors

log = logging.getLogger(__name__)
MAX_WORD_XML = 200 << 20
_LINE_END_HYPHEN = re.compile(
    "[\x02\ufffe]"
)  # PDFium's marks, in place of the hyphen and the break
_SENTENCE_AT_LINE_END = re.compile(r"(?<=[.!?。])[ \t]*\n")
# A text box is stored twice, once for old programs. Moved text is also kept where it was.
_PARAGRAPHS = ".//*[local-name()='p'][not(ancestor::*[local-name()='Fallback'])]"
_RUNS = "(./w:r | ./*/w:r | ./*/*/w:r)[not(parent::w:moveFrom)]"


def pdf_text(source: Source) -> Iterator[str]:
    """A PDF marks no paragraphs, so one is taken to end where a sentence ends with its line."""
    pdfium = import_extra("pypdfium2", "documents", source.path)
    try:
        with pdfium.PdfDocument(_content(source)) as document:
            pages = [page.get_textpage().get_text_bounded() for page in document]
    except pdfium.PdfiumError as error:
        fault = "needs a password" if "password" in str(error) else "is damaged, or is not a PDF"
        raise DataError(f"{source.path} {fault}. Save it again, or leave it out.") from error
    blank = sum(not page.strip() for page in pages)
    if 2 * blank > len(pages) or not pages:
        where = "" if blank == len(pages) else f" on {blank:,} of its {len(pages):,} pages"
        log.warning(f"{source.path} has no text{where}. If it is a scan, run OCR on it first.")
    text = _LINE_END_HYPHEN.sub("-\n", "\n".join(pages).replace("\r\n", "\n"))
    for paragraph in _SENTENCE_AT_LINE_END.split(join_split_words(text)):
        yield " ".join(paragraph.split()) + "\n\n"


def word_text(source: Source) -> Iterator[str]:
    """The body with its tables, as if every change were accepted, and then the notes."""
    docx = import_extra("docx", "documents", source.path)
    content = io.BytesIO(_content(source))
    try:
        if (
            sum(
                each.file_size
                for each in zipfile.ZipFile(content).infolist()
                if "/media/" not in each.filename
            )
            > MAX_WORD_XML
        ):
            raise DataError(
                f"{source.path} unpacks to more than the limit of {MAX_WORD_XML >> 20} MB."
            )
        document = docx.Document(content)
        notes = [
            link.target_part
            for link in document.part.rels.values()
            if link.reltype.endswith("notes")
        ]
        roots = [document.element, *(docx.oxml.parse_xml(part.blob) for part in notes)]
    except read_errors(KeyError, ValueError, SyntaxError, RuntimeError) as error:
        raise DataError(
            f"{source.path} is damaged, needs a password, or is not a .docx file. Save it again."
        ) from error
    for root in roots:
        for paragraph in root.xpath(_PARAGRAPHS):
            if isinstance(paragraph, docx.oxml.text.paragraph.CT_P):
                yield "".join(run.text for run in paragraph.xpath(_RUNS)) + "\n\n"


def _content(source: Source) -> bytes:
    content = source.read_bytes()
    refuse_download(source.path, content[:512])
    return content
