"""Ranking documents against a query, or against one of themselves."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from functools import partial
from itertools import filterfalse
from typing import ClassVar

import numpy as np

from w2v_cli.base.arrays import Floats, Ints, Matrix
from w2v_cli.base.errors import DataError, UnknownWordError
from w2v_cli.base.messages import flag, log
from w2v_cli.counting.counts import count_in_documents
from w2v_cli.counting.tfidf import inverse_document_frequency, term_weight
from w2v_cli.embedding.means import vectors_of
from w2v_cli.embedding.texts import read_memory, rows_of, rules_of
from w2v_cli.model.embedded import EmbeddedDocuments, is_embedded_by, no_such_document
from w2v_cli.model.matrices import inverse_norms
from w2v_cli.model.model import Model, Term
from w2v_cli.model.neighbours import Ranking
from w2v_cli.model.parts import Embedding, Scheme
from w2v_cli.model.ranking import best
from w2v_cli.model.storage import Dense, Sparse, Storage
from w2v_cli.reading.corpus.reading import Inputs, read_corpus
from w2v_cli.reading.text.options import TextOptions
from w2v_cli.reading.text.tokens import TextRules
from w2v_cli.reading.text.wildcards import disguised, has_wildcard, matcher, without_question_marks

_PATTERN = re.compile(r"(?<![\w*?])[#@]?(?=[*?]*\w)\w*[*?][\w*?]*")


@dataclass(frozen=True, eq=False)
class Index:
    """Documents as vectors. In this base class a text is the centroid of its words' vectors."""

    model: Model
    rules: TextRules
    names: list[str]
    documents: Storage
    """documents × dim."""
    _ROUNDING_ERROR: ClassVar[float] = 1e-5
    """A cosine nearer 0 than this is what float32 leaves of a true 0."""

    def search(self, text: str, top: int | None) -> Ranking:
        if not text.strip():
            raise UnknownWordError("The query is empty, so it has no known word.")
        self._check_signs(text)
        # A tf-idf model could not weigh a guess, which is in no document.
        terms = self._terms(text)
        guessed = map(Term, terms if not isinstance(self, _TfidfIndex) else ())
        return replace(self, model=self.model.with_guesses(guessed))._search(text, terms, top)

    def _search(self, text: str, terms: list[str], top: int | None) -> Ranking:
        return self._rank(self._scores(*self._known_words(text, terms)), top)

    def like(self, name: str, top: int | None) -> Ranking:
        """The other documents, by their cosine with this one."""
        number = self._number_of(name)
        vector = self.documents.take([number])
        if not inverse_norms(vector).any():
            raise DataError(f"The document {name[:80]!r} has no word that carries any weight.")
        return self._rank(self._cosines(vector), top, exclude=(number,))

    def _scores(self, rows: Ints, counts: Floats) -> Floats:
        return self._cosines(self._sum_of(rows, counts))

    def _sum_of(self, rows: Ints, weights: Floats) -> Floats:
        return np.asarray(weights[None] @ self.model.take(rows), np.float32)

    def _cosines(self, vector: Matrix) -> Floats:
        """With one vector. An empty document scores 0."""
        cosines: Floats = self.documents.cosines(vector)[0]
        cosines[np.abs(cosines) < self._ROUNDING_ERROR] = 0
        return cosines

    def _rank(self, scores: Floats, top: int | None, exclude: tuple[int, ...] = ()) -> Ranking:
        """A score of 0 is no match, so only the whole ranking includes it."""
        if top is None:
            order = best(scores, None, exclude)
        else:
            matches = np.setdiff1d(np.flatnonzero(scores), exclude, assume_unique=True)
            order = matches[best(scores[matches], top)]
        return list(zip([self.names[n] for n in order], scores[order].tolist(), strict=True))

    def _known_words(self, text: str, terms: list[str]) -> tuple[Ints, Floats]:
        rows = rows_of(self.model, terms)
        unknown = list(dict.fromkeys(t for t, row in zip(terms, rows, strict=True) if row is None))
        counts = Counter(row for row in rows if row is not None)
        if not counts:
            raise UnknownWordError(f"The query {text[:80]!r} has no known word.{self._why(text)}")
        if unknown:
            log.info(f"Left out of the query {text[:40]!r}, as unknown: {', '.join(unknown[:10])}.")
        return np.array(list(counts)), np.array(list(counts.values()), np.float32)

    def _check_signs(self, text: str) -> None:
        pieces = [piece for piece in text.split() if self.model.find(piece) is None]
        for piece in pieces:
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
        return words or [pattern]

    def _terms(self, text: str) -> list[str]:
        """A table's words, such as `sku-1` and `new york`, may be ones that the rules would cut."""
        index, terms = self.model.vocabulary.index, self.rules.terms
        if self.rules.of_items:  # tabs part these, and a space is part of one
            return terms(text)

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

    def numbers_of(self, name: str) -> list[int]:
        """By its name, or else by the end of its path, with or without the extension."""
        return [number for number, other in enumerate(self.names) if other == name] or [
            number
            for number, other in enumerate(self.names)
            if f"/{name}".endswith(f"/{other}")
            or any(f"/{form}".endswith(f"/{name}") for form in (other, other.rpartition(".")[0]))
        ]

    def _number_of(self, name: str) -> int:
        if not (found := self.numbers_of(name)):
            is_word = self.model.find(name) is not None
            advice = f" To search for the word, leave out {flag.like}." if is_word else ""
            raise DataError(no_such_document(name, self.names) + advice)
        if len(found) > 1:
            some = ", ".join(repr(self.names[number][:80]) for number in found[:3])
            raise DataError(f"{name[:80]!r} could be any of {len(found):,} documents: {some}.")
        return found[0]


@dataclass(frozen=True, eq=False)
class _TfidfIndex(Index):
    """The documents are the model's columns, and a query is weighed as one more of them."""

    scheme: Scheme
    idf: Floats
    _ROUNDING_ERROR = 0.0  # no weight is negative, so nothing cancels

    def _scores(self, rows: Ints, counts: Floats) -> Floats:
        from scipy.sparse import csr_array

        if self.scheme == "bm25":
            return np.asarray(self._sum_of(rows, counts)[0])
        weights = self._weights(rows, counts).astype(np.float32)
        return self._cosines(csr_array((weights, rows, [0, len(rows)]), (1, len(self.idf))))

    def _weights(self, rows: Ints, counts: Floats) -> Floats:
        weights = term_weight(counts, self.idf[rows], self.scheme)
        if not weights.any():
            words = ", ".join(repr(self.model.words[row]) for row in rows[:5])
            log.warning(f"Every document has {words}, so the idf is 0 and nothing stands out.")
        return weights


@dataclass(frozen=True, eq=False)
class _LatentIndex(_TfidfIndex):
    """After an SVD, the weighed query is folded into the documents' latent space."""

    scale: Floats
    """What the SVD multiplied each dimension of the words' vectors by."""
    _ROUNDING_ERROR = Index._ROUNDING_ERROR

    def _scores(self, rows: Ints, counts: Floats) -> Floats:
        total = self._sum_of(rows, self._weights(rows, counts))
        return self._cosines((total / self.scale).astype(np.float32))


def open_index(model: Model, inputs: Inputs, text: TextOptions) -> Index:
    """The documents of `inputs` if there are any, and otherwise those that the model holds."""
    return _centroid_index(model, inputs, text) if inputs else _stored_index(model)


def _stored_index(model: Model) -> Index:
    if model.documents is None:
        raise DataError(
            f"This model holds no documents. Name some with {flag.corpus}, or make an index with "
            "`w2v tfidf`."
        )
    names, frequencies, latent, scheme, svd_power = model.documents
    idf = inverse_document_frequency(frequencies, len(names), scheme)
    if latent is None:
        return _TfidfIndex(model, model.rules, names, Sparse(model.storage.matrix.T), scheme, idf)
    assert model.singular_values is not None
    scale = model.singular_values**svd_power
    return _LatentIndex(model, model.rules, names, Dense(latent), scheme, idf, scale)


def _centroid_index(model: Model, inputs: Inputs, text: TextOptions) -> Index:
    vectors = model.storage.whole(flag.corpus)
    with read_corpus(inputs, text, rules_from=partial(rules_of, model), by_document=True) as corpus:
        counts = count_in_documents(corpus, text)
    rows = rows_of(model, counts.vocabulary.words)
    known = [number for number, row in enumerate(rows) if row is not None]
    if not known:
        raise DataError("The model knows no word of these documents. Is it the right model?")
    share = counts.vocabulary.counts[known].sum() / counts.vocabulary.counts.sum()
    log.info(f"The model knows {share:.0%} of these tokens.")
    occurrences = counts.matrix[known].T.astype(np.float32)
    centroids = occurrences @ vectors[[row for row in rows if row is not None]]
    return Index(model, counts.rules, counts.columns, Dense(centroids))


@dataclass(frozen=True, eq=False)
class _EmbeddedIndex(Index):
    """A query is embedded as one more document, with the weights and whitening that they had."""

    embedding: Embedding

    def _search(self, text: str, terms: list[str], top: int | None) -> Ranking:
        self._known_words(text, terms)  # refuses or reports the unknown ones
        spelt_out = _PATTERN.sub(
            lambda it: " ".join(self._fitting(it[0])), without_question_marks(text)
        )
        with read_memory([spelt_out], self.rules) as query:
            vector = vectors_of(query, self.model, self.embedding)
        if not vector.any():
            raise DataError(f"The query {text[:80]!r} has no word that carries any weight.")
        return self._rank(self._cosines(vector), top)

    def _rank(self, scores: Floats, top: int | None, exclude: tuple[int, ...] = ()) -> Ranking:
        """A document with no known word is never found, even in the whole ranking."""
        scores[self.documents.zero_rows] = -np.inf
        order = best(scores, top, exclude)
        return [(self.names[n], float(scores[n])) for n in order if scores[n] > -np.inf]


def embedded_index(model: Model, documents: Model) -> Index:
    if not isinstance(documents, EmbeddedDocuments):
        raise DataError(
            f"{flag.corpus} takes text, or the documents that `w2v embed` saved; not a model."
        )
    if not is_embedded_by(documents, model):
        raise DataError(
            "These documents were embedded with another word model, so a query would not be "
            f"comparable with them. Name that model with {flag.model}, or run `w2v embed` again."
        )
    return _EmbeddedIndex(
        model, documents.rules, documents.words, documents.storage, documents.embedding
    )
