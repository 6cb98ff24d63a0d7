"""`senses`: a word's uses, sorted by what they mean."""

from collections.abc import Sequence
from typing import Annotated

import numpy as np

from w2v_cli.base.arrays import Ints
from w2v_cli.base.errors import DataError, OptionError
from w2v_cli.base.idle import refuse
from w2v_cli.base.messages import flag, log
from w2v_cli.base.options import Needs, Option, Options
from w2v_cli.base.threads import single_threaded
from w2v_cli.embedding.annotated import read_annotated
from w2v_cli.embedding.means import UNKNOWN
from w2v_cli.figures.labels import plain
from w2v_cli.figures.shares import Shares
from w2v_cli.jobs.inputs import CorpusLike, ModelLike, inputs_of, word_model
from w2v_cli.jobs.job import check_outputs, job
from w2v_cli.jobs.options import By, Plotting, Seed, Top
from w2v_cli.jobs.results import Listing
from w2v_cli.matching.passages import passage_columns
from w2v_cli.model.ranking import best
from w2v_cli.reading.text.options import WholeTextForModel
from w2v_cli.uses.finding import Uses, find_uses
from w2v_cli.uses.grouped import FEW_USES, warn_of_small
from w2v_cli.uses.quoting import Width, check_quotable, quoted
from w2v_cli.uses.sorting import SENSE_WINDOW, sort_uses
from w2v_cli.uses.space import Space

_NAMING_WORDS = 6


class SensesOptions(Options):
    k: Annotated[
        int | None, Option("How many senses.", low=1, high=50, none="auto", short="-k")
    ] = None
    by: By = ()
    passages: Annotated[bool, Option("Quote each sense's uses, the most typical first.")] = False
    width: Annotated[Width, Needs("passages")] = 60
    seed: Seed = 1
    top: Annotated[Top, Needs("passages")] = 10


@job
def senses(
    model: ModelLike,
    word: str,
    corpus: CorpusLike,
    *,
    settings: SensesOptions,
    text: WholeTextForModel,
    plotting: Plotting,
) -> Listing:
    """`(sense, uses, share, words)` rows, the commonest first. With `by`, each ends in a `group`.

    With `passages`, `(sense, document, line, left, match, right)` rows.
    """
    if not isinstance(word, str):
        raise OptionError(f"The word must be a string, not {word!r:.40}.")
    inputs, picture = inputs_of(corpus), plotting.picture
    check_outputs([model, inputs, text], plot=plotting.plot)
    if settings.passages:
        check_quotable(inputs)
    if settings.passages and not picture:
        refuse("by", when=f"with {flag.passages}")
    opened = word_model(model, text.encoding)
    with read_annotated(opened, inputs, text, settings.by, {}) as read, single_threaded():
        uses, space = find_uses(read, word, settings.seed, SENSE_WINDOW), Space(read)
        if settings.k and settings.k > len(uses.around):
            raise DataError(f"{len(uses.around)} uses cannot make {settings.k} senses.")
        labels, cosines = sort_uses(space, uses.around, settings.k, settings.seed)
        members = [np.flatnonzero(labels == sense) for sense in range(labels.max() + 1)]
        words = [_typical_words(space, uses, own) for own in members]
    _remark_on(members, settings.k)
    shares = Shares.of(labels, uses.documents, read.groups, words)
    if read.groups:
        warn_of_small(word, read.groups, shares.counts.sum(axis=0))
    if picture:
        shares.plot(f"Senses of “{plain(word)}”", "Sense", "uses", FEW_USES, picture)
    if settings.passages:
        chosen = np.concatenate([uses.best(own, cosines[own], settings.top) for own in members])
        (found,) = quoted(read, [(uses, chosen)], settings.width)
        numbers = (labels[chosen] + 1).tolist()
        quotes = [(number, *passage) for number, passage in zip(numbers, found, strict=True)]
        return Listing(("sense", *passage_columns(text)), quotes)
    return Listing(*shares.table("sense", "uses"))


def _typical_words(space: Space, uses: Uses, members: Ints) -> list[str]:
    """Those that stand near these uses more often than by chance, and lie near their mean."""
    around = uses.around[members]
    places, seen = np.unique(around[around != UNKNOWN], return_counts=True)
    expected = space.counts[places] * seen.sum() / space.counts.sum()
    half_g2 = seen * np.log(seen / expected) - seen + expected
    evidence = np.where(seen > expected, half_g2, 0)
    nearness = (space.units[places] @ space.vectors(around).sum(axis=0)).clip(0)
    scores = nearness**2 * np.sqrt(evidence.clip(0))
    order = best(scores, _NAMING_WORDS, np.flatnonzero(np.isin(places, uses.own_words)).tolist())
    return [space.word(place) for place in places[order[: max(1, (scores[order] > 0).sum())]]]


def _remark_on(members: Sequence[Ints], k: int | None) -> None:
    if sum(map(len, members)) < FEW_USES * max(2, len(members)):
        log.warning(f"These are few uses to find senses in. Each needs about {FEW_USES}.")
    if k and len(members) < k:
        log.warning(f"The uses are too alike for {k} senses, and make {len(members)}.")
    elif not k and len(members) == 1:
        log.info(f"The uses show one sense. {flag.k(2)} parts them all the same.")
