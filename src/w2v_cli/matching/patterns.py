"""What a concordance looks for: a word, a phrase or a pattern, and perhaps another near it."""

import functools
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np

from w2v_cli.base.arrays import Array, Ints
from w2v_cli.base.errors import OptionError
from w2v_cli.base.messages import flag
from w2v_cli.matching.quoting import located_tokens
from w2v_cli.reading.text.letters import without_accents
from w2v_cli.reading.text.tokens import TextRules
from w2v_cli.reading.text.wildcards import (
    disguised,
    has_wildcard,
    is_question,
    matcher,
    undisguised,
)

MAX_WORDS = 30
BREAK_MARK = 1 << 62
_STOP_MARK = -1
_ROUGHLY = {"\xad": "", "\u0307": "", "\ufe0f": "", "е\u0308": "е", "ı": "i", "’": "'"}


class Span(NamedTuple):
    start: int
    end: int
    low: int
    high: int
    """From `low` to `high` lie both the match and its `near` word."""


class _Word(NamedTuple):
    written: str
    """In its normal form. It may be a pattern, which has no terms."""
    terms: list[str]


class Pattern:
    """A token's *mark* has a bit for each word of the query, or of `near`, that it fits.

    Matching is then the same for a line's tokens and for a whole corpus's ids. A word fits every
    form that has its lemma or stem, and a pattern fits the words as they are written.
    """

    def __init__(
        self,
        query: str,
        rules: TextRules,
        near: str | None = None,
        window: int = 0,
        others: Sequence[_Word] = (),
    ):
        """The `others` may stand for a query of one word."""
        self.rules = rules
        self._window = window
        self._has_no_clue = bool(others) or rules.merges_forms
        words = _words_of(query, rules)
        self.length = len(words)
        self._words = words + (_words_of(near, rules) if near is not None else [])
        self._near_length = len(self._words) - self.length
        self.reach = len(self._words) + window
        """How far a match may depend on the terms around its start."""
        written = [word.written for word in self._words]
        self._clues = [max(re.split("[*?_]", self._rough(word)), key=len) for word in written]
        self._pieces_seen: set[str] = set()
        self._pieces_with_start: set[str] = set()
        self._exact: dict[str, int] = {}
        placed = [*enumerate(self._words), *((0, word) for word in others)]
        for place, word in placed:
            for term in word.terms:
                self._exact[term] = self._exact.get(term, 0) | 1 << place
        # In another letter case, the very word may have another lemma.
        wild: dict[int, list[str]] = {}
        for place, word in placed:
            if has_wildcard(word.written) or rules.before_lemmas is not rules:
                wild.setdefault(place, []).append(word.written)
        self._stars = [(1 << place, matcher(words)) for place, words in wild.items()]
        self._is_lone_word = len(self._words) == 1 and not rules.phrases and not rules.of_items
        self._matches_in_piece = functools.lru_cache(maxsize=1 << 12)(self._matches)

    def may_be_in(self, text: str) -> bool:
        """A quick test that spares most lines the tokenizer. It never misses a match."""
        if self._has_no_clue:  # `was` holds no clue to `be`
            return self._has_first_word(text)
        return self._has_clues(self._rough(text))

    def matches(self, text: str) -> Iterator[Span]:
        if self._has_no_clue:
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

    def marks_of(self, tokens: Sequence[str]) -> list[int]:
        """For tokens that are not yet reduced. A stop word's is negative."""
        marks = [self._exact.get(t, 0) if t else _STOP_MARK for t in self.rules.reduce(tokens)]
        if not self._stars:
            return marks
        written = self.rules.folded(tokens)
        return [mark | self._wild(word) for mark, word in zip(marks, written, strict=True)]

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
        tokens = located_tokens(text, self.rules)
        marks = np.array(self.marks_of([each.token for each in tokens]), np.int64)
        terms, marks = list(compress(tokens, marks >= 0)), marks[marks >= 0]
        found = []
        for first, other in zip(*self.find(marks), strict=True):
            start, end = terms[first].start, terms[first + self.length - 1].end
            near_end = terms[other + max(0, self._near_length - 1)].end
            found.append(Span(start, end, min(start, terms[other].start), max(end, near_end)))
        return found

    def _has_first_word(self, text: str) -> bool:
        """Each distinct piece between spaces is reduced only once."""
        first = self._words[0].written
        may_be_phrase = "_" in first or has_wildcard(first) or not self.rules.merges_forms
        if self.rules.tokenizer == "icu" or (self.rules.phrases and may_be_phrase):
            return True
        pieces = set(text.replace("\n\xad", "").split())
        split = self.rules.before_lemmas.split
        new = [(piece, token) for piece in pieces - self._pieces_seen for token in split(piece)]
        marks = self.marks_of([token for _, token in new]) if new else []
        self._pieces_seen |= pieces
        starts = (mark > 0 and mark & 1 for mark in marks)
        self._pieces_with_start.update(piece for piece, _ in compress(new, starts))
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
        for old, new in _ROUGHLY.items():
            text = text.replace(old, new)
        return text


def patterns_for(
    queries: Sequence[str], rules: TextRules, near: str | None = None, window: int = 0
) -> list[Pattern]:
    """One for all the single words, however many, and one for each phrase."""
    words = {query: _words_of(query, rules) for query in queries}
    single = [query for query in words if len(words[query]) == 1]
    others = [words[query][0] for query in single[1:]]
    patterns = [Pattern(query, rules, near, window, others) for query in single[:1]]
    return patterns + [Pattern(q, rules, near, window) for q in words if len(words[q]) > 1]


def outermost(starts: Ints, ends: Ints) -> Ints:
    """The matches that lie within no other, in order: `war` does not count again in `civil war`."""
    order = np.lexsort((-ends, starts))
    reached = np.maximum.accumulate(np.append(-1, ends[order]))[:-1]
    return order[ends[order] > reached]


def refuse_lost_signs(queries: Iterable[str], rules: TextRules) -> None:
    for query in queries:
        if sign := rules.lost_sign(disguised(query)) or rules.lost_sign(
            disguised(query.rstrip("*?"))
        ):
            raise OptionError(
                f"Words are read without {sign!r} here, so {query[:80]!r} would find another word. "
                f"Leave it out, or read the text with {flag.tokenizer('whitespace')}."
            )


def _words_of(query: str, rules: TextRules) -> list[_Word]:
    if is_question(query) and not rules.of_items:
        query = query.rstrip("? ")
    if rules.tokenizer == "icu":  # it would cut a pattern up
        pieces = query.split()
        tokens = [t for p in pieces for t in ([p] if has_wildcard(p) else rules.tokens(p))]
    else:
        tokens = list(map(undisguised, rules.tokens(disguised(query))))
    each = (
        _Word(rules.normalise(t), [] if has_wildcard(t) else rules.query_terms(t)) for t in tokens
    )
    words = [word for word in each if all(word.terms)]  # a stop word's is empty
    if not words:
        cause = "only stop words" if rules.split(query) else "no word"
        raise OptionError(f"The query {query[:80]!r} has {cause}.")
    if len(words) > MAX_WORDS:
        raise OptionError(f"A phrase to look for may have up to {MAX_WORDS} words.")
    return words


def _starts(marks: Array, first_bit: int, length: int) -> Ints:
    starts = np.flatnonzero(marks[: max(0, len(marks) - length + 1)] & 1 << first_bit)
    for offset in range(1, length):
        starts = starts[marks[starts + offset] & 1 << first_bit + offset != 0]
    return starts
