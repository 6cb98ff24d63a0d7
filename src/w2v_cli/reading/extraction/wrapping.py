"""Telling hard-wrapped prose from text whose lines mean something: sentences, verse and logs.

A wrapped line ends because the next word would not fit. So it is nearly always full, and mostly
ends between two words of one sentence, where other lines end with punctuation or anywhere at all.
"""

import re
from collections import Counter
from itertools import pairwise

from w2v_cli.reading.extraction.hyphens import UNSPACED

_BREAKS_SAMPLED = 150
_NARROWEST, _USUAL_NARROWEST, _WIDEST = 36, 55, 200
"""A narrow column takes several lines to tell from verse."""
_WIDE = re.compile(f"[{UNSPACED}]")
_FIRST_WORD = re.compile(rf"\s*(?:[{UNSPACED}]|\S*)")
_INNER_PUNCTUATION = re.compile(r"""[.,;!?،؟।]["'”’»)]? +\S|[。，、].""")
_HEAD_OR_SIGNATURE = re.compile(
    r"\A(?:[A-Z][\w-]+: .*\n)+|(?<=\n)(?:-- ?\n(?s:.*)|(?:.{0,45}\n){1,12}+.{0,45}\Z)"
)
_LETTER = 10_000
"""In a text this short, the header and the signature may be most of the lines."""
PARAGRAPH_MARK = "\v"
"""At the end of a line, it ends a paragraph where no blank line does."""
_PUNCTUATION = tuple(".,;:!?…\"'”’»)]}>—–،؟।。，、；：！？」』")
_SENTENCE_ENDS = tuple('.:!?…"”’»)؟।。！？」』')


class Wrapped(str):
    """A block of text in which only a blank line or a `PARAGRAPH_MARK` ends a context."""

    __slots__ = ()


def is_hard_wrapped(text: str) -> bool:
    body = _HEAD_OR_SIGNATURE.sub("", text) if len(text) < _LETTER else text
    return _has_full_lines(text) or (len(body) < len(text) and _has_full_lines(body))


def _has_full_lines(text: str) -> bool:
    lines = text.split("\n")
    step = 1 + len(lines) // _BREAKS_SAMPLED | 1  # an even step could meet only blank lines
    pairs = zip(lines[::step], lines[1::step], strict=False)
    breaks = [
        (line.rstrip(), after.lstrip("> \t").strip()) for line, after in pairs if line and after
    ]
    breaks = [(line, after) for line, after in breaks if line and after]
    if len(breaks) < 2 or sum(len(line) > _WIDEST for line, _ in breaks) > len(breaks) / 10:
        return False
    open_ended = [(line, after) for line, after in breaks if not line.endswith(_PUNCTUATION)]
    running_on = [pair for pair in open_ended if pair[1][0].isalpha()]
    if not text.isupper():
        running_on = [pair for pair in running_on if not pair[1][0].isupper()]
    if len(running_on) < max(2, len(breaks) / 5):
        return False
    width = sorted(_width(line) for line, _ in running_on)[len(running_on) * 9 // 10]
    full = [pair for pair in breaks if _is_full(*pair, width)]
    return (
        width >= (_NARROWEST if len(running_on) > 4 else _USUAL_NARROWEST)
        and sum(_is_full(*pair, width) for pair in open_ended) >= 0.7 * len(open_ended)
        and sum(_is_full(*pair, width) for pair in running_on) >= 0.8 * len(running_on)
        and sum(line.endswith(_PUNCTUATION) for line, _ in full) <= 0.4 * len(full)
        and sum(bool(_INNER_PUNCTUATION.search(line)) for line, _ in full) >= 0.15 * len(full)
        and not _are_records([line for line, _ in running_on])
    )


def lacks_blank_lines(text: str) -> bool:
    return len(re.findall(r"\n[ \t]*\n(?=.)", text)) < (text.count("\n") - 9) / 100


def with_paragraph_marks(text: str) -> str:
    """After a sentence's end, on a line that is not full or that comes before an indent."""
    lines = text.split("\n")
    width = sorted(map(_width, lines))[len(lines) * 9 // 10]
    for number, (line, after) in enumerate(pairwise(lines.copy())):
        is_indented = after[:1].isspace() and not line[:1].isspace()
        line = line.rstrip()
        if line.endswith(_SENTENCE_ENDS) and (is_indented or not _is_full(line, after, width)):
            lines[number] += PARAGRAPH_MARK
    return "\n".join(lines)


def _are_records(lines: list[str]) -> bool:
    """A log's lines start or end alike. Texts that were cut short have one length, unpadded."""
    length, times = Counter(map(len, lines)).most_common(1)[0]
    is_cut = times > max(4, 0.7 * len(lines)) and _width(lines[0]) < 1.2 * length
    starts = {line.lstrip("> \t")[:6] for line in lines}
    if len({line[-12:] for line in lines}) < len(set(lines)) / 2:
        return True
    return len(starts) <= min(len(lines), 30) / 4 or (is_cut and "  " not in "".join(lines))


def _is_full(line: str, after: str, width: int) -> bool:
    """With some leeway, since a typeset line holds more of some letters than of others."""
    word = _FIRST_WORD.match(after)
    assert word
    return _width(line) + 1 + _width(word[0]) >= 0.95 * width


def _width(text: str) -> int:
    return len(text) if text.isascii() else len(text) + len(_WIDE.findall(text))
