"""A word in its passages, and how often each document has it."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from w2v_cli.corpus.reading import Corpus
from w2v_cli.corpus.stretches import Stretch
from w2v_cli.retrieval.patterns import BREAK_MARK, Pattern
from w2v_cli.retrieval.quoting import located_terms, on_one_line, widened

_BLOCK = 1 << 20
Span = tuple[int, int]


class Passage(NamedTuple):
    document: str
    line: int
    left: str
    match: str
    right: str


class GroupPassage(NamedTuple):
    """Where the documents are groups, `source` is the file or row to cite."""

    document: str
    line: int
    left: str
    match: str
    right: str
    source: str


class Usage(NamedTuple):
    document: str
    count: int  # type: ignore[assignment]  # the column's name hides tuple.count
    tokens: int
    per_million: float


def matches(stretch: Stretch, pattern: Pattern) -> Iterator[tuple[Span, Span]]:
    """Where each match stands in the text, and where its `near` word does."""
    if not pattern.may_be_in(stretch.text):
        return
    offset, part = pattern.part_to_search(stretch.text)
    terms = located_terms(part, pattern.rules)
    marks = np.array([pattern.mark(term.token) for term in terms], np.int64)

    def span(first: int, length: int) -> Span:
        return offset + terms[first].start, offset + terms[first + length - 1].end

    for first, other in zip(*pattern.find(marks), strict=True):
        if offset + terms[first].start in stretch.own:
            yield span(first, pattern.length), span(other, pattern.near_length or pattern.length)


def passages(stretch: Stretch, pattern: Pattern, width: int) -> Iterator[Passage]:
    """Each match with `width` characters on each side, or as many as show its `near` word."""
    text = stretch.text
    for (start, end), (near_start, near_end) in matches(stretch, pattern):
        low, high = widened(text, start, end, width)
        low, high = min(low, near_start), max(high, near_end)
        left, match, right = map(on_one_line, (text[low:start], text[start:end], text[end:high]))
        line = stretch.line + text.count("\n", 0, start)
        yield Passage(stretch.document, line, left.lstrip(), match, right.rstrip())


def all_passages(
    stretches: Iterable[Stretch], pattern: Pattern, width: int, grouped: bool
) -> Iterator[Passage | GroupPassage]:
    for stretch in stretches:
        for passage in passages(stretch, pattern, width):
            yield GroupPassage(*passage, stretch.source) if grouped else passage


def usage(corpus: Corpus, pattern: Pattern) -> list[Usage]:
    """For each document of a corpus that was read `by_document`."""
    marks = np.array([*map(pattern.mark, corpus.vocabulary.words), BREAK_MARK], np.int64)
    ends = corpus.document_ends
    counts, breaks = np.zeros((2, len(ends)), np.int64)
    for start in range(0, corpus.ids.size, _BLOCK):
        low = max(0, start - pattern.reach)
        ids = corpus.ids.read(low, start + _BLOCK + pattern.reach)
        for total, places in (
            (counts, pattern.find(marks[ids])[0]),
            (breaks, np.flatnonzero(ids < 0)),
        ):
            own = low + places[(low + places >= start) & (low + places < start + _BLOCK)]
            total += np.bincount(np.searchsorted(ends, own, side="right"), minlength=len(ends))
    tokens = np.diff(ends, prepend=0) - breaks
    rates = 1e6 * counts / np.maximum(tokens, 1)
    return list(map(Usage, corpus.document_names, counts.tolist(), tokens.tolist(), rates.tolist()))
