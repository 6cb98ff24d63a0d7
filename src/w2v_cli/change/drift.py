"""`drift` and `trajectory`: how words moved between models."""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Annotated, Any

import numpy as np

from w2v_cli.base.errors import OptionError, UnknownWordError
from w2v_cli.base.messages import example, flag, log
from w2v_cli.base.options import Option
from w2v_cli.change.most_changed import Change, changes_with_p_values, most_changed
from w2v_cli.change.periods import Measure, Periods, with_own_counts
from w2v_cli.change.plot import MAX_MAPS, plot_changes, plot_paths, plot_positions
from w2v_cli.change.trajectories import (
    Stage,
    follow,
    map_word,
    place_on_axis,
    stages_with_p_values,
)
from w2v_cli.jobs.inputs import ModelsLike, opened, with_names
from w2v_cli.jobs.job import check_outputs, job
from w2v_cli.jobs.options import Plotting, Top
from w2v_cli.jobs.results import OnError, Rows, report, with_name
from w2v_cli.model.word_lists import guessing
from w2v_cli.reading.specs import Spec, SpecLike
from w2v_cli.reading.text.options import Encoding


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


class RankingOptions(DriftOptions):
    top: Top = 10


@job(RankingOptions)
def drift(
    models: ModelsLike,
    top: int | None = 10,
    **options: Any,
) -> Rows[Change]:
    """The words that changed most from the first model to the last.

    The rows are named tuples with the columns of `w2v drift`. Models of several runs add `p_value`.
    """
    settings = RankingOptions.pick(options, top=top)
    periods = _periods(models, settings)
    if not periods.compared.size:
        raise periods.too_rare()
    changes = periods.change(0, len(periods.models) - 1, periods.compared)
    log.info(
        f"Compared {len(changes):,} of {periods.shared.shape[1]:,} shared words "
        f"({flag.min_count(settings.min_count)}, {flag.measure(periods.measure)}). The median "
        f"change is {np.median(changes):.4f}."
    )
    neighbors = 3 if settings.neighbors is None else settings.neighbors
    ranking = most_changed(periods, changes, settings.top, neighbors)
    if settings.picture:
        plot_changes(periods, changes, len(ranking), settings.picture)
    if periods.has_p_values:
        ranking = list(changes_with_p_values(periods, changes, ranking))
    return Rows(with_name(row, periods.models[-1]) for row in ranking)


@job(DriftOptions)
def trajectory(
    models: ModelsLike,
    word: str | Sequence[str] = (),
    *,
    toward: SpecLike | None = None,
    on_error: OnError | None = None,
    **options: Any,
) -> Rows[Stage]:
    """A row for each word in each model, as `w2v drift --word` gives. The options are `drift`'s.

    `toward` holds two lists, the ends of an axis, and perhaps the `words` to follow.
    `on_error` is told of each word that no model knows. Without it, the first one raises.
    """
    settings = DriftOptions.pick(options)
    spec = None if toward is None else Spec.read(toward)
    poles = spec.poles() if spec else None
    words = [word] if isinstance(word, str) else list(word) or (spec.words("words") if spec else [])
    if not words:
        raise OptionError(f"Name a word to follow with {flag.word}, or list `words` in the spec.")
    if settings.plot and len(words) > MAX_MAPS:
        raise OptionError(f"{flag.plot} draws at most {MAX_MAPS} words, not {len(words)}.")
    periods = _periods(models, settings, toward, chain(words, *(poles or {}).values()))
    neighbors = 8 if settings.neighbors is None else settings.neighbors
    histories = []
    for each in dict.fromkeys(words):
        try:
            histories.append(follow(periods, each, neighbors))
        except UnknownWordError as error:
            report(error, on_error)
    if not histories:
        return Rows()
    newest = periods.models[-1]

    def label(word: str) -> str:
        """Never marked as a guess, since an item that the newest lacks may be an earlier one's."""
        return newest.name_of(word) or word

    if poles:
        place_on_axis(periods, histories, poles)
        log.info("Positions run from −1, toward {1!r}, to +1, toward {0!r}.".format(*poles))
        if settings.picture:
            plot_positions(histories, poles, label, settings.picture)
    elif settings.picture:
        names = [period.name for period in periods.named]
        maps = [map_word(periods, stages) for stages in histories]
        plot_paths(maps, names, label, settings.picture)
    if periods.has_p_values:
        histories = [stages_with_p_values(periods, stages) for stages in histories]
    return Rows(with_name(stage, newest) for stage in chain.from_iterable(histories))


def _periods(
    models: ModelsLike,
    settings: DriftOptions,
    spec: SpecLike | None = None,
    asked: Iterable[str] = (),
) -> Periods:
    given = with_names(models)
    check_outputs([[model for _, model in given], spec], plot=settings.plot)
    named = guessing(list(map(with_own_counts, opened(given, settings.encoding))), list(asked))
    if len(named) < 2:
        raise OptionError(f"Give two or more models{example('w2v drift old.npz new.npz')}")
    return Periods(named, settings.measure, settings.min_count)
