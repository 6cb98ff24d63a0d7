"""Quotes and `-word`: the phrases that a query insists on, and the words that it rules out."""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import NamedTuple, TypeAlias

import numpy as np

from w2v_cli.base.arrays import Array
from w2v_cli.base.errors import DataError
from w2v_cli.base.messages import flag, log
from w2v_cli.documents.indexes import Index
from w2v_cli.matching.passages import matches
from w2v_cli.matching.patterns import Pattern
from w2v_cli.reading.corpus.stretches import Stretch
from w2v_cli.reading.text.tokens import TextRules
from w2v_cli.reading.text.wildcards import has_wildcard, without_question_marks

# A quote opens only where a word could start, so `5" nails` has none.
_OPERATOR = re.compile(
    r"""(?P<minus> (?<!\S) (?: - | NOT \s+ ) )?
    (?: (?<![A-Za-z\d]) ["“„«] (?P<phrase> [^"“”„«»]*? \w [^"“”„«»]* ) ["”“»]
    | (?(minus) (?P<word> [#@]? [^\W\d] \S* ) | (?!) ) )""",
    re.VERBOSE,
)
_LONGEST_KEYWORDS = 5
"""A query with more plain words is a sentence, which has quotes for other reasons."""
TextOf: TypeAlias = Callable[[Iterable[int]], Iterable[Stretch]]
"""The text of at least these documents."""


class Demand(NamedTuple):
    words: str
    is_quoted: bool
    """If so, they count in those very forms, and otherwise with their stems or lemmas."""
    is_wanted: bool
    is_firm: bool
    """Within a sentence, a minus may be a dash. If nothing can tell, the word is only left out."""

    def pattern(self, rules: TextRules) -> Pattern:
        rules = replace(rules, stopwords=(), stop_patterns=(), phrases=(), keep_case=False)
        exact = replace(rules, lemmas=None, stem=None) if self.is_quoted else rules
        return Pattern(without_question_marks(self.words), exact)


class Parsed(NamedTuple):
    text: str
    """What ranks the documents."""
    demands: tuple[Demand, ...] = ()


def parse(query: str, rules: TextRules) -> Parsed:
    """In a sentence, quotes demand nothing. An item's id may hold any sign."""
    if rules.of_items or not (found := [*_OPERATOR.finditer(query)]):
        return Parsed(query)
    is_sentence, demands = len(_OPERATOR.sub(" ", query).split()) > _LONGEST_KEYWORDS, []
    for each in reversed(found):
        if each["minus"] and not (query.isupper() and each[0].startswith("NOT")):
            is_firm = not (is_sentence and query[each.end() :].strip(" .?"))
            demands.append(
                Demand(each["phrase"] or each["word"], bool(each["phrase"]), False, is_firm)
            )
            query = query[: each.start()] + query[each.end() :]
        elif each["phrase"] and not is_sentence:
            demands.append(Demand(each["phrase"], True, True, True))
    return Parsed(query, tuple(demands))


class Evidence:
    """Which documents meet each demand: by the index's counts if they tell, or else by the text."""

    def __init__(self, demands: Iterable[Demand], index: Index, text_of: TextOf | None) -> None:
        self._holding: dict[Demand, Array] = {}
        patterns, candidates = {}, np.zeros(len(index.names), bool)
        for demand in set(demands):
            rules = index.rules
            terms = rules.terms(demand.words)
            is_plain = not (has_wildcard(demand.words) or rules.keep_case or rules.lemmas)
            may_hold = index.holding(terms) if terms and is_plain else None
            is_one_form = not (demand.is_quoted and rules.stem)
            if may_hold is not None and is_one_form and len(rules.tokens(demand.words)) == 1:
                self._holding[demand] = may_hold
            elif text_of:
                self._holding[demand] = np.zeros(len(index.names), bool)
                patterns[demand] = demand.pattern(rules)
                candidates |= True if may_hold is None else may_hold
        for stretch in text_of(np.flatnonzero(candidates).tolist()) if text_of and patterns else ():
            for demand, pattern in patterns.items():
                if any(matches(stretch, pattern)):
                    self._holding[demand][index.numbers.get(stretch.document, [])] = True

    def allowed(self, demands: Iterable[Demand], among: Array | None) -> Array | None:
        for demand in demands:
            if demand not in self._holding and not demand.is_firm:
                log.warning(
                    f"Without their text, documents with {demand.words!r:.60} may be found."
                )
                continue
            if demand not in self._holding:
                raise DataError(
                    f"Only their text can tell which documents have {demand.words!r:.60}. "
                    f"Leave out the {'quotes' if demand.is_wanted else 'minus'}, save them with "
                    f"{flag.keep('text')}, or name their files with {flag.snippets}."
                )
            meets = self._holding[demand] == demand.is_wanted
            among = meets if among is None else among & meets
        return among
