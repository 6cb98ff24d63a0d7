"""`compare`: how groups or periods use a word, after conText (Rodriguez et al. 2023)."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Annotated

import numpy as np

from w2v_cli.base.arrays import Floats, Ints
from w2v_cli.base.errors import DataError, OptionError
from w2v_cli.base.messages import example, flag, log
from w2v_cli.base.options import Needs, NotWith, Option, Options, word_list
from w2v_cli.base.threads import single_threaded
from w2v_cli.embedding.annotated import AnnotatedCorpus, read_annotated
from w2v_cli.jobs.chosen_words import words_of
from w2v_cli.jobs.inputs import CorpusLike, ModelLike, inputs_of, word_model
from w2v_cli.jobs.job import check_outputs, job
from w2v_cli.jobs.options import By, Plotting, Seed, Top
from w2v_cli.jobs.results import Cells, Listing, OnError, report
from w2v_cli.matching.passages import passage_columns
from w2v_cli.model.model import Model
from w2v_cli.reading.text.options import WholeTextForModel
from w2v_cli.reading.text.word_lists import listed_queries
from w2v_cli.uses.finding import find_uses
from w2v_cli.uses.grouped import GroupedUses, warn_of_small
from w2v_cli.uses.plot import MOST_LINES, MOST_PANELS, plot_closeness
from w2v_cli.uses.quoting import Width, check_quotable, quoted
from w2v_cli.uses.space import Space
from w2v_cli.uses.testing import GroupDifference, design_of, tested

_NEIGHBORS = ("word", "group", "neighbor", "score", "uses")
_CLOSENESS = ("word", "group", "to", "score", "low", "high", "uses")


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
        Needs("test", "to", "plot"),
    ] = None
    width: Annotated[Width, Needs("passages")] = 60
    seed: Seed = 1
    top: Annotated[Top, NotWith("to", "test")] = 10

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.word or not self.by:
            ending = example("w2v compare speeches.csv --word freedom --by party")
            raise OptionError(f"Name a word with {flag.word} and a column with {flag.by}{ending}")
        asked = [flag[n] for n in ("distinctive", "to", "passages", "test") if getattr(self, n)]
        if len(asked) > 1:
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

    With `to`, `(word, group, to, score, low, high, uses)` rows. With `test`, `(word, distance,
    p_value, uses, units)` rows. With `passages`, `(word, group, document, line, left, match,
    right)` rows. `on_error` is told of each word that the corpus lacks.
    """
    inputs, picture = inputs_of(corpus), plotting.picture
    check_outputs([model, inputs, text, settings], plot=plotting.plot)
    has_units = bool(settings.test or settings.to or picture)
    unit_column = settings.shuffle_by if has_units else None
    if settings.passages:
        check_quotable(inputs)
    opened = word_model(model, text.encoding)
    settings = replace(
        settings,
        word=tuple(listed_queries(settings.word, text.encoding)),
        to=tuple(words_of(settings.to, text.encoding, opened)),
    )
    if picture and (len(settings.word) > MOST_PANELS or len(settings.to) > MOST_LINES):
        raise OptionError(
            f"{flag.plot} draws at most {MOST_PANELS} words, each with {MOST_LINES} of {flag.to}."
        )
    guessing = opened.with_guesses(settings.to)
    to = {word: _row_with_vector(guessing, word) for word in settings.to}
    columns = dict.fromkeys(settings.control, flag.control)
    columns |= {unit_column: flag.shuffle_by} if unit_column else {}
    with read_annotated(opened, inputs, text, settings.by, columns) as read, single_threaded():
        design = design_of(read, unit_column, settings.control, settings.test)
        if has_units and not unit_column:
            read.warn_of_parts(f"Name the text's column with {flag.shuffle_by}.")
        space = Space(read)
        targets = dict(zip(to, space.unit_of(list(to.values()), guessing), strict=True))
        each_word = _each_word(read, space, design.units, settings, on_error)
        # Hundreds of words may be tested, so they are held only where they are needed again.
        words = list(each_word) if picture or settings.passages else each_word
        if picture and isinstance(words, list) and words:
            plot_closeness(words, targets, picture)
        if settings.test:
            tests = [tested(word, design, settings.seed) for word in words]
            if len(tests) > 1:
                log.info("Where the groups do not differ, one word in twenty still has p ≤ 0.05.")
            return Listing(GroupDifference._fields, tests)
        if settings.passages:
            return _passages(read, list(words), settings)
        if targets:
            return Listing(_CLOSENESS, [r for w in words for r in _closeness(w, targets)])
        return Listing(_NEIGHBORS, [r for w in words for r in _nearest(w, settings)])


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
            word = GroupedUses.of(space, find_uses(read, query, settings.seed), read.groups, units)
        except DataError as error:
            report(error, on_error)
            continue
        warn_of_small(query, read.groups, word.sizes)
        yield word


def _nearest(word: GroupedUses, settings: CompareOptions) -> Iterator[Cells]:
    if settings.distinctive and np.count_nonzero(word.sizes) < 2:
        log.warning(f"Only one group has {word.uses.query[:80]!r}, so nothing sets it apart.")
    for group, (name, uses) in enumerate(zip(word.groups.names, word.sizes.tolist(), strict=True)):
        for place, score in word.nearest(group, settings.top, settings.distinctive):
            yield word.uses.query, name, word.space.word(place), score, uses


def _closeness(word: GroupedUses, targets: dict[str, Floats]) -> Iterator[Cells]:
    table = word.closeness(np.array(list(targets.values())))
    for group, (name, uses) in enumerate(zip(word.groups.names, word.sizes.tolist(), strict=True)):
        for to, figures in zip(targets, table[:, group].tolist(), strict=True):
            known = (None if math.isnan(figure) else figure for figure in figures)
            yield word.uses.query, name, to, *known, uses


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
