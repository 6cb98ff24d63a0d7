"""A file's text, whatever its format, in blocks of bounded size."""

import re
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain

from w2v_cli.extraction import gutenberg, markup, office
from w2v_cli.extraction.hyphens import ends_in_hyphen, join_split_words
from w2v_cli.files.kinds import refuse_by_name
from w2v_cli.files.sources import Source, is_utf8
from w2v_cli.text.options import TextOptions

_BLOCK = 1 << 16
"""Text is decoded three times as fast in blocks that stay in the cache."""
_DOCUMENTS = {".pdf": office.pdf_text, ".docx": office.word_text}
_PAGES = (".html", ".htm", ".xhtml", ".shtml", ".sgm", ".sgml")
_XML = (".xml", ".tei", ".rss", ".atom")
_SUBTITLES = (".srt", ".vtt", ".ass", ".ssa")
_STARTS_A_PAGE = re.compile(r"\s*<(!doctype|!--|\?xml|html|head|body|script|style)", re.IGNORECASE)


def is_stored_as_text(source: Source) -> bool:
    return source.suffix not in _DOCUMENTS


def refuse_unreadable(source: Source) -> None:
    if is_stored_as_text(source):
        refuse_by_name(source.path, source.suffix)


def text_of(source: Source, options: TextOptions) -> Iterator[str]:
    """Plain text keeps its line numbers. Other formats give a blank line between paragraphs."""
    blocks = _in_blocks(_extracted(source, options))
    if options.markup != "none":
        blocks = gutenberg.without_licence(blocks)
    return map(join_split_words, blocks) if options.context == "paragraphs" else blocks


def text_of_cell(cell: str, options: TextOptions) -> str:
    text = cell.replace("\0", " ").replace("\r\n", "\n").replace("\r", "\n")
    if options.markup == "html":
        text = markup.fragment_text(text, between_blocks="\n")
    return join_split_words(text) if options.context == "paragraphs" else text


def _extracted(source: Source, options: TextOptions) -> Iterator[str]:
    if not is_stored_as_text(source):
        return (text.replace("\0", " ") for text in _DOCUMENTS[source.suffix](source))
    suffix = "" if options.markup == "none" else source.suffix
    declares = suffix in _PAGES + _XML and is_utf8(options.encoding)
    pieces = _decoded(source, options.encoding, declares)
    if suffix in _SUBTITLES:
        return markup.subtitle_text(pieces, source)
    if suffix in _XML and options.markup == "auto":
        return markup.xml_text(_in_blocks(pieces), source.path)
    if suffix in _PAGES + _XML:
        return markup.page_text(pieces)
    return _as_html(_in_blocks(pieces)) if options.markup == "html" else pieces


def _decoded(source: Source, encoding: str, declares: bool) -> Iterator[str]:
    with source.open_text(encoding, declares=declares) as stream:
        for piece in iter(partial(stream.read, _BLOCK), ""):
            if "\0" in piece:
                raise source.holds_nul()
            yield piece


def _as_html(blocks: Iterator[str]) -> Iterator[str]:
    """Unless the file is one page, each line is parsed alone, so a stray `<` spoils no other."""
    first = next(blocks, "")
    if _STARTS_A_PAGE.match(first):
        yield from markup.page_text(chain([first], blocks))
        return
    for block in chain([first], blocks):
        yield "\n".join(markup.fragment_text(line).replace("\n", " ") for line in block.split("\n"))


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
