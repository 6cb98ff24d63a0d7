"""Neighbours and analogies. Queries are rows of the model, and are answered in matrix batches."""

from collections.abc import Callable, Iterator, Sequence
from functools import reduce
from itertools import chain
from operator import add
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from w2v_cli.base.arrays import Floats, Ints, Matrix
from w2v_cli.base.errors import DataError
from w2v_cli.base.messages import flag
from w2v_cli.model.index import Index
from w2v_cli.model.matrices import held_like, inverse_norms, products, scaled, unit_rows
from w2v_cli.model.model import Model
from w2v_cli.model.ranking import LOWEST, batches, best
from w2v_cli.model.scanning import Among, nearest_rows
from w2v_cli.model.storage import Rows, Storage, stored
from w2v_cli.model.subsampling import keep_probabilities

Ranking: TypeAlias = list[tuple[str, float]]
Method: TypeAlias = Literal["add", "mul"]
_FEWEST_TO_SCAN, _MOST_TO_SCAN, _SMALL_JOB = 24, 200, 1 << 22
"""A scan pays for so many queries, up to so many answers each, and past so many scores in all."""
_QUERIES_A_SCAN = 1024


class Query(NamedTuple):
    """The rows to add and the rows to subtract."""

    plus: tuple[int, ...]
    minus: tuple[int, ...] = ()
    weights: tuple[float, ...] = ()
    """For `plus` and then `minus`, or none if all are 1. The queries of a batch share them."""


Scorer: TypeAlias = Callable[[Model, Sequence[Query], Rows | None], Floats]
"""Scores the given rows, or else every word, for a batch of queries with equally many rows."""


def by_cosine(model: Model, queries: Sequence[Query], only: Rows | None = None) -> Floats:
    """The cosine with the signed sum of the query's unit vectors (3CosAdd, for an analogy)."""
    return _candidates(model, only).cosines(sum_of(model, queries))


def sum_of(model: Model, queries: Sequence[Query]) -> Matrix:
    """For each query, the signed and weighted sum of its unit vectors."""
    plus, minus, given = queries[0]
    weights = [*(given or [1.0] * len(plus + minus))]
    weights[len(plus) :] = [-each for each in weights[len(plus) :]]
    largest, columns = max(map(abs, weights)) or 1, chain(*_columns(queries))
    terms = (model.unit(rows) * (w / largest) for rows, w in zip(columns, weights, strict=True))
    total = reduce(add, terms)
    # Where the words cancel out, what is left is rounding error and not a direction.
    return scaled(total, (inverse_norms(total) < 1e6).astype(np.float32))


def by_product(model: Model, queries: Sequence[Query], only: Rows | None = None) -> Floats:
    """3CosMul (Levy and Goldberg 2014): Π cos(+) / (Π cos(−) + ε), with cosines moved to 0..1."""
    candidates = _candidates(model, only)

    def product(columns: list[tuple[int, ...]]) -> Floats:
        result = np.ones((len(queries), candidates.matrix.shape[0]), np.float32)
        for rows in columns:
            result *= (1 + candidates.cosines(model.unit(rows))) / 2
        return result

    plus, minus = _columns(queries)
    return product(plus) / (product(minus) + 1e-6)


def by_context(model: Model, queries: Sequence[Query], only: Rows | None = None) -> Floats:
    """σ(u·v): how likely each word is to be a true context of the query, rather than noise."""
    dots = _context_products(model, queries, only, flag.contexts)
    return np.exp(-np.logaddexp(0, -dots))


def by_prediction(model: Model, queries: Sequence[Query], only: Rows | None = None) -> Floats:
    """An estimate of P(item | query). On text it only ranks, as subsampling widens the windows."""
    scores = log_shares(model, queries)
    shares: Floats = np.exp(scores - scores.max(axis=1, keepdims=True))
    shares /= shares.sum(axis=1, keepdims=True)
    return shares if only is None else shares.take(_trained(model, only, flag.next), axis=1)


def log_shares(model: Model, queries: Sequence[Query]) -> Floats:
    """The logarithm of `by_prediction`, but for a constant in each row.

    The softmax makes exp(u·v) proportional to the share in the subsampled text. Negative sampling
    makes it the same, over the word's share of the noise.
    """
    scores = _context_products(model, queries, None, flag.next)
    assert model.contexts
    if not model.contexts.trained.predicts:
        raise DataError(
            f"{flag.next} would need GloVe's biases, which a model "
            f"does not keep. Train with {flag.arch('skipgram')}, or rank by {flag.contexts}."
        )
    scores += model.derived(_log_priors)
    return scores


def _log_priors(model: Model) -> Floats:
    assert model.contexts
    trained, counts = model.contexts.trained, model.vocabulary.estimated_counts()
    weights = -np.log(keep_probabilities(counts, trained.sample, trained.sample_rule))
    return (weights + (trained.noise_power or 0) * np.log(counts)).astype(np.float32)


def _context_products(
    model: Model, queries: Sequence[Query], only: Rows | None, option: str
) -> Floats:
    if model.contexts is None:
        raise model.no_contexts(option)
    inputs = model.as_trained(_trained(model, [query.plus[0] for query in queries], option))
    outputs = model.contexts.vectors[slice(None) if only is None else _trained(model, only, option)]
    return products(inputs, outputs)


def _trained(model: Model, rows: Rows, option: str) -> list[int]:
    if model.is_guess(last := max(rows, default=0)):
        raise DataError(f"{option} needs trained vectors, and {model.word(last)[:80]!r} is unseen.")
    return list(rows)


SCORERS: dict[Method, Scorer] = {"add": by_cosine, "mul": by_product}


def rank(
    model: Model,
    queries: Sequence[Query],
    top: int | None,
    scorer: Scorer = by_cosine,
    keep_inputs: bool = False,
    only: Sequence[int] | None = None,
    among: Among = None,
    index: Index | None = None,
) -> Iterator[Ranking]:
    """For each query, its `top` best words (None: all) and their scores; or `only` those rows'.

    A word with a zero vector is nobody's neighbour, and a query that sums to zero has none.
    Those rules, and the one for inputs, also hold `among` some rows. An `index` answers
    the queries that it can.
    """
    is_many = len(queries) >= _FEWEST_TO_SCAN and len(queries) * len(model.words) > _SMALL_JOB
    is_plain = scorer is by_cosine and only is None and not model.is_sparse
    if is_plain and top is not None and 0 < top <= _MOST_TO_SCAN:
        wanted = top + len(queries[0].plus + queries[0].minus) if queries else top
        index = index if index and among is None and index.answers(wanted) else None
        if is_many or index:
            yield from _scanned(model, queries, top, keep_inputs, among, index)
            return
    for batch in batches(queries, len(model.words)):
        for query, scores in zip(batch, scorer(model, batch, only), strict=True):
            if only is not None:
                order = best(scores, top)
                words = [model.word(only[place]) for place in order]
            else:
                order = best_rows(model, Query(()) if keep_inputs else query, scores, top, among)
                words = [*map(model.words.__getitem__, order.tolist())]
            yield list(zip(words, scores[order].tolist(), strict=True))


def _scanned(
    model: Model,
    queries: Sequence[Query],
    top: int,
    keep_inputs: bool,
    among: Among,
    index: Index | None,
) -> Iterator[Ranking]:
    """`rank` by cosine, with no query's scores ever held whole."""
    units, wanted = unit_rows(sum_of(model, queries)), top + len(queries[0].plus + queries[0].minus)
    is_asked = units.any(axis=1)
    asked = units[is_asked]
    scans = np.split(asked, range(_QUERIES_A_SCAN, len(asked), _QUERIES_A_SCAN))
    exact = (nearest_rows(model.storage, some, wanted, among) for some in scans)
    parts = index.nearest(asked, wanted) if index else exact
    rankings = (each for a, b in parts for each in zip(a.tolist(), b.tolist(), strict=True))
    words = model.words
    for query, has_answers in zip(queries, is_asked, strict=True):
        inputs = () if keep_inputs else query.plus + query.minus
        pairs = zip(*next(rankings), strict=True) if has_answers else ()
        yield [(words[row], score) for row, score in pairs if row not in inputs][:top]


def best_rows(model: Model, query: Query, scores: Floats, top: int | None, among: Among) -> Ints:
    """The rows of the best scores. Those of zero vectors and of the query are overwritten."""
    if not (scores[0] or scores.any()):
        return np.empty(0, np.intp)
    scores[model.storage.zero_rows] = -np.inf
    for row in query.plus + query.minus:
        scores[row : row + 1] = -np.inf  # a guess has no place there
    order = best(scores if among is None else scores[among], top, least=LOWEST)
    return among[order] if isinstance(among, np.ndarray) else order


def rank_outliers(model: Model, rows: Sequence[int], top: int | None) -> Ranking:
    """The rows' words, by their mean cosine with the others; the lowest first."""
    units = model.unit(rows).astype(np.float64)
    total = held_like(units, np.ones((1, len(rows))) @ units)
    scores = np.round((products(total, units)[0] - 1) / (len(rows) - 1), 7)  # float32 holds no more
    return [(model.word(rows[place]), float(scores[place])) for place in best(-scores, top)]


def _candidates(model: Model, only: Rows | None) -> Storage:
    return model.storage if only is None else stored(model.take(only))


def _columns(queries: Sequence[Query]) -> tuple[list[tuple[int, ...]], list[tuple[int, ...]]]:
    plus, minus, _ = zip(*queries, strict=True)
    return list(zip(*plus, strict=True)), list(zip(*minus, strict=True))
