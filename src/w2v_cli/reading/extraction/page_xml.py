"""The text of PAGE XML, which Transkribus, eScriptorium and OCR-D write."""

from collections.abc import Iterable, Iterator

from w2v_cli.reading.extraction.hyphens import unwrapped
from w2v_cli.reading.extraction.xml_stream import Element, elements

# A region, its lines, their words and their glyphs may each hold the same text.
_LEVELS = (("{*}TextLine", "\n"), ("{*}Word", " "), ("{*}Glyph", ""))


def page_xml_text(blocks: Iterable[str]) -> Iterator[str]:
    """A paragraph for each region, in the reading order. Regions that it omits come last."""
    for page in elements(blocks, "Page"):
        order = [name for group in page.iterfind("{*}ReadingOrder") for name in _in_order(group)]
        places = {name: place for place, name in enumerate(order)}
        regions = page.iter("{*}TextRegion", "{*}TableCell")
        for region in sorted(regions, key=lambda region: _place(region, places)):
            # The text of a region that holds others is theirs.
            is_outer = bool(region.findtext("{*}TextRegion//{*}Unicode"))
            if (not is_outer or region.find("{*}TextLine") is not None) and (text := _text(region)):
                yield unwrapped(text) + "\n\n"


def _in_order(group: Element) -> Iterator[str]:
    for member in sorted(group, key=_index):
        if name := member.get("regionRef"):
            yield name
        yield from _in_order(member)


def _place(region: Element, places: dict[str, int]) -> int:
    """A cell stands where its table does."""
    names = (each.get("id", "") for each in (region, *region.iterancestors()))
    return next((places[name] for name in names if name in places), len(places))


def _text(element: Element, level: int = 0) -> str:
    """Lines are what people correct, so they come before a region's own text and their words'."""
    best = min(element.iterfind("{*}TextEquiv"), key=_index, default=None)
    own = "" if best is None else best.findtext("{*}Unicode") or best.findtext("{*}PlainText") or ""
    if level == len(_LEVELS) or (level and own.strip()):
        return own
    tag, between = _LEVELS[level]
    return between.join(_text(part, level + 1) for part in element.iterfind(tag)).strip() or own


def _index(element: Element) -> int:
    index = element.get("index", "")
    return int(index) if index.isdecimal() else 0
