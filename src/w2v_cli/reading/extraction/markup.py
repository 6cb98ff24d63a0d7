"""The text of HTML, and the gathering of text between tags that other formats build on."""

import html
import re
from collections.abc import Iterable, Iterator, Mapping
from html.entities import name2codepoint
from typing import Any

Attributes = Mapping[str, str]
_CDATA_MARK = re.compile(r"<!\[CDATA\[|\]\]>")
_APART = re.compile(r"\b(pagebreak|noteref)\b|display: *(block|flex|grid|list-item|table)")


def roles_of(**tags: str) -> dict[str, str]:
    return {tag: role for role, names in tags.items() for tag in names.lower().split()}


HTML_ROLES = roles_of(
    hidden="script style template svg noscript iframe annotation annotation-xml docno",
    silent="rt rp rtc",
    inline="abbr acronym b bdi bdo big cite code data dfn em font i kbd mark nobr rb ruby samp"
    " small strong sub tt u var wbr",
    phrase="a del ins s strike time",
    span="span",
    raised="sup",
    preformatted="pre",
    # The second line is for the SGML of older corpora.
    block="address article aside blockquote body caption dd div dt figcaption footer h1 h2 h3 h4"
    " h5 h6 head header hr li main nav option p section summary td th title tr"
    " abstract description doc document entry item para record row sentence text",
)


_TAG = re.compile(
    rf"<(?:/(?:{'|'.join(HTML_ROLES)}|[ou]l|dl|table|html|center|form)|[bh]r ?/?|p|!doctype[^<>]*"
    r"|[ou]l(?=>\s*<li>)|[a-z][a-z\d]* [a-z-]+=[^<>]{1,2000})>",
    re.IGNORECASE,
)
_ENTITY = re.compile(
    rf"&(?:amp;)*(?:#\d{{1,7}}|#x[\da-f]{{1,6}}|apos|{'|'.join(name2codepoint)});", re.IGNORECASE
)
_STRAY_SIGN = re.compile(
    r"<(?!!--.*?-->|![a-z\[]|\?|/?[a-z][\w:-]*\s*/?>|[a-z][\w:-]*\s[^<>=]*=[^<>]*>)"
    r"|<(?=(script|style|template|svg|noscript|iframe|textarea|title|xmp)\b(?!.*</\1))",
    re.IGNORECASE | re.DOTALL,
)
"""A `<` that starts no tag, or one that is never closed and would hide all that follows."""


def ends_a_word(before: str, superscript: str) -> bool:
    """A superscript is a footnote's mark or a power, unless it ends a word like 19th or Mme.

    One letter after a whole word is a mark too.
    """
    is_one_letter = not superscript[1:2].isalpha()
    follows_a_word = len(end := before[-3:]) == 3 and end.isalpha() and end[1:].islower()
    return superscript[:1].islower() and not (is_one_letter and follows_a_word)


def _stands_apart(attributes: Attributes) -> bool:
    """A page's number, a note's mark, or an element that its own style makes a block."""
    said = (attributes.get(name) for name in ("epub:type", "role", "style"))
    return any(_APART.search(value) for value in said if value)


def local_name(tag: str) -> str:
    return tag.rpartition("}")[2]


class Gatherer:
    """Gathers text as lxml's parser meets it. No tree is built, so a file may be of any size.

    A tag parts two words unless its role says otherwise. An `inline` or `silent` one never does,
    and a `phrase` only from the next phrase, as in a menu of links. The text of a `hidden` or
    `silent` one is left out. A style sheet may raise a `phrase` or a `span`, so a number that
    starts one is taken for a footnote's mark if it follows a lower-case letter.
    """

    def __init__(self, between_blocks: str = "\n\n", keep_lines: bool = False) -> None:
        self._between_blocks = between_blocks
        self._parts: list[str] = []
        self._open: list[str] = []
        self._hidden, self._preformatted = 0, int(keep_lines)
        self._last_text = ""
        self._after_phrase = self._raised = self._may_be_raised = False

    def role(self, name: str, attributes: Attributes) -> str:
        role = HTML_ROLES.get(name, "")
        if attributes and role in ("inline", "phrase", "span") and _stands_apart(attributes):
            return ""
        return role

    def start(self, tag: str, attributes: Attributes) -> None:
        if tag in ("rb", "rt", "rp") and self._open[-1:] == ["silent"]:
            self._open[-1] = "inline"  # HTML lets a pronunciation end with no end tag
            self._hidden -= 1
        self._open.append(self.role(local_name(tag).lower(), attributes))
        self._cross(self._open[-1], +1)

    def end(self, tag: str) -> None:
        if self._open:
            self._cross(self._open.pop(), -1)

    def data(self, text: str) -> None:
        if self._hidden:
            return
        is_mark = self._may_be_raised and text[:1].isdigit() and self._last_text[-1:].islower()
        if is_mark or (self._raised and not ends_a_word(self._last_text, text)):
            self._parts.append(" ")
        self._parts.append(text if self._preformatted else text.replace("\n", " "))
        self._last_text = text
        self._after_phrase = self._raised = self._may_be_raised = False

    def take(self) -> str:
        """The text since the last call."""
        text, self._parts = "".join(self._parts), []
        return text

    def close(self) -> str:
        return self.take()

    def _cross(self, role: str, step: int) -> None:
        """`step` is +1 at a start tag and -1 at an end tag."""
        self._hidden += step if role in ("hidden", "silent") else 0
        self._preformatted += step if role == "preformatted" else 0
        self._may_be_raised |= step > 0 and role in ("phrase", "span")
        if self._hidden or role in ("inline", "silent", "span"):
            return
        if role == "phrase":
            self._parts.append(" " if self._after_phrase and step > 0 else "")
            self._after_phrase = step < 0
        elif role == "raised":
            self._raised = step > 0
            self._parts.append("" if self._raised else " ")
        else:
            self._parts.append(self._between_blocks if role in ("block", "preformatted") else " ")


def page_text(pieces: Iterable[str], gatherer: Gatherer | None = None) -> Iterator[str]:
    from lxml import etree

    gatherer = gatherer or Gatherer()
    parser = etree.HTMLParser(target=gatherer, encoding="utf-8", huge_tree=True)  # type: ignore[call-overload]
    # XHTML may hold CDATA sections, which HTML's parser would drop as comments.
    return gathered((_CDATA_MARK.sub("", piece) for piece in pieces), parser)


def fragment_text(fragment: str, between_blocks: str = " ") -> str:
    """The text of a cell or a line."""
    if "<" not in fragment and "&" not in fragment:
        return fragment
    return "".join(page_text([fragment], Gatherer(between_blocks, keep_lines=True)))


def is_html(text: str) -> bool:
    """Whether it has tags or entities that prose would not. One may well write of a <div>."""
    return ("<" in text or "&" in text) and bool(_TAG.search(text) or _ENTITY.search(text))


def is_full_of_html(text: str) -> bool:
    if "<" not in text and "&" not in text:
        return False
    return len(_TAG.findall(text)) + len(_ENTITY.findall(text)) > max(1, len(text) / 5000)


def without_html(text: str, between_blocks: str = " ") -> str:
    """Like `fragment_text`, for a text that may be prose. With no tags, its `<` is only a sign."""
    if not _TAG.search(text):
        text = _ENTITY.sub(
            lambda entity: html.unescape(re.sub("(amp;)+(?=.)", "", entity[0])), text
        ).replace("\0", " ")
    if not _TAG.search(text):
        return text
    return fragment_text(_STRAY_SIGN.sub("&lt;", text), between_blocks)


def gathered(pieces: Iterable[str], parser: Any) -> Iterator[str]:
    """The text that the parser's target gathers from each piece."""
    is_empty = True
    for piece in filter(None, pieces):
        parser.feed(piece.encode(errors="replace"))
        is_empty = False
        yield parser.target.take()
    if not is_empty:
        yield parser.close()
