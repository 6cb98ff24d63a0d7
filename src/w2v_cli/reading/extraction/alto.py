"""The text of ALTO, in which libraries publish OCR. Its words are attributes."""

from collections.abc import Iterable, Iterator

from w2v_cli.reading.extraction.hyphens import HYPHENS, unwrapped
from w2v_cli.reading.extraction.markup import local_name
from w2v_cli.reading.extraction.xml_stream import elements


def alto_text(blocks: Iterable[str]) -> Iterator[str]:
    """A paragraph for each block. A split word stands whole where its first half does."""
    text: list[str] = []
    awaited = None  # the whole of a split word, whose other half is then left out
    is_split = False  # by a hyphen, with no whole word given
    for element in elements(blocks, "String", "HYP", "TextLine", "TextBlock"):
        name, part = local_name(str(element.tag)), element.get("SUBS_TYPE")
        if name == "String":
            word, whole = element.get("CONTENT", ""), element.get("SUBS_CONTENT")
            # The first half may have been on the page before, which is another file.
            if (part == "HypPart2" and (whole or awaited)) or (awaited and whole == awaited):
                continue
            awaited = whole if part == "HypPart1" else None
            if is_split:
                text[-1] = text[-1].rstrip(HYPHENS) + word
            else:
                text += [" ", awaited or word]
            is_split = part == "HypPart1" and not whole
        elif name == "HYP":
            is_split = bool(text) and not awaited
        elif is_split:  # the word runs on, even into the next column
            continue
        elif name == "TextLine":
            text.append("\n")
        else:
            yield unwrapped("".join(text)) + "\n\n"
            text = []
    yield unwrapped("".join(text))
