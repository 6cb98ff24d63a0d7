"""Choosing from the log how quickly `recommend` should forget a history's older items."""

from dataclasses import replace

import numpy as np

from w2v_cli.base.arrays import Ints
from w2v_cli.base.threads import single_threaded
from w2v_cli.items.scores import faded, predicts, roots_of_shares
from w2v_cli.model.formats.models import first_words
from w2v_cli.model.model import Model
from w2v_cli.reading.corpus.reading import Corpus

_FADES = (0.3, 0.5, 0.7, 0.85, 0.95, 1.0)
_POPULAR, _LAST_EVENTS = 3000, 1 << 20
"""Only so many items and events are looked at, which bounds the time."""
_TRIALS, _FEWEST_TRIALS = 3000, 300


def with_fade(model: Model, corpus: Corpus, earlier: Model | None) -> Model:
    """An update keeps that of the `earlier` model, which was chosen on more events."""
    if not (model.contexts and corpus.rules.of_items and predicts(model)):
        return model
    kept = earlier.contexts.trained.fade if earlier and earlier.contexts else None
    trained = model.contexts.trained._replace(fade=kept or _best_fade(model, corpus))
    return replace(model, contexts=model.contexts._replace(trained=trained))


@single_threaded()
def _best_fade(model: Model, corpus: Corpus) -> float | None:
    """The one that ranks the groups' last items highest. None if the log is too small to tell."""
    small = first_words(model, _POPULAR)
    rows = np.array(
        [small.vocabulary.index.get(item, -2) for item in corpus.vocabulary.words] + [-1]
    )
    ids = rows[corpus.ids.read(max(0, corpus.ids.size - _LAST_EVENTS), corpus.ids.size)]
    groups = [group[group >= 0] for group in np.split(ids, np.flatnonzero(ids == -1))]
    if len(trials := _trials([group for group in groups if len(group) > 2])) < _FEWEST_TRIALS:
        return None
    histories, answers = [each[:-1] for each in trials], [each[-1] for each in trials]
    roots = roots_of_shares(small, [*range(len(small.words))])

    def gain(fade: float) -> float:
        asked, weights = faded(histories, fade)
        scores = weights @ roots[asked]
        for row, history in zip(scores, histories, strict=True):
            row[history] = 0
        ranks = (scores >= scores[np.arange(len(answers)), answers, None]).sum(axis=1)
        return float((1 / np.log2(1 + ranks)).mean())

    # The model has learned these very neighbours, which flatters a quick fade.
    gains = {fade: gain(fade) for fade in _FADES}
    return max(fade for fade in _FADES if gains[fade] >= 0.99 * max(gains.values()))


def _trials(groups: list[Ints]) -> list[Ints]:
    """Groups spread over the log. If they are few, each also serves without its last items."""
    groups = groups[:: max(1, -(-len(groups) // _TRIALS))]
    cuts = range(min(10, _TRIALS // max(1, len(groups))))
    return [group[: len(group) - cut] for group in groups for cut in cuts if len(group) - cut > 2]
