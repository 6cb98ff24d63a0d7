"""`Model`: a vocabulary, a row of numbers for each word, and how they were made."""

import functools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from w2v_cli.arrays import Array, Floats, Ints, Matrix
from w2v_cli.corpus.vocabulary import Vocabulary
from w2v_cli.errors import DataError, UnknownWordError, did_you_mean
from w2v_cli.text.tokens import TextRules

FOREIGN_RULES = TextRules(tokenizer="whitespace")
"""For another tool's vectors: a query that fails as typed is tried in NFC and lower case."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Model:
    vocabulary: Vocabulary
    vectors: Matrix
    """float32, words × dim; dense or CSR."""
    kind: str
    """word2vec, tfidf, ppmi or imported."""
    rules: TextRules = FOREIGN_RULES
    options: Mapping[str, Any] = field(default_factory=dict)
    """The resolved options that shaped the vectors, by their Python names."""
    facts: Mapping[str, Any] = field(default_factory=dict)
    """Other JSON values for the file's `meta`, such as `digest` and `loss`."""
    arrays: Mapping[str, Array] = field(default_factory=dict)
    """Other members of the file, such as `context_vectors` and `mean`."""

    @property
    def words(self) -> list[str]:
        return self.vocabulary.words

    @property
    def dim(self) -> int:
        return int(self.vectors.shape[1])

    @property
    def is_sparse(self) -> bool:
        return not isinstance(self.vectors, np.ndarray)

    def find(self, word: str) -> int | None:
        """The word's row: as typed, or else as the corpus would have had it."""
        index = self.vocabulary.index
        if word in index:
            return index[word]
        return next((index[form] for form in self._forms(word) if form in index), None)

    def row(self, word: str) -> int:
        """Like `find`, but an unknown word is an error that says why it may be missing."""
        row = self.find(word)
        if row is None:
            raise UnknownWordError(self._explain_unknown(word))
        return row

    @functools.cached_property
    def inverse_norms(self) -> Floats:
        """1 / |vector| for each word, and 0 for a zero vector, whose cosines are then all 0."""
        return inverse_norms(self.vectors)

    def unit(self, rows: Sequence[int] | Ints) -> Matrix:
        """The rows' vectors at length 1; sparse if the model is."""
        return unit_rows(self.vectors[np.asarray(rows, np.intp)])

    def cosines(self, queries: Matrix) -> Floats:
        """queries × words, dense: the cosine of each query vector with each word."""
        scale = self.inverse_norms
        queries = unit_rows(queries)
        scores: Floats = (
            dense(self.vectors @ queries.T).T if self.is_sparse else queries @ self.vectors.T
        )
        scores *= scale
        return np.clip(scores, -1, 1, out=scores)

    def _forms(self, word: str) -> list[str]:
        terms = self.rules.terms(word)
        return [self.rules.normalise(word), *(terms if len(terms) == 1 else [])]

    def _explain_unknown(self, word: str) -> str:
        forms = self._forms(word)
        message = f"{word[:80]!r} is not in the model."
        if forms[0] in self.rules.stopwords:
            return f"{message} It is a stop word, which --stopwords dropped."
        if any(map(self.vocabulary.was_too_rare, forms)):
            limits = f"--min-count {self.options.get('min_count')}"
            if self.options.get("max_vocab"):
                limits += f" or --max-vocab {self.options['max_vocab']}"
            message += f" It is in the corpus, but {limits} dropped it."
        elif len(terms := self.rules.terms(word)) > 1:
            message += f" The corpus would have it as {len(terms)} words."
        return message + did_you_mean(forms[0], self._lookalikes(forms[0]), most=3)

    def _lookalikes(self, word: str) -> list[str]:
        """A quick sieve, since comparing spellings with every word would take a second."""
        start, end = word[:2], word[-2:]
        return [
            other
            for other in self.words[:200_000]
            if abs(len(other) - len(word)) <= 2
            and (other[:2].lower() == start or other.endswith(end) or len(word) < 5)
        ]


def dense(matrix: Matrix) -> Floats:
    array: Floats = matrix if isinstance(matrix, np.ndarray) else matrix.toarray()
    return array


def inverse_norms(matrix: Matrix) -> Floats:
    with np.errstate(all="ignore"):
        if isinstance(matrix, np.ndarray):
            squares = np.einsum("ij,ij->i", matrix, matrix)
        else:
            squares = matrix.power(2).sum(axis=1)
    if not np.isfinite(squares).all():
        raise DataError("The model is damaged: it holds NaN or huge values. Make it again.")
    inverse: Floats = np.divide(1, np.sqrt(squares), out=np.zeros_like(squares), where=squares > 0)
    return inverse


def unit_rows(matrix: Matrix) -> Matrix:
    """A copy with each row at length 1. Zero rows stay zero."""
    scaled = matrix * inverse_norms(matrix)[:, None]
    return scaled if isinstance(matrix, np.ndarray) else scaled.tocsr()
