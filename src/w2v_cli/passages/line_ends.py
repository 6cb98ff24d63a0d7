"""The matches that hard-wrapped text hides, since a match stays within a line."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

from w2v_cli.base.messages import flag, log, unlogged
from w2v_cli.passages.patterns import Pattern
from w2v_cli.reading.corpus.reading import stretches_in
from w2v_cli.reading.corpus.stretches import Stretch
from w2v_cli.reading.files.finding import find_sources
from w2v_cli.reading.tables.columns import TABLE_SUFFIXES
from w2v_cli.reading.text.options import TextOptions

_MOST_CHARACTERS = 20_000_000
"""How much of the text is read a second time."""
_WIDEST_WRAP = 130


def with_whole_paragraphs(paths: Sequence[Path], text: TextOptions) -> TextOptions:
    """A lone text's documents are otherwise its lines, which would cut its paragraphs up."""
    is_free = text.context == "paragraphs" and not (text.documents or text.group_by)
    if is_free and _is_lone_text(paths, text):
        return replace(text, documents="paragraphs")
    return text


def warn_of_line_ends(paths: Sequence[Path], text: TextOptions, pattern: Pattern) -> None:
    if not pattern.has_several_words or text.context != "lines" or pattern.rules.of_items:
        return
    remedy = f"If the text is hard-wrapped, add {flag.context('paragraphs')}."
    if not all(path.is_file() or path.is_dir() for path in paths):  # a pipe is read only once
        log.info(f"A match stays within a line. {remedy}")
        return
    with unlogged():
        unwrapped = with_whole_paragraphs(paths, replace(text, context="paragraphs"))
        paragraphs = stretches_in(paths, unwrapped, pattern.rules)
        missed = sum(_across(*lines, pattern) for lines in _wrapped_lines(paragraphs))
    if missed:
        log.warning(f"Missed at least {missed:,} more that run over the end of a line. {remedy}")


def _is_lone_text(paths: Sequence[Path], text: TextOptions) -> bool:
    if len(paths) > 1 or text.column or text.metadata:
        return False
    with unlogged():
        sources = find_sources(paths)
    return len(sources) == 1 and sources[0].suffix not in TABLE_SUFFIXES


def _wrapped_lines(paragraphs: Iterable[Stretch]) -> Iterator[tuple[str, str]]:
    """Each line that may have been wrapped, with the next."""
    read = 0
    for paragraph in paragraphs:
        lines = paragraph.text[paragraph.own.start : paragraph.own.stop].split("\n")
        yield from (pair for pair in pairwise(lines) if max(map(len, pair)) <= _WIDEST_WRAP)
        if (read := read + len(paragraph.own)) > _MOST_CHARACTERS:
            return


def _across(first: str, second: str, pattern: Pattern) -> int:
    if not pattern.may_be_in(both := f"{first} {second}"):
        return 0
    together, *apart = (len(list(pattern.matches(each))) for each in (both, first, second))
    return max(0, together - sum(apart))
