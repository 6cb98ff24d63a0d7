"""What a concordance looks for: a word, a phrase or a pattern, and perhaps another near it."""

import functools
import re
import unicodedata
from fnmatch import fnmatchcase

import numpy as np

from w2v_cli.arrays import Array, Ints
from w2v_cli.errors import OptionError
from w2v_cli.text.letters import without_accents
from w2v_cli.text.tokens import TextRules

MAX_WORDS = 30
BREAK_MARK = 1 << 62
_STAR = "0q0x0q0"
"""Stands in for `*` while the query is split, since the tokenizer would drop it."""


class Pattern:
    """A term's *mark* has a bit for each word of the query, or of `near`, that it fits.

    Matching is then the same for a line's terms and for a whole corpus's ids.
    """

    def __init__(self, query: str, rules: TextRules, near: str | None = None, window: int = 0):
        self.rules, self._window = rules, window
        words = _words_of(query, rules)
        self.length = len(words)
        self._words = words + (_words_of(near, rules) if near is not None else [])
        self.near_length = len(self._words) - self.length
        self.reach = len(self._words) + window
        """How far a match may depend on the terms around its start."""
        self._clues = [max(re.split("[*_]", self._rough(word)), key=len) for word in self._words]
        self.mark = functools.lru_cache(maxsize=1 << 16)(self._mark)

    def may_be_in(self, text: str) -> bool:
        """A quick test that spares most lines the tokenizer. It never misses a match."""
        rough = self._rough(text)
        return all(clue in rough for clue in self._clues)

    def part_to_search(self, text: str) -> tuple[int, str]:
        """Its start, and the text. A lone word needs only the pieces around its clue."""
        if len(self._words) > 1 or self.rules.phrases or self.rules.tokenizer == "items":
            return 0, text
        clue, rough = self._clues[0], self._rough(text)
        if rough.count(" ") != text.count(" "):  # the spaces are how a place is found again
            return 0, text
        pieces = text.split(" ")
        first, last = (rough.count(" ", 0, at) for at in (rough.find(clue), rough.rfind(clue)))
        return sum(map(len, pieces[:first])) + first, " ".join(pieces[first : last + 1])

    def find(self, marks: Array) -> tuple[Ints, Ints]:
        """Where each match starts, and where its `near` word does, or else the match again."""
        starts = _starts(marks, 0, self.length)
        if not self.near_length or not len(starts):
            return starts, starts
        others = _starts(marks, self.length, self.near_length)
        context = np.cumsum(marks == BREAK_MARK)
        # The nearest on each side that does not overlap the match. The ends stand far away.
        padded = np.concatenate([[-len(marks) - self.reach], others, [2 * len(marks) + self.reach]])
        before = padded[np.searchsorted(others, starts - self.near_length, side="right")]
        after = padded[np.searchsorted(others, starts + self.length) + 1]
        has_before, has_after = (
            (gap < self._window) & (context.take(side, mode="clip") == context[starts])
            for side, gap in (
                (before, starts - before - self.near_length),
                (after, after - starts - self.length),
            )
        )
        found = has_before | has_after
        return starts[found], np.where(has_after, after, before)[found]

    def _mark(self, term: str) -> int:
        return sum(_fits(term, word) << bit for bit, word in enumerate(self._words))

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


def _fits(term: str, word: str) -> bool:
    return fnmatchcase(term, re.sub(r"[?\[]", r"[\g<0>]", word)) if "*" in word else term == word


def _starts(marks: Array, first_bit: int, length: int) -> Ints:
    starts = np.flatnonzero(marks[: max(0, len(marks) - length + 1)] & 1 << first_bit)
    for offset in range(1, length):
        starts = starts[marks[starts + offset] & 1 << first_bit + offset != 0]
    return starts
