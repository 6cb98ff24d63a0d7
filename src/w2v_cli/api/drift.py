"""`drift` and `trajectory`: how words moved between models."""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Annotated, Unpack

import numpy as np

from w2v_cli.analysis.drift import Measure, Periods
from w2v_cli.analysis.histories import (
    Change,
    JudgedChange,
    JudgedStage,
    Stage,
    follow,
    judge_changes,
    judge_stages,
    map_word,
    most_changed,
    place_on_axis,
)
from w2v_cli.api.answers import OnError, report
from w2v_cli.api.job import check_outputs, job
from w2v_cli.api.keywords import DriftKeywords
from w2v_cli.api.named import ModelsLike, opened, with_names
from w2v_cli.api.options import Plotting, Top
from w2v_cli.datasets.specs import Spec, SpecLike
from w2v_cli.errors import OptionError, UnknownWordError
from w2v_cli.options import Option, Options
from w2v_cli.plots.drift import MAX_MAPS, plot_changes, plot_paths, plot_positions
from w2v_cli.progress import OnProgress, ignore_progress
from w2v_cli.text.options import Encoding

__all__ = ["Change", "Stage", "drift", "trajectory"]
log = logging.getLogger(__name__)


@dataclass(frozen=True, kw_only=True)
class DriftOptions(Plotting):
    measure: Annotated[
        Measure | None,
        Option("Auto: procrustes, unless models are sparse or differ in dimension.", none="auto"),
    ] = None
    min_count: Annotated[
        int, Option("Leave out words seen fewer times than this in any model.", low=0)
    ] = 20
    neighbors: Annotated[
        int | None,
        Option("Neighbours to list. Auto: 3, or 8 with --word.", low=0, high=100, none="auto"),
    ] = None
    encoding: Encoding = "utf-8"


@dataclass(frozen=True, kw_only=True)
class _Listed(Options):
    top: Top = 10


@job("drift", DriftOptions, _Listed, shell_keys="models word toward format")
def drift(
    models: ModelsLike,
    top: int | None = 10,
    *,
    progress: OnProgress | None = None,
    **options: Unpack[DriftKeywords],
) -> list[Change] | list[JudgedChange]:
    """The words that changed most from the first model to the last.

    The rows are named tuples with the columns of `w2v drift`. Models of several runs add `p_value`.
    """
    settings, top = DriftOptions.pick(options), _Listed(top=top).top
    periods = _periods(models, settings)
    if not periods.compared.size:
        raise periods.too_rare()
    changes = periods.change(
        0, len(periods.models) - 1, periods.compared, progress or ignore_progress
    )
    log.info(
        f"Compared {len(changes):,} of {periods.shared.shape[1]:,} shared words "
        f"(--min-count {settings.min_count}, --measure {periods.measure}). "
        f"The median change is {np.median(changes):.4f}."
    )
    neighbors = 3 if settings.neighbors is None else settings.neighbors
    ranking = most_changed(periods, changes, top, neighbors)
    if settings.picture:
        plot_changes(periods, changes, len(ranking), settings.picture)
    return judge_changes(periods, changes, ranking) if periods.is_judged else ranking


@job("drift", DriftOptions, shell_keys="")
def trajectory(
    models: ModelsLike,
    word: str | Sequence[str] = (),
    *,
    toward: SpecLike | None = None,
    on_error: OnError | None = None,
    **options: Unpack[DriftKeywords],
) -> list[Stage] | list[JudgedStage]:
    """A row for each word in each model, as `w2v drift --word` gives. The options are `drift`'s.

    `toward` holds two lists, the ends of an axis, and perhaps the `words` to follow.
    `on_error` is told of each word that no model knows. Without it, the first one raises.
    """
    settings = DriftOptions.pick(options)
    spec = None if toward is None else Spec.read(toward)
    poles = spec.poles() if spec else None
    words = [word] if isinstance(word, str) else list(word) or (spec.words("words") if spec else [])
    if not words:
        raise OptionError("Name a word to follow with --word, or list `words` in the spec.")
    if settings.plot and len(words) > MAX_MAPS:
        raise OptionError(f"--plot draws at most {MAX_MAPS} words, not {len(words)}.")
    periods = _periods(models, settings, toward, chain(words, *(poles or {}).values()))
    neighbors = 8 if settings.neighbors is None else settings.neighbors
    histories = []
    for each in dict.fromkeys(words):
        try:
            histories.append(follow(periods, each, neighbors))
        except UnknownWordError as error:
            report(error, on_error)
    if not histories:
        return []
    if poles:
        place_on_axis(periods, histories, poles)
        log.info("Positions run from −1, toward {1!r}, to +1, toward {0!r}.".format(*poles))
        if settings.picture:
            plot_positions(histories, poles, settings.picture)
    elif settings.picture:
        names = [period.name for period in periods.named]
        plot_paths([map_word(periods, stages) for stages in histories], names, settings.picture)
    if periods.is_judged:
        return [stage for stages in histories for stage in judge_stages(periods, stages)]
    return [stage for stages in histories for stage in stages]


def _periods(
    models: ModelsLike,
    settings: DriftOptions,
    spec: SpecLike | None = None,
    asked: Iterable[str] = (),
) -> Periods:
    given = with_names(models)
    check_outputs([[model for _, model in given], spec], plot=settings.plot)
    words = list(asked)
    named = [period.with_guesses(words) for period in opened(given, settings.encoding)]
    if len(named) < 2:
        raise OptionError("Give two or more models, as in: w2v drift old.npz new.npz")
    return Periods(named, settings.measure, settings.min_count)
