"""Parsing XML as a stream, and the text of XML whose format is not known."""

import re
from collections.abc import Iterable, Iterator
from html import escape
from html.entities import html5
from itertools import chain
from typing import TYPE_CHECKING, Any, TypeAlias

from w2v_cli.reading.extraction.markup import Attributes, Gatherer, gathered

if TYPE_CHECKING:
    from lxml.etree import _Element

Element: TypeAlias = "_Element"
_SETTINGS: dict[str, Any] = {"encoding": "utf-8", "huge_tree": True, "resolve_entities": "internal"}
_HTML_ENTITY = re.compile(r"&(?!lt;|gt;|amp;|quot;)(\w+;)")
_PROLOG = re.compile(
    r"(?:\s|<\?[^>]*>|<!--(?>.*?-->)|<!DOCTYPE(?>[^\[>]*(?:\[.*?\]\s*)?>))*", re.DOTALL
)
_START_TAG = re.compile(r"<(?:[\w.-]+:)?([\w.-]+)[\s/>]")


def root_of(start: str) -> str:
    """The name of the element that a text starts with, if any, without its prefix."""
    prolog = _PROLOG.match(start)
    tag = _START_TAG.match(start, prolog.end() if prolog else 0)
    return tag[1] if tag else ""


def xml_text(blocks: Iterable[str], gatherer: Gatherer) -> Iterator[str]:
    from lxml import etree

    parser = etree.XMLParser(target=gatherer, **_SETTINGS)  # type: ignore[call-overload]
    return gathered(map(_without_html_entities, blocks), parser)


def elements(blocks: Iterable[str], *names: str) -> Iterator[Element]:
    """Each whole element of these names, in any namespace. It is then emptied, to bound memory."""
    from lxml import etree

    tags = [f"{{*}}{name}" for name in names]
    parser = etree.XMLPullParser(tag=tags, remove_comments=True, remove_pis=True, **_SETTINGS)
    for block in chain(blocks, [None]):
        if block is None:
            parser.close()
        else:
            parser.feed(_without_html_entities(block).encode(errors="replace"))
        for _, element in parser.read_events():
            yield element
            element.clear()
            while (parent := element.getparent()) is not None and parent[0] is not element:
                del parent[0]


def _without_html_entities(block: str) -> str:
    """XML files use HTML's entities, and leave their meanings to a DTD that is rarely at hand."""
    return _HTML_ENTITY.sub(lambda name: escape(html5.get(name[1], "")) or name[0], block)


class AnyXml(Gatherer):
    """No name has a meaning, so every tag parts two words.

    A child of the root is a paragraph, and so is an element with several words of its own,
    unless it stands within running text.
    """

    def __init__(self) -> None:
        super().__init__()
        self._own_words: list[int] = []
        """For each open element so far: 0, 1, or more for several."""

    def start(self, tag: str, attributes: Attributes) -> None:
        self._own_words.append(0)
        self._parts.append(" ")

    def data(self, text: str) -> None:
        self._own_words[-1] += len(text.split(maxsplit=1))
        super().data(text)

    def end(self, tag: str) -> None:
        is_paragraph = self._own_words.pop() > 1 or len(self._own_words) == 1
        self._parts.append("\n\n" if is_paragraph and not any(self._own_words) else " ")
