"""Neighbours and analogies. Queries are rows of the model, and are answered in matrix batches."""

from collections.abc import Callable, Iterator, Sequence
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from w2v_cli.arrays import Floats, Ints
from w2v_cli.errors import DataError
from w2v_cli.model.model import Model
from w2v_cli.model.ranking import batches, best
from w2v_cli.model.storage import Rows, Storage

Ranking: TypeAlias = list[tuple[str, float]]
Method: TypeAlias = Literal["add", "mul"]


class Query(NamedTuple):
    """The rows to add and the rows to subtract."""

    plus: tuple[int, ...]
    minus: tuple[int, ...] = ()


Scorer: TypeAlias = Callable[[Model, Sequence[Query], Rows | None], Floats]
"""Scores the given rows, or else every word, for a batch of queries with equally many rows."""


def by_cosine(model: Model, queries: Sequence[Query], only: Rows | None = None) -> Floats:
    """The cosine with the signed sum of the query's unit vectors (3CosAdd, for an analogy)."""
    plus, minus = _columns(queries)
    total = model.unit(plus[0])
    for rows in plus[1:]:
        total = total.plus(model.unit(rows))
    for rows in minus:
        total = total.plus(model.unit(rows), -1)
    # Where the words cancel out, what is left is rounding error and not a direction.
    total = total.scaled((total.inverse_norms < 1e6).astype(np.float32))
    return _candidates(model, only).cosines(total)


def by_product(model: Model, queries: Sequence[Query], only: Rows | None = None) -> Floats:
    """3CosMul (Levy and Goldberg 2014): Π cos(+) / (Π cos(−) + ε), with cosines moved to 0..1."""
    candidates = _candidates(model, only)

    def product(columns: list[tuple[int, ...]]) -> Floats:
        result = np.ones((len(queries), len(candidates)), np.float32)
        for rows in columns:
            result *= (1 + candidates.cosines(model.unit(rows))) / 2
        return result

    plus, minus = _columns(queries)
    return product(plus) / (product(minus) + 1e-6)


def by_context(model: Model, queries: Sequence[Query], only: Rows | None = None) -> Floats:
    """σ(u·v): how likely each word is to be a true context of the query, rather than noise."""
    products = _context_products(model, queries, only, "--contexts")
    scores: Floats = np.exp(-np.logaddexp(0, -products))
    return scores


def by_prediction(model: Model, queries: Sequence[Query], only: Rows | None = None) -> Floats:
    """P(word | query). Negative sampling makes u·v the logarithm of that over the word's noise."""
    scores = _context_products(model, queries, None, "--next")
    options = model.facts.options
    if options.get("loss_function") != "softmax":
        counts = model.vocabulary.estimated_counts()
        scores += options.get("noise_power", 1) * np.log(counts, dtype=np.float32)
    shares: Floats = np.exp(scores - scores.max(axis=1, keepdims=True))
    shares /= shares.sum(axis=1, keepdims=True)
    return shares if only is None else shares.take(_trained(model, only, "--next"), axis=1)


def _context_products(
    model: Model, queries: Sequence[Query], only: Rows | None, flag: str
) -> Floats:
    if model.contexts is None:
        raise DataError(f"{flag} needs output vectors, which only a whole model from `train` has.")
    inputs = model.as_trained(_trained(model, [query.plus[0] for query in queries], flag))
    outputs = model.contexts.vectors[slice(None) if only is None else _trained(model, only, flag)]
    products: Floats = inputs @ outputs.T
    return products


def _trained(model: Model, rows: Rows, flag: str) -> list[int]:
    if model.is_guess(last := max(rows, default=0)):
        raise DataError(f"{flag} needs trained vectors, and {model.word(last)[:80]!r} is unseen.")
    return list(rows)


SCORERS: dict[Method, Scorer] = {"add": by_cosine, "mul": by_product}


def rank(
    model: Model,
    queries: Sequence[Query],
    top: int | None,
    scorer: Scorer = by_cosine,
    keep_inputs: bool = False,
    only: Sequence[int] | None = None,
    among: Ints | None = None,
) -> Iterator[Ranking]:
    """For each query, its `top` best words (None: all) and their scores; or `only` those rows'.

    A word with a zero vector is nobody's neighbour, and a query that sums to zero has none.
    Those rules, and the one for inputs, also hold `among` some rows, which must ascend.
    """
    for batch in batches(queries, len(model.words)):
        for query, scores in zip(batch, scorer(model, batch, only), strict=True):
            if only is not None:
                order = best(scores, top)
                words = [model.word(only[place]) for place in order]
            else:
                order = best_rows(model, Query(()) if keep_inputs else query, scores, top, among)
                words = [model.words[row] for row in order]
            yield list(zip(words, scores[order].tolist(), strict=True))


def best_rows(
    model: Model, query: Query, scores: Floats, top: int | None, among: Ints | None
) -> Ints:
    """The rows of the best scores. Those of zero vectors and of the query are overwritten."""
    scores[model.storage.zero_rows if scores.any() else slice(None)] = -np.inf
    scores[[row for row in query.plus + query.minus if not model.is_guess(row)]] = -np.inf
    order = best(scores, top) if among is None else among[best(scores[among], top)]
    found: Ints = order[scores[order] > -np.inf]
    return found


def rank_outliers(model: Model, rows: Sequence[int], top: int | None) -> Ranking:
    """The rows' words, by their mean cosine with the others; the lowest first."""
    units = model.unit(rows).in_float64()
    total = units.like(units.weighted_sums(np.ones((1, len(rows)))))
    scores = np.round((units.products(total)[0] - 1) / (len(rows) - 1), 7)  # float32 holds no more
    return [(model.word(rows[place]), float(scores[place])) for place in best(-scores, top)]


def _candidates(model: Model, only: Rows | None) -> Storage:
    return model.storage if only is None else model.take(only)


def _columns(queries: Sequence[Query]) -> tuple[list[tuple[int, ...]], list[tuple[int, ...]]]:
    plus, minus = zip(*queries, strict=True)
    return list(zip(*plus, strict=True)), list(zip(*minus, strict=True))
