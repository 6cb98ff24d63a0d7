"""The articles in a dump of Wikipedia or another MediaWiki site.

Templates are not expanded, so what they would show is left out. A dump is gigabytes long, and a
full parser such as mwparserfromhell reads about 1 MB a second.
"""

import html
import re
from collections.abc import Callable, Iterable, Iterator, Set

from w2v_cli.base.messages import log
from w2v_cli.reading.extraction.markup import HTML_ROLES, local_name
from w2v_cli.reading.extraction.xml_stream import elements

_FIELDS = ("title", "ns", "redirect", "model", "text")
_FILES_AND_CATEGORIES = ("-2", "6", "14")
_NOT_PROSE = (
    "ref|references|math|chem|ce|gallery|imagemap|timeline|score|graph|hiero|syntaxhighlight|source"
    "|templatedata|mapframe|maplink|inputbox|categorytree|includeonly|style|script"
)
# An element's text stops at the next tag of its name, so one that is never closed costs little.
_UNPARSED = re.compile(
    rf"<(?:!--.*?(?:-->|\Z)|({_NOT_PROSE}|nowiki|pre)(?:\s[^<>]*?)?"
    r"(?:/>|(?<!/)>([^<]*(?:<(?!/?\1\b)[^<]*)*)</\1\s*>))",
    re.DOTALL | re.IGNORECASE,
)
_AS_ENTITIES = {ord(sign): f"&#{ord(sign)};" for sign in "[]{}<>|'=_"}
_BRACES, _BRACKETS = re.compile(r"(\{\{|\}\})"), re.compile(r"(\[\[|\]\])")
_DEEPEST = 100
_WEB_LINK = re.compile(r"\[(?:https?:|ftp:)?//[^\s\[\]]*+([^\[\]\n]*+)\]")
_ADDRESS = re.compile(r"https?://[^\s<>|\[\]]+")
_LANGUAGE = re.compile(r"[a-z]{2,3}(-[a-z-]+)?|simple")
_MEDIA = re.compile(r"\.(jpe?g|png|svg|gif|tiff?|webp|og[gva]|webm)\s*$", re.IGNORECASE)
_TABLE_LINE = re.compile(r"\n[ \t:]*(?:\{\||\|[-}]).*|\n[ \t]*[|!]\+?(.*)")
_CELL_BREAK = re.compile(r"\|\||!!")
_ATTRIBUTE = re.compile(r"""\b[a-zA-Z]+ ?= ?(?:"[^"]*"|'[^']*'|\S+)""")
_TAG = re.compile(r"</?([a-zA-Z]\w*+)(?:\s[^<>]*)?/?>")
_INLINE = {tag for tag, role in HTML_ROLES.items() if role in ("inline", "span")}
_EMPHASIS, _SWITCH = re.compile(r"''+"), re.compile(r"__[^\W_a-z]+(?:_[^\W_a-z]+)*__")


def dump_text(blocks: Iterable[str], path: str) -> Iterator[str]:
    """An article's title and then its paragraphs, a line each. A blank line ends the article."""
    namespaces: set[str] = set()
    unseen_links = {"file", "image", "media", "category"}  # every wiki knows the English names
    page: dict[str, str] = {}
    pages = articles = 0
    for element in elements(blocks, "namespace", "revision", "page", *_FIELDS):
        name, text = local_name(str(element.tag)), element.text or ""
        if name == "namespace" and text:
            namespaces.add(text)
            if element.get("key") in _FILES_AND_CATEGORIES:
                unseen_links.add(text.lower())
        elif name in _FIELDS:
            page[name] = text  # a later revision replaces an earlier one
        elif name == "page":
            if _is_article(page, namespaces):
                articles += 1
                yield f"{page.get('title', '')}\n{prose(page['text'], unseen_links)}\n"
            page, pages = {}, pages + 1
    (log.info if articles else log.warning)(
        f"{path} is a MediaWiki dump. Read {articles:,} of its {pages:,} pages: the articles with "
        "text, without redirects or other namespaces."
    )


def _is_article(page: dict[str, str], namespaces: set[str]) -> bool:
    """Older dumps have no `ns`, `redirect` or `model`."""
    prefix, colon, _ = page.get("title", "").partition(":")
    is_main = page["ns"] == "0" if "ns" in page else not (colon and prefix in namespaces)
    text = page.get("text", "")
    is_redirect = "redirect" in page or text[:20].lstrip().upper().startswith("#REDIRECT")
    return is_main and bool(text) and not is_redirect and page.get("model") in ("wikitext", None)


def prose(wikitext: str, unseen_links: Set[str]) -> str:
    """A line for each paragraph, heading, list item and row of cells.

    `unseen_links` holds the wiki's names for files and categories, in lower case.
    """
    text = _UNPARSED.sub(_unparsed, wikitext)
    text = _replace_nested(text, _BRACES, "{{", lambda template: " ")
    text = _WEB_LINK.sub(r"\1", text)
    text = _replace_nested(text, _BRACKETS, "[[", lambda link: _label(link, unseen_links))
    text = _TABLE_LINE.sub(_cells, "\n" + text)
    text = _TAG.sub(lambda tag: "" if tag[1].lower() in _INLINE else " ", text)
    text = _ADDRESS.sub("", _SWITCH.sub("", _EMPHASIS.sub("", text)))
    lines = (line.lstrip("=*#:;- \t").rstrip("= \t") for line in html.unescape(text).split("\n"))
    return "".join(f"{line}\n" for line in lines if line.strip())


def _unparsed(element: re.Match[str]) -> str:
    """A comment leaves nothing, `nowiki` and `pre` their text, and the others a space."""
    name, text = element.groups("")
    if name.lower() in ("nowiki", "pre"):
        return text.translate(_AS_ENTITIES)
    return " " if name else ""


def _replace_nested(
    text: str, marks: re.Pattern[str], opening: str, replacement: Callable[[str], str]
) -> str:
    """Replace what each pair of marks holds, innermost first. A mark with no partner stays."""
    pieces = iter(marks.split(text))
    kept = [next(pieces)]
    starts: list[int] = []
    for mark, following in zip(pieces, pieces, strict=True):
        if mark == opening and len(starts) < _DEEPEST:
            starts.append(len(kept))
        elif mark != opening and starts:
            start = starts.pop()
            mark = replacement("".join(kept[start + 1 :]))
            del kept[start:]
        kept += (mark, following)
    return "".join(kept)


def _label(link: str, unseen_links: Set[str]) -> str:
    """Links to files, to categories and to the article in other languages show no text."""
    target, _, label = link.partition("|")
    prefix, colon, _ = target.partition(":")
    if colon and (
        prefix.strip().lower() in unseen_links
        or _MEDIA.search(target)  # a wiki has more names for files than its dump lists
        or (not label and _LANGUAGE.fullmatch(prefix))
    ):
        return " "
    return label or target.removeprefix(":")


def _cells(line: re.Match[str]) -> str:
    """A cell's attributes come before a bar, which may have gone with a template."""
    cells = (cell.rpartition("|")[2] for cell in _CELL_BREAK.split(line[1] or ""))
    return "\n" + _ATTRIBUTE.sub("", " ".join(cells))
