"""What the page of `explore` knows: its words, their map, their neighbours and their changes."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from w2v_cli.analysis.chosen_words import frequent_rows
from w2v_cli.analysis.clusters import Clustering, cluster_vectors
from w2v_cli.analysis.drift import Periods
from w2v_cli.analysis.tsne import MAX_POINTS, tsne_layout
from w2v_cli.analysis.word_lists import NamedModel
from w2v_cli.arrays import Floats, Ints
from w2v_cli.corpus.vocabulary import Vocabulary
from w2v_cli.errors import DataError, OptionError
from w2v_cli.model.agreement import support
from w2v_cli.model.model import Model
from w2v_cli.model.queries import Query, rank
from w2v_cli.model.ranking import best
from w2v_cli.model.runs import Runs
from w2v_cli.progress import OnProgress, Progress

log = logging.getLogger(__name__)
NEIGHBOURS = 10
MAX_NUMBERS = 20_000_000
"""In the page's vectors. A browser holds each three times while it unpacks them."""
_USUAL_WORDS, _USUAL_NUMBERS, _USUAL_SPARSE_WORDS = 10_000, 1_500_000, 1000
_MOST_CHANGED, _LEAST_COUNT = 30, 20


class Neighbourhood(NamedTuple):
    """What one model says of each of the page's words."""

    name: str
    counts: Ints
    neighbours: Ints
    """words × NEIGHBOURS: places among the page's words, and then −1."""
    scores: Floats
    agreement: Floats | None


class Atlas(NamedTuple):
    words: list[str]
    """The most frequent first."""
    neighbourhoods: list[Neighbourhood]
    changes: list[tuple[int, float]]
    mapped: Ints
    """The places of the words that the last model has. The fields below have a row for each."""
    vectors: Floats
    """At length 1."""
    points: Floats
    clustering: Clustering


def choose_words(
    models: Sequence[Model], frequent: int | None, stopped: Sequence[frozenset[int]]
) -> list[str]:
    """Those with the greatest share of any model's text. Too many for a browser are refused."""
    storage = models[-1].storage
    usual = min(_USUAL_WORDS, _USUAL_NUMBERS // storage.dim)
    count = frequent or (usual if storage.has_short_rows else _USUAL_SPARSE_WORDS)
    shares: dict[str, float] = {}
    for model, passed_over in zip(models, stopped, strict=True):
        counts = model.vocabulary.estimated_counts()
        rows = frequent_rows(model, count, passed_over)
        for row, share in zip(rows, (counts[rows] / counts.sum()).tolist(), strict=True):
            shares[model.words[row]] = max(share, shares.get(model.words[row], 0))
    words = sorted(shares, key=lambda word: -shares[word])[:count]
    most = min(MAX_POINTS, storage.compact_limit())
    most = min(most, MAX_NUMBERS // storage.dim) if storage.has_short_rows else most
    if len(words) > most:
        raise OptionError(
            f"{len(words):,} of these vectors are more than a browser can hold. "
            f"Ask for fewer, with --frequent {most} or less."
        )
    return words


def make_atlas(models: Sequence[NamedModel], words: list[str], progress: OnProgress) -> Atlas:
    places = {word: place for place, word in enumerate(words)}
    parts = [_part(named.model, places) for named in models]
    if (drawn := len(parts[-1].words)) < 3:
        raise DataError(
            f"A map needs three words with vectors, and {models[-1].name} gives {drawn}."
        )
    progress(Progress("Finding neighbours"))
    neighbourhoods = [
        _neighbourhood(named.name, part, places) for named, part in zip(models, parts, strict=True)
    ]
    changes = _most_changed(models, places) if len(models) > 1 else []
    progress(Progress("Laying out the map"))
    storage, mapped = parts[-1].storage, np.array([places[word] for word in parts[-1].words])
    vectors, points = storage.unit().compact(), tsne_layout(storage)
    return Atlas(words, neighbourhoods, changes, mapped, vectors, points, cluster_vectors(storage))


def _part(model: Model, places: dict[str, int]) -> Model:
    """The model with only the page's words, in its own order, which breaks ties."""
    known = sorted(row for row in map(model.vocabulary.index.get, places) if row is not None)
    rows = [row for row in known if model.has_vector(row)]
    return replace(
        model,
        vocabulary=Vocabulary([model.words[row] for row in rows], model.vocabulary.counts[rows]),
        storage=model.storage.take(rows),
        runs=model.runs and Runs(model.runs.vectors[:, rows]),
    )


def _neighbourhood(name: str, model: Model, places: dict[str, int]) -> Neighbourhood:
    counts, shape = np.zeros(len(places), np.int64), (len(places), NEIGHBOURS)
    neighbours, scores, agreement = np.full(shape, -1), np.zeros(shape), np.zeros(shape)
    own = [places[word] for word in model.words]
    counts[own] = model.vocabulary.counts
    queries = [Query((row,)) for row in range(len(own))]
    rankings = list(rank(model, queries, NEIGHBOURS))
    for place, ranking in zip(own, rankings, strict=True):
        neighbours[place, : len(ranking)] = [places[word] for word, _ in ranking]
        scores[place, : len(ranking)] = [score for _, score in ranking]
    if model.runs:
        for place, votes in zip(own, support(model, queries, rankings, NEIGHBOURS), strict=True):
            agreement[place, : len(votes)] = [each.agreement for each in votes]
    return Neighbourhood(name, counts, neighbours, scores, agreement if model.runs else None)


def _most_changed(models: Sequence[NamedModel], places: dict[str, int]) -> list[tuple[int, float]]:
    """As `drift` ranks them, from the first model to the last."""
    # Runs serve only for p-values, which the page does not show and so should not warn of.
    plain = [NamedModel(each.name, replace(each.model, runs=None)) for each in models]
    periods, words = Periods(plain, None, _LEAST_COUNT), models[-1].model.words
    rows = periods.compared[:, [words[row] in places for row in periods.compared[-1].tolist()]]
    if not rows.size:
        log.warning(
            f"No word occurs {_LEAST_COUNT} times in every model, so no changes are listed."
        )
        return []
    changes = periods.change(0, len(models) - 1, rows)
    return [(places[words[rows[-1, n]]], float(changes[n])) for n in best(changes, _MOST_CHANGED)]
