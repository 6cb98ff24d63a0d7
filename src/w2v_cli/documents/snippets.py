"""The passage of a document that best shows why a query found it."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from w2v_cli.base.arrays import Ints
from w2v_cli.documents.operators import Parsed
from w2v_cli.matching.passages import matches
from w2v_cli.matching.patterns import Pattern
from w2v_cli.matching.quoting import located_terms, on_one_line, widened
from w2v_cli.model.model import Model, Term
from w2v_cli.model.neighbours import Query, rank
from w2v_cli.reading.corpus.stretches import Stretch
from w2v_cli.reading.text.tokens import Located, TextRules

_LENGTH = 160
"""Characters in a snippet."""
_PHRASE_WORTH = 1e6
"""More than any words together, so that a snippet shows the phrase that was insisted on."""


class QueryTerms(NamedTuple):
    terms: Mapping[str, float]
    """What each adds to a passage's worth."""
    phrases: Mapping[str, Pattern]


def wanted_by(query: Parsed, model: Model, rules: TextRules) -> QueryTerms:
    phrases = {each.words: each.pattern(rules) for each in query.demands if each.is_wanted}
    return QueryTerms(_worths(query.text, model, rules), phrases)


def _worths(query: str, model: Model, rules: TextRules) -> dict[str, float]:
    """A rare word is worth more. With dense vectors, its neighbours are worth part of that."""
    counts, total = model.derived(_counts_and_total)
    terms = map(Term, rules.terms(query))
    rows: dict[str, int] = {term: row for term in terms if (row := model.find(term)) is not None}
    worth = {term: float(np.log1p(total / counts[row])) for term, row in rows.items()}
    if model.is_sparse or not rows:
        return worth
    rankings = rank(model, [Query((row,)) for row in rows.values()], 10)
    related = {
        word: worth[term] * cosine / 3
        for term, ranking in zip(rows, rankings, strict=True)
        for word, cosine in ranking
    }
    return related | worth


def _counts_and_total(model: Model) -> tuple[Ints, int]:
    return (counts := model.vocabulary.estimated_counts()), int(counts.sum())


def best_passages(
    asked: Sequence[tuple[str, QueryTerms]], stretches: Iterable[Stretch], rules: TextRules
) -> list[str]:
    """For each document and its wanted terms. Where it has none of them, its opening serves."""
    numbers: dict[str, list[int]] = {}
    for number, (document, _) in enumerate(asked):
        numbers.setdefault(document, []).append(number)
    merits, best = [(-1.0, 0)] * len(asked), [""] * len(asked)
    for stretch in stretches:
        if stretch.document in numbers:
            terms = located_terms(stretch.text, rules)
            for number in numbers[stretch.document]:
                worth, start, end = _best_span(stretch, terms, asked[number][1])
                # Of equal spans, one with text around it says more than a bare heading.
                merit = worth, min(len(stretch.text), _LENGTH) if worth else 0
                if merit > merits[number]:
                    merits[number], best[number] = merit, _excerpt(stretch.text, start, end)
    return best


def _best_span(
    stretch: Stretch, terms: list[Located], wanted: QueryTerms
) -> tuple[float, int, int]:
    """Each distinct term counts once. Of two such spans the tighter wins, as a phrase would."""
    hits = [term for term in terms if term.token in wanted.terms]
    worths = dict(wanted.terms)
    for phrase, pattern in wanted.phrases.items():
        worths[name := f'"{phrase}"'] = _PHRASE_WORTH
        hits += (Located(name, match.start, match.end) for match in matches(stretch, pattern))
    hits.sort(key=lambda hit: hit[1:])
    best = (0.0, 0, 0)
    for number, first in enumerate(hits):
        ends: dict[str, int] = {}
        for hit in hits[number : number + _LENGTH // 2]:
            if ends and hit.end > first.start + _LENGTH:
                break
            ends.setdefault(hit.token, hit.end)
        end = max(ends.values())
        worth = sum(map(worths.__getitem__, ends)) + 1 / (end - first.start + _LENGTH)
        if worth > best[0]:
            best = worth, first.start, end
    return best


def _excerpt(text: str, start: int, end: int) -> str:
    spare = max(0, _LENGTH - (end - start))
    low, high = widened(text, start, end, max(spare // 2, spare - start, spare - (len(text) - end)))
    before, after = ("…" if rest.strip() else "" for rest in (text[:low], text[high:]))
    return before + " ".join(on_one_line(text[low:high]).split()) + after
