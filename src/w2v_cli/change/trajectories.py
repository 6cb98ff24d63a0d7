"""One word's way through the periods."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from w2v_cli.base.arrays import Floats
from w2v_cli.base.errors import DataError, UnknownWordError
from w2v_cli.base.messages import flag, log, some_of
from w2v_cli.change.periods import Periods
from w2v_cli.model.model import Model, Term
from w2v_cli.model.word_lists import known_to_all
from w2v_cli.statistics.noise import WordNoise
from w2v_cli.statistics.pca import principal_components
from w2v_cli.statistics.word_groups import Estimate, Group, axis_position


class Stage(NamedTuple):
    """A word in one period. If the period lacks the word, its measures are None or empty."""

    word: str
    change: float | None
    """Since the first period that has the word."""
    neighbors: tuple[str, ...]
    model: str
    count: int | None = None  # type: ignore[assignment]  # the column hides tuple.count
    position: float | None = None
    low: float | None = None
    high: float | None = None


class WordMap(NamedTuple):
    """A word's path among its neighbours, in two dimensions."""

    word: str
    path: dict[int, Floats]
    """The word's point in each period that has it."""
    neighbors: dict[str, dict[int, Floats]]
    """Each neighbour's point in each period in which it is one."""


def p_values_of(periods: Periods, stages: Sequence[Stage]) -> Iterator[float | None]:
    """The first period has none, and nor has a guessed word."""
    found = _rows_of(periods, stages[0].word)
    rows = np.array([[found.get(period, 0)] for period in range(len(stages))])
    first = min(found)
    for period, stage in enumerate(stages):
        if period > first and stage.count and stages[first].count:
            yield float(periods.p_values(first, period, rows, np.array([stage.change]))[0])
        else:
            yield None


def follow(periods: Periods, word: str, neighbors: int) -> list[Stage]:
    """The word in every period."""
    found = _rows_of(periods, word)
    rows = np.array([[found.get(period, 0)] for period in range(len(periods.named))])
    stages = []
    for period, named in enumerate(periods.named):
        if period not in found:
            stages.append(Stage(word, None, (), named.name))
            continue
        count = named.model.count(found[period]) or None
        change = float(periods.change(min(found), period, rows)[0])
        (nearest,) = periods.neighbor_words(period, rows[period], neighbors)
        stages.append(Stage(word, change, nearest, named.name, count))
    _warn_of_gaps(periods, stages)
    return stages


def _warn_of_gaps(periods: Periods, stages: Sequence[Stage]) -> None:
    """In one line, however many periods there are."""
    word, min_count, gaps = stages[0].word, periods.min_count, []
    if absent := [p for p, s in zip(periods.named, stages, strict=True) if s.change is None]:
        inherited = any(period.find(word) is not None for period in absent)
        unless = f", except as inherited through {flag.init}" if inherited else ""
        gaps.append(f"is not in {some_of([period.name for period in absent])}{unless}")
    if rare := [f"{s.count} times in {s.model}" for s in stages if 0 < (s.count or 0) < min_count]:
        gaps.append(f"occurs only {some_of(rare)}, so expect noise")
    if gaps:
        log.warning(f"{word!r} {'; and '.join(gaps)}.")


def place_on_axis(
    periods: Periods, histories: Sequence[list[Stage]], poles: Mapping[str, Sequence[str]]
) -> None:
    """Give each stage its position from the second pole (−1) to the first (+1).

    Its interval covers the choice of the poles' words, and the noise of the word's own vector.
    """
    poles = known_to_all(periods.named, poles)
    followed = [_rows_of(periods, stages[0].word) for stages in histories]
    for period, named in enumerate(periods.named):
        random = np.random.default_rng(0)
        a, b = (Group.of(named.model, rows, random) for rows in named.find_groups(poles))
        found = [rows.get(period) for rows in followed]
        noise = WordNoise.of(named, axis_position, a, b, [row for row in found if row is not None])
        for stages, row in zip(histories, found, strict=True):
            if row is not None:
                estimate = Estimate.of(axis_position([row], a, b)[0])
                position, low, high = noise.widen(estimate, row, bound=1)
                stages[period] = stages[period]._replace(position=position, low=low, high=high)


def map_word(periods: Periods, stages: Sequence[Stage]) -> WordMap:
    """Project the word of each period, and its neighbours, on their first two components."""
    word = stages[0].word
    path = _rows_of(periods, word)
    pairs = [(period, other) for period, stage in enumerate(stages) for other in stage.neighbors]
    others = [(period, periods.models[period].row(Term(other))) for period, other in pairs]
    points = np.vstack([periods.coordinates(p, [row]) for p, row in [*path.items(), *others]])
    if min(points.shape) < 2:
        raise DataError(f"{word!r} has too few periods, neighbours or dimensions to draw a path.")
    flat, _ = principal_components(points, 2)
    flat[:, 0] *= -1 if flat[0, 0] > flat[len(path) - 1, 0] else 1  # time runs from left to right
    neighbors: dict[str, dict[int, Floats]] = {}
    for (period, other), point in zip(pairs, flat[len(path) :], strict=True):
        neighbors.setdefault(other, {})[period] = point
    return WordMap(word, dict(zip(path, flat, strict=False)), neighbors)


def _rows_of(periods: Periods, word: str) -> dict[int, int]:
    """The word's row in each period that has it."""
    known = {
        p: row for p, named in enumerate(periods.named) if (row := named.find(word)) is not None
    }
    if not known:
        periods.models[-1].row(word)  # raises, with close spellings, unless its vector is zero
        raise UnknownWordError(f"{word!r} has no vector but zero in any model.")
    rows = {p: row for p, row in known.items() if not _is_inherited(periods.models[p], row)}
    if not rows:
        raise UnknownWordError(f"{word!r} is in no period's text. It came from {flag.init}.")
    return rows


def _is_inherited(model: Model, row: int) -> bool:
    return model.own_counts is not None and not model.is_guess(row) and not model.own_counts[row]
