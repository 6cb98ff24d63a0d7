"""Scoring documents against a query, or against one of themselves."""

import functools
from abc import ABC, abstractmethod
from collections.abc import Sequence

import numpy as np

from w2v_cli.base.arrays import Array, Floats, Ints, Matrix
from w2v_cli.base.errors import DataError
from w2v_cli.base.messages import flag, log, some_of
from w2v_cli.base.options import LONG_LIST
from w2v_cli.counting.tfidf import inverse_document_frequency, term_weight
from w2v_cli.documents.terms import QueryReader
from w2v_cli.embedding.means import vector_of
from w2v_cli.model.embedded import EmbeddedDocuments, no_such_document
from w2v_cli.model.matrices import inverse_norms
from w2v_cli.model.model import Model, Term
from w2v_cli.model.ranking import best
from w2v_cli.model.storage import Dense, Sparse, Storage
from w2v_cli.reading.text.word_lists import listed_words

_ROUNDING_ERROR = 1e-5
"""A cosine nearer 0 than this is what float32 leaves of a true 0."""


class Index(ABC):
    def __init__(self, words: Model, saved: Model, vectors: Storage) -> None:
        """`saved` has the documents, and `vectors` a row for each of them."""
        self.words, self._vectors = words, vectors
        self._remembered = functools.lru_cache(maxsize=16)(self._named)
        self.names, self.rules, self.columns = saved.document_names, saved.rules, saved.columns

    @abstractmethod
    def scores(self, query: str) -> Floats | None:
        """For each document. None if nothing is known of the query."""

    @abstractmethod
    def best(self, scores: Floats, top: int | None, allowed: Array | None) -> Ints:
        """The numbers of the best documents, among those that are `allowed`."""

    def holding(self, terms: Sequence[str]) -> Array | None:
        """Whether each document has all of these, or None if the index cannot tell."""
        return None

    def like(self, name: str) -> tuple[Floats, int]:
        """Each document's cosine with this one, and its own number."""
        number = self._number_of(name)
        vector = self._vectors.take([number])
        if not inverse_norms(vector).any():
            raise DataError(f"The document {name[:80]!r} has no word that carries any weight.")
        return self._cosines(vector), number

    @functools.cached_property
    def numbers(self) -> dict[str, list[int]]:
        numbers: dict[str, list[int]] = {}
        for number, name in enumerate(self.names):
            numbers.setdefault(name, []).append(number)
        return numbers

    def named(self, given: tuple[str, ...], encoding: str) -> Array:
        """Whether each document is in the list. A server gives one long list again and again."""
        is_long = type(given) is tuple and len(given) > LONG_LIST
        return (self._remembered if is_long else self._named)(given, encoding)

    def _named(self, given: tuple[str, ...], encoding: str) -> Array:
        names = listed_words(
            given, self.numbers_of if len(given) < 5 else self.numbers.get, encoding
        )
        find = self.numbers_of if len(names) <= LONG_LIST else self.numbers.get  # which is quick
        found, is_named = {name: find(name) for name in names}, np.zeros(len(self.names), bool)
        if unknown := [repr(name) for name, numbers in found.items() if not numbers]:
            log.warning(f"{flag.among} names documents that are not there: {some_of(unknown)}.")
        is_named[[number for numbers in found.values() for number in numbers or ()]] = True
        return is_named

    def numbers_of(self, name: str) -> list[int]:
        """By its name, or else by the end of its path, with or without the extension."""
        return self.numbers.get(name) or [
            number
            for number, other in enumerate(self.names)
            if f"/{name}".endswith(f"/{other}")
            or any(f"/{form}".endswith(f"/{name}") for form in (other, other.rpartition(".")[0]))
        ]

    def _number_of(self, name: str) -> int:
        if not (found := self.numbers_of(name)):
            is_word = self.words.find(name) is not None
            advice = f" To search for the word, leave out {flag.like}." if is_word else ""
            raise DataError(no_such_document(name, self.names) + advice)
        if len(found) > 1:
            some = ", ".join(repr(self.names[number][:80]) for number in found[:3])
            raise DataError(f"{name[:80]!r} could be any of {len(found):,} documents: {some}.")
        return found[0]

    def _cosines(self, vector: Matrix) -> Floats:
        """With one vector. An empty document scores 0."""
        cosines: Floats = self._vectors.cosines(vector)[0]
        if not isinstance(self._vectors, Sparse):  # whose weights are positive, and never cancel
            cosines[np.abs(cosines) < _ROUNDING_ERROR] = 0
        return cosines


class TfidfIndex(Index):
    """The documents are the model's columns, and a query is weighed as one more of them."""

    def __init__(self, model: Model) -> None:
        if not (documents := model.documents):
            raise DataError(
                f"This model holds no documents. Name some with {flag.corpus}, or make an index "
                "with `w2v tfidf`."
            )
        self._documents, latent = documents, documents.vectors
        self._weights = model.storage.matrix if latent is None else documents.weights
        self._exact = None if self._weights is None else Sparse(self._weights.T)
        vectors = self._exact if latent is None else Dense(latent)
        assert vectors
        super().__init__(model, model, vectors)
        self._reader = QueryReader(model, model.rules)

    def scores(self, query: str) -> Floats | None:
        self._reader.check_signs(query)
        if not (known := self._reader.known(query, self._reader.terms(query))):
            return None
        rows = [*known]
        counts = np.array([*known.values()], np.float32)
        scheme = self._documents.scheme
        idf = inverse_document_frequency(self._documents.frequencies[rows], len(self.names), scheme)
        if not (weights := term_weight(counts, idf, scheme).astype(np.float32)).any():
            words = ", ".join(repr(self.words.words[row]) for row in rows[:5])
            log.warning(f"Every document has {words}, so the idf is 0 and nothing stands out.")
        if self._documents.vectors is None:
            return self._exact_scores(rows, counts, weights)
        assert self.words.singular_values is not None
        scale = self.words.singular_values**self._documents.svd_power
        folded = (weights[None] @ self.words.take(rows) / scale).astype(np.float32)
        latent = self._cosines(folded)
        if not self._exact:
            return latent
        exact = self._exact_scores(rows, counts, weights)
        held = float(np.linalg.norm(folded) / (np.linalg.norm(weights) or 1))
        in_best = self._weights[rows, [exact.argmax()] * len(rows)] > 0
        return _mixed(exact, latent, held, float(weights @ in_best / (weights.sum() or 1)))

    def best(self, scores: Floats, top: int | None, allowed: Array | None) -> Ints:
        """A score of 0 is no match, so only the whole ranking includes it."""
        if top is not None and self._documents.vectors is None:  # no score is below 0
            return best(scores if allowed is None else scores * allowed, top, least=1e-37)
        wanted = np.ones(len(scores), bool) if top is None else scores != 0
        numbers = np.flatnonzero(wanted if allowed is None else wanted & allowed)
        return numbers[best(scores[numbers], top)]

    def holding(self, terms: Sequence[str]) -> Array | None:
        made, counts = self.words.facts.options, self._documents.counts
        rows = [*map(self.words.vocabulary.index.get, terms)]
        is_cut = made.get("min_count", 1) > 1 or made.get("max_vocab")
        if counts is None or self.rules.phrases or (None in rows and is_cut):
            return None
        found = np.zeros(len(self.names), np.int32)
        for row in {*rows} - {None}:
            found[counts.indices[slice(*counts.indptr[row:][:2])]] += 1
        has_all: Array = found == len({*terms})
        return has_all

    def _exact_scores(self, rows: list[int], counts: Floats, weights: Floats) -> Floats:
        """BM25 adds up the documents' weights. The other schemes take a cosine."""
        assert self._exact
        matrix, is_bm25 = self._weights, self._documents.scheme == "bm25"
        scores = np.zeros(len(self.names), np.float32)
        factors = counts if is_bm25 else weights / (np.linalg.norm(weights) or 1)
        for row, factor in zip(rows, factors, strict=True):
            cells = slice(matrix.indptr[row], matrix.indptr[row + 1])
            np.add.at(scores, matrix.indices[cells], factor * matrix.data[cells])
        if not is_bm25:
            scores *= self._exact.inverse_norms
        return scores if is_bm25 else np.minimum(scores, 1)


def _mixed(exact: Floats, latent: Floats, held: float, matched: float) -> Floats:
    """The exact scores, brought to the latent ones' scale, and mixed with them.

    The latent space finds other words for the same thing, and knows little of rare ones. So its
    share is small if little of the query is `held` in it, or if the best document has `matched`
    all of it. Both are from 0 to 1. If the space holds everything, it stands alone.
    """
    by_space = np.interp(held, (0.1, 0.35), (0.1, 0.8))
    share = 1 if held > 0.999 else float(min(by_space, np.interp(matched, (0.9, 1), (0.8, 0.25))))
    scale = (max(0, latent.max()) or 1) / (exact.max() or 1)
    return share * latent + (1 - share) * scale * exact


class EmbeddedIndex(Index):
    """A query is embedded as one more document, with the weights and whitening that they had."""

    def __init__(self, words: Model, documents: EmbeddedDocuments) -> None:
        super().__init__(words, documents, documents.storage)
        self._embedding = documents.embedding

    def scores(self, query: str) -> Floats | None:
        reader = QueryReader(self.words, self.rules)
        reader.check_signs(query)
        terms = reader.terms(query)
        model = self.words.with_guesses(map(Term, terms))
        if not QueryReader(model, self.rules).known(query, terms):
            return None
        vector = vector_of(terms, model, self._embedding)[None]
        if not vector.any():
            log.warning(f"The query {query[:80]!r} has no word that carries any weight.")
            return None
        return self._cosines(vector)

    def best(self, scores: Floats, top: int | None, allowed: Array | None) -> Ints:
        """A document with no known word is never found, even in the whole ranking."""
        if allowed is None and not len(self._vectors.zero_rows):
            return best(scores, top)
        wanted = self._vectors.inverse_norms > 0
        numbers = np.flatnonzero(wanted if allowed is None else wanted & allowed)
        return numbers[best(scores[numbers], top)]
