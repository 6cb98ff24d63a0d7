"""Principal components of a few words' vectors, for looking at."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, NamedTuple

import numpy as np

from w2v_cli.arrays import Floats
from w2v_cli.errors import DataError, OptionError
from w2v_cli.model.model import Model
from w2v_cli.model.queries import Query, rank
from w2v_cli.model.storage import Storage
from w2v_cli.options import Option, Options

log = logging.getLogger(__name__)

MAX_NEIGHBORS = 1_000_000
"""For all the named words together."""


@dataclass(frozen=True, kw_only=True)
class PcaOptions(Options):
    components: Annotated[int, Option("Axes: 2 or 3.", low=2, high=3)] = 2
    neighbors: Annotated[int, Option("Add this many nearest words of each WORD.", low=0)] = 0
    pairs: Annotated[bool, Option("Take the words two by two, and draw an arrow for each.")] = False
    frequent: Annotated[
        int, Option("With no WORD, take this many of the most frequent.", low=1)
    ] = 50
    unit: Annotated[bool, Option("Scale the vectors to length 1 first, as cosines do.")] = False
    origin: Annotated[bool, Option("Do not centre the words, and draw arrows from the origin.")] = (
        False
    )


class Projection(NamedTuple):
    words: list[str]
    points: Floats
    """words × components."""
    explained: Floats
    """Each component's share of the variance."""
    arrows: list[tuple[int, int]]
    """From and to, as positions in `words`."""
    groups: list[int]
    """For each word, the position of the word that it came as a neighbour of; or its own."""
    origin: bool = False
    """The words were not centred, so the point 0 is the zero vector."""


def project_words(model: Model, words: Sequence[str], options: PcaOptions) -> Projection:
    """The words in the order given, each once, and then their neighbours.

    A word with a zero vector is left out: its place among the others would mean nothing.
    """
    if options.pairs and (not words or len(words) % 2):
        raise OptionError("--pairs takes words two by two, as in: --pairs king queen man woman")
    if options.neighbors and not words:
        raise OptionError("--neighbors needs a word, as in: w2v pca king --neighbors 10")
    model = model.with_guesses(words)
    named = [model.row(word) for word in words]
    if words:
        drawn = _with_vectors(model, named)
    else:
        drawn = np.flatnonzero(model.storage.inverse_norms)[: options.frequent].tolist()
    _check_limits(model, len(drawn), options.neighbors)
    position = {row: number for number, row in enumerate(drawn)}
    groups = position | _neighbours(model, position, options.neighbors)
    rows = list(groups)
    _check_limits(model, len(rows))
    _check_enough(model, len(rows), options)
    vectors = model.unit(rows) if options.unit else model.take(rows)
    points, explained = principal_components(vectors, options.components, not options.origin)
    pairs = zip(named[::2], named[1::2], strict=True) if options.pairs else ()
    arrows = [(position[a], position[b]) for a, b in pairs if a in position and b in position]
    names = [model.word(row) for row in rows]
    return Projection(names, points, explained, arrows, [*groups.values()], options.origin)


def principal_components(
    vectors: Storage, components: int, centred: bool = True
) -> tuple[Floats, Floats]:
    """Each vector's coordinates on the axes of most variance, and each axis's share of it.

    The axes are the first eigenvectors of XᵀX, where X holds the centred vectors. An axis has no
    sign of its own, so the point farthest along each is made positive.
    """
    _ = vectors.inverse_norms  # computing these refuses a model that holds NaN
    table = vectors.compact()
    table -= table.mean(axis=0) * centred
    if table.shape[1] > len(table):  # with X = (QR)ᵀ, the square Rᵀ has the same distances
        table = np.transpose(np.linalg.qr(table.T, mode="r"))
    variances, axes = np.linalg.eigh(table.T @ table)  # in ascending order
    variances = np.maximum(variances[::-1], 0)
    points = table @ axes[:, ::-1][:, :components]
    points *= np.sign(points[np.abs(points).argmax(axis=0), range(components)])
    return points, variances[:components] / (variances.sum() or 1)


def _with_vectors(model: Model, rows: Sequence[int]) -> list[int]:
    """Each row once, and only if its vector is not zero."""
    distinct = dict.fromkeys(rows)
    if zero := [model.words[row] for row in distinct if not model.has_vector(row)]:
        log.warning(f"Left out, because their vectors are zero: {', '.join(zero)}.")
    return [row for row in distinct if model.has_vector(row)]


def _neighbours(model: Model, position: dict[int, int], count: int) -> dict[int, int]:
    """The new rows, each with the position of the first word that has it as a neighbour."""
    found: dict[int, int] = {}
    queries = [Query((row,)) for row in position] if count else []
    for number, ranking in enumerate(rank(model, queries, count)):
        for word, _ in ranking:
            if (row := model.vocabulary.index[word]) not in position and model.has_vector(row):
                found.setdefault(row, number)
    return found


def _check_limits(model: Model, words: int, neighbors: int = 0) -> None:
    if words > (most := model.storage.compact_limit()):
        raise DataError(
            f"With vectors of length {model.dim:,}, pca takes at most {most:,} words, not "
            f"{words:,}. Take fewer, or shorten sparse vectors with --svd."
        )
    if words * min(neighbors, len(model.words)) > MAX_NEIGHBORS:
        raise OptionError(
            f"--neighbors {neighbors} for {words:,} words is over the limit of "
            f"{MAX_NEIGHBORS:,} neighbours in all."
        )


def _check_enough(model: Model, words: int, options: PcaOptions) -> None:
    components = options.components
    least = components if options.origin else components + 1  # centring uses up one dimension
    if words < least:
        raise DataError(
            f"{components} components need at least {least} different words, and there "
            f"{'is' if words == 1 else 'are'} {words}. Name more, or add --neighbors 10."
        )
    if model.dim < components:
        raise DataError(f"These vectors have length {model.dim}: too short for {components} axes.")
