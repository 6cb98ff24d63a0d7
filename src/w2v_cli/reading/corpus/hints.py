"""Noticing text that will be read without error, but not as its owner hopes."""

import re
from collections.abc import Iterable, Iterator

from w2v_cli.base.messages import flag, log
from w2v_cli.reading.text.options import TextOptions

_SAMPLE = 100_000
# Runs of letters that are longer than nearly any word of their script.
_UNSEGMENTED = r"[\p{Han}\p{Hiragana}]{6,}|[\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]{18,}"
# The start of a JSON object, or a header of several columns of which one is `text`.
_ROWS = re.compile(r'\s*\{"[^"\n]+": ?|("?+\w*"?[,;\t])*"?text"?([,;\t]"?\w+"?)*(?<!^text)\n', re.I)
_MARKUP = re.compile(
    r"</\w\w+>|<(br|p|div|span|a|img|li|td|script|!doctype)\b[^<>]{0,300}>"
    r"|&(#\d+|#x[\da-f]+|amp|lt|gt|quot|nbsp|[a-z](acute|grave|uml)|[lr][sd]quo);",
    re.IGNORECASE,
)
_CUT_ID = re.compile(r"(?=.*\d)\w+([-/:.#|]+\w+)+")
_SUBTITLE_TIMES = re.compile(r"\d[,.]\d{3} --> \d")


def with_hints(pieces: Iterable[str], options: TextOptions, windows: bool) -> Iterator[str]:
    """Pass the pieces on, and log what the start of the text suggests."""
    sample = ""
    for piece in pieces:
        if len(sample) < _SAMPLE:
            sample += piece[:_SAMPLE]
        yield piece
    if options.tokenizer == "words" and (cut := _ids_that_are_cut(sample)):
        log.warning(
            f"Ids such as {cut[0][:40]!r} are being cut into pieces. To keep them whole, use "
            f"{flag.tokenizer('items')}."
        )
    if options.tokenizer != "icu" and _looks_unsegmented(sample):
        log.warning(
            "This text is in a script written without spaces, so whole clauses became words. "
            f"Split it with {flag.tokenizer('icu')}."
        )
    if not options.column and _ROWS.match(sample[:2000]):
        log.warning(
            "This looks like a table or JSON Lines, but was read as plain text, with every "
            f"column. To read only one, name it: {flag.column('text')}."
        )
    if options.markup == "auto" and _is_full_of(_MARKUP, sample):
        log.warning(
            "The text is full of HTML tags or entities, which became words. "
            f"{flag.markup('html')} takes them out; {flag.markup('none')} says that they are "
            "wanted."
        )
    if options.markup == "auto" and _is_full_of(_SUBTITLE_TIMES, sample):
        log.warning("This looks like subtitles. To drop the times, end its name in .srt or .vtt.")
    if windows and options.context == "lines" and _looks_wrapped(sample):
        log.info(
            f"The text looks hard-wrapped. {flag.context('paragraphs')} lets windows cross its "
            "lines."
        )


def _ids_that_are_cut(sample: str) -> list[str]:
    pieces = sample.replace("\0", " ").split()[:2000]
    cut = [piece for piece in pieces if len(piece) < 100 and _CUT_ID.fullmatch(piece)]
    return cut if len(cut) > len(pieces) / 3 else []


def _is_full_of(pattern: re.Pattern[str], sample: str) -> bool:
    return len(pattern.findall(sample)) > max(1, len(sample) / 5000)


def _looks_unsegmented(sample: str) -> bool:
    import regex

    return sum(map(len, regex.findall(_UNSEGMENTED, sample))) > len(sample) / 5


def _looks_wrapped(sample: str) -> bool:
    """Most lines stop just short of one width, and many of those stop in mid-sentence."""
    lines = [line.rstrip() for line in sample.replace("\0", "").split("\n") if line.strip()]
    if len(lines) < 20:
        return False
    width = sorted(map(len, lines))[len(lines) * 19 // 20]
    full = [line for line in lines if width - 12 <= len(line) <= width + 4]
    unfinished = sum(line[-1].isalpha() for line in full)
    prose = sum(". " in line or ", " in line for line in full) > len(full) / 10
    is_filled = len(full) > len(lines) / 2 and unfinished > len(lines) / 4
    return 50 <= width <= 120 and prose and is_filled
