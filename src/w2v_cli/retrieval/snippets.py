"""What `search` can do with the documents' text: insist on a phrase, and quote the best passage."""

import logging
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from w2v_cli.corpus.stretches import Stretch
from w2v_cli.errors import some_of
from w2v_cli.model.model import Model
from w2v_cli.model.queries import Query, rank
from w2v_cli.retrieval.concordance import matches
from w2v_cli.retrieval.patterns import Pattern
from w2v_cli.retrieval.quoting import located_terms, on_one_line, widened
from w2v_cli.text.tokens import Located, TextRules

log = logging.getLogger(__name__)
_QUOTED = re.compile(r'["“„«]([^"“”„«»]*\w[^"“”„«»]*)["”“»]')
_LENGTH = 160
"""Characters in a snippet."""
_PHRASE_WORTH = 1e6
"""More than any words together, so that a snippet shows the phrase that was insisted on."""


class Wanted(NamedTuple):
    terms: Mapping[str, float]
    """What each adds to a passage's worth."""
    phrases: Mapping[str, Pattern]


class PhraseFinds(NamedTuple):
    documents_with: dict[str, set[str]]
    documents_read: set[str]


def quoted_phrases(query: str) -> list[str]:
    return _QUOTED.findall(query)


def find_phrases(
    phrases: Iterable[str], stretches: Iterable[Stretch], rules: TextRules
) -> PhraseFinds:
    patterns = _exact_patterns(phrases, rules)
    found: dict[str, set[str]] = {phrase: set() for phrase in patterns}
    read = set()
    for stretch in stretches:
        read.add(stretch.document)
        for phrase, pattern in patterns.items():
            if stretch.document not in found[phrase] and any(matches(stretch, pattern)):
                found[phrase].add(stretch.document)
    return PhraseFinds(found, read)


def wanted_by(query: str, model: Model, rules: TextRules) -> Wanted:
    return Wanted(_worths(query, model, rules), _exact_patterns(quoted_phrases(query), rules))


def warn_of_missing_text(documents: Iterable[str], consequence: str) -> None:
    if names := [repr(name) for name in documents]:
        log.warning(
            f"--snippets has no text for {some_of(names, 3)}, so {consequence}. Give the corpus "
            "and the options for reading it as they were given for the index."
        )


def _exact_patterns(phrases: Iterable[str], rules: TextRules) -> dict[str, Pattern]:
    """For those very words, stop words too, in any letter case."""
    exact = replace(rules, stopwords=(), phrases=(), stem=None, keep_case=False)
    return {phrase: Pattern(phrase, exact) for phrase in phrases}


def _worths(query: str, model: Model, rules: TextRules) -> dict[str, float]:
    """A rare word is worth more. With dense vectors, its neighbours are worth part of that."""
    counts = model.vocabulary.estimated_counts()
    rows = {term: row for term in rules.terms(query) if (row := model.find(term)) is not None}
    worth = {term: float(np.log1p(counts.sum() / counts[row])) for term, row in rows.items()}
    if not model.storage.has_short_rows or not rows:
        return worth
    rankings = rank(model, [Query((row,)) for row in rows.values()], 10)
    related = {
        word: worth[term] * cosine / 3
        for term, ranking in zip(rows, rankings, strict=True)
        for word, cosine in ranking
    }
    return related | worth


def best_passages(
    asked: Sequence[tuple[str, Wanted]], stretches: Iterable[Stretch], rules: TextRules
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
    missing = (name for name, each in numbers.items() if not best[each[0]])
    warn_of_missing_text(missing, "nothing is quoted there")
    return best


def _best_span(stretch: Stretch, terms: list[Located], wanted: Wanted) -> tuple[float, int, int]:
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
    before, after = ("…" * bool(rest.strip()) for rest in (text[:low], text[high:]))
    return before + " ".join(on_one_line(text[low:high]).split()) + after
