"""A few passages for each of many words, from one reading of the corpus."""

from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from w2v_cli.explorer.citing import NO_PERIOD, Citing
from w2v_cli.matching.quoting import located_terms, on_one_line, opening, widened
from w2v_cli.reading.corpus.stretches import Stretch
from w2v_cli.reading.text.tokens import TextRules

_WIDTH, _OPENING, _ITEMS_A_SIDE = 55, 300, 2


class Example(NamedTuple):
    source: str
    left: str
    match: str
    right: str
    period: int = NO_PERIOD
    more: int = 0
    """How many of a session's items are not shown."""


class Quotes(NamedTuple):
    examples: list[list[Example]]
    forms: dict[str, str]
    """From a word as it was written to its stem or lemma."""


def examples_of_words(
    words: Sequence[str],
    stretches: Iterable[Stretch],
    rules: TextRules,
    citing: Citing,
    period_of: Callable[[Stretch], int],
    each: int,
) -> Quotes:
    """A word is quoted the 1st, 2nd, 4th, 8th... time that a period has it, and the last few stay.

    So they come from all over the period, although its length is not known beforehand.
    """
    places, quoted = _Places(words, rules), _in_session if rules.of_items else _in_text
    kept: dict[int, list[deque[Example]]] = defaultdict(lambda: [deque(maxlen=each) for _ in words])
    counts: dict[int, list[int]] = defaultdict(lambda: [0] * (len(words) + 1))
    for stretch in stretches:
        period = period_of(stretch)
        examples, met = kept[period], counts[period]
        for form in dict.fromkeys(_forms(stretch.text, rules)):
            place = places[form]
            met[place] = times = met[place] + 1
            is_due = not times & (times - 1) and place < len(words)
            if is_due and (found := quoted(form, citing.masked(stretch.text))):
                examples[place].append(found._replace(source=citing.source(stretch), period=period))
    periods = sorted(kept.keys() - {NO_PERIOD} or kept)
    chosen = [[one for p in periods for one in kept[p][place]] for place in range(len(words))]
    return Quotes(chosen, places.forms)


def openings(
    documents: Sequence[str], stretches: Iterable[Stretch], citing: Citing
) -> list[list[Example]]:
    """How each document starts."""
    starts, sources = dict.fromkeys(documents, ""), {}
    for stretch in stretches:
        if stretch.document in starts and len(starts[stretch.document]) <= _OPENING:
            starts[stretch.document] += (
                f"{on_one_line(citing.masked(stretch.text)[: _OPENING + 1]).strip()} "
            )
            sources[stretch.document] = citing.source(stretch)
    return [
        [Example(sources[name], "", "", opening(text.strip(), _OPENING))] if text else []
        for name, text in starts.items()
    ]


class _Places(dict[str, int]):
    """From a word as it was written to its place among the words; past them for any other."""

    def __init__(self, words: Sequence[str], rules: TextRules) -> None:
        self._places, self._rules = {word: place for place, word in enumerate(words)}, rules
        self.forms: dict[str, str] = {}

    def __missing__(self, form: str) -> int:
        rules, other = self._rules, len(self._places)
        terms = (
            rules.terms(form)
            if rules.phrases
            else rules.reduce([rules.before_lemmas.normalise(form)])
        )
        term = terms[0] if len(terms) == 1 else ""
        if rules.merges_forms and term:
            self.forms[form] = term
        self[form] = self._places.get(term, self._places.get(term.lower(), other))
        return self[form]


def _forms(text: str, rules: TextRules) -> list[str]:
    if rules.phrases:
        return [text[term.start : term.end] for term in located_terms(text, rules)]
    return rules.cut(text)


def _in_session(item: str, session: str) -> Example | None:
    """Tabs still part the items, so that the page can set them apart and name them."""
    items = [each.strip() for each in session.split("\t") if each.strip()]
    if item not in items:
        return None
    at = items.index(item)
    sides = items[max(0, at - _ITEMS_A_SIDE) : at], items[at + 1 : at + 1 + _ITEMS_A_SIDE]
    left, right = map("\t".join, sides)
    return Example("", left, item, right, more=len(items) - 1 - sum(map(len, sides)))


def _in_text(form: str, text: str) -> Example | None:
    """Where it stands alone; or, in a script without spaces, where it first stands."""
    first = start = text.find(form)
    while start >= 0 and any(text[at : at + 1].isalnum() for at in (start - 1, start + len(form))):
        start = text.find(form, start + 1)
    if (start := max(start, first)) < 0:  # it was written with a soft hyphen
        return None
    end = start + len(form)
    low, high = widened(text, start, end, _WIDTH)
    left = ("…" if low else "") + text[low:start].lstrip()
    right = text[end:high].rstrip() + ("…" if high < len(text) else "")
    return Example("", on_one_line(left), on_one_line(form), on_one_line(right))
