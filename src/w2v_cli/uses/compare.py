"""`compare`: how groups or periods use a word, after conText (Rodriguez et al. 2023)."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import numpy as np

from w2v_cli.base.arrays import Floats, Ints
from w2v_cli.base.errors import DataError, OptionError
from w2v_cli.base.idle import idle, refuse
from w2v_cli.base.messages import example, flag, log
from w2v_cli.base.options import Needs, NotWith, Option, Options, word_list
from w2v_cli.base.threads import single_threaded
from w2v_cli.embedding.annotated import AnnotatedCorpus, read_annotated
from w2v_cli.jobs.chosen_words import words_of
from w2v_cli.jobs.inputs import CorpusLike, ModelLike, inputs_of, word_model
from w2v_cli.jobs.job import check_outputs, job
from w2v_cli.jobs.options import By, Plotting, Seed, Top
from w2v_cli.jobs.results import Cells, Listing, OnError, Rows, report
from w2v_cli.matching.passages import passage_columns
from w2v_cli.model.model import Model
from w2v_cli.reading.text.options import WholeTextForModel
from w2v_cli.reading.text.word_lists import listed_queries
from w2v_cli.uses.finding import WINDOW, find_uses
from w2v_cli.uses.grouped import GroupedUses, warn_of_small
from w2v_cli.uses.plot import MOST_LINES, MOST_PANELS, plot_rows
from w2v_cli.uses.quoting import Width, check_quotable, quoted
from w2v_cli.uses.space import Space, read_transform
from w2v_cli.uses.testing import GroupDifference, design_of, has_slope, tested

_QUANTILES = 5
_NEIGHBORS = ("word", "group", "neighbor", "score", "uses")
_CLOSENESS = ("word", "group", "to", "score", "low", "high", "uses", "cosine")


class CompareOptions(Options):
    word: Annotated[tuple[str, ...], word_list("Words, phrases, or patterns with *.")] = ()
    by: By = ()
    distinctive: Annotated[bool, Option("List the words that set each group apart.")] = False
    to: Annotated[tuple[str, ...], word_list("Give each group's closeness to these words.")] = ()
    passages: Annotated[bool, Option("Quote each group's most typical uses.")] = False
    test: Annotated[bool, Option("Test whether the groups differ.")] = False
    control: Annotated[
        tuple[str, ...], Option("In --test, allow for this column. May repeat.", metavar="COL")
    ] = ()
    shuffle_by: Annotated[
        str | None,
        Option("The independent unit, such as a speaker, if not the document.", metavar="COL"),
        NotWith("passages"),
    ] = None
    window: Annotated[int, Option("Words on each side of a use.", low=1, high=100)] = WINDOW
    transform: Annotated[
        Path | np.ndarray | None,
        Option("conText's matrix for these vectors, as .npy or a table.", metavar="FILE"),
    ] = None
    width: Annotated[Width, Needs("passages")] = 60
    seed: Seed = 1
    top: Annotated[Top, NotWith("to")] = 10

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.word or not self.by:
            ending = example("w2v compare speeches.csv --word freedom --by party")
            raise OptionError(f"Name a word with {flag.word} and a column with {flag.by}{ending}")
        asked = [flag[n] for n in ("distinctive", "to", "passages", "test") if getattr(self, n)]
        if asked == [flag.distinctive, flag.test]:
            refuse("control", when=f"with {flag.distinctive}")
        elif self.test:
            idle("top", when=f"with {flag.test}")
        if len(asked) > 1 and asked != [flag.distinctive, flag.test]:
            raise OptionError(f"{asked[0]} and {asked[1]} print different tables. Choose one.")
        if self.control and not self.test:
            raise OptionError(f"{flag.control} is a part of the test, so add {flag.test}.")
        for column in {*self.by} & {*self.control, self.shuffle_by}:
            raise OptionError(f"{column!r} makes the groups, so it leaves nothing to compare.")


@job
def compare(
    model: ModelLike,
    corpus: CorpusLike,
    *,
    on_error: OnError | None = None,
    settings: CompareOptions,
    text: WholeTextForModel,
    plotting: Plotting,
) -> Listing:
    """`(word, group, neighbor, score, uses)` rows, for the words nearest to each group's uses.

    With `distinctive` and `test`, each ends in `low`, `high` and `p_value`.
    With `to`, `(word, group, to, score, low, high, uses, cosine)` rows.
    With `test`, `(word, distance, p_value, uses, units, by)` rows.
    With `passages`, `(word, group, document, line, left, match, right)` rows.
    `on_error` is told of each word that the corpus lacks.
    """
    inputs, picture = inputs_of(corpus), plotting.picture
    check_outputs([model, inputs, text, settings], plot=plotting.plot)
    unit_column = None if settings.passages else settings.shuffle_by
    is_regression = settings.test and not settings.distinctive
    if settings.passages:
        check_quotable(inputs)
        refuse("plot", when=f"with {flag.passages}, which have no figures")
    opened = word_model(model, text.encoding)
    settings = replace(
        settings,
        word=tuple(listed_queries(settings.word, text.encoding)),
        to=tuple(words_of(settings.to, text.encoding, opened)),
    )
    if (
        picture
        and not is_regression
        and (len(settings.word) > MOST_PANELS or len(settings.to) > MOST_LINES)
    ):
        raise OptionError(
            f"{flag.plot} draws at most {MOST_PANELS} words, each with {MOST_LINES} of {flag.to}."
        )
    guessing = opened.with_guesses(settings.to)
    to = {word: _row_with_vector(guessing, word) for word in settings.to}
    given = settings.transform
    transform = None if given is None else read_transform(given, opened.dim, text.encoding)
    columns = dict.fromkeys(settings.control, flag.control)
    columns |= {unit_column: flag.shuffle_by} if unit_column else {}
    with read_annotated(opened, inputs, text, settings.by, columns) as read, single_threaded():
        groups = read.groups
        assert groups
        by = [*dict.fromkeys(settings.by)] if is_regression else []
        design = design_of(read, by, text.bin, unit_column, settings.control)
        if (settings.test or settings.to) and not unit_column:
            read.warn_of_parts(f"Name the text's column with {flag.shuffle_by}.")
        if has_slope(groups) and not text.bin:
            groups = groups.in_quantiles(_QUANTILES)
            if not is_regression:
                log.info(f"{groups.column!r} is a number, so it is cut in fifths. See {flag.bin}.")
        space = Space(read, settings.window, transform)
        words = _each_word(replace(read, groups=groups), space, design.units, settings, on_error)
        if settings.passages:
            return _passages(read, list(words), settings)
        heading: tuple[str, ...]
        rows: Iterable[Cells]
        if is_regression:
            heading = GroupDifference._fields
            rows = (r for w in words for r in tested(w, design, settings.seed))
        elif to:
            if transform is not None:
                log.info("The column cosine is conText's figure, and score is corrected for noise.")
            targets = dict(zip(to, space.unit_of(list(to.values()), guessing), strict=True))
            heading, rows = _CLOSENESS, (r for w in words for r in _closeness(w, targets))
        else:
            heading = (*_NEIGHBORS, "low", "high", "p_value") if settings.test else _NEIGHBORS
            rows = (r for w in words for r in _nearest(w, settings))
        table = Rows(heading, rows)
    if settings.test and len(settings.word) > 1:
        log.info("Where the groups do not differ, one word in twenty still has p ≤ 0.05.")
    if picture and table:
        plot_rows(table, groups, settings.distinctive, picture)
    return Listing(table.columns, table)


def _row_with_vector(model: Model, word: str) -> int:
    if not model.has_vector(row := model.row(word)):
        raise DataError(f"{word[:80]!r} has a zero vector, so nothing is close to it.")
    return row


def _each_word(
    read: AnnotatedCorpus,
    space: Space,
    units: Ints,
    settings: CompareOptions,
    on_error: OnError | None,
) -> Iterator[GroupedUses]:
    assert read.groups
    for query in dict.fromkeys(settings.word):
        try:
            word = GroupedUses.of(
                space, find_uses(read, query, settings.seed, settings.window), read.groups, units
            )
        except DataError as error:
            report(error, on_error)
            continue
        if not (settings.test and settings.by[1:]):
            warn_of_small(query, read.groups, word.sizes)
        yield word


def _nearest(word: GroupedUses, settings: CompareOptions) -> Iterator[Cells]:
    if settings.distinctive and np.count_nonzero(word.sizes) < 2:
        log.warning(f"Only one group has {word.uses.query[:80]!r}, so nothing sets it apart.")
        return
    judge = word.judge(settings.seed) if settings.test else lambda *_: ()
    for group, (name, uses) in enumerate(zip(word.groups.names, word.sizes.tolist(), strict=True)):
        for place, score in word.nearest(group, settings.top, settings.distinctive):
            yield (
                word.uses.query,
                name,
                word.space.word(place),
                score,
                uses,
                *judge(group, place, score),
            )


def _closeness(word: GroupedUses, targets: dict[str, Floats]) -> Iterator[Cells]:
    table = word.closeness(np.array(list(targets.values())))
    for group, (name, uses) in enumerate(zip(word.groups.names, word.sizes.tolist(), strict=True)):
        for to, figures in zip(targets, table[:, group].tolist(), strict=True):
            *known, plain = (None if math.isnan(figure) else figure for figure in figures)
            yield word.uses.query, name, to, *known, uses, plain


def _passages(
    read: AnnotatedCorpus, words: Sequence[GroupedUses], settings: CompareOptions
) -> Listing:
    wanted = [
        (
            word.uses,
            np.concatenate([word.typical(g, settings.top) for g in range(len(word.sizes))]),
        )
        for word in words
    ]
    rows = []
    for word, (uses, chosen), found in zip(
        words, wanted, quoted(read, wanted, settings.width), strict=True
    ):
        names = (word.groups.names[g] for g in word.groups.of_documents[uses.documents[chosen]])
        rows += [(uses.query, name, *p) for name, p in zip(names, found, strict=True)]
    return Listing(("word", "group", *passage_columns(read.text)), rows)
