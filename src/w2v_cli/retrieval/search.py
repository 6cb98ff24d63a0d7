"""Ranking documents against a query, or against one of themselves."""

import functools
import logging
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import filterfalse

import numpy as np

from w2v_cli.arrays import Floats, Ints, Matrix
from w2v_cli.corpus.reading import Inputs, read_corpus, rules_for
from w2v_cli.counting.counts import count_in_documents
from w2v_cli.counting.options import Scheme
from w2v_cli.counting.tfidf import inverse_document_frequency, term_weight
from w2v_cli.errors import DataError, UnknownWordError, did_you_mean
from w2v_cli.formats.npz import unpack_json
from w2v_cli.model.model import Model, dense, inverse_norms, unit_rows
from w2v_cli.model.queries import Ranking
from w2v_cli.model.ranking import best
from w2v_cli.progress import OnProgress
from w2v_cli.text.options import TextOptions
from w2v_cli.text.tokens import TextRules

log = logging.getLogger(__name__)


@dataclass(frozen=True, eq=False)
class Index:
    """Documents as vectors. In this base class a text is the centroid of its words' vectors."""

    model: Model
    rules: TextRules
    names: list[str]
    documents: Matrix
    """documents × dim, dense or CSC."""

    def search(self, text: str, top: int | None) -> Ranking:
        rows, counts = self._known_words(text)
        return self._rank(self._scores(rows, counts), top)

    def like(self, name: str, top: int | None) -> Ranking:
        """The other documents, by their cosine with this one."""
        number = self._number_of(name)
        vector = self.documents[[number]]
        if not dense(vector).any():
            raise DataError(f"The document {name[:80]!r} has no word that carries any weight.")
        return self._rank(self._cosines(vector), top, exclude=(number,))

    def _scores(self, rows: Ints, counts: Floats) -> Floats:
        return self._cosines(counts[None] @ self.model.vectors[rows])

    def _cosines(self, vector: Matrix) -> Floats:
        """With a 1 × dim vector. An empty document scores 0."""
        products = dense(self.documents @ unit_rows(vector.astype(np.float32)).T).ravel()
        cosines: Floats = np.clip(products * self._inverse_norms, -1, 1)
        if isinstance(self.documents, np.ndarray):  # where a true 0 comes out as rounding noise
            cosines[np.abs(cosines) < 1e-5] = 0
        return cosines

    @functools.cached_property
    def _inverse_norms(self) -> Floats:
        return inverse_norms(self.documents)

    def _rank(self, scores: Floats, top: int | None, exclude: tuple[int, ...] = ()) -> Ranking:
        """A score of 0 is no match, so only the whole ranking includes it."""
        if top is None:
            order = best(scores, None, exclude)
        else:
            matches = np.setdiff1d(np.flatnonzero(scores), exclude, assume_unique=True)
            order = matches[best(scores[matches], top)]
        return list(zip([self.names[n] for n in order], scores[order].tolist(), strict=True))

    def _known_words(self, text: str) -> tuple[Ints, Floats]:
        terms = self._terms(text)
        rows = _rows_of(self.model, terms)
        unknown = list(dict.fromkeys(t for t, row in zip(terms, rows, strict=True) if row is None))
        counts = Counter(row for row in rows if row is not None)
        if not counts:
            raise UnknownWordError(f"The query {text[:80]!r} has no known word.{self._why(text)}")
        if unknown:
            log.info(f"Left out of the query {text[:40]!r}, as unknown: {', '.join(unknown[:10])}.")
        return np.array(list(counts)), np.array(list(counts.values()), np.float32)

    def _terms(self, text: str) -> list[str]:
        """A table's words, such as `sku-1` and `new york`, may be ones that the rules would cut."""
        index, terms = self.model.vocabulary.index, self.rules.terms

        def is_whole(piece: str) -> bool:
            return len(terms(piece)) > 1 and self.rules.normalise(piece) in index

        pieces = [text.strip()] if is_whole(text.strip()) else text.split()
        rest = " ".join(filterfalse(is_whole, pieces))
        return [*map(self.rules.normalise, filter(is_whole, pieces)), *terms(rest)]

    def _why(self, text: str) -> str:
        tokens = self.rules.split(text)
        content = [t for t, term in zip(tokens, self.rules.reduce(tokens), strict=True) if term]
        if tokens and not content:
            return " It has only stop words, which --stopwords dropped."
        try:
            for token in content[:1]:
                self.model.row(token)
        except UnknownWordError as error:
            return f" {error}"
        return ""

    def _number_of(self, name: str) -> int:
        """By its name, or else by the end of its path, with or without the extension."""
        found = [number for number, other in enumerate(self.names) if other == name] or [
            number
            for number, other in enumerate(self.names)
            if f"/{name}".endswith(f"/{other}")
            or any(f"/{form}".endswith(f"/{name}") for form in (other, other.rpartition(".")[0]))
        ]
        if not found:
            hint = did_you_mean(name, self.names[:20_000], most=3)
            hint = hint or f" The first is named {self.names[0][:80]!r}."
            raise DataError(f"There is no document {name[:80]!r}.{hint}")
        if len(found) > 1:
            some = ", ".join(repr(self.names[number][:80]) for number in found[:3])
            raise DataError(f"{name[:80]!r} could be any of {len(found):,} documents: {some}.")
        return found[0]


@dataclass(frozen=True, eq=False)
class _TfidfIndex(Index):
    """A query is weighed as a short document, and folded into the latent space if there is one."""

    scheme: Scheme
    idf: Floats
    scale: Floats | None
    """What the SVD multiplied each dimension of the words' vectors by."""

    def _scores(self, rows: Ints, counts: Floats) -> Floats:
        from scipy.sparse import csr_array

        model = self.model
        if self.scheme == "bm25" and model.is_sparse:
            scores: Floats = counts @ model.vectors[rows]
            return scores
        weights = term_weight(counts, self.idf[rows], self.scheme)
        if not weights.any():
            words = ", ".join(repr(model.words[row]) for row in rows[:5])
            log.warning(f"Every document has {words}, so the idf is 0 and nothing stands out.")
        if model.is_sparse:
            return self._cosines(csr_array((weights, rows, [0, len(rows)]), (1, len(model.words))))
        return self._cosines(weights[None] @ model.vectors[rows] / self.scale)


def open_index(model: Model, inputs: Inputs, text: TextOptions, progress: OnProgress) -> Index:
    """The documents of `inputs` if there are any, and otherwise those that the model holds."""
    return _centroid_index(model, inputs, text, progress) if inputs else _stored_index(model)


def _stored_index(model: Model) -> Index:
    if "document_names" not in model.arrays:
        raise DataError(
            "This model holds no documents. Name some with --in CORPUS, "
            "or make an index with `w2v tfidf`."
        )
    arrays, options = model.arrays, model.options
    try:  # each reshape is a check of the size
        names = unpack_json(arrays["document_names"])
        df = arrays["document_frequencies"].reshape(len(model.words))
        idf = inverse_document_frequency(df, len(names), options["scheme"])
        if model.is_sparse:
            documents, scale = model.vectors.T.reshape(len(names), len(df)), None
        else:
            documents = arrays["document_vectors"].reshape(len(names), model.dim)
            scale = arrays["singular_values"].reshape(model.dim) ** options["svd_power"]
        return _TfidfIndex(model, model.rules, names, documents, options["scheme"], idf, scale)
    except (KeyError, TypeError, ValueError):
        raise DataError("The model is damaged: its documents do not fit. Make it again.") from None


def _centroid_index(model: Model, inputs: Inputs, text: TextOptions, progress: OnProgress) -> Index:
    if model.is_sparse:
        raise DataError("--in needs dense word vectors: from `w2v train`, or made with --svd.")
    rules = model.rules
    if model.kind == "imported":  # its tokenizer is unknown, and its words may have capitals
        rules = TextRules(tokenizer=text.tokenizer, keep_case=True)
    if text.stopwords:
        stopwords = rules_for(replace(text, keep_case=rules.keep_case)).stopwords
        capitals = [word.capitalize() for word in stopwords if model.kind == "imported"]
        rules = replace(rules, stopwords=(*rules.stopwords, *stopwords, *capitals))
    with read_corpus(inputs, text, rules=rules, by_document=True, progress=progress) as corpus:
        counts = count_in_documents(corpus, text, progress)
    rows = _rows_of(model, counts.vocabulary.words)
    known = [number for number, row in enumerate(rows) if row is not None]
    if not known:
        raise DataError("The model knows no word of these documents. Is it the right model?")
    share = counts.vocabulary.counts[known].sum() / counts.vocabulary.counts.sum()
    log.info(f"The model knows {share:.0%} of these tokens.")
    vectors = model.vectors[[rows[number] for number in known]]
    return Index(model, rules, counts.columns, counts.matrix[known].T.astype(np.float32) @ vectors)


def _rows_of(model: Model, terms: Iterable[str]) -> list[int | None]:
    """Our own models' terms are final: a stem must not be stemmed again."""
    return list(map(model.find if model.kind == "imported" else model.vocabulary.index.get, terms))
