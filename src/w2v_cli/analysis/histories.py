"""What `drift` reports: the words that moved most, and one word's way through the periods."""

import logging
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from w2v_cli.analysis.drift import Periods
from w2v_cli.analysis.groups import Estimate, Group, axis_position
from w2v_cli.analysis.pca import principal_components
from w2v_cli.analysis.word_lists import NamedModel, known_to_all
from w2v_cli.analysis.word_noise import WordNoise
from w2v_cli.arrays import Floats, Ints
from w2v_cli.errors import DataError, UnknownWordError
from w2v_cli.model.ranking import best
from w2v_cli.model.storage import Dense

log = logging.getLogger(__name__)


class Change(NamedTuple):
    """A word's change from the oldest period to the newest.

    A count is None where the model has none.
    """

    word: str
    change: float
    before: tuple[str, ...]
    after: tuple[str, ...]
    count_before: int | None
    count_after: int | None
    steps: tuple[float, ...]
    """The change from each period to the next."""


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


class JudgedChange(NamedTuple):
    """A `Change` between models of several runs."""

    word: str
    change: float
    before: tuple[str, ...]
    after: tuple[str, ...]
    count_before: int | None
    count_after: int | None
    steps: tuple[float, ...]
    p_value: float
    """How often chance alone gives such a word so large a change."""


class JudgedStage(NamedTuple):
    """A `Stage` in models of several runs."""

    word: str
    change: float | None
    neighbors: tuple[str, ...]
    model: str
    count: int | None  # type: ignore[assignment]  # the column hides tuple.count
    position: float | None
    low: float | None
    high: float | None
    p_value: float | None
    """That of `change`. The first period has none, and nor has a guessed word."""


class WordMap(NamedTuple):
    """A word's path among its neighbours, in two dimensions."""

    word: str
    path: dict[int, Floats]
    """The word's point in each period that has it."""
    neighbors: dict[str, tuple[int, Floats]]
    """For each neighbour, the last period in which it was one, and its point in that period."""


def most_changed(
    periods: Periods, changes: Floats, top: int | None, neighbors: int
) -> list[Change]:
    """`changes` has a value for each of `periods.compared`."""
    order = best(changes, top)
    rows, last = periods.compared[:, order], len(periods.models) - 1
    steps = [periods.change(old, old + 1, rows) for old in range(last)] if last > 1 else []
    before, after = (_neighbor_words(periods, p, rows[p], neighbors) for p in (0, last))
    return [
        Change(
            word=periods.models[last].words[rows[last, n]],
            change=change,
            before=before[n],
            after=after[n],
            count_before=_count(periods.named[0], rows[0, n]),
            count_after=_count(periods.named[last], rows[last, n]),
            steps=tuple(float(step[n]) for step in steps) or (change,),
        )
        for n, change in enumerate(changes[order].tolist())
    ]


def judge_changes(periods: Periods, changes: Floats, ranking: list[Change]) -> list[JudgedChange]:
    """The ranking that `most_changed` made of the `changes`, with p-values."""
    p_values = periods.p_values(0, len(periods.models) - 1, periods.compared, changes)
    log.info(
        f"{(p_values < 0.05).sum():,} words have a p-value below 0.05, "
        f"and chance alone would give about {len(p_values) / 20:,.0f}."
    )
    listed = p_values[best(changes, len(ranking))].tolist()
    return [JudgedChange(*row, p_value) for row, p_value in zip(ranking, listed, strict=True)]


def judge_stages(periods: Periods, stages: Sequence[Stage]) -> list[JudgedStage]:
    found = _rows_of(periods, stages[0].word)
    rows = np.array([[found.get(period, 0)] for period in range(len(stages))])
    first, judged = min(found), []
    for period, stage in enumerate(stages):
        p_value = None
        if period > first and stage.count and stages[first].count:
            p_value = float(periods.p_values(first, period, rows, np.array([stage.change]))[0])
        judged.append(JudgedStage(*stage, p_value))
    return judged


def follow(periods: Periods, word: str, neighbors: int) -> list[Stage]:
    """The word in every period."""
    found = _rows_of(periods, word)
    rows = np.array([[found.get(period, 0)] for period in range(len(periods.named))])
    stages = []
    for period, named in enumerate(periods.named):
        if period not in found:
            log.warning(f"{word!r} is not in {named.name}.")
            stages.append(Stage(word, None, (), named.name))
            continue
        count = _count(named, found[period])
        if count and count < periods.min_count:
            log.warning(f"{word!r} occurs only {count} times in {named.name}, so expect noise.")
        change = float(periods.change(min(found), period, rows)[0])
        (nearest,) = _neighbor_words(periods, period, rows[period], neighbors)
        stages.append(Stage(word, change, nearest, named.name, count))
    return stages


def place_on_axis(
    periods: Periods, histories: Sequence[list[Stage]], poles: Mapping[str, Sequence[str]]
) -> None:
    """Give each stage its position from the second pole (−1) to the first (+1).

    Its interval covers the choice of the poles' words, and the noise of the word's own vector.
    """
    poles = known_to_all(periods.named, poles)
    for period, named in enumerate(periods.named):
        random = np.random.default_rng(0)
        a, b = (Group.of(named.model, rows, random) for rows in named.find_groups(poles))
        found = [named.find(stages[period].word) for stages in histories]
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
    latest = {other: period for period, stage in enumerate(stages) for other in stage.neighbors}
    others = [(period, periods.models[period].row(other)) for other, period in latest.items()]
    points = np.vstack([periods.coordinates(p, [row]) for p, row in [*path.items(), *others]])
    if min(points.shape) < 2:
        raise DataError(f"{word!r} has too few periods, neighbours or dimensions to draw a path.")
    flat, _ = principal_components(Dense(points), 2)
    flat[:, 0] *= -1 if flat[0, 0] > 0 else 1  # time runs from left to right
    placed = zip(latest.values(), flat[len(path) :], strict=True)
    return WordMap(
        word, dict(zip(path, flat, strict=False)), dict(zip(latest, placed, strict=True))
    )


def _rows_of(periods: Periods, word: str) -> dict[int, int]:
    """The word's row in each period that has it."""
    rows = {
        p: row for p, named in enumerate(periods.named) if (row := named.find(word)) is not None
    }
    if not rows:
        periods.models[-1].row(word)  # raises, with close spellings, unless its vector is zero
        raise UnknownWordError(f"{word!r} has no vector but zero in any model.")
    return rows


def _neighbor_words(periods: Periods, period: int, rows: Ints, top: int) -> list[tuple[str, ...]]:
    words = periods.models[period].words
    return [tuple(words[row] for row in found) for found in periods.neighbors(period, rows, top)]


def _count(named: NamedModel, row: int) -> int | None:
    return named.model.count(row) or None
