"""A word in its passages, and how often each document has it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from w2v_cli.matching.patterns import BREAK_MARK, Pattern, Span, outermost
from w2v_cli.matching.quoting import on_one_line, widened
from w2v_cli.reading.corpus.reading import Corpus
from w2v_cli.reading.corpus.stretches import Stretch
from w2v_cli.reading.text.options import TextOptions

_BLOCK = 1 << 20


class Passage(NamedTuple):
    document: str
    line: int
    left: str
    match: str
    right: str


def passage_columns(text: TextOptions) -> tuple[str, ...]:
    """Where the documents are groups, `source` is the file or row to cite."""
    return (*Passage._fields, "source") if text.group_by else Passage._fields


class Usage(NamedTuple):
    document: str
    count: int  # type: ignore[assignment]  # the column's name hides tuple.count
    tokens: int
    per_million: float


def matches(stretch: Stretch, *patterns: Pattern) -> Iterator[Span]:
    spans = [match for pattern in patterns for match in pattern.matches(stretch.text)]
    if spans and patterns[1:]:
        spans = [spans[at] for at in outermost(*np.array(spans).T[:2])]
    return (match for match in spans if match.start in stretch.own)


def passages(stretch: Stretch, patterns: Sequence[Pattern], width: int) -> Iterator[Passage]:
    """Each match with `width` characters on each side, or as many as show its `near` word."""
    text = stretch.text
    for start, end, least, most in matches(stretch, *patterns):
        low, high = widened(text, start, end, width)
        low, high = min(low, least), max(high, most)
        left, match, right = map(on_one_line, (text[low:start], text[start:end], text[end:high]))
        line = stretch.line + text.count("\n", 0, start)
        yield Passage(stretch.document, line, left.lstrip(), match, right.rstrip())


def usage(corpus: Corpus, patterns: Sequence[Pattern]) -> list[Usage]:
    """For each document of a corpus that was read `by_document` and `as_written`."""
    marks = [
        np.array([*p.marks_of(corpus.vocabulary.words), BREAK_MARK], np.int64) for p in patterns
    ]
    ends, reach = corpus.document_ends, max(pattern.reach for pattern in patterns)
    counts, breaks = np.zeros((2, len(ends)), np.int64)
    for start in range(0, corpus.ids.size, _BLOCK):
        low = max(0, start - reach)
        ids = corpus.ids.read(low, start + _BLOCK + reach)
        found = [pattern.find(own[ids])[0] for pattern, own in zip(patterns, marks, strict=True)]
        starts = np.concatenate(found)
        if patterns[1:]:
            lengths = np.repeat([pattern.length for pattern in patterns], [*map(len, found)])
            starts = starts[outermost(starts, starts + lengths)]
        for total, places in ((counts, starts), (breaks, np.flatnonzero(ids < 0))):
            own = low + places[(low + places >= start) & (low + places < start + _BLOCK)]
            total += np.bincount(np.searchsorted(ends, own, side="right"), minlength=len(ends))
    tokens = np.diff(ends, prepend=0) - breaks
    rates = 1e6 * counts / np.maximum(tokens, 1)
    return list(map(Usage, corpus.document_names, counts.tolist(), tokens.tolist(), rates.tolist()))
