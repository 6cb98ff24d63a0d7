"""`drift` and `trajectory`: how words moved between models."""

from collections.abc import Iterable
from itertools import chain
from typing import Annotated, TypeAlias

import numpy as np

from w2v_cli.base.arrays import Floats, Ints
from w2v_cli.base.errors import OptionError, UnknownWordError
from w2v_cli.base.messages import example, flag, log
from w2v_cli.base.options import Option, word_list
from w2v_cli.change.periods import Measure, Periods, with_own_counts
from w2v_cli.change.plot import MAX_MAPS, plot_changes, plot_paths, plot_positions
from w2v_cli.change.trajectories import (
    Stage,
    follow,
    map_word,
    p_values_of,
    place_on_axis,
)
from w2v_cli.jobs.chosen_words import words_of
from w2v_cli.jobs.inputs import ModelsLike, labelled, opened
from w2v_cli.jobs.job import check_outputs, job
from w2v_cli.jobs.options import Plotting, Top
from w2v_cli.jobs.results import Listing, OnError, report
from w2v_cli.model.ranking import best
from w2v_cli.model.word_lists import NamedModel, guessing
from w2v_cli.reading.specs import Spec, SpecLike
from w2v_cli.reading.text.options import Encoding

Followed: TypeAlias = Annotated[
    tuple[str, ...], word_list("Follow these words through the models.")
]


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


@job
def drift(models: ModelsLike, top: Top = 10, *, settings: DriftOptions) -> Listing:
    """The words that changed most from the first model to the last.

    The rows are named tuples with the columns of `w2v drift`. Models of several runs add `p_value`.
    """
    periods = Periods(_opened(models, settings), settings.measure, settings.min_count)
    if not periods.compared.size:
        raise periods.too_rare()
    changes = periods.change(0, len(periods.models) - 1, periods.compared)
    log.info(
        f"Compared {len(changes):,} of {periods.shared.shape[1]:,} shared words "
        f"({flag.min_count(settings.min_count)}, {flag.measure(periods.measure)}). The median "
        f"change is {np.median(changes):.4f}."
    )
    order = best(changes, top)
    if settings.picture:
        plot_changes(periods, changes, len(order), settings.picture)
    neighbors = 3 if settings.neighbors is None else settings.neighbors
    listing = _most_changed(periods, periods.compared[:, order], changes[order], neighbors)
    if periods.has_p_values:
        p_values = periods.p_values(0, len(periods.models) - 1, periods.compared, changes)
        log.info(
            f"{(p_values < 0.05).sum():,} words have a p-value below 0.05, "
            f"and chance alone would give about {len(p_values) / 20:,.0f}."
        )
        listing = listing.with_columns(["p_value"], zip(p_values[order].tolist()))
    return listing.with_item_names(periods.models[-1])


def _most_changed(periods: Periods, rows: Ints, changes: Floats, neighbors: int) -> Listing:
    """A count is None where the model has none. `steps` is from each period to the next."""
    first, *_, newest = periods.models
    last = len(periods.models) - 1
    columns: dict[str, Iterable[object]] = {
        "word": map(newest.word, rows[last]),
        "change": changes.tolist(),
        "before": periods.neighbor_words(0, rows[0], neighbors),
        "after": periods.neighbor_words(last, rows[last], neighbors),
        "count_before": [first.count(row) or None for row in rows[0]],
        "count_after": [newest.count(row) or None for row in rows[last]],
    }
    if last > 1:
        steps = (periods.change(old, old + 1, rows).tolist() for old in range(last))
        columns["steps"] = zip(*steps, strict=True)
    return Listing([*columns], zip(*columns.values(), strict=True))


@job
def trajectory(
    models: ModelsLike,
    word: Followed = (),
    *,
    toward: SpecLike | None = None,
    on_error: OnError | None = None,
    settings: DriftOptions,
) -> Listing:
    """A row for each word in each model, as `w2v drift --word` gives. The options are `drift`'s.

    `toward` holds two lists, the ends of an axis, and perhaps the `words` to follow.
    `on_error` is told of each word that no model knows. Without it, the first one raises.
    """
    spec = None if toward is None else Spec.read(toward)
    poles = spec.poles() if spec else None
    if not (word or (spec and spec.words("words"))):
        raise OptionError(f"Name a word to follow with {flag.word}, or list `words` in the spec.")
    named = _opened(models, settings, [toward, word])
    words = words_of(word, settings.encoding, *(each.model for each in named))
    words = words or (spec.words("words") if spec else [])
    if settings.plot and len(words) > MAX_MAPS:
        raise OptionError(f"{flag.plot} draws at most {MAX_MAPS} words, not {len(words)}.")
    named = guessing(named, list(chain(words, *(poles or {}).values())))
    periods = Periods(named, settings.measure, settings.min_count)
    neighbors = 8 if settings.neighbors is None else settings.neighbors
    histories = []
    for each in dict.fromkeys(words):
        try:
            histories.append(follow(periods, each, neighbors))
        except UnknownWordError as error:
            report(error, on_error)
    newest = periods.models[-1]

    def label(word: str) -> str:
        """Never marked as a guess, since an item that the newest lacks may be an earlier one's."""
        return newest.name_of(word) or word

    if histories and poles:
        place_on_axis(periods, histories, poles)
        log.info("Positions run from −1, toward {1!r}, to +1, toward {0!r}.".format(*poles))
        if settings.picture:
            plot_positions(histories, poles, label, settings.picture)
    elif histories and settings.picture:
        names = [period.name for period in periods.named]
        maps = [map_word(periods, stages) for stages in histories]
        plot_paths(maps, names, label, settings.picture)
    listing = Listing(Stage._fields, list(chain(*histories)))
    if periods.has_p_values:
        p_values = (p for stages in histories for p in p_values_of(periods, stages))
        listing = listing.with_columns(["p_value"], zip(p_values))
    listing = listing if poles else listing.without("position", "low", "high")
    return listing.with_item_names(newest)


def _opened(models: ModelsLike, settings: DriftOptions, lists: object = None) -> list[NamedModel]:
    given = labelled(models)
    check_outputs([[model for _, model in given], lists], plot=settings.plot)
    named = list(map(with_own_counts, opened(given, settings.encoding)))
    if len(named) < 2:
        raise OptionError(f"Give two or more models{example('w2v drift old.npz new.npz')}")
    return named
