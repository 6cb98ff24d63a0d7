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
from w2v_cli.documents.scaling import Driver, Scaling, axis_of
from w2v_cli.documents.score_plot import FEW_DOCUMENTS, plot_scores
from w2v_cli.embedding.annotated import AnnotatedCorpus, read_annotated
from w2v_cli.jobs.chosen_words import words_of
from w2v_cli.jobs.inputs import CorpusLike, ModelLike, inputs_of, word_model
from w2v_cli.jobs.job import check_outputs, job
from w2v_cli.jobs.options import By, Plotting
from w2v_cli.jobs.results import Listing
from w2v_cli.model.model import Model
from w2v_cli.reading.corpus.groups import Groups
from w2v_cli.reading.files.presets import WORD_LISTS, is_preset
from w2v_cli.reading.specs import Spec
from w2v_cli.reading.text.options import WholeTextForModel
from w2v_cli.statistics.intervals import t_95

BY_DOCUMENT = ("document", "score", "tokens")


class ScoreOptions(Options):
    toward: Annotated[
        tuple[str, ...] | Mapping,  # type: ignore[type-arg]
        word_list("The words of the high end; or a YAML spec or a preset with both ends.", None),
    ] = ()
    away: Annotated[tuple[str, ...], word_list("The words of the low end.")] = ()
    keep: Annotated[
        tuple[str, ...], Option("Print this column beside each score. May repeat.", metavar="COL")
    ] = ()
    by: By = ()
    drivers: Annotated[bool, Option("List the words that move the scores most.")] = False
    top: Annotated[
        int | None,
        Option("How many --drivers for each end.", low=0, none="all", short="-n"),
        Needs("drivers"),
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
    rows. `toward` may also be a dict of two lists. A document with no known word has no score.
    """
    inputs, picture = inputs_of(corpus), plotting.picture
    check_outputs([model, inputs, text, settings], plot=plotting.plot)
    if not settings.toward:
        raise OptionError(f"Name some words with {flag.toward}{example('--toward war,army')}")
    if settings.by or settings.drivers:
        refuse("keep", when=f"with {flag.drivers if settings.drivers else flag.by}")
    keep = dict.fromkeys(() if settings.by or settings.drivers else settings.keep, flag.keep)
    words = word_model(model, text.encoding)
    poles = _poles(settings, words, text.encoding)
    axis = axis_of(words, poles)
    reading = read_annotated(words, inputs, text, settings.by, keep)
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
        plot_scores(scaling.scores, read.groups, by_group, list(poles.values()), picture)
    if settings.drivers:
        return Listing(Driver._fields, drivers[0] + drivers[1])
    for verb, side in zip(("raise", "lower"), drivers, strict=True):
        if side:
            log.info(f"The words that most {verb} a score: {', '.join(row.word for row in side)}.")
    if read.groups:
        return Listing(GroupScore._fields, by_group)
    return _by_document(read, scaling, list(keep))


def _by_document(read: AnnotatedCorpus, scaling: Scaling, keep: list[str]) -> Listing:
    columns = [*BY_DOCUMENT, *(f"{name}_kept" if name in BY_DOCUMENT else name for name in keep)]
    scores = [None if math.isnan(each) else each for each in scaling.scores.tolist()]
    names, tokens = read.corpus.document_names, scaling.tokens.tolist()
    return Listing(columns, zip(names, scores, tokens, *map(read.values, keep), strict=True))


def _poles(settings: ScoreOptions, model: Model, encoding: str) -> dict[str, list[str]]:
    """The high end, and perhaps the low, each under the name that messages give it."""
    toward, away = settings.toward, words_of(settings.away, encoding, model)
    if isinstance(toward, Mapping) or (len(toward) == 1 and _is_spec(toward[0])):
        if away:
            raise OptionError(f"The spec has both ends, so leave out {flag.away}.")
        return Spec.read(toward if isinstance(toward, Mapping) else toward[0]).poles()
    lists = {"toward": words_of(toward, encoding, model), "away": away}
    return Spec("The axis", lists).groups(*lists) if away else {"toward": lists["toward"]}


def _is_spec(name: str) -> bool:
    return name.lower().endswith((".yaml", ".yml", ".json")) or is_preset(name, WORD_LISTS)


def _by_group(scores: Floats, groups: Groups) -> list[GroupScore]:
    rows = []
    for name, members in zip(groups.names, groups.members(groups.of_documents), strict=True):
        own = scores[members][~np.isnan(scores[members])]
        mean = float(own.mean()) if len(own) else None
        if mean is None or len(own) < 2:
            rows.append(GroupScore(name, mean, None, None, len(own)))
            continue
        margin = t_95(len(own) - 1) * float(own.std(ddof=1)) / math.sqrt(len(own))
        rows.append(GroupScore(name, mean, mean - margin, mean + margin, len(own)))
    if small := [row.group for row in rows if row.documents < FEW_DOCUMENTS]:
        log.warning(f"Small groups, with under {FEW_DOCUMENTS} documents: {some_of(small, 8)}.")
    return rows
