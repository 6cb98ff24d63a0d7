"""A few passages for each of many words, from one reading of the corpus."""

from collections import deque
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from w2v_cli.corpus.stretches import Stretch
from w2v_cli.retrieval.quoting import located_terms, on_one_line, widened
from w2v_cli.text.tokens import TextRules

_EACH, _WIDTH, _OPENING = 3, 55, 300


class Example(NamedTuple):
    document: str
    left: str
    match: str
    right: str


def examples_of_words(
    words: Sequence[str], stretches: Iterable[Stretch], rules: TextRules
) -> list[list[Example]]:
    """A word is quoted the 1st, 2nd, 4th, 8th... time that it is met, and the last three stay.

    So they come from all over the corpus, although its length is not known beforehand.
    """
    places = _Places(words, rules)
    examples = [deque[Example](maxlen=_EACH) for _ in words]
    met = [0] * (len(words) + 1)
    for stretch in stretches:
        for form in dict.fromkeys(_forms(stretch.text, rules)):
            place = places[form]
            met[place] = times = met[place] + 1
            is_due = not times & (times - 1) and place < len(words)
            if is_due and (example := _quoted(form, stretch)):
                examples[place].append(example)
    return list(map(list, examples))


def openings(documents: Sequence[str], stretches: Iterable[Stretch]) -> list[list[Example]]:
    """How each document starts."""
    starts = dict.fromkeys(documents, "")
    for stretch in stretches:
        if stretch.document in starts and len(starts[stretch.document]) <= _OPENING:
            starts[stretch.document] += f"{on_one_line(stretch.text[: _OPENING + 1]).strip()} "
    return [
        [Example(name, "", "", _shortened(text.strip()))] if text else []
        for name, text in starts.items()
    ]


def _shortened(text: str) -> str:
    end = widened(text, 0, 0, _OPENING)[1]
    return text[:end] + "…" * (end < len(text))


class _Places(dict[str, int]):
    """From a word as it was written to its place among the words; past them for any other."""

    def __init__(self, words: Sequence[str], rules: TextRules) -> None:
        self._places, self._rules = {word: place for place, word in enumerate(words)}, rules

    def __missing__(self, form: str) -> int:
        rules, other = self._rules, len(self._places)
        terms = rules.terms(form) if rules.phrases else rules.reduce([rules.normalise(form)])
        term = terms[0] if len(terms) == 1 else ""
        self[form] = self._places.get(term, self._places.get(term.lower(), other))
        return self[form]


def _forms(text: str, rules: TextRules) -> list[str]:
    if rules.phrases:
        return [text[term.start : term.end] for term in located_terms(text, rules)]
    return rules.cut(text)


def _quoted(form: str, stretch: Stretch) -> Example | None:
    """Where it stands alone; or, in a script without spaces, where it first stands."""
    text = stretch.text
    first = start = text.find(form)
    while start >= 0 and any(text[at : at + 1].isalnum() for at in (start - 1, start + len(form))):
        start = text.find(form, start + 1)
    if (start := max(start, first)) < 0:  # it was written with a soft hyphen
        return None
    end = start + len(form)
    low, high = widened(text, start, end, _WIDTH)
    left = "…" * (low > 0) + text[low:start].lstrip()
    right = text[end:high].rstrip() + "…" * (high < len(text))
    return Example(stretch.document, *map(on_one_line, (left, form, right)))
