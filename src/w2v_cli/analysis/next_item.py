"""`eval --next-item`: is a group's last item among the ten that the one before it suggests?"""

import logging
from collections.abc import Sequence

import numpy as np

from w2v_cli.analysis.evaluation import Score
from w2v_cli.analysis.statistics import proportion_interval
from w2v_cli.analysis.word_lists import NamedModel
from w2v_cli.arrays import Array, Ints
from w2v_cli.corpus.last_items import last_two
from w2v_cli.corpus.reading import Corpus
from w2v_cli.errors import DataError
from w2v_cli.model.model import Model
from w2v_cli.model.queries import Query, by_cosine, by_prediction, rank
from w2v_cli.model.ranking import best
from w2v_cli.options import as_flags
from w2v_cli.text.options import TextOptions

log = logging.getLogger(__name__)
_TOP = 10


def score_next_item(
    models: Sequence[NamedModel], name: str, events: Corpus, text: TextOptions
) -> list[Score]:
    """A group counts only if every model has both its items."""
    ends, items = last_two(events.ids.blocks()), events.vocabulary.words
    pairs = ends[ends[:, 0] >= 0]
    if not len(pairs):
        raise DataError(f"No group in {name} has two items. Name the groups with --group-by.")
    is_known = np.array(
        [all(each.model.find(item) is not None for each in models) for item in items]
    )
    covered = pairs[is_known[pairs].all(axis=1)]
    if len(covered) < len(pairs) / 2:
        log.warning(f"{name}: only {len(covered):,} of {len(pairs):,} groups are covered.")
    earlier_counts = events.vocabulary.counts - np.bincount(ends[:, 1], minlength=len(items))
    popular = np.isin(covered[:, 1], best(earlier_counts.astype(float), _TOP))

    def score(section: str, model: str, hits: Array) -> Score:
        share = float(hits.mean()) if len(hits) else np.nan
        interval = proportion_interval(int(hits.sum()), len(hits))
        return Score(name, section, f"hit@{_TOP}", share, len(hits), len(pairs), *interval, model)

    for each in models:
        _warn_of_leaks(each, text, events.tokens_read - len(ends))
    return [
        *(score("all", each.name, _hits(each.model, items, covered)) for each in models),
        *(score("popular", each.name, popular) for each in models),
    ]


def _hits(model: Model, items: list[str], pairs: Ints) -> Array:
    if not model.contexts:
        log.info("A model without output vectors is ranked by cosine, as plain `w2v similar` does.")
    asked = np.unique(pairs[:, 0]).tolist()
    queries = [Query((model.row(items[item]),)) for item in asked]
    rankings = rank(model, queries, _TOP, by_prediction if model.contexts else by_cosine)
    offered = {item: dict(ranking) for item, ranking in zip(asked, rankings, strict=True)}
    wanted = ((before, model.word(model.row(items[last]))) for before, last in pairs.tolist())
    return np.array([last in offered[before] for before, last in wanted], bool)


def _warn_of_leaks(named: NamedModel, text: TextOptions, events_left: int) -> None:
    facts = named.model.facts
    then = {name: facts.options.get(name) for name in ("group_by", "order_by")}
    now = {"group_by": text.group_by, "order_by": text.order_by}
    if not facts.options.get("hold_out_last"):
        cause = "was not trained with --hold-out-last"
    elif str(then).lower() != str(now).lower():
        cause = f"held out the last items by other rules ({as_flags(then) or 'no groups'})"
    elif facts.tokens != events_left:
        cause = "was trained on other events than these"
    else:
        return
    log.warning(f"{named.name} {cause}. If it has seen the answers, its score is too high.")
