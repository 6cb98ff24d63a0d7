"""What the page of `explore` knows of its words: their neighbours, their vectors and their map."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from w2v_cli.base.arrays import Floats, Ints
from w2v_cli.base.errors import DataError
from w2v_cli.base.progress import Progress, report_progress
from w2v_cli.model.matrices import compact, unit_rows
from w2v_cli.model.model import Model
from w2v_cli.model.neighbours import Query, Ranking, rank
from w2v_cli.model.storage import stored
from w2v_cli.model.word_lists import NamedModel
from w2v_cli.reading.corpus.vocabulary import Vocabulary
from w2v_cli.statistics.kmeans import Clustering, cluster_vectors
from w2v_cli.statistics.tsne import tsne_layout

NEIGHBOURS = 10


class Neighbourhood(NamedTuple):
    """What one model says of each of the page's words."""

    name: str
    counts: Ints
    neighbours: Ints
    """words × NEIGHBOURS: places among the drawn words, and then −1."""
    scores: Floats
    runs: int
    votes: Ints
    """How many runs have that neighbour among their own ten nearest, in the whole model."""


class Atlas(NamedTuple):
    words: list[str]
    """The most frequent first."""
    drawn: int
    """The words after so many can be asked about, but are no answers and are not on the map."""
    neighbourhoods: list[Neighbourhood]
    vectors: Floats
    """The last model's, at length 1, and zero where it lacks a word."""
    mapped: Ints
    """The places of the drawn words that it has. The fields below have a row for each."""
    points: Floats
    clustering: Clustering


def make_atlas(models: Sequence[NamedModel], words: list[str], drawn: int) -> Atlas:
    places = {word: place for place, word in enumerate(words)}
    last = _part(models[-1].model, places)
    held = np.array([places[word] for word in last.words], np.intp)
    if len(mapped := held[held < drawn]) < 3:
        raise DataError(
            f"A map needs three words with vectors, and {models[-1].name} gives {len(mapped)}."
        )
    report_progress(Progress("Finding neighbours"))
    neighbourhoods = [_neighbourhood(named, places, drawn) for named in models]
    report_progress(Progress("Laying out the map"))
    units = compact(unit_rows(last.storage.matrix))
    vectors = np.zeros((len(words), units.shape[1]))
    vectors[held] = units
    matrix = last.storage.take(np.flatnonzero(held < drawn))
    points, clustering = tsne_layout(matrix), cluster_vectors(matrix)
    return Atlas(words, drawn, neighbourhoods, vectors, mapped, points, clustering)


def _part(model: Model, places: dict[str, int]) -> Model:
    """The model with only the page's words, in its own order, which breaks ties."""
    known = sorted(row for row in map(model.vocabulary.index.get, places) if row is not None)
    rows = [row for row in known if model.has_vector(row)]
    vocabulary = Vocabulary([model.words[row] for row in rows], model.vocabulary.counts[rows])
    return replace(model, vocabulary=vocabulary, storage=stored(model.storage.take(rows)))


def _neighbourhood(named: NamedModel, places: dict[str, int], drawn: int) -> Neighbourhood:
    whole, part, shape = named.model, _part(named.model, places), (len(places), NEIGHBOURS)
    neighbours, scores, votes = np.full(shape, -1), np.zeros(shape), np.zeros(shape, int)
    own, counts = np.array([places[word] for word in part.words], int), np.zeros(len(places), int)
    counts[own] = part.vocabulary.counts
    rankings = _rankings(part, part.words, among=np.flatnonzero(own < drawn))
    for place, ranking in zip(own, rankings, strict=True):
        neighbours[place, : len(ranking)] = [places[word] for word, _ in ranking]
        scores[place, : len(ranking)] = [score for _, score in ranking]
    for run in whole.each_run:
        for place, ranking, theirs in zip(own, rankings, _rankings(run, part.words), strict=True):
            nearest = dict(theirs)
            votes[place, : len(ranking)] += [word in nearest for word, _ in ranking]
    return Neighbourhood(named.name, counts, neighbours, scores, len(whole.each_run), votes)


def _rankings(model: Model, words: list[str], among: Ints | None = None) -> list[Ranking]:
    queries = [Query((model.vocabulary.index[word],)) for word in words]
    return list(rank(model, queries, NEIGHBOURS, among=among))
