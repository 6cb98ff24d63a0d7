"""Weighting a term-document matrix. A row is a word's vector, and a column a document's."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from w2v_cli.arrays import Floats, Ints, Matrix
from w2v_cli.counting.counts import Counts, reweigh
from w2v_cli.counting.log_odds import log_odds_formula
from w2v_cli.counting.options import Scheme, TfidfOptions
from w2v_cli.model.facts import Documents
from w2v_cli.model.model import Model
from w2v_cli.model.ranking import best

log = logging.getLogger(__name__)


def inverse_document_frequency(df: Ints, documents: int, scheme: Scheme) -> Floats:
    """The idf of words that occur in `df` documents. `counts` reports the textbook's."""
    idf: Floats
    match scheme:
        case "sklearn":
            idf = np.log((1 + documents) / (1 + df)) + 1
        case "bm25":  # Lucene's, which is never negative
            idf = np.log1p((documents - df + 0.5) / (df + 0.5))
        case _:
            idf = np.log10(documents / df)
    return idf


def term_weight(count: Floats, idf: Floats, scheme: Scheme) -> Floats:
    """A term's weight in a query, or in a document before its length is allowed for."""
    tf: Floats = 1 + np.log10(count) if scheme == "textbook" else count
    return tf if scheme in ("counts", "log-odds") else tf * idf


def tfidf_model(counts: Counts, options: TfidfOptions) -> Model:
    """The sparse model. It keeps the documents' names and each word's df, for `search`."""
    df = np.diff(counts.matrix.indptr).astype(np.int64)
    weights = _weights(counts.matrix, df, options)
    if options.scheme != "log-odds":
        _warn_of_surprises(counts, weights)
    own: dict[str, Any] = {
        "bm25": {"k1": options.k1, "b": options.b},
        "log-odds": {"prior": options.prior},
    }
    model = counts.model(
        "tfidf", weights, {"scheme": options.scheme, **own.get(options.scheme, {})}
    )
    facts = replace(model.facts, documents=len(counts.columns))
    return replace(model, facts=facts, documents=Documents(counts.columns, df))


def _weights(matrix: Matrix, df: Ints, options: TfidfOptions) -> Matrix:
    if options.scheme == "log-odds":
        return reweigh(matrix, log_odds_formula(matrix, options.prior))
    idf = inverse_document_frequency(df, matrix.shape[1], options.scheme)
    if options.scheme == "bm25":
        return _bm25_weights(matrix, idf, options.k1, options.b)
    weights = reweigh(matrix, lambda n, word, _: term_weight(n, idf[word], options.scheme))
    if options.scheme == "sklearn":
        squares = np.bincount(weights.indices, np.square(weights.data, dtype=float))
        weights.data /= np.sqrt(squares).astype(np.float32)[weights.indices]
    return weights


def _bm25_weights(matrix: Matrix, idf: Floats, k1: float, b: float) -> Matrix:
    """Each repeat of a word adds less than the last, so its weight never exceeds its idf."""
    half_count = bm25_half_counts(matrix, k1, b)

    def bm25(count: Floats, word: Ints, document: Ints) -> Floats:
        weight: Floats = idf[word] * count / (count + half_count[document])
        return weight

    return reweigh(matrix, bm25)


def bm25_half_counts(matrix: Matrix, k1: float, b: float) -> Floats:
    """For each document, the count that earns half of the idf. A longer one needs more."""
    lengths = matrix.sum(axis=0)
    half_counts: Floats = k1 * (1 - b + b * lengths / lengths.mean())
    return half_counts


def _warn_of_surprises(counts: Counts, weights: Matrix) -> None:
    if not weights.nnz:
        log.warning(
            "Every word is in every document, so every idf and every weight is 0. "
            "Split the text with --documents lines or paragraphs, or use --scheme sklearn."
        )


def top_terms(
    model: Model, names: Sequence[str], top: int | None, rows: Sequence[int] = ()
) -> Iterator[tuple[str, str, float]]:
    """Each document's heaviest terms, of all or among `rows`; equals by frequency."""
    if top == 0:
        return
    words = [model.words[row] for row in sorted(rows)] or model.words
    columns = (model.storage.matrix[sorted(rows)] if rows else model.storage.matrix).tocsc()
    for name, start, stop in zip(names, columns.indptr, columns.indptr[1:], strict=False):
        cells = start + best(columns.data[start:stop], top)
        terms, weights = columns.indices[cells].tolist(), columns.data[cells].tolist()
        yield from ((name, words[term], w) for term, w in zip(terms, weights, strict=True))


def top_idf(
    model: Model, top: int | None, rows: Sequence[int] = ()
) -> Iterator[tuple[str, int, float, int]]:
    """Word, df, idf and count: of all the `rows`, or else of the rarest; equals by frequency."""
    assert model.documents
    names, df, _ = model.documents
    idf = inverse_document_frequency(df, len(names), model.facts.options["scheme"])
    for row in rows if rows and top != 0 else best(idf, top):
        yield model.words[row], int(df[row]), float(idf[row]), model.count(row)
