"""Principal components of a few words' vectors, for looking at."""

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


@dataclass(frozen=True, kw_only=True)
class PcaOptions(Options):
    components: Annotated[int, Option("Axes: 2 or 3.", low=2, high=3)] = 2
    neighbors: Annotated[int, Option("Add this many nearest words of each WORD.", low=0)] = 0
    pairs: Annotated[bool, Option("Take the words two by two, and draw an arrow for each.")] = False
    frequent: Annotated[
        int, Option("With no WORD, take this many of the most frequent.", low=1)
    ] = 50
    unit: Annotated[bool, Option("Scale the vectors to length 1 first, as cosines do.")] = False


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


def project_words(model: Model, words: Sequence[str], options: PcaOptions) -> Projection:
    """The words in the order given, each once, and then their neighbours."""
    if options.pairs and (not words or len(words) % 2):
        raise OptionError("--pairs takes words two by two, as in: --pairs king queen man woman")
    if options.neighbors and not words:
        raise OptionError("--neighbors needs a word, as in: w2v pca king --neighbors 10")
    named = [model.row(word) for word in words] or range(min(options.frequent, len(model.words)))
    position = {row: number for number, row in enumerate(dict.fromkeys(named))}
    groups = position | _neighbours(model, position, options.neighbors)
    rows = list(groups)
    _check_size(model, len(rows), options.components)
    vectors = model.unit(rows) if options.unit else model.storage.take(rows)
    points, explained = principal_components(vectors, options.components)
    ends = [position[row] for row in named] if options.pairs else []
    arrows = list(zip(ends[::2], ends[1::2], strict=True))
    return Projection([model.words[r] for r in rows], points, explained, arrows, [*groups.values()])


def principal_components(vectors: Storage, components: int) -> tuple[Floats, Floats]:
    """Centre, decompose as U S Vᵀ and keep U S. Returns the points and the shares of variance.

    An axis has no sign of its own, so the point farthest along each is made positive.
    """
    _ = vectors.inverse_norms  # which refuses NaN
    table = vectors.compact()
    left, values, _ = np.linalg.svd(table - table.mean(axis=0), full_matrices=False)
    points = left[:, :components] * values[:components]
    points *= np.sign(points[np.abs(points).argmax(axis=0), range(components)])
    return points, values[:components] ** 2 / (np.sum(values**2) or 1)


def _neighbours(model: Model, position: dict[int, int], count: int) -> dict[int, int]:
    """The new rows, each with the position of the first word that has it as a neighbour."""
    found: dict[int, int] = {}
    queries = [Query((row,)) for row in position] if count else []
    for number, ranking in enumerate(rank(model, queries, count)):
        for word, _ in ranking:
            if (row := model.vocabulary.index[word]) not in position:
                found.setdefault(row, number)
    return found


def _check_size(model: Model, words: int, components: int) -> None:
    if words <= components:
        raise DataError(
            f"{components} components need at least {components + 1} different words, and there "
            f"{'is' if words == 1 else 'are'} {words}. Name more, or add --neighbors 10."
        )
    if model.dim < components:
        raise DataError(f"These vectors have length {model.dim}: too short for {components} axes.")
