"""From a query's text to a model's words."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import filterfalse

from w2v_cli.base.errors import UnknownWordError
from w2v_cli.base.messages import flag, log
from w2v_cli.embedding.texts import rows_of
from w2v_cli.model.model import Model
from w2v_cli.reading.text.tokens import TextRules
from w2v_cli.reading.text.wildcards import disguised, has_wildcard, matcher, without_question_marks

_PATTERN = re.compile(r"(?<![\w*?])[#@]?(?=[*?]*\w)\w*[*?][\w*?]*")


@dataclass(frozen=True)
class QueryReader:
    model: Model
    rules: TextRules

    def known(self, text: str, terms: list[str]) -> Counter[int]:
        """How often the query has each row. Whatever is left out is reported."""
        rows = rows_of(self.model, terms)
        counts = Counter(row for row in rows if row is not None)
        if not counts:
            log.warning(f"The query {text[:80]!r} has no known word.{self._why(text)}")
        elif unknown := [*{term: 0 for term, row in zip(terms, rows, strict=True) if row is None}]:
            log.info(f"Left out of the query {text[:40]!r}, as unknown: {', '.join(unknown[:10])}.")
        return counts

    def terms(self, text: str) -> list[str]:
        """A table's words, such as `sku-1` and `new york`, may be ones that the rules would cut."""
        index, terms = self.model.vocabulary.index, self.rules.terms
        if self.rules.of_items:  # tabs part these, and a space is part of one
            return terms(text)

        is_plain = text.isascii() and text.replace(" ", "").isalnum() and not self.rules.lemmas
        if is_plain and self.rules.normalise(text.strip()) not in index:
            return terms(text)  # it has no pattern, and no word that the rules would cut
        text = without_question_marks(text)
        fitting = [word for pattern in _PATTERN.findall(text) for word in self._fitting(pattern)]
        text = _PATTERN.sub(" ", text)

        def is_whole(piece: str) -> bool:
            return len(terms(piece)) > 1 and self.rules.normalise(piece) in index

        pieces = [text.strip()] if is_whole(text.strip()) else text.split()
        rest = " ".join(filterfalse(is_whole, pieces))
        meant = map(self.rules.query_terms, self.rules.tokens(rest))
        known = (term for each in meant for term in [t for t in each if t in index] or each[:1])
        return [
            *map(self.rules.normalise, filter(is_whole, pieces)),
            *filter(None, known),
            *fitting,
        ]

    def check_signs(self, text: str) -> None:
        pieces = filterfalse(str.isalnum, text.split())
        for piece in (each for each in pieces if self.model.find(each) is None):
            if sign := self.rules.lost_sign(disguised(piece.strip("?"))):
                cause = f"These documents were read without {sign!r}, so {piece[:40]!r}"
                if piece == text.strip():
                    raise UnknownWordError(f"{cause} would find another word. Leave the sign out.")
                log.warning(f"{cause} counts without it.")

    def _fitting(self, pattern: str) -> list[str]:
        """A stem may be shorter than the pattern's start: `immigr` for `immigrat*`."""
        pattern, index = self.rules.normalise(pattern), self.model.vocabulary.index
        words = list(filter(matcher([pattern]), self.model.words))
        if self.rules.stem and not has_wildcard(start := pattern.removesuffix("*")):
            shorter = [start[:-cut] for cut in range(1, 4) if len(start) - cut > 3 and not words]
            stems = [stem for stem in (*self.rules.reduce([start]), *shorter) if stem in index]
            words = list(dict.fromkeys(words + stems[:1]))
        # A `?` beside a word that fits nothing is a quotation mark that an encoding has lost.
        bare = [] if has_wildcard(pattern.strip("?")) else self.rules.terms(pattern.strip("?"))
        return words or bare or [pattern]

    def _why(self, text: str) -> str:
        tokens = self.rules.before_lemmas.split(text)
        content = [t for t, term in zip(tokens, self.rules.reduce(tokens), strict=True) if term]
        if tokens and not content:
            return f" It has only stop words, which {flag.stopwords} dropped."
        try:
            for token in content[:1]:
                self.model.row(token)
        except UnknownWordError as error:
            return f" {error}"
        return ""
