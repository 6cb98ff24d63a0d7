"""What `search` can do with the documents' text: insist on a phrase, and quote the best passage."""

import logging
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from w2v_cli.corpus.stretches import Stretch
from w2v_cli.errors import some_of
from w2v_cli.model.model import Model
from w2v_cli.model.queries import Query, rank
from w2v_cli.retrieval.concordance import passages
from w2v_cli.retrieval.patterns import Pattern
from w2v_cli.retrieval.quoting import located_terms, on_one_line, widened
from w2v_cli.text.tokens import Located, TextRules

log = logging.getLogger(__name__)
_QUOTED = re.compile(r'["“„«]([^"“”„«»]*\w[^"“”„«»]*)["”“»]')
_LENGTH = 160
"""Characters in a snippet."""
Wanted = Mapping[str, float]
"""Terms, and what each adds to a passage's worth."""


def quoted_phrases(query: str) -> list[str]:
    return _QUOTED.findall(query)


def documents_with(
    phrases: Iterable[str], stretches: Iterable[Stretch], rules: TextRules
) -> dict[str, set[str]]:
    """For each phrase, the documents that have those very words, stop words too, in that order."""
    exact = replace(rules, stopwords=(), phrases=(), stem=None, keep_case=False)
    patterns = {phrase: Pattern(phrase, exact) for phrase in phrases}
    found: dict[str, set[str]] = {phrase: set() for phrase in patterns}
    for stretch in stretches:
        for phrase, pattern in patterns.items():
            if stretch.document not in found[phrase] and any(passages(stretch, pattern, 0)):
                found[phrase].add(stretch.document)
    return found


def wanted_terms(query: str, model: Model, rules: TextRules) -> Wanted:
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
    best = [(-1.0, "")] * len(asked)
    for stretch in stretches:
        if stretch.document in numbers:
            terms = located_terms(stretch.text, rules)
            for number in numbers[stretch.document]:
                worth, start, end = _best_span(terms, asked[number][1])
                if worth > best[number][0]:
                    best[number] = worth, _excerpt(stretch.text, start, end)
    if missing := [repr(name) for name, each in numbers.items() if best[each[0]][0] < 0]:
        log.warning(
            f"--snippets has no text for {some_of(missing, 3)}. Give the corpus and the options "
            "for reading it as they were given for the index."
        )
    return [passage for _, passage in best]


def _best_span(terms: list[Located], wanted: Wanted) -> tuple[float, int, int]:
    """Each distinct term counts once. Of two such spans the tighter wins, as a phrase would."""
    hits = [term for term in terms if term.token in wanted]
    best = (0.0, 0, 0)
    for number, first in enumerate(hits):
        ends: dict[str, int] = {}
        for hit in hits[number : number + _LENGTH // 2]:
            if hit.end > first.start + _LENGTH:
                break
            ends.setdefault(hit.token, hit.end)
        end = max(ends.values(), default=first.end)
        worth = sum(map(wanted.__getitem__, ends)) + 1 / (end - first.start + _LENGTH)
        if worth > best[0]:
            best = worth, first.start, end
    return best


def _excerpt(text: str, start: int, end: int) -> str:
    spare = max(0, _LENGTH - (end - start))
    low, high = widened(text, start, end, max(spare // 2, spare - start, spare - (len(text) - end)))
    before, after = ("…" * bool(rest.strip()) for rest in (text[:low], text[high:]))
    return before + " ".join(on_one_line(text[low:high]).split()) + after
