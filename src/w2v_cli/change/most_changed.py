"""The words that moved most from the first period to the last."""

from typing import NamedTuple

from w2v_cli.base.arrays import Floats
from w2v_cli.base.messages import log
from w2v_cli.change.periods import Periods
from w2v_cli.model.ranking import best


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


def most_changed(
    periods: Periods, changes: Floats, top: int | None, neighbors: int
) -> list[Change]:
    """`changes` has a value for each of `periods.compared`."""
    order = best(changes, top)
    rows, last = periods.compared[:, order], len(periods.models) - 1
    steps = [periods.change(old, old + 1, rows) for old in range(last)] if last > 1 else []
    before, after = (periods.neighbor_words(p, rows[p], neighbors) for p in (0, last))
    return [
        Change(
            word=periods.models[last].words[rows[last, n]],
            change=change,
            before=before[n],
            after=after[n],
            count_before=periods.named[0].model.count(rows[0, n]) or None,
            count_after=periods.named[last].model.count(rows[last, n]) or None,
            steps=tuple(float(step[n]) for step in steps),
        )
        for n, change in enumerate(changes[order].tolist())
    ]


def p_values_of_top(periods: Periods, changes: Floats, top: int) -> list[float]:
    """For each of the largest changes, how often chance alone gives such a word one as large."""
    p_values = periods.p_values(0, len(periods.models) - 1, periods.compared, changes)
    log.info(
        f"{(p_values < 0.05).sum():,} words have a p-value below 0.05, "
        f"and chance alone would give about {len(p_values) / 20:,.0f}."
    )
    listed: list[float] = p_values[best(changes, top)].tolist()
    return listed
