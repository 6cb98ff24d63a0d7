"""The text of an EPUB book: the pages that its spine lists, in that order."""

from collections.abc import Iterator

from w2v_cli.base.errors import DataError
from w2v_cli.base.messages import log, some_of
from w2v_cli.reading.extraction.markup import Attributes, Gatherer, page_text
from w2v_cli.reading.extraction.package import Package, linked, opened
from w2v_cli.reading.files.sources import Source

_ENCRYPTION = "META-INF/encryption.xml"


def epub_text(source: Source) -> Iterator[str]:
    with opened(source, "an EPUB book") as book:
        index = linked(book.attributes("META-INF/container.xml", "rootfile")[0]["full-path"])
        items = {item["id"]: item for item in book.attributes(index, "item")}
        ids = [entry["idref"] for entry in book.attributes(index, "itemref")]
        spine = [items.get(id, {"href": id}) for id in ids]  # one that is not listed is missing
        pages = {linked(item["href"], index): item.get("media-type", "") for item in spine}
        if _encrypted(book) & pages.keys():  # a free book may still scramble its fonts
            raise DataError(
                f"{source.path} is an EPUB book that is locked with DRM. Use a copy without it, "
                "or leave it out."
            )
        readable = {name for name, kind in pages.items() if name in book and "image/" not in kind}
        if lost := [name for name in pages if name not in readable]:
            log.warning(
                f"{source.path} has pages that are missing or are pictures, and so were not read: "
                f"{some_of(lost)}."
            )
        for name in filter(readable.__contains__, pages):
            yield from page_text(book.text(name), BookPage())
            yield "\n\n"


class BookPage(Gatherer):
    """Each page's head repeats the title of the book or the chapter, and is never shown."""

    def role(self, name: str, attributes: Attributes) -> str:
        return "hidden" if name == "title" else super().role(name, attributes)


def _encrypted(book: Package) -> set[str]:
    links = book.attributes(_ENCRYPTION, "CipherReference") if _ENCRYPTION in book else []
    return {linked(link["URI"]) for link in links}
