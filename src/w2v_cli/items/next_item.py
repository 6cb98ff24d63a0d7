"""`eval --next-item`: is a group's last item among the ten that the one before it suggests?"""

from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace

import numpy as np

from w2v_cli.base.arrays import Array, Ints
from w2v_cli.base.errors import DataError
from w2v_cli.base.messages import as_flags, flag, log
from w2v_cli.items.scores import fade_of, predicts, recommendations
from w2v_cli.model.model import Model
from w2v_cli.model.neighbours import Query, by_cosine, by_prediction, rank
from w2v_cli.model.ranking import best
from w2v_cli.model.word_lists import NamedModel
from w2v_cli.reading.corpus.items import last_two, without_last
from w2v_cli.reading.corpus.reading import Corpus
from w2v_cli.reading.corpus.spill import Spill
from w2v_cli.reading.corpus.tallies import window_sums
from w2v_cli.reading.text.options import TextOptions

_TOP, _WINDOW = 10, 5


def next_item_hits(
    models: Sequence[NamedModel], name: str, events: Corpus, text: TextOptions
) -> tuple[dict[str, list[Array]], int]:
    """For each way of suggesting, and each model, which groups were hit; and how many there are.

    A group counts only if every model has both its items.
    """
    ends, items = last_two(events.ids.blocks()), events.vocabulary.words
    pairs = ends[ends[:, 0] >= 0]
    if not len(pairs):
        raise DataError(f"No group in {name} has two items. Name the groups with {flag.group_by}.")
    is_known = np.array(
        [all(each.model.find(item) is not None for each in models) for item in items]
    )
    covered = pairs[is_known[pairs].all(axis=1)]
    if len(covered) < len(pairs) / 2:
        log.warning(f"{name}: only {len(covered):,} of {len(pairs):,} groups are covered.")
    earlier_counts = events.vocabulary.counts - np.bincount(ends[:, 1], minlength=len(items))
    popular = np.isin(covered[:, 1], best(earlier_counts.astype(float), _TOP))

    for each in models:
        _check_unseen(each, text, events, earlier_counts)
    hits = {
        "all": [_hits(each.model, items, covered) for each in models],
        "popular": [popular for _ in models],
        "companions": [_companion_hits(events, covered)] * len(models),
        "history": [_history_hits(each.model, events, is_known) for each in models],
    }
    return hits, len(pairs)


def _hits(model: Model, items: list[str], pairs: Ints) -> Array:
    if not predicts(model):
        log.info("A model that gives no probabilities is ranked by cosine, as in plain `similar`.")
    asked = np.unique(pairs[:, 0]).tolist()
    queries = [Query((model.row(items[item]),)) for item in asked]
    rankings = rank(model, queries, _TOP, by_prediction if predicts(model) else by_cosine)
    offered = {item: dict(ranking) for item, ranking in zip(asked, rankings, strict=True)}
    wanted = ((before, model.word(model.row(items[last]))) for before, last in pairs.tolist())
    return np.array([last in offered[before] for before, last in wanted], bool)


def _companion_hits(events: Corpus, pairs: Ints) -> Array:
    """Of the items that most often stand near the one before, in the log without its answers."""
    with closing(Spill()) as earlier:
        for block in without_last(events.ids.blocks()):
            earlier.write(block, at=earlier.size)
        (upper,) = window_sums(replace(events, ids=earlier), _WINDOW)
    counts, hits = (upper + upper.T).tocsr(), []
    for before, last in pairs.tolist():
        cells = slice(*counts.indptr[before : before + 2])
        others = counts.indices[cells]
        order = best(
            counts.data[cells].astype(float), _TOP, np.flatnonzero(others == before).tolist()
        )
        hits.append(last in others[order])
    return np.array(hits, bool)


def _history_hits(model: Model, events: Corpus, is_known: Array) -> Array:
    """Of `recommend`, from all of a covered group's earlier items."""
    found = map(model.find, events.vocabulary.words)
    rows, hits = np.array([-1 if row is None else row for row in found]), []
    for groups in _groups(events):
        covered = [rows[ids] for ids in groups if len(ids) > 1 and is_known[ids[-2:]].all()]
        histories = [each[:-1][each[:-1] >= 0] for each in covered]
        offered = recommendations(model, histories, _TOP, fade_of(model))
        hits += [each[-1] in dict(some) for each, some in zip(covered, offered, strict=True)]
    return np.array(hits, bool)


def _groups(events: Corpus) -> Iterator[list[Ints]]:
    """Those that end in each block."""
    held: Ints = np.empty(0, np.int32)
    for block in events.ids.blocks():
        ids = np.concatenate([held, block])
        *groups, held = np.split(ids, np.flatnonzero(ids < 0) + 1)
        yield [group[:-1] for group in groups]


def _check_unseen(named: NamedModel, text: TextOptions, events: Corpus, earlier: Ints) -> None:
    """Refuse a model that was trained on the answers. Its items' counts show what it has seen.

    `earlier` are the log's counts without each group's last item.
    """
    model, options = named.model, named.model.facts.options
    rows = np.array([model.vocabulary.index.get(item, -1) for item in events.vocabulary.words])
    counts = model.vocabulary.counts if model.own_counts is None else model.own_counts
    known, in_log = rows[rows >= 0], events.vocabulary.counts[rows >= 0]
    then = {name: options.get(name) for name in ("group_by", "order_by")}
    now = {"group_by": " / ".join(text.group_by) or None, "order_by": text.order_by}
    remedy = f"Train on this log with {flag.hold_out_last}, and group and order it as here."
    if options.get("hold_out_last"):
        if np.array_equal(counts[known], earlier[rows >= 0]):
            return
        if model.facts.tokens == earlier.sum() and str(then).lower() != str(now).lower():
            rules = as_flags(then) or "no groups"
            raise DataError(f"{named.name} held out other items than these, by {rules}. {remedy}")
    elif len(known) and np.array_equal(counts[known], in_log):
        raise DataError(f"{named.name} was trained on this log, answers and all. {remedy}")
    if (model.vocabulary.counts[known] >= earlier[rows >= 0]).all() or not counts.any():
        log.info(f"If {named.name} was trained on this log too, its score is too high.")
