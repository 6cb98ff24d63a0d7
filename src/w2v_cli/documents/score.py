"""`score`: each document's place on an axis that a few words make."""

import math
from collections.abc import Mapping
from typing import Annotated, NamedTuple

import numpy as np

from w2v_cli.base.arrays import Floats
from w2v_cli.base.errors import OptionError
from w2v_cli.base.idle import refuse
from w2v_cli.base.messages import example, flag, log, some_of
from w2v_cli.base.options import Needs, Option, Options, word_list
from w2v_cli.base.threads import single_threaded
from w2v_cli.documents.poles import as_lexicon, poles_of
from w2v_cli.documents.scaling import Driver, Scaling, axis_of
from w2v_cli.documents.score_plot import FEW_DOCUMENTS, plot_scores
from w2v_cli.documents.validating import Validation, validated
from w2v_cli.embedding.annotated import AnnotatedCorpus, read_annotated
from w2v_cli.jobs.inputs import CorpusLike, ModelLike, inputs_of, word_model
from w2v_cli.jobs.job import check_outputs, job
from w2v_cli.jobs.options import By, Plotting
from w2v_cli.jobs.results import Listing
from w2v_cli.matching.quoting import opening
from w2v_cli.reading.corpus.groups import Groups
from w2v_cli.reading.corpus.reading import Corpus
from w2v_cli.reading.text.options import WholeTextForModel
from w2v_cli.statistics.intervals import mean_intervals

BY_DOCUMENT = ("document", "score", "tokens")


class ScoreOptions(Options):
    toward: Annotated[
        tuple[str, ...] | Mapping,  # type: ignore[type-arg]
        word_list(
            "The high end's words; or both ends, as a lexicon, a YAML spec or a preset.", as_lexicon
        ),
    ] = ()
    away: Annotated[tuple[str, ...], word_list("The words of the low end.")] = ()
    keep: Annotated[
        tuple[str, ...], Option("Print this column beside each score. May repeat.", metavar="COL")
    ] = ()
    by: By = ()
    drivers: Annotated[bool, Option("List the words that move the scores most.")] = False
    passages: Annotated[bool, Option("Quote the highest and the lowest documents.")] = False
    validate: Annotated[
        str | None,
        Option("Compare the scores with a column of ratings, or of labels.", metavar="COL[=VALUE]"),
    ] = None
    top: Annotated[
        int | None,
        Option("How many --drivers or --passages for each end.", low=0, none="all", short="-n"),
        Needs("drivers", "passages"),
    ] = 10


class GroupScore(NamedTuple):
    group: str
    score: float | None
    low: float | None
    high: float | None
    documents: int


@job
def score(
    model: ModelLike,
    corpus: CorpusLike,
    *,
    settings: ScoreOptions,
    text: WholeTextForModel,
    plotting: Plotting,
) -> Listing:
    """`(document, score, tokens)` rows in the corpus's order, and then the columns to `keep`.

    With `by`, `(group, score, low, high, documents)` rows. With `drivers`, `(word, score, share)`
    rows. With `passages`, `(document, score, text)` rows. With `validate`, a `(metric, score, low,
    high, documents)` row. `toward` may also be a dict of two lists, or of words and their figures.
    A document with no known word has no score.
    """
    inputs, picture = inputs_of(corpus), plotting.picture
    check_outputs([model, inputs, text, settings], plot=plotting.plot)
    if not settings.toward:
        raise OptionError(f"Name some words with {flag.toward}{example('--toward war,army')}")
    tables = [flag[n] for n in ("drivers", "passages", "validate", "by") if getattr(settings, n)]
    if tables:
        refuse("keep", when=f"with {tables[0]}")
    if settings.passages or settings.validate:
        refuse("plot", when=f"with {tables[0]}")
    if tables[1:] and tables != [flag.drivers, flag.by]:
        raise OptionError(f"{tables[0]} and {tables[1]} print different tables. Choose one.")
    keep = dict.fromkeys(() if tables else settings.keep, flag.keep)
    column, equals, value = map(str.strip, (settings.validate or "").partition("="))
    words = word_model(model, text.encoding)
    poles = poles_of(settings.toward, settings.away, words, text.encoding)
    axis = axis_of(words, poles)
    others = {column: flag.validate} if column else keep
    reading = read_annotated(words, inputs, text, settings.by, others, settings.passages)
    with reading as read, single_threaded():
        scaling = Scaling(read, axis)
        drivers = [
            scaling.drivers(sign, settings.top if settings.drivers else 10) for sign in (1, -1)
        ]
    if len(empty := np.flatnonzero(np.isnan(scaling.scores))):
        some = some_of([repr(read.corpus.document_names[n][:40]) for n in empty.tolist()])
        log.warning(f"No known word, and so no score, for {len(empty):,} documents: {some}.")
    if read.groups:
        read.warn_of_parts(f"Leave out {flag.documents} for wider intervals.")
    by_group = _by_group(scaling.scores, read.groups) if read.groups else []
    if picture:
        plot_scores(scaling.scores, read.groups, by_group, [*map(list, poles.values())], picture)
    if settings.drivers:
        return Listing(Driver._fields, drivers[0] + drivers[1])
    for verb, side in zip(("raise", "lower"), drivers, strict=True):
        if side:
            log.info(f"The words that most {verb} a score: {', '.join(row.word for row in side)}.")
    if column:
        found = validated(scaling.scores, read.cells(column), column, value if equals else None)
        return Listing(Validation._fields, [found])
    if settings.passages:
        return _ends(read.corpus, scaling.scores, settings.top)
    if read.groups:
        return Listing(GroupScore._fields, by_group)
    return _by_document(read, scaling, list(keep))


def _by_document(read: AnnotatedCorpus, scaling: Scaling, keep: list[str]) -> Listing:
    columns = [*BY_DOCUMENT, *(f"{name}_kept" if name in BY_DOCUMENT else name for name in keep)]
    scores = [None if math.isnan(each) else each for each in scaling.scores.tolist()]
    names, tokens = read.corpus.document_names, scaling.tokens.tolist()
    return Listing(columns, zip(names, scores, tokens, *map(read.values, keep), strict=True))


def _ends(corpus: Corpus, scores: Floats, top: int | None) -> Listing:
    """The highest documents, and then the lowest, all from high to low."""
    order = [n for n in np.argsort(-scores, kind="stable").tolist() if not math.isnan(scores[n])]
    if top is not None and 2 * top < len(order):
        order = order[:top] + order[len(order) - top :]
    names, texts = corpus.document_names, corpus.document_texts
    return Listing(
        ("document", "score", "text"),
        [(names[n], float(scores[n]), opening(texts[n])) for n in order],
    )


def _by_group(scores: Floats, groups: Groups) -> list[GroupScore]:
    every = [scores[m][~np.isnan(scores[m])] for m in groups.members(groups.of_documents)]
    rows = [
        GroupScore(name, *mean, len(own))
        for name, own, mean in zip(groups.names, every, mean_intervals(every), strict=True)
    ]
    if small := [row.group for row in rows if row.documents < FEW_DOCUMENTS]:
        log.warning(f"Small groups, with under {FEW_DOCUMENTS} documents: {some_of(small, 8)}.")
    return rows
