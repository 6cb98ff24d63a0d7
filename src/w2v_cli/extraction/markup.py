"""The text of HTML, XML and subtitles."""

import re
from collections.abc import Iterable, Iterator
from html.entities import html5
from typing import Any

from w2v_cli.errors import DataError
from w2v_cli.files.sources import Source

MAX_SUBTITLES = 20_000_000
# The names of HTML, and of TEI and other XML that corpora come in. Any other tag parts two words.
_TAGS = {
    "hidden": "script style template svg noscript iframe teiheader rt rp",
    "within a word": "a abbr b bdi bdo big c cite code del dfn em emph ex font g hi i ins mark ruby"
    " s small span strong sub sup supplied tt u unclear wbr",
    "block": "abstract address article aside blockquote body caption dd description div doc"
    " document dt entry figcaption footer h1 h2 h3 h4 h5 h6 head header hr item lg li main nav"
    " option p para pre record row section sentence sp summary td text th title tr",
}
_ROLES = {tag: role for role, tags in _TAGS.items() for tag in tags.split()}
_ENTITY = re.compile(r"&(\w+;)")


class _Text:
    """Gathers text as lxml's parser meets it. No tree is built, so a file may be of any size."""

    def __init__(self, between_blocks: str, keep_lines: bool, is_xml: bool = False) -> None:
        self._between_blocks, self._keep_lines, self._is_xml = between_blocks, keep_lines, is_xml
        self._parts: list[str] = []
        self._depth = self._hidden = self._preformatted = 0

    def start(self, tag: str, attributes: object) -> None:
        self._depth += 1
        self._cross(tag, +1)

    def end(self, tag: str) -> None:
        self._cross(tag, -1)
        self._depth -= 1

    def data(self, text: str) -> None:
        if not self._hidden:
            as_it_is = self._keep_lines or self._preformatted
            self._parts.append(text if as_it_is else text.replace("\n", " "))

    def close(self) -> str:
        """The text since the last call."""
        text, self._parts = "".join(self._parts), []
        return text

    def _cross(self, tag: str, step: int) -> None:
        name = tag.rpartition("}")[2].lower()  # without its namespace
        role = _ROLES.get(name)
        if self._is_xml and (name == "s" or (self._depth <= 2 and not role)):
            role = "block"  # TEI's sentence, or one of the records that the root holds
        self._hidden += step * (role == "hidden")
        self._preformatted += step * (name == "pre")
        if role in ("block", None):
            self._parts.append(self._between_blocks if role else " ")


def page_text(pieces: Iterable[str]) -> Iterator[str]:
    return _parsed(pieces, _Text("\n\n", keep_lines=False))


def fragment_text(fragment: str, between_blocks: str = " ") -> str:
    """The text of a cell or a line."""
    if "<" not in fragment and "&" not in fragment:
        return fragment
    return "".join(_parsed([fragment], _Text(between_blocks, keep_lines=True)))


def xml_text(blocks: Iterable[str], path: str) -> Iterator[str]:
    from lxml import etree

    text = _Text("\n\n", keep_lines=False, is_xml=True)
    parser = etree.XMLParser(target=text, encoding="utf-8")  # type: ignore[call-overload]
    try:
        yield from _parsed((_ENTITY.sub(_by_number, block) for block in blocks), text, parser)
    except etree.XMLSyntaxError as error:
        raise DataError(
            f"{path} is not well-formed XML: {error.msg}. --markup html reads it leniently."
        ) from error


def subtitle_text(pieces: Iterable[str], source: Source) -> Iterator[str]:
    """A line for each caption."""
    import pysubs2

    whole = ""
    for piece in pieces:
        if len(whole := whole + piece) > MAX_SUBTITLES:
            raise DataError(
                f"{source.path} is over the limit of {MAX_SUBTITLES:,} characters for subtitles."
            )
    try:
        captions = pysubs2.SSAFile.from_string(whole, format_=source.suffix[1:])
    except (pysubs2.Pysubs2Error, ValueError, KeyError, IndexError, TypeError):
        captions = pysubs2.SSAFile()
    if whole.strip() and not captions:
        raise DataError(f"{source.path} holds no subtitles. --markup none reads it as it is.")
    for caption in captions:
        if not caption.is_comment and not caption.is_drawing:
            text = caption.plaintext
            if source.suffix == ".vtt":  # the next caption's name, or a note, follows a blank line
                text = re.sub(r"<[\d:.]+>", "", text.partition("\n\n")[0])
            yield fragment_text(text).replace("\n", " ") + "\n"


def _parsed(pieces: Iterable[str], text: _Text, parser: Any = None) -> Iterator[str]:
    from lxml import etree

    if parser is None:
        parser = etree.HTMLParser(target=text, encoding="utf-8", huge_tree=True)  # type: ignore[call-overload]
    is_empty = True
    for piece in filter(None, pieces):
        parser.feed(piece.encode(errors="replace"))
        is_empty = False
        yield text.close()
    if not is_empty:
        yield parser.close()


def _by_number(entity: re.Match[str]) -> str:
    """XML files use HTML's entities, and leave their meanings to a DTD that is rarely at hand."""
    characters = html5.get(entity[1])
    return "".join(f"&#{ord(each)};" for each in characters) if characters else entity[0]
