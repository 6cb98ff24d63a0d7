"""What a concordance looks for: a word, a phrase or a pattern, and perhaps another near it."""

import fnmatch
import functools
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import numpy as np

from w2v_cli.base.arrays import Array, Ints
from w2v_cli.base.errors import OptionError
from w2v_cli.passages.quoting import located_terms
from w2v_cli.reading.text.letters import without_accents
from w2v_cli.reading.text.tokens import TextRules

MAX_WORDS = 30
BREAK_MARK = 1 << 62
_STAR = "0q0x0q0"
"""Stands in for `*` while the query is split, since the tokenizer would drop it."""


class Span(NamedTuple):
    start: int
    end: int
    low: int
    high: int
    """From `low` to `high` lie both the match and its `near` word."""


class Pattern:
    """A term's *mark* has a bit for each word of the query, or of `near`, that it fits.

    Matching is then the same for a line's terms and for a whole corpus's ids.
    """

    def __init__(self, query: str, rules: TextRules, near: str | None = None, window: int = 0):
        self.rules, self._window = rules, window
        words = _words_of(query, rules)
        self.length = len(words)
        self._words = words + (_words_of(near, rules) if near is not None else [])
        self._near_length = len(self._words) - self.length
        self.reach = len(self._words) + window
        """How far a match may depend on the terms around its start."""
        self._clues = [max(re.split("[*_]", self._rough(word)), key=len) for word in self._words]
        self._pieces_seen: set[str] = set()
        self._pieces_with_start: set[str] = set()
        self._exact: dict[str, int] = {}
        for place, word in enumerate(self._words):
            self._exact[word] = self._exact.get(word, 0) | 1 << place
        self._stars = [(1 << n, _fitting(w)) for n, w in enumerate(self._words) if "*" in w]
        self._is_lone_word = len(self._words) == 1 and not rules.phrases and not rules.of_items
        self.has_several_words = near is not None or len(rules.cut(query.replace("*", _STAR))) > 1
        self._matches_in_piece = functools.lru_cache(maxsize=1 << 12)(self._matches)

    def may_be_in(self, text: str) -> bool:
        """A quick test that spares most lines the tokenizer. It never misses a match."""
        if self.rules.merges_forms:  # `was` holds no clue to `be`
            return self._has_first_word(text)
        return self._has_clues(self._rough(text))

    def matches(self, text: str) -> Iterator[Span]:
        if self.rules.merges_forms:
            yield from self._matches(text) if self._has_first_word(text) else ()
            return
        rough, clue = self._rough(text), self._clues[0]
        if not self._has_clues(rough):
            return
        if not (self._is_lone_word and rough.count(" ") == text.count(" ")):
            yield from self._matches(text)
            return
        # Only the pieces between spaces that hold the clue need tokenising, and they repeat.
        pieces = text.split(" ")
        number = seen = offset = passed = 0
        while seen <= len(rough) and (at := rough.find(clue, seen)) >= 0:
            number += rough.count(" ", seen, at)
            offset, passed = offset + sum(map(len, pieces[passed:number])), number
            for match in self._matches_in_piece(pieces[number]):
                yield Span(*(offset + number + place for place in match))
            number, seen = number + 1, rough.find(" ", at) + 1 or len(rough) + 1

    def marks_of(self, terms: Iterable[str]) -> list[int]:
        return [
            self._exact.get(term, 0) | (self._wild(term) if self._stars else 0) for term in terms
        ]

    def find(self, marks: Array) -> tuple[Ints, Ints]:
        """Where each match starts, and where its `near` word does, or else the match again."""
        starts = _starts(marks, 0, self.length)
        if not self._near_length or not len(starts):
            return starts, starts
        others = _starts(marks, self.length, self._near_length)
        context = np.cumsum(marks == BREAK_MARK)
        # The nearest on each side that does not overlap the match. The ends stand far away.
        padded = np.concatenate([[-len(marks) - self.reach], others, [2 * len(marks) + self.reach]])
        before = padded[np.searchsorted(others, starts - self._near_length, side="right")]
        after = padded[np.searchsorted(others, starts + self.length) + 1]
        has_before, has_after = (
            (gap < self._window) & (context.take(side, mode="clip") == context[starts])
            for side, gap in (
                (before, starts - before - self._near_length),
                (after, after - starts - self.length),
            )
        )
        found = has_before | has_after
        return starts[found], np.where(has_after, after, before)[found]

    def _matches(self, text: str) -> list[Span]:
        terms = located_terms(text, self.rules)
        marks = np.array(self.marks_of(term.token for term in terms), np.int64)
        found = []
        for first, other in zip(*self.find(marks), strict=True):
            start, end = terms[first].start, terms[first + self.length - 1].end
            near_end = terms[other + max(0, self._near_length - 1)].end
            found.append(Span(start, end, min(start, terms[other].start), max(end, near_end)))
        return found

    def _has_first_word(self, text: str) -> bool:
        """Each distinct piece between spaces is reduced only once."""
        first = self._words[0]
        if self.rules.tokenizer == "icu" or (self.rules.phrases and ("_" in first or "*" in first)):
            return True
        pieces = set(text.replace("\n\xad", "").split())
        new = [(p, token) for p in pieces - self._pieces_seen for token in self.rules.split(p)]
        marks = self.marks_of(self.rules.reduce([token for _, token in new])) if new else []
        self._pieces_seen |= pieces
        self._pieces_with_start.update(p for (p, _), m in zip(new, marks, strict=True) if m & 1)
        return not self._pieces_with_start.isdisjoint(pieces)

    def _has_clues(self, rough: str) -> bool:
        return all(map(rough.__contains__, self._clues))

    def _wild(self, term: str) -> int:
        return sum(bit for bit, fits in self._stars if fits(term))

    def _rough(self, text: str) -> str:
        """A spelling in which whatever the rules take to be the same is the same."""
        if text.isascii():
            return text.lower()
        text = unicodedata.normalize("NFKD", text).casefold()
        if self.rules.strip_accents:
            text = without_accents(text.replace("\xad", ""))
        for old, new in (("\xad", ""), ("\u0307", ""), ("ı", "i"), ("’", "'")):
            text = text.replace(old, new)
        return text


def _words_of(query: str, rules: TextRules) -> list[str]:
    if rules.tokenizer == "icu":
        pieces = query.split()
        words = [w for p in pieces for w in ([rules.normalise(p)] if "*" in p else rules.terms(p))]
    else:
        words = [word.replace(_STAR, "*") for word in rules.terms(query.replace("*", _STAR))]
    if not words:
        cause = "only stop words" if rules.split(query) else "no word"
        raise OptionError(f"The query {query[:80]!r} has {cause}.")
    if len(words) > MAX_WORDS:
        raise OptionError(f"A phrase to look for may have up to {MAX_WORDS} words.")
    return words


def _fitting(word: str) -> Callable[[str], object]:
    return re.compile(fnmatch.translate(re.sub(r"[?\[]", r"[\g<0>]", word))).match


def _starts(marks: Array, first_bit: int, length: int) -> Ints:
    starts = np.flatnonzero(marks[: max(0, len(marks) - length + 1)] & 1 << first_bit)
    for offset in range(1, length):
        starts = starts[marks[starts + offset] & 1 << first_bit + offset != 0]
    return starts
