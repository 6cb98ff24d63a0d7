"""How far a model's single runs bear out the answers of their mean."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, TypeAlias

from w2v_cli.model.model import Model, Term
from w2v_cli.model.neighbours import Query, Ranking, rank, rank_outliers
from w2v_cli.model.scanning import Among

SUPPORT = ("agreement", "low", "high")
Supported: TypeAlias = list[tuple[str, float, float, float | None, float | None]]
"""A ranking, with the columns of `SUPPORT` after each score.

They are the share of the runs that have the word among their own best, and its least and greatest
score in the runs that trained it and the query; None if none did.
"""


class _Opinion(NamedTuple):
    """What one run says to a query."""

    best: dict[str, float]
    scores: dict[str, float]
    """Of the mean's answers, as far as it trained them."""


def supported(
    model: Model,
    queries: Sequence[Query],
    rankings: Iterable[Ranking],
    top: int | None,
    among: Among,
) -> Iterator[Supported]:
    """For the rankings that `rank` gave by cosine, with the same other arguments."""
    of_runs = [rank(run, queries, top, among=among) for run in model.each_run]
    for query, ranking, *theirs in zip(queries, rankings, *of_runs, strict=True):
        rows, opinions = [model.row(Term(word)) for word, _ in ranking], []
        for run, best in zip(model.each_run, theirs, strict=True):
            if all(map(run.has_vector, query.plus + query.minus)):
                (scores,) = rank(run, [query], None, only=list(filter(run.has_vector, rows)))
                opinions.append(_Opinion(dict(best), dict(scores)))
        yield _with_opinions(ranking, opinions, len(model.each_run))


def supported_outliers(model: Model, rows: Sequence[int], top: int | None) -> Supported:
    """For `rank_outliers`. Only a run that trained all the words can rank them."""
    runs = model.each_run
    whole = [rank_outliers(run, rows, None) for run in runs if all(map(run.has_vector, rows))]
    opinions = [_Opinion(dict(each[:top]), dict(each)) for each in whole]
    return _with_opinions(rank_outliers(model, rows, top), opinions, len(runs))


def _with_opinions(ranking: Ranking, opinions: list[_Opinion], runs: int) -> Supported:
    rows: Supported = []
    for word, score in ranking:
        share = sum(word in each.best for each in opinions) / runs
        seen = [each.scores[word] for each in opinions if word in each.scores]
        rows.append((word, score, share, min(seen, default=None), max(seen, default=None)))
    return rows
