"""The text of RSS and Atom: each item's title, summary and content."""

import re
from collections.abc import Iterable, Iterator

from w2v_cli.reading.extraction.markup import page_text
from w2v_cli.reading.extraction.xml_stream import Element, elements

_BARE_AMPERSAND = re.compile(r"&(?!#?\w+;)")  # not well-formed, but common in feeds
# Not Media RSS's `content`, which is a photo or a film with its credits.
_CONTENT = (
    "{}content",
    "{http://www.w3.org/2005/Atom}content",
    "{http://purl.org/atom/ns#}content",
)
_OPENING = 40
"""A summary is an excerpt if the content has this many of its first characters."""


def feed_text(blocks: Iterable[str]) -> Iterator[str]:
    mended = (_BARE_AMPERSAND.sub("&amp;", block) for block in blocks)
    for item in elements(mended, "item", "entry"):
        content = _field(item, "{*}encoded", *_CONTENT)
        summary = _field(item, "{*}description", "{*}summary", "{*}group/{*}description")
        opening = " ".join(summary.split()).rstrip(".…[] ")[:_OPENING]
        is_excerpt = opening in " ".join(content.split())
        for text in (_field(item, "{*}title"), "" if is_excerpt else summary, content):
            yield f"{text}\n\n" if text else ""


def _field(item: Element, *paths: str) -> str:
    """The feed's own field comes before an extension's of that name, such as a photo's title."""
    fields = [field for path in paths for field in item.iterfind(path)]
    fields.sort(key=lambda field: _namespace(field) != _namespace(item))
    return next(filter(None, map(_text, fields)), "")


def _namespace(element: Element) -> str:
    return str(element.tag).rpartition("}")[0]


def _text(field: Element) -> str:
    """RSS holds escaped HTML. Atom names its type, which may also be plain text or XHTML."""
    from lxml import etree

    if len(field):
        for element in field.iter("{*}*"):
            element.tag = etree.QName(element).localname
        field.tag = "div"
        html = etree.tostring(field, encoding="unicode", with_tail=False)
    elif "/Atom}" in str(field.tag) and "html" not in field.get("type", ""):
        return " ".join((field.text or "").split())
    else:
        html = field.text or ""
    return "".join(page_text([html])).strip()
