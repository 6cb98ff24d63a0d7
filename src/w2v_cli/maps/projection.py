"""A few words' vectors in two or three dimensions, for looking at."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Literal, NamedTuple

import numpy as np

from w2v_cli.base.arrays import Floats
from w2v_cli.base.errors import DataError, OptionError
from w2v_cli.base.idle import idle
from w2v_cli.base.messages import example, flag, log
from w2v_cli.base.options import Needs, NotWith, Option, Options
from w2v_cli.jobs.chosen_words import frequent_rows, rows_with_vectors
from w2v_cli.model.matrices import compact_limit
from w2v_cli.model.model import Model
from w2v_cli.model.neighbours import Query, rank
from w2v_cli.reading.text.options import Encoding, Stopwords
from w2v_cli.statistics.pca import principal_components
from w2v_cli.statistics.tsne import MAX_POINTS, tsne_layout

MAX_NEIGHBORS = 1_000_000
"""For all the named words together."""


class PcaOptions(Options):
    method: Annotated[
        Literal["pca", "tsne"], Option("pca keeps directions; tsne keeps near words together.")
    ] = "pca"
    components: Annotated[int, Option("Axes: 2 or 3.", low=2, high=3)] = 2
    neighbors: Annotated[int, Option("Add this many nearest words of each WORD.", low=0)] = 0
    pairs: Annotated[bool, Option("Take the words two by two, and draw an arrow for each.")] = False
    frequent: Annotated[
        int,
        Option("With no WORD, take this many of the most frequent.", low=1),
        NotWith("color_by"),
    ] = 50
    stopwords: Stopwords = None
    unit: Annotated[
        bool, Option("Scale the vectors to length 1 first, as cosines do."), NotWith("method=tsne")
    ] = False
    origin: Annotated[bool, Option("Do not centre the words, and draw arrows from the origin.")] = (
        False
    )
    color_by: Annotated[
        str | None,
        Option("Colour documents by this column: their own, or that of --metadata.", metavar="COL"),
    ] = None
    metadata: Annotated[
        Path | None,
        Option("A table that names the documents in its column 'file' or 'id'.", metavar="TABLE"),
        Needs("color_by"),
    ] = None
    encoding: Encoding = "utf-8"


class Projection(NamedTuple):
    words: list[str]
    points: Floats
    """words × components."""
    explained: Floats
    """Each component's share of the variance. Empty for t-SNE, whose axes mean nothing."""
    arrows: list[tuple[int, int]]
    """From and to, as positions in `words`."""
    groups: list[int]
    """For each word, the position of the word that it came as a neighbour of; or its own."""
    origin: bool = False
    """The words were not centred, so the point 0 is the zero vector."""


def project_words(
    model: Model, words: Sequence[str], options: PcaOptions, stopped: frozenset[int] = frozenset()
) -> Projection:
    """The words in the order given, each once, and then their neighbours.

    A word with a zero vector is left out: its place among the others would mean nothing. So are
    the `stopped` rows, unless they were named.
    """
    if options.pairs and (not words or len(words) % 2):
        raise OptionError(
            f"{flag.pairs} takes words two by two{example('--pairs king queen man woman')}"
        )
    if options.neighbors and not words:
        raise OptionError(f"{flag.neighbors} needs a word{example('w2v pca king --neighbors 10')}")
    if options.method == "tsne" and options.origin:
        raise OptionError(
            f"A t-SNE map has no origin. Leave out {flag.origin} or {flag.method('tsne')}."
        )
    if options.method == "tsne" and options.pairs:
        log.warning("t-SNE does not keep directions, so parallel arrows show nothing.")
    if words:
        idle("frequent", *(() if options.neighbors else ["stopwords"]), when="when words are named")
    model = model.with_guesses(words)
    named = [model.row(word) for word in words]
    drawn = (
        rows_with_vectors(model, named)
        if words
        else frequent_rows(model, None if options.color_by else options.frequent, stopped)
    )
    _check_limits(model, len(drawn), options.neighbors)
    position = {row: number for number, row in enumerate(drawn)}
    groups = position | _neighbours(model, position, options.neighbors, stopped)
    rows = list(groups)
    _check_limits(model, len(rows))
    _check_count(model, len(rows), options)
    explained: Floats = np.empty(0)
    if options.method == "tsne":
        points = tsne_layout(model.take(rows), options.components)
    else:
        # A taught vector's length is its word's weight, which would put rare words at the edge.
        vectors = (
            model.unit(rows) if options.unit or model.lengths_are_weights else model.take(rows)
        )
        points, explained = principal_components(vectors, options.components, not options.origin)
    pairs = zip(named[::2], named[1::2], strict=True) if options.pairs else ()
    arrows = [(position[a], position[b]) for a, b in pairs if a in position and b in position]
    names = [model.word(row) for row in rows]
    return Projection(names, points, explained, arrows, [*groups.values()], options.origin)


def _neighbours(
    model: Model, position: dict[int, int], count: int, stopped: frozenset[int]
) -> dict[int, int]:
    """The new rows, each with the position of the first word that has it as a neighbour."""
    found: dict[int, int] = {}
    queries = [Query((row,)) for row in position] if count else []
    for number, ranking in enumerate(rank(model, queries, count + len(stopped))):
        rows = [row for word, _ in ranking if (row := model.vocabulary.index[word]) not in stopped]
        for row in rows[:count]:
            if row not in position and model.has_vector(row):
                found.setdefault(row, number)
    return found


def _check_limits(model: Model, words: int, neighbors: int = 0) -> None:
    if words > (most := compact_limit(model.storage.matrix)):
        raise DataError(
            f"With vectors of length {model.dim:,}, pca takes at most {most:,} words, not "
            f"{words:,}. Take fewer, or shorten sparse vectors with {flag.svd}."
        )
    if words * min(neighbors, len(model.words)) > MAX_NEIGHBORS:
        raise OptionError(
            f"{flag.neighbors(neighbors)} for {words:,} words is over the limit of "
            f"{MAX_NEIGHBORS:,} neighbours in all."
        )


def _check_count(model: Model, words: int, options: PcaOptions) -> None:
    components = options.components
    least = components if options.origin else components + 1  # centring uses up one dimension
    if words < least:
        raise DataError(
            f"{components} components need at least {least} different words, and there "
            f"{'is' if words == 1 else 'are'} {words}. Name more, or add {flag.neighbors(10)}."
        )
    if options.method == "tsne" and words > MAX_POINTS:
        raise OptionError(
            f"{flag.method('tsne')} takes at most {MAX_POINTS:,} words, not {words:,}."
        )
    if model.dim < components:
        raise DataError(f"These vectors have length {model.dim}: too short for {components} axes.")
