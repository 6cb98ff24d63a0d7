"""How far a score might move, judged by its values in a model's single runs."""

import math
from collections.abc import Callable, Sequence
from typing import TypeAlias

import numpy as np

from w2v_cli.analysis.groups import Group
from w2v_cli.arrays import Floats
from w2v_cli.model.model import Model

Score: TypeAlias = Callable[[Sequence[int], Group, Group], Floats]


def is_resampled(model: Model) -> bool:
    """Whether its runs differ in their text, and not only in their seeds."""
    return model.runs is not None and bool(model.facts.options.get("bootstrap"))


def scores_by_run(score: Score, rows: Sequence[int], a: Group, b: Group) -> Floats:
    """runs × words; NaN where a run lacks the word. A group is the words that the run has."""
    runs = a.model.each_run
    scores = np.full((len(runs), len(rows)), np.nan)
    for number, run in enumerate(runs):
        groups = [[row for row in group.rows if run.has_vector(row)] for group in (a, b)]
        if all(groups):
            first, second = (Group(run, g, np.full((len(g), 1), 1 / len(g))) for g in groups)
            trained = [run.has_vector(row) for row in rows]
            scores[number, trained] = score(rows, first, second)[trained, 0]
    return scores


def run_margin(model: Model, values: Floats) -> float | None:
    """Half the 95% interval, by Student's t, of a value that each run gave. None without two.

    Averaging shrinks the noise of seeds. It cannot shrink that of the text, which resamples show.
    """
    if len(values := values[~np.isnan(values)]) < 2:
        return None
    from scipy.special import stdtrit

    margin = float(stdtrit(len(values) - 1, 0.975) * values.std(ddof=1))
    return margin if is_resampled(model) else margin / math.sqrt(len(values))
