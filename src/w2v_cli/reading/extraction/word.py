"""The text of a Word file. Names are matched in any namespace, so Strict files are read too."""

import posixpath
import re
from collections.abc import Iterator

from w2v_cli.base.messages import log
from w2v_cli.reading.extraction.markup import ends_a_word, local_name
from w2v_cli.reading.extraction.package import Package, linked, opened
from w2v_cli.reading.extraction.xml_stream import Element, elements
from w2v_cli.reading.files.sources import Source

_AFTER_THE_BODY = ("footnotes", "endnotes", "diagramData", "header", "footer")
# A text box is stored twice, once for old programs. Moved text is also kept where it was.
# `rt` is the pronunciation above a word.
_UNSEEN = ("{*}Fallback", "{*}del", "{*}moveFrom", "{*}rt")
_BREAKS = "tab ptab br cr sym drawing pict object footnoteReference endnoteReference oMath"
_SIGNS = dict.fromkeys(_BREAKS.split(), " ") | {"noBreakHyphen": "-"}
_RAISED = re.compile("superscript|[1-9]")  # or a height above the line


def word_text(source: Source) -> Iterator[str]:
    """The body with its tables, as if every change were accepted, and then the other parts."""
    with opened(source, "a .docx file") as package:
        body = _related(package, "")["officeDocument"][0]
        parts = _related(package, body)
        for part in [body, *(part for kind in _AFTER_THE_BODY for part in parts.get(kind, []))]:
            for paragraph in elements(package.text(part), "p"):
                if next(paragraph.iterancestors(*_UNSEEN), None) is None:
                    yield _text(paragraph) + "\n\n"
        if any(package.attributes(part, "comment") for part in parts.get("comments", [])):
            log.warning(f"{source.path} has comments in its margin, which were not read.")
        if "aFChunk" in parts:
            log.warning(
                f"{source.path} has another file embedded in its text, which was not read. Open "
                "it in Word and save it again."
            )


def _related(package: Package, part: str) -> dict[str, list[str]]:
    """The parts that a part links to, by their kind."""
    folder, name = posixpath.split(part)
    links = posixpath.join(folder, "_rels", f"{name}.rels")
    related: dict[str, list[str]] = {}
    for link in package.attributes(links, "Relationship") if links in package else []:
        related.setdefault(posixpath.basename(link["Type"]), []).append(
            linked(link["Target"], part)
        )
    return related


def _text(paragraph: Element) -> str:
    """Its runs, however deep they lie in links, fields, insertions and content controls."""
    from lxml import etree

    etree.strip_elements(paragraph, *_UNSEEN, with_tail=False)
    pieces, was_raised = [""], False
    for element in paragraph.iter("{*}t", *(f"{{*}}{name}" for name in _SIGNS)):
        if text := _SIGNS.get(local_name(str(element.tag)), element.text):
            is_raised = _is_raised(element)
            if is_raised != was_raised and not (is_raised and ends_a_word(pieces[-1], text)):
                pieces.append(" ")
            pieces.append(text)
            was_raised = is_raised
    return "".join(pieces).replace("\n", " ")


def _is_raised(text: Element) -> bool:
    for properties in text.itersiblings("{*}rPr", preceding=True):
        for style in properties.iterchildren("{*}vertAlign", "{*}position"):
            if any(_RAISED.match(value) for value in style.values()):
                return True
    return False
