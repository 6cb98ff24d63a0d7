"""The articles in a dump of Wikipedia or another MediaWiki site."""

from collections.abc import Iterable, Iterator

from w2v_cli.base.messages import log
from w2v_cli.reading.extraction.markup import local_name
from w2v_cli.reading.extraction.wikitext import prose
from w2v_cli.reading.extraction.xml_stream import elements

_FIELDS = ("title", "ns", "redirect", "model", "text")
_FILES_AND_CATEGORIES = ("-2", "6", "14")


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
