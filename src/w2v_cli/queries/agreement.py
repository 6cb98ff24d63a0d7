"""How far a model's single runs bear out the answers of their mean."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from w2v_cli.model.model import Model, Term
from w2v_cli.model.neighbours import Query, Ranking, best_rows, by_cosine, rank_outliers
from w2v_cli.model.ranking import batches
from w2v_cli.model.scanning import Among


class Support(NamedTuple):
    agreement: float
    """The share of the runs that have the word among their own best."""
    low: float | None
    high: float | None
    """Its least and greatest score in the runs that trained it and the query; None if none did."""


def support(
    model: Model,
    queries: Sequence[Query],
    rankings: Sequence[Ranking],
    top: int | None,
    only: Sequence[int] | None = None,
    among: Among = None,
) -> Iterator[list[Support]]:
    """For each word of the rankings that `rank` gave by cosine, with the same other arguments."""
    runs = model.each_run
    for batch in batches(range(len(queries)), len(model.words)):
        rows = [[model.row(Term(word)) for word, _ in rankings[number]] for number in batch]
        votes = [np.zeros(len(each), int) for each in rows]
        seen = [np.full((len(runs), len(each)), np.nan) for each in rows]
        asked = [queries[number] for number in batch]
        for which, run in enumerate(runs):
            whole = by_cosine(run, asked)
            for n, scores in enumerate(whole if only is None else by_cosine(run, asked, only)):
                if not all(map(run.has_vector, asked[n].plus + asked[n].minus)):
                    continue
                places = rows[n] if only is None else [only.index(row) for row in rows[n]]
                trained = np.array([run.has_vector(row) for row in rows[n]], bool)
                seen[n][which, trained] = scores[places][trained]
                own = best_rows(run, asked[n], whole[n], top, among)
                votes[n] += np.isin(rows[n], own) & trained
        for counts, table in zip(votes, seen, strict=True):
            columns = zip(counts.tolist(), table.T.tolist(), strict=True)
            yield [_support(count, scores) for count, scores in columns]


def outlier_support(model: Model, rows: Sequence[int], top: int | None) -> dict[str, Support]:
    """Like `support`, for `rank_outliers`. Only a run that trained all the words can rank them."""
    runs = model.each_run
    whole = [rank_outliers(run, rows, None) for run in runs if all(map(run.has_vector, rows))]
    scores, firsts = [dict(each) for each in whole], [dict(each[:top]) for each in whole]
    absent = [np.nan] * (len(runs) - len(whole))
    return {
        word: _support(sum(word in each for each in firsts), [s[word] for s in scores] + absent)
        for word in map(model.word, rows)
    }


def _support(votes: int, scores: list[float]) -> Support:
    known = [score for score in scores if not np.isnan(score)]
    return Support(votes / len(scores), min(known, default=None), max(known, default=None))
