"""The text of subtitles: SubRip, WebVTT and SubStation Alpha."""

import html
import re
from collections.abc import Iterable, Iterator

from w2v_cli.base.errors import DataError
from w2v_cli.base.messages import flag
from w2v_cli.reading.files.sources import Source

MAX_SUBTITLES = 20_000_000
_TIMES = r"[ \t]*-?\d+:\d[\d:,. ]*-+> *-?\d+:\d.*"
# Above its times, a SubRip caption has a number, and a WebVTT one may have any name.
_SRT_HEADING = re.compile(rf"^(?:[ \t\ufeff]*\d+[ \t]*\n)?{_TIMES}", re.MULTILINE)
_VTT_HEADING = re.compile(rf"^(?:\d+\n|(?<=\n\n)(?!.*-->).+\n)?{_TIMES}", re.MULTILINE)
_VTT_ASIDE = re.compile(r"(?:\A\s*WEBVTT|\n\n(?:NOTE|STYLE|REGION)(?!\S)).*(?:\n(?!.*-->).+)*")
# Only known tags, since captions also hold `<inaudible>` and `{laughs}` as text.
_STYLING = re.compile(
    r"<rt>[^<]*|</?(?:[biusc]|em|strong|font|span|lang|ruby|rt)(?:[ .][^<>]*)?>|<[\d:.]{5,}>"
    r"|\{\\[^{}]*\}|\{/?[biu]\}|\{y:[biu]\}",
    re.IGNORECASE,
)
_ASS_FIELDS = re.compile(r"^Format:.*, *Text *$", re.MULTILINE)
_ASS_EVENT = re.compile(r"^[ \t]*Dialogue:(.*)", re.MULTILINE)
_ASS_CODES = re.compile(r"\{[^{}]*\}")
_ASS_DRAWING = re.compile(r"\{(?=[^{}]*\\p[1-9]).*?(?:\\p0[^{}]*\}|$)")
_BREAK = re.compile(r"</?v(?:[ .][^<>]*)?>|<br ?/?>|\\[Nnh]")


def subtitle_text(pieces: Iterable[str], source: Source) -> Iterator[str]:
    """A line for each caption."""
    whole = ""
    for piece in pieces:
        if len(whole := whole + piece) > MAX_SUBTITLES:
            raise DataError(
                f"{source.path} is over the limit of {MAX_SUBTITLES:,} characters for subtitles."
            )
    texts = _substation(whole) if source.suffix in (".ass", ".ssa") else _timed(whole, source)
    if whole.strip() and not texts:
        raise DataError(
            f"{source.path} holds no subtitles. {flag.markup('none')} reads it as it is."
        )
    captions = [lines for text in texts if (lines := _lines(text))]
    return (" ".join(lines) + "\n" for lines in _without_rolling(captions) if lines)


def _timed(whole: str, source: Source) -> list[str]:
    """All that lies between the lines of times is text, so a slip in one loses no caption."""
    if source.suffix == ".vtt" or whole.startswith("WEBVTT"):
        texts = _VTT_HEADING.split(_VTT_ASIDE.sub("", whole))
    else:
        texts = _SRT_HEADING.split(whole)
    return texts if len(texts) > 1 else []


def _substation(whole: str) -> list[str]:
    """The text is the last of an event's fields, of which there are usually ten."""
    names = _ASS_FIELDS.search(whole)
    commas = names[0].count(",") if names else 9
    texts = (event.split(",", commas)[-1] for event in _ASS_EVENT.findall(whole))
    return [_ASS_CODES.sub("", _ASS_DRAWING.sub(" ", text)) for text in texts]


def _lines(caption: str) -> list[str]:
    text = html.unescape(_BREAK.sub(" ", _STYLING.sub("", caption)))
    return [" ".join(words) for line in text.split("\n") if (words := line.split())]


def _without_rolling(captions: list[list[str]]) -> list[list[str]]:
    """Automatic captions scroll: most start with the last lines of the one before."""
    pairs = zip([[], *captions], captions, strict=False)
    rests = [lines[_overlap(before, lines) :] for before, lines in pairs]
    shortened = [rest for rest, lines in zip(rests, captions, strict=True) if rest != lines]
    return rests if any(shortened) and 2 * len(shortened) >= len(captions) else captions


def _overlap(before: list[str], lines: list[str]) -> int:
    """A screen shows at most four lines."""
    return next((n for n in (4, 3, 2, 1) if len(lines) >= n and before[-n:] == lines[:n]), 0)
