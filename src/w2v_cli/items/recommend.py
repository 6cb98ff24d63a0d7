"""`recommend`: what comes next, after one history or after each of a log's."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import numpy as np

from w2v_cli.base.arrays import Array, Ints
from w2v_cli.base.errors import OptionError
from w2v_cli.base.messages import example, flag, log, some_of
from w2v_cli.base.options import Option, Options, word_list
from w2v_cli.items.scores import fade_of, predicts, recommendations
from w2v_cli.jobs.chosen_words import candidate_rows
from w2v_cli.jobs.inputs import ModelLike, inputs_of, model_of
from w2v_cli.jobs.job import job
from w2v_cli.jobs.options import Top, Words
from w2v_cli.jobs.results import Cells, Listing
from w2v_cli.model.lookup import as_words, checked_word
from w2v_cli.model.model import Model
from w2v_cli.reading.corpus.reading import Corpus, read_corpus
from w2v_cli.reading.corpus.token_lists import TokenLists
from w2v_cli.reading.text.choosing import without_text
from w2v_cli.reading.text.options import ITEMS, Log, TextOptions

_COLUMNS = ("item", "score", "group")
_GROUPS_AT_ONCE = 4096


class RecommendOptions(Options):
    history: Annotated[
        Path | Iterable[Any] | None, Option("Recommend for every group of this log.", metavar="LOG")
    ] = None
    among: Annotated[
        tuple[str, ...] | None, word_list("Offer only these items, such as those in stock.")
    ] = None
    exclude: Annotated[tuple[str, ...] | None, word_list("Never offer these items.")] = None
    repeats: Annotated[bool, Option("Also offer the items that the history has.")] = False
    fade: Annotated[
        float | None,
        Option("How much an item counts beside the next newer one.", low=0, high=1, none="auto"),
    ] = None
    top: Top = 10


@job
def recommend(
    model: ModelLike, items: Words | None = None, *, options: RecommendOptions, text: Log
) -> Listing:
    """`(item, score)` rows, best first, for a history of `items` with the oldest first.

    `history` is a log instead, or a dict of histories, and each row then ends in its `group`.
    A model with names adds `name`.
    """
    if (items is None) == (options.history is None):
        raise OptionError(f"Give some items or a {flag.history}{example('w2v recommend A B')}")
    opened = model_of(model, text.encoding)
    if not predicts(opened):
        log.info("A model that gives no probabilities is ranked by cosine.")
    barred = _barred(opened, options, text.encoding)
    fade = fade_of(opened) if options.fade is None else options.fade

    def rows(groups: list[str], histories: list[Ints]) -> Iterator[Cells]:
        found = recommendations(opened, histories, options.top, fade, barred, options.repeats)
        for group, ranking in zip(groups, found, strict=True):
            yield from ((opened.words[row], score, group) for row, score in ranking)

    if items is not None:
        if text.given:
            without_text(f"without {flag.history}")
        one = Listing(_COLUMNS, rows([""], [_one_history(opened, items)]))
        return one.without("group").with_item_names(opened)
    each = (row for batch in _histories(opened, options.history, text) for row in rows(*batch))
    return Listing(_COLUMNS, each).with_item_names(opened)


def _barred(model: Model, options: RecommendOptions, encoding: str) -> Ints:
    is_barred = np.full(len(model.words), options.among is not None)
    if options.among is not None:
        is_barred[candidate_rows(model, options.among, encoding, flag.among)] = False
    if options.exclude is not None:
        is_barred[candidate_rows(model, options.exclude, encoding, flag.exclude)] = True
    return np.flatnonzero(is_barred)


def _rows_of(model: Model, items: Iterable[str]) -> Ints:
    """−1 for an item that the model lacks, or has learned nothing of."""
    rows = (model.find(checked_word(item)) for item in items)
    return np.array([r if r is not None and model.has_vector(r) else -1 for r in rows], np.intp)


def _one_history(model: Model, items: Words) -> Ints:
    items = as_words(items)
    rows = _rows_of(model, items)
    if len(items) == 1 and rows[0] < 0 and "." in items[0] and os.path.isfile(items[0]):  # noqa: PTH113
        raise OptionError(f"{items[0]} is a file. For a log, put {flag.history} before it.")
    if unknown := [repr(item[:40]) for item, row in zip(items, rows, strict=True) if row < 0]:
        log.warning(f"Skipped {len(unknown):,} of {len(items):,} as unknown: {some_of(unknown)}.")
    if len(unknown) == len(items):
        log.warning("The history has no known item, so these are the most popular.")
    return rows[rows >= 0]


def _histories(
    model: Model, given: Any, text: TextOptions
) -> Iterator[tuple[list[str], list[Ints]]]:
    """The log's groups and their known items, a few thousand at a time."""
    inputs, text = inputs_of(given), replace(text, tokenizer=ITEMS, min_count=1)
    with read_corpus(inputs, text, by_document=True, keep=model.vocabulary.index) as events:
        names, ends = events.document_names, events.document_ends
        if events.tokens_kept == len(names) > 1 and not (
            text.group_by or isinstance(inputs, TokenLists)
        ):
            log.warning(f"Each history has one item. {flag.group_by} names the column of users.")
        rows, strangers = np.append(_rows_of(model, events.vocabulary.words), -1), 0
        _report_unknown(events, rows[:-1] < 0)
        for first in range(0, len(names), _GROUPS_AT_ONCE):
            some, start = slice(first, first + _GROUPS_AT_ONCE), ends[first - 1] if first else 0
            groups = np.split(rows[events.ids.read(start, ends[some][-1])], ends[some][:-1] - start)
            histories = [group[group >= 0] for group in groups]
            strangers += sum(not len(history) for history in histories)
            yield names[some], histories
    if strangers:
        log.warning(
            f"Groups with no known item get the most popular: {strangers:,} of {len(names):,}."
        )


def _report_unknown(events: Corpus, is_unknown: Array) -> None:
    if skipped := events.vocabulary.counts[is_unknown].sum():
        items = [repr(events.vocabulary.words[n][:40]) for n in np.flatnonzero(is_unknown)]
        log.warning(
            f"Skipped {skipped:,} of {events.tokens_kept:,} events, whose items are unknown: "
            f"{some_of(items)}."
        )
