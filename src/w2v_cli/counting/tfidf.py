"""Weighting a term-document matrix. A row is a word's vector, and a column a document's."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from w2v_cli.base.arrays import Floats, Ints, Matrix
from w2v_cli.base.errors import DataError
from w2v_cli.base.messages import flag, log
from w2v_cli.counting.counts import Counts, reweigh
from w2v_cli.counting.options import TfidfOptions
from w2v_cli.model.model import Model
from w2v_cli.model.parts import Documents, Scheme
from w2v_cli.model.ranking import best

_LARGEST_PRIOR = 500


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
    used: dict[str, Any] = {"scheme": options.scheme}
    if options.scheme == "bm25":
        used |= {"k1": options.k1, "b": options.b}
    elif options.scheme == "log-odds":
        used["prior"] = options.prior or default_prior(counts.matrix)
    model = counts.model("tfidf", weights, used)
    facts = replace(model.facts, documents=len(counts.columns))
    return replace(
        model,
        facts=facts,
        documents=Documents(counts.columns, df, scheme=options.scheme, counts=counts.matrix),
    )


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
        return idf[word] * count / (count + half_count[document])

    return reweigh(matrix, bm25)


def bm25_half_counts(matrix: Matrix, k1: float, b: float) -> Floats:
    """For each document, the count that earns half of the idf. A longer one needs more."""
    lengths = matrix.sum(axis=0)
    half_counts: Floats = k1 * (1 - b + b * lengths / lengths.mean())
    return half_counts


def _warn_of_surprises(counts: Counts, weights: Matrix) -> None:
    if not weights.nnz:
        log.warning(
            "Every word is in every document, so every idf and every weight is 0. Split the text "
            f"with {flag.documents('lines')} or paragraphs, or use {flag.scheme('sklearn')}."
        )


def top_terms(
    model: Model, counts: Counts, top: int | None, rows: Sequence[int] = ()
) -> Iterator[tuple[str, str, float]]:
    """Each document's heaviest terms, of all or among `rows`; equals by frequency.

    After an update, only the documents that it brought are listed.
    """
    if top == 0:
        return
    words = [model.words[row] for row in sorted(rows)] or model.words
    columns = model.storage.matrix[sorted(rows)] if rows else model.storage.matrix
    names = counts.columns
    if counts.fresh is not None:
        columns, names = columns[:, counts.fresh], [names[each] for each in counts.fresh]
    columns = columns.tocsc()
    for name, start, stop in zip(names, columns.indptr, columns.indptr[1:], strict=False):
        cells = start + best(columns.data[start:stop], top)
        terms, weights = columns.indices[cells].tolist(), columns.data[cells].tolist()
        yield from ((name, words[term], w) for term, w in zip(terms, weights, strict=True))


def top_idf(
    model: Model, top: int | None, rows: Sequence[int] = ()
) -> Iterator[tuple[str, int, float, int]]:
    """Word, df, idf and count: of all the `rows`, or else of the rarest; equals by frequency."""
    assert model.documents
    names, df, *_ = model.documents
    idf = inverse_document_frequency(df, len(names), model.documents.scheme)
    for row in rows if rows and top != 0 else best(idf, top):
        yield model.words[row], int(df[row]), float(idf[row]), model.count(row)


def default_prior(matrix: Matrix) -> float:
    """A tenth of the median document's tokens, and at most 500.

    Imagined tokens never vary. So by chance alone, the scores of a document of n tokens have a
    deviation of √(n / (n + prior)), which is near 1 only if the prior is small beside n.
    """
    lengths = matrix.sum(axis=0)
    return float(np.clip(np.median(lengths[lengths > 0]) / 10, 1, _LARGEST_PRIOR))


def log_odds_formula(matrix: Matrix, prior: float | None) -> Callable[[Floats, Ints, Ints], Floats]:
    """The z-score of each count, given its word and its document (Monroe et al. 2008, 3.5.1).

    Both sides start with `prior` imagined tokens, shared out as the whole corpus's are. That draws
    a rare word's odds toward no difference.
    """
    totals, lengths = matrix.sum(axis=1).astype(float), matrix.sum(axis=0).astype(float)
    if np.count_nonzero(lengths) < 2 or np.count_nonzero(totals) < 2:
        raise DataError(
            f"{flag.scheme('log-odds')} compares documents, and needs two of them and two words. "
            f"Make groups with {flag.group_by}, or choose {flag.documents}."
        )
    tokens = totals.sum()
    imagined = prior or default_prior(matrix)

    def z_scores(count: Floats, word: Ints, document: Ints) -> Floats:
        alpha = imagined * totals[word] / tokens
        here, elsewhere = count + alpha, totals[word] - count + alpha
        odds_here = here / (lengths[document] + imagined - here)
        odds_elsewhere = elsewhere / (tokens - lengths[document] + imagined - elsewhere)
        scores: Floats = np.log(odds_here / odds_elsewhere) / np.sqrt(1 / here + 1 / elsewhere)
        return scores

    return z_scores
