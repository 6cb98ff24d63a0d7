"""`similar`: the words nearest to a word, a sum of words or a vector."""

import math
import numbers
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from operator import add
from pathlib import Path
from typing import Annotated, Any

import numpy as np

from w2v_cli.base.arrays import Floats
from w2v_cli.base.errors import DataError, OptionError
from w2v_cli.base.idle import idle
from w2v_cli.base.messages import example, flag, log
from w2v_cli.base.options import Option, Options, Typed, is_integer, word_list
from w2v_cli.jobs.chosen_words import candidate_rows, words_of
from w2v_cli.jobs.inputs import ModelLike, model_of
from w2v_cli.jobs.job import job
from w2v_cli.jobs.options import Top, Words
from w2v_cli.jobs.results import Batches, Cells, Listing, OnError
from w2v_cli.model.lookup import RowFinder, as_words, checked_word
from w2v_cli.model.model import Model, Term
from w2v_cli.model.neighbours import (
    Query,
    by_context,
    by_cosine,
    by_prediction,
    rank,
    rank_outliers,
    sum_of,
)
from w2v_cli.model.scanning import Among
from w2v_cli.model.storage import stored
from w2v_cli.queries.agreement import Support, outlier_support, support
from w2v_cli.queries.answers import COLUMNS, Found, in_batches, parse_each
from w2v_cli.queries.weights import as_term, weight_of, with_weights
from w2v_cli.reading.text.options import Encoding

_SAFE_SQUARES = 1e-20


class SimilarOptions(Options):
    all: Annotated[bool, Option("Query every word of the model.")] = False
    to: Annotated[tuple[str, ...] | None, word_list("Score only these words.")] = None
    plus: Annotated[tuple[str, ...], word_list("Add these words' unit vectors.", with_weights)] = ()
    minus: Annotated[
        tuple[str, ...], word_list("Subtract these words' unit vectors.", with_weights)
    ] = ()
    contexts: Annotated[
        bool, Option("Rank by σ(u·v), the probability of being a true context.")
    ] = False
    next: Annotated[
        bool,
        Option("Rank by what most often comes with it. For items, the score is a probability."),
    ] = False
    among: Annotated[
        tuple[str, ...] | int | np.integer | None,
        word_list("Answer only from these words, or from the N most frequent."),
    ] = None
    min_score: Annotated[float | None, Option("Leave out answers that score less.")] = None
    odd_one_out: Annotated[
        bool, Option("Rank the given words, the least like the others first.")
    ] = False
    once: Annotated[bool, Option("Print each pair of words once, as for near-duplicates.")] = False
    exact: Annotated[bool, Option("Do not use the model's index.", expert=True)] = False
    top: Top = 10
    encoding: Encoding = "utf-8"

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.contexts and self.next:
            raise OptionError(f"{flag.contexts} and {flag.next} are two rankings. Choose one.")
        if (self.contexts or self.next) and (self.plus or self.minus):
            option = flag.next if self.next else flag.contexts
            raise OptionError(
                f"{option} takes single words, so leave out {flag.plus} and {flag.minus}."
            )
        if self.once and (self.contexts or self.next or self.plus or self.minus):
            raise OptionError(f"{flag.once} is for plain cosines, which are the same both ways.")
        others = (self.all, self.to, self.plus, self.minus, self.contexts, self.next)
        if self.odd_one_out and any(others):
            raise OptionError(
                f"{flag.odd_one_out} compares only the words given, so leave out {flag.all}, "
                f"{flag.to}, {flag.plus}, {flag.minus}, {flag.contexts} and {flag.next}."
            )

    def has_agreement(self, model: Model) -> bool:
        """The single runs keep no output vectors, so they can be asked only for cosines."""
        return model.runs is not None and not (self.contexts or self.next)

    def reached_by(self, score: float) -> bool:
        """To float32's precision, since a vector's cosine with its copy may be 0.9999999."""
        return self.min_score is None or score >= self.min_score - 1e-6 * abs(self.min_score)


@job
def similar(
    model: ModelLike,
    words: Words | Floats | None = None,
    *,
    on_error: OnError | None = None,
    options: SimilarOptions,
) -> Listing:
    """The nearest words to a word or vector, or to each of many, as `(word, score, query)` rows.

    `plus` and `minus` may carry weights, as a dict or as `(word, weight)` pairs. A model of several
    runs adds `agreement`, `low` and `high`.
    """
    if (words is None and not options.plus and not options.all) or (
        words is not None and options.all
    ):
        raise OptionError(f"Give either a WORD or {flag.all}{example('w2v similar cat')}")
    if options.among is not None and (options.to or options.odd_one_out):
        raise OptionError(
            f"{flag.among}, {flag.to} and {flag.odd_one_out} each name the candidates. Choose one."
        )
    opened = model_of(model, options.encoding)
    options = _with_lists_read(options, opened)
    asked: Any = words if _is_several(words) else [words]
    if are_vectors(words, opened):
        opened, asked = with_vectors(opened, words)
    elif options.all:
        asked = (Term(word) for row, word in enumerate(opened.words) if opened.has_vector(row))
    elif words is None:
        asked, options = options.plus[:1], replace(options, plus=options.plus[1:])
    if not opened.index:
        idle("exact", when="for a model with no index")

    if options.odd_one_out:
        answers: Iterable[Iterable[Cells]] = [_outliers(opened, asked, options, on_error)]
    else:
        answers = _neighbours(opened, asked, options, on_error).each
    if options.once:
        answers = map(partial(_new_pairs, opened, set()), answers)
    columns = COLUMNS + Support._fields if options.has_agreement(opened) else COLUMNS
    return Listing(columns, Batches(answers)).with_item_names(opened)


def _with_lists_read(options: SimilarOptions, model: Model) -> SimilarOptions:
    if not (options.to or options.plus or options.minus):
        return options
    plus, minus = (
        tuple(words_of(terms, options.encoding, model, patterns=False))
        for terms in (options.plus, options.minus)
    )
    to = tuple(words_of(options.to or (), options.encoding, model))
    return replace(options, to=to, plus=plus, minus=minus)


def _new_pairs(model: Model, seen: set[tuple[str, str]], rows: Iterable[Cells]) -> Iterator[Cells]:
    for row in rows:
        word, _, query, *_ = row
        if (place := model.find(Term(query))) is not None:
            query = model.word(place)
        if (word, query) in seen:
            seen.remove((word, query))
        else:
            seen.add((query, word))
            yield row


def _candidates(
    model: Model, among: tuple[str, ...] | int | np.integer | None, encoding: str
) -> Among:
    if isinstance(among, Typed) and len(among) == 1 and among[0].isdecimal():
        among = among if Path(among[0]).is_file() else int(among[0])
    if isinstance(among, tuple):
        return candidate_rows(model, among, encoding, flag.among)
    if among is not None and (isinstance(among, bool) or among < 1):
        raise OptionError(f"{flag.among} must be words or a whole number above 0, not {among}.")
    return None if among is None else slice(int(among))


def _neighbours(
    model: Model, asked: Iterable[str], options: SimilarOptions, on_error: OnError | None
) -> Batches[Cells]:
    among = _candidates(model, options.among, options.encoding)
    named = (*options.plus, *options.minus, *(options.to or ()))
    row = RowFinder(model.with_guesses(named), zero_allowed=bool(options.to))
    added, subtracted = tuple(map(row, options.plus)), tuple(map(row, options.minus))
    only = list(dict.fromkeys(map(row, options.to))) if options.to else None
    scorer = by_context if options.contexts else by_prediction if options.next else by_cosine
    if options.contexts and model.contexts and model.contexts.trained.neg is None:
        log.warning(
            f"This model was not trained with negatives, so the scores of {flag.contexts} only "
            "rank the words, and are no probabilities."
        )
    arithmetic = "".join(f" + {as_term(word)}" for word in options.plus)
    arithmetic += "".join(f" - {as_term(word)}" for word in options.minus)
    weights = tuple(map(weight_of, options.plus + options.minus))

    index = None if options.exact else model.index

    def parse(word: str) -> tuple[Query, str]:
        query = Query((row(word), *added), subtracted, (weight_of(word), *weights))
        return query, as_term(word) + arithmetic

    def answer(queries: Sequence[Query]) -> Iterable[Found]:
        ranked = rank(row.model, queries, options.top, scorer, options.contexts, only, among, index)
        if options.min_score is not None:
            ranked = ([pair for pair in each if options.reached_by(pair[1])] for each in ranked)
        if not options.has_agreement(model):
            return ranked
        rankings = list(ranked)
        supports = support(row.model, queries, rankings, options.top, only, among)
        return (list(map(add, *both)) for both in zip(rankings, supports, strict=True))

    return in_batches(asked, row, parse, answer, on_error)


def _outliers(
    model: Model, asked: Iterable[str], options: SimilarOptions, on_error: OnError | None
) -> Iterator[Cells]:
    """All the words together are one query."""
    words = list(map(checked_word, asked))
    row = RowFinder(model.with_guesses(words), zero_allowed=False)
    rows = list(dict.fromkeys(parse_each(words, row, on_error)))
    if len(rows) < 3:
        raise DataError(f"{flag.odd_one_out} needs three different words that the model knows.")
    agreed = outlier_support(row.model, rows, options.top) if model.runs else {}
    for word, score in rank_outliers(row.model, rows, options.top):
        if options.reached_by(score):
            yield word, score, " ".join(words), *agreed.get(word, ())


def similarity(model: Model, first: Words, second: Words) -> float:
    """The cosine of two words, or of two sets of words, each as the sum of its unit vectors."""
    index, storage = model.vocabulary.index, model.storage
    if type(first) is not str or type(second) is not str:
        first, second = (str(each) if is_integer(each) else each for each in (first, second))
    are_known = type(first) is type(second) is str and first in index and second in index
    if are_known and not model.rules.stem:  # then nothing needs finding or adding up
        a, b = storage.row(index[first]), storage.row(index[second])  # type: ignore[index]
        if _SAFE_SQUARES < (squares := float(a.dot(a)) * float(b.dot(b))) < 1 / _SAFE_SQUARES:
            return max(-1.0, min(1.0, float(a.dot(b)) / math.sqrt(squares)))
    sets = as_words(first), as_words(second)
    if not all(sets):
        raise OptionError("A set of words must have at least one.")
    row = RowFinder(model.with_guesses(chain(*sets)), zero_allowed=True)
    a, b = (sum_of(row.model, [Query(tuple(map(row, words)))]) for words in sets)
    return float(stored(b).cosines(a)[0, 0])


def _is_several(words: Any) -> bool:
    return isinstance(words, Iterable) and not isinstance(words, str | bytes)


def are_vectors(asked: Any, model: Model) -> bool:
    """Whole numbers are ids, where the model has the first as one."""
    if isinstance(asked, str) or not _is_numeric(asked):
        return False
    may_be_ids = is_integer(first := next(iter(asked), None)) and model.find(str(first)) is not None
    return not (
        may_be_ids and (model.rules.of_items or model.holds_documents or len(asked) != model.dim)
    )


def _is_numeric(asked: Any) -> bool:
    """Whether it is a vector or several, as a list or as a NumPy, SciPy or pandas array."""
    if isinstance(asked, list | tuple):
        return bool(asked) and (isinstance(asked[0], numbers.Real) or _is_numeric(asked[0]))
    return bool(getattr(asked, "ndim", 0)) and (
        hasattr(asked, "toarray") or np.asarray(asked).dtype.kind in "fiu"
    )


def with_vectors(model: Model, given: Any) -> tuple[Model, list[str]]:
    """The model with a row for each vector, and the names that find those rows."""
    try:
        vectors = np.array(given.toarray() if hasattr(given, "toarray") else given, float, ndmin=2)
    except (TypeError, ValueError):
        raise OptionError("Give either words, or vectors of one length.") from None
    if vectors.shape[1:] != (model.dim,):
        shape = " × ".join(map(str, vectors.shape))
        raise OptionError(f"A vector of this model has {model.dim:,} numbers, and this is {shape}.")
    largest = np.abs(vectors).max(axis=1, keepdims=True)
    if not (np.isfinite(largest) & (largest > 0)).all():
        raise DataError("A vector that is zero, or holds NaN or infinity, is near nothing.")
    names = [f"<vector {number}>" for number in range(len(vectors))]
    rows = dict(zip(names, (vectors / largest).astype(np.float32), strict=True))
    return replace(model, guesses=rows), names
