"""A file's text, whatever its format, in blocks of bounded size."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain

from w2v_cli.base.errors import DataError
from w2v_cli.base.messages import flag, log
from w2v_cli.reading.extraction import gutenberg, markup
from w2v_cli.reading.extraction.alto import alto_text
from w2v_cli.reading.extraction.conllu import conllu_text, is_conllu
from w2v_cli.reading.extraction.epub import epub_text
from w2v_cli.reading.extraction.feeds import feed_text
from w2v_cli.reading.extraction.hyphens import ends_in_hyphen, join_split_words
from w2v_cli.reading.extraction.mediawiki import dump_text
from w2v_cli.reading.extraction.page_xml import page_xml_text
from w2v_cli.reading.extraction.pdf import pdf_text
from w2v_cli.reading.extraction.subtitles import subtitle_text
from w2v_cli.reading.extraction.tei import Tei
from w2v_cli.reading.extraction.unread import refuse_trec, refuse_unread
from w2v_cli.reading.extraction.word import word_text
from w2v_cli.reading.extraction.wrapping import (
    Wrapped,
    is_hard_wrapped,
    lacks_blank_lines,
    with_paragraph_marks,
)
from w2v_cli.reading.extraction.xml_stream import AnyXml, root_of, xml_text
from w2v_cli.reading.files.kinds import refuse_by_name
from w2v_cli.reading.files.sources import Source, is_utf8
from w2v_cli.reading.text.decisions import Decisions
from w2v_cli.reading.text.options import TextOptions

_BLOCK = 1 << 16
"""Text is decoded three times as fast in blocks that stay in the cache."""
_DOCUMENTS = {".pdf": pdf_text, ".docx": word_text, ".epub": epub_text}
_PAGES = (".html", ".htm", ".xhtml", ".shtml", ".hocr", ".sgm", ".sgml")
_XML = (".xml", ".tei", ".rss", ".atom", ".alto")
_SUBTITLES = (".srt", ".vtt", ".ass", ".ssa")
_CONLLU = (".conllu", ".conll")
_TEI_ROOTS = ("TEI", "TEI.2", "teiCorpus", "teiCorpus.2")
_BY_ROOT = {"alto": alto_text, "PcGts": page_xml_text, "rss": feed_text}
_XML_ROOTS = (*_TEI_ROOTS, *_BY_ROOT, "mediawiki")
_FEED = re.compile(r"purl\.org/rss/1\.0/|/2005/Atom|<entry[\s>]")
"""Other XML also has the roots of Atom and of RSS 1.0."""
_STARTS_SUBTITLES = re.compile(r"WEBVTT\n|\s*\d+\n\d+:\d\d:\d\d[,.]\d+ --> \d")
_STARTS_A_PAGE = re.compile(
    r"\s*<(!doctype|!--|\?xml|html|head|body|script|style|doc>)", re.IGNORECASE
)


def is_stored_as_text(source: Source) -> bool:
    return source.suffix not in _DOCUMENTS


def refuse_unreadable(source: Source) -> None:
    if is_stored_as_text(source):
        refuse_by_name(source.path, source.suffix)


def text_of(
    source: Source, options: TextOptions, decisions: Decisions, named: bool = False
) -> Iterator[str]:
    """Plain text keeps its line numbers. Other formats give a blank line between paragraphs.

    The blocks are `Wrapped` if the contexts are paragraphs. `named` says that documents are wanted.
    """
    blocks = _in_blocks(_extracted(source, options, decisions, named))
    if options.markup != "none":
        blocks = gutenberg.without_licence(blocks)
    start = ""
    while len(start) < _BLOCK // 2 and (block := next(blocks, None)) is not None:
        start += block
    blocks = chain([start], blocks)
    if not _is_wrapped(start, options, decisions):
        yield from blocks
    elif options.context == "auto" and lacks_blank_lines(start):
        yield from map(_joined, map(with_paragraph_marks, blocks))
    else:
        yield from map(_joined, blocks)


def text_of_cell(cell: str, options: TextOptions, decisions: Decisions) -> str:
    text = cell.replace("\0", " ").replace("\r\n", "\n").replace("\r", "\n")
    if options.markup == "html":
        text = markup.fragment_text(text, between_blocks="\n")
    elif _may_be_html(options) and markup.is_html(text):
        decisions.as_html += 1
        text = markup.without_html(text, between_blocks="\n")
    return _joined(text) if _is_wrapped(text, options, decisions) else text


def _may_be_html(options: TextOptions) -> bool:
    """In prepared text, `</s>` is a token."""
    return options.markup == "auto" and options.tokenizer not in ("whitespace", "items")


def _is_wrapped(start: str, options: TextOptions, decisions: Decisions) -> bool:
    if options.context != "auto":
        return options.context == "paragraphs"
    if "\n" not in start or options.documents == "lines" or not is_hard_wrapped(start):
        return False
    decisions.unwrapped += 1
    return True


def _joined(text: str) -> Wrapped:
    return Wrapped(join_split_words(text))


def _extracted(
    source: Source, options: TextOptions, decisions: Decisions, named: bool
) -> Iterator[str]:
    """A format is known by its extension, or by a start that no other text has."""
    suffix = source.suffix
    if not is_stored_as_text(source):
        return (text.replace("\0", " ") for text in _DOCUMENTS[suffix](source))
    if options.markup == "none":
        return _decoded(source, options.encoding, declares=False)
    declares = suffix in _PAGES + _XML and is_utf8(options.encoding)
    pieces = _decoded(source, options.encoding, declares)
    start = next(pieces, "")
    pieces = chain([start], pieces)
    blocks = _in_blocks(pieces)
    refuse_unread(source.path, suffix, start)
    if named and not options.documents:
        refuse_trec(source.path, start)
    if suffix in _SUBTITLES or _STARTS_SUBTITLES.match(start):
        return subtitle_text(pieces, source)
    if suffix in _CONLLU or is_conllu(start):
        return conllu_text(blocks, source.path)
    root = root_of(start)
    if root in ("feed", "RDF") and _FEED.search(start):
        root = "rss"
    is_xml = suffix in _XML or start.startswith("<?xml ")
    if root not in _XML_ROOTS and (suffix in _PAGES or (is_xml and root == "html")):
        return markup.page_text(blocks)
    if start and (is_xml or root in _XML_ROOTS):
        return _from_xml(blocks, source.path, root, options.markup == "html", decisions.xml_roots)
    if options.markup == "html":
        read = markup.page_text if _STARTS_A_PAGE.match(start) else _as_html_lines
        return read(blocks)
    if not _may_be_html(options) or not markup.is_full_of_html(start):
        return pieces
    decisions.as_html += 1
    if _STARTS_A_PAGE.match(start):
        return markup.page_text(blocks)
    return _as_html_lines(blocks, markup.without_html)


def _from_xml(
    blocks: Iterator[str], path: str, root: str, as_html: bool, announced: set[str]
) -> Iterator[str]:
    """TEI and unknown XML can be read `as_html`, which forgives faults. The rest cannot."""
    from lxml import etree

    if root not in _XML_ROOTS and root not in announced and not as_html:
        announced.add(root)
        log.warning(
            f"{path} is read as generic XML, as is any file with the root <{root[:40]}>: the text "
            "of every element, and of no attribute. To choose the fields, export them as a table."
        )
    remedy = "Mend it, or fetch it again"
    if root == "mediawiki":
        texts = dump_text(blocks, path)
    elif root in _BY_ROOT:
        texts = _BY_ROOT[root](blocks)
    elif as_html:
        page = markup.page_text(blocks, Tei() if root in _TEI_ROOTS else None)
        texts = _as_html_lines(_in_blocks(page))  # a field may hold escaped HTML
    else:
        remedy = f"{flag.markup('html')} reads it leniently"
        texts = xml_text(blocks, Tei() if root in _TEI_ROOTS else AnyXml())
    try:
        yield from texts
    except etree.XMLSyntaxError as error:
        raise DataError(f"{path} is not well-formed XML: {error.msg}. {remedy}.") from error


def _decoded(source: Source, encoding: str, declares: bool) -> Iterator[str]:
    with source.open_text(encoding, declares=declares) as stream:
        for piece in iter(partial(stream.read, _BLOCK), ""):
            if "\0" in piece:
                raise source.holds_nul()
            yield piece


def _as_html_lines(
    blocks: Iterable[str], read: Callable[[str], str] = markup.fragment_text
) -> Iterator[str]:
    """Each line is parsed alone, so that a stray `<` spoils no other."""
    for block in blocks:
        yield "\n".join(read(line).replace("\n", " ") for line in block.split("\n"))


def _in_blocks(pieces: Iterable[str]) -> Iterator[str]:
    """Each block ends with a line, or in a very long line at a space, and never in a split word."""
    held = ""
    for piece in pieces:
        held += piece
        if len(held) >= _BLOCK:
            end = held.rfind("\n") + 1
            while end and ends_in_hyphen(held[max(0, end - 8) : end]):
                end = held.rfind("\n", 0, end - 1) + 1
            if not end and len(held) >= 2 * _BLOCK:
                end = held.rfind(" ") + 1 or len(held)
            if end:
                yield held[:end]
                held = held[end:]
    if held:
        yield held
