"""What `search` can do with the documents' text: insist on a phrase, and quote the best passage."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from w2v_cli.base.frames import FramePath
from w2v_cli.base.idle import refuse
from w2v_cli.base.messages import flag, log, some_of
from w2v_cli.documents.indexes import Index
from w2v_cli.matching.passages import matches
from w2v_cli.matching.patterns import Pattern
from w2v_cli.matching.quoting import located_terms, on_one_line, widened
from w2v_cli.model.formats.models import NPZ
from w2v_cli.model.model import Model, Term
from w2v_cli.model.neighbours import Query, Ranking, rank
from w2v_cli.reading.corpus.reading import documents_in
from w2v_cli.reading.corpus.stretches import Stretch
from w2v_cli.reading.text.options import TextOptions
from w2v_cli.reading.text.tokens import Located, TextRules
from w2v_cli.reading.text.wildcards import without_question_marks

_QUOTED = re.compile(r'["“„«]([^"“”„«»]*\w[^"“”„«»]*)["”“»]')
_LENGTH = 160
"""Characters in a snippet."""
_PHRASE_WORTH = 1e6
"""More than any words together, so that a snippet shows the phrase that was insisted on."""


class QueryTerms(NamedTuple):
    terms: Mapping[str, float]
    """What each adds to a passage's worth."""
    phrases: Mapping[str, Pattern]


class PhraseFilter:
    """Keeps the documents that have a query's quoted phrases, if their text can be read again."""

    def __init__(
        self, queries: Iterable[str], corpus: object, text: TextOptions, rules: TextRules
    ) -> None:
        self._documents_with: dict[str, set[str]] = {}
        self._read: set[str] = set()
        self._unread: set[str] = set()
        if not (quoted := [phrase for query in queries for phrase in quoted_phrases(query)]):
            return
        paths = corpus if isinstance(corpus, list | tuple) else ()
        if paths and all(
            p.suffix.lower() != NPZ and (p.is_file() or p.is_dir() or isinstance(p, FramePath))
            for p in paths
        ):
            self._find(_exact_patterns(quoted, rules), prose_in(paths, text, rules))
        else:
            log.warning(
                f"The quotes around {quoted[0][:40]!r} are ignored, since a model keeps no word "
                f"order. To insist on a phrase, name the documents' files with {flag.snippets}."
            )

    def ranking(self, query: str, index: Index, top: int | None) -> Ranking:
        if not (self._documents_with and (phrases := quoted_phrases(query))):
            return index.search(query, top)
        allowed = set.intersection(*(self._documents_with[phrase] for phrase in phrases))
        if not allowed:
            log.info(f"No document has the quoted words of {query[:80]!r}.")
        ranked = index.search(query, None)
        self._unread |= dict(ranked).keys() - self._read
        return [hit for hit in ranked if hit[0] in allowed][:top]

    def warn_of_unread(self) -> None:
        _warn_of_missing_text(sorted(self._unread), "a quoted phrase cannot be found there")

    def _find(self, patterns: dict[str, Pattern], stretches: Iterable[Stretch]) -> None:
        found = self._documents_with = {phrase: set() for phrase in patterns}
        for stretch in stretches:
            self._read.add(stretch.document)
            for phrase, pattern in patterns.items():
                if stretch.document not in found[phrase] and any(matches(stretch, pattern)):
                    found[phrase].add(stretch.document)


def prose_in(paths: Sequence[Path], text: TextOptions, rules: TextRules) -> Iterator[Stretch]:
    """A phrase or a snippet may run over the end of a line, as in verse."""
    return documents_in(paths, text, rules).stretches(across_lines=not rules.of_items)


def quoted_phrases(query: str) -> list[str]:
    return _QUOTED.findall(query)


def wanted_by(query: str, model: Model, rules: TextRules) -> QueryTerms:
    return QueryTerms(_worths(query, model, rules), _exact_patterns(quoted_phrases(query), rules))


def _warn_of_missing_text(documents: Iterable[str], consequence: str) -> None:
    if names := [repr(name) for name in documents]:
        refuse("where", "group_by", when=f"to documents that are already saved, such as {names[0]}")
        log.warning(
            f"{flag.snippets} has no text for {some_of(names, 3)}, so {consequence}. Give the "
            "corpus and the options for reading it as they were given for the index."
        )


def _exact_patterns(phrases: Iterable[str], rules: TextRules) -> dict[str, Pattern]:
    """For those very words, stop words too, in any letter case."""
    exact = replace(
        rules, stopwords=(), stop_patterns=(), phrases=(), lemmas=None, stem=None, keep_case=False
    )
    return {phrase: Pattern(without_question_marks(phrase), exact) for phrase in phrases}


def _worths(query: str, model: Model, rules: TextRules) -> dict[str, float]:
    """A rare word is worth more. With dense vectors, its neighbours are worth part of that."""
    counts = model.vocabulary.estimated_counts()
    terms = map(Term, rules.terms(query))
    rows: dict[str, int] = {term: row for term in terms if (row := model.find(term)) is not None}
    worth = {term: float(np.log1p(counts.sum() / counts[row])) for term, row in rows.items()}
    if model.is_sparse or not rows:
        return worth
    rankings = rank(model, [Query((row,)) for row in rows.values()], 10)
    related = {
        word: worth[term] * cosine / 3
        for term, ranking in zip(rows, rankings, strict=True)
        for word, cosine in ranking
    }
    return related | worth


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
    missing = (name for name, each in numbers.items() if not best[each[0]])
    _warn_of_missing_text(missing, "nothing is quoted there")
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
