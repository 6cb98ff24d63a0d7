"""Scoring models on benchmarks, with the coverage and an interval beside every score."""

import math
from collections.abc import Iterator, Sequence
from typing import Annotated, NamedTuple, TypeAlias

import numpy as np

from w2v_cli.base.arrays import Array, Floats, Ints
from w2v_cli.base.messages import flag, log
from w2v_cli.base.options import NotWith, Option, Options
from w2v_cli.embedding.means import fit_embedding
from w2v_cli.embedding.texts import read_memory, rules_of
from w2v_cli.evaluation.analogies import CaselessWords, solve
from w2v_cli.evaluation.benchmarks.kinds import Benchmark, Kind
from w2v_cli.evaluation.benchmarks.sheet import Item
from w2v_cli.model.matrices import as_array, row_products, unit_rows
from w2v_cli.model.model import Model
from w2v_cli.model.neighbours import Method, Query, rank
from w2v_cli.model.word_lists import NamedModel, SharedWords
from w2v_cli.reading.text.options import TextOptions
from w2v_cli.statistics.intervals import bootstrap_interval, proportion_interval, spearman
from w2v_cli.statistics.kmeans import in_majority

_DIGITS = 6
"""Sentences with the same words must tie, and not be ranked by rounding error."""


class EvalOptions(Options):
    method: Annotated[
        Method,
        Option("For analogies: add the vectors, or multiply the cosines."),
        NotWith("next_item"),
    ] = "add"
    limit: Annotated[
        int | None,
        Option("Analogies use only this many of the most frequent words.", low=1, none="all"),
    ] = 30_000
    whiten: Annotated[
        bool, Option("For sentences: whiten on them, as `embed` can."), NotWith("next_item")
    ] = False
    next_item: Annotated[
        bool, Option("The files are a log, read with the text options. Predict each group's last.")
    ] = False


class Score(NamedTuple):
    """One row of `w2v eval`. `score`, `low` and `high` are NaN where too little is covered."""

    benchmark: str
    section: str
    metric: str
    score: float
    covered: int
    total: int
    low: float
    high: float
    model: str
    guessed: int | None = None
    """In the section `all`, how many covered items have an unseen word."""


_Figures: TypeAlias = tuple[str, float, int, int, float, float]
"""A `Score` from its `metric` to its `high`."""
_Results: TypeAlias = dict[str, _Figures]
"""One model's, by section. The section `all` is last."""


def score_models(
    models: Sequence[NamedModel], name: str, benchmark: Benchmark, options: EvalOptions
) -> list[Score]:
    """A row for each section and model. An item counts only if every model has all its words."""
    kind, items = benchmark
    limit = options.limit if kind is Kind.ANALOGIES else None
    may_guess = not limit and kind is not Kind.SENTENCE_PAIRS
    asked = [word for item in items for word in item.words] if may_guess else []
    if kind is Kind.MISSPELLINGS:
        asked = asked[::2]  # a correction must be a word that the model can offer
    guessing = [named.model.with_guesses(asked, quietly=True) for named in models]
    shared = SharedWords(guessing)
    match kind:
        case Kind.WORD_PAIRS:
            by_model = _score_pairs(shared, items)
        case Kind.SENTENCE_PAIRS:
            by_model = _score_sentences(guessing, items, options.whiten)
        case Kind.ANALOGIES:
            shared = CaselessWords(guessing, limit)
            by_model = _score_analogies(shared, items, options.method)
        case Kind.SYNONYMS:
            by_model = _score_synonyms(shared, items)
        case Kind.MISSPELLINGS:
            by_model = _score_misspellings(shared, items)
        case Kind.CATEGORIES:
            by_model = _score_categories(shared, items)
    results, guessed = list(by_model), _guessed(shared, items)
    scores = [
        Score(name, section, *own[section], named.name, count if section == "all" else None)
        for section in results[0]
        for named, own, count in zip(models, results, guessed, strict=True)
    ]
    if any(model.guesses for model in guessing):
        for each in scores[-len(models) :]:
            share = f"{each.guessed:,} of {each.covered:,}"
            log.info(f"{name}: {share} answers of {each.model} were guessed.")
    if kind is Kind.MISSPELLINGS and not all(model.subwords for model in guessing):
        log.warning("Most misspellings are unseen words, which need `w2v convert --subwords`.")
    _warn_if_thin(scores[-1], limited=any(len(m.words) > (limit or math.inf) for m in guessing))
    return scores


def _guessed(shared: SharedWords, items: list[Item]) -> list[int]:
    """For each model, how many of the items are covered only thanks to a guess."""
    items = items if any(model.guesses for model in shared.models) else []
    rows = [shared.rows(item.words) for item in items if shared.cover(item.words)]
    return [sum(m.is_guess(int(r[n].max())) for r in rows) for n, m in enumerate(shared.models)]


def _warn_if_thin(overall: Score, limited: bool) -> None:
    if overall.covered < overall.total / 2:
        log.warning(
            f"{overall.benchmark}: only {overall.covered:,} of {overall.total:,} items are covered"
            + (", so the score says little of the rest." if overall.covered else ".")
            + (f" A higher {flag.limit} may cover more." if limited else "")
        )


def _score_sentences(models: list[Model], pairs: list[Item], whiten: bool) -> Iterator[_Results]:
    """A pair counts if every model knows some word of each sentence."""
    by_model = np.array([_sentence_cosines(model, pairs, whiten) for model in models])
    covered = ~np.isnan(by_model).any(axis=0)
    ratings = np.array([pair.rating for pair in pairs])[covered]
    for cosines in by_model[:, covered]:
        yield {"all": _correlation(ratings, cosines, len(pairs))}


def _correlation(ratings: Floats, cosines: Floats, total: int) -> _Figures:
    interval = bootstrap_interval(spearman, ratings, cosines)
    return "spearman", spearman(ratings, cosines), len(ratings), total, *interval


def _score_pairs(shared: SharedWords, pairs: list[Item]) -> Iterator[_Results]:
    covered = [pair for pair in pairs if shared.cover(pair.words)]
    ratings = np.array([pair.rating for pair in covered])
    first, second = (shared.rows(pair.words[side] for pair in covered) for side in (0, 1))
    for index, model in enumerate(shared.models):
        cosines = row_products(model.unit(first[index]), model.unit(second[index]))
        alone = _correlation(ratings, cosines, len(pairs))
        if pairs[0].contexts:
            cosines = np.array([_cosine_in_context(shared, index, pair) for pair in covered])
            helped = _correlation(ratings, cosines, len(pairs))
            yield {"with-contexts": helped, "without-contexts": alone, "all": alone}
        else:
            yield {"all": alone}


def _cosine_in_context(shared: SharedWords, index: int, pair: Item) -> float:
    """The cosine of the two words, once each has its passage's topic added."""
    model = shared.models[index]
    topics = [_topic(model, shared.rows(context)[index]) for context in pair.contexts]
    words = as_array(model.unit(shared.rows(pair.words)[index]))
    first, second = unit_rows(words + unit_rows(np.array(topics)))
    return float(first @ second)


def _topic(model: Model, rows: Ints) -> Floats:
    """The sum of a passage's unit vectors, each weighted by log(rank).

    The most frequent word has rank 1 and so no weight. By Zipf's law this weight is close to idf,
    and unlike idf it needs no counts, which other tools' files lack.
    """
    topic: Floats = np.log1p(rows, dtype=np.float32) @ model.unit(rows)
    return topic


def _score_analogies(
    shared: CaselessWords, analogies: list[Item], method: Method
) -> Iterator[_Results]:
    covered = np.array([shared.cover(analogy.words) for analogy in analogies])
    words = (word for index in np.flatnonzero(covered) for word in analogies[index].words)
    sections = _sections(analogies)
    for model, rows in zip(shared.models, shared.rows(words), strict=True):
        right, quads = np.zeros_like(covered), rows.reshape(-1, 4)
        if len(quads):
            answers = solve(model, quads[:, :3], *shared.candidates(model), method)
            right[covered] = answers == quads[:, 3]
        yield {name: accuracy(right[part & covered], part.sum()) for name, part in sections.items()}


def _sections(analogies: list[Item]) -> dict[str, Array]:
    """A mask for each section. In Google's set, the names of the syntactic ones start "gram"."""
    names = list(dict.fromkeys(analogy.group for analogy in analogies))
    of_each = np.array([analogy.group for analogy in analogies])
    sections = {name: of_each == name for name in names if name not in ("", "all")}
    syntactic = np.strings.startswith(of_each, "gram")
    if syntactic.any():
        sections |= {"semantic": ~syntactic, "syntactic": syntactic}
    sections["all"] = np.ones_like(syntactic)
    return {name: part for name, part in sections.items() if part.any()}


def _score_synonyms(shared: SharedWords, questions: list[Item]) -> Iterator[_Results]:
    covered = [shared.rows(q.words) for q in questions if shared.cover(q.words)]
    for index, model in enumerate(shared.models):
        right = np.array([_picks_first(model, rows[index]) for rows in covered], bool)
        yield {"all": accuracy(right, len(questions))}


def _score_misspellings(shared: SharedWords, items: list[Item]) -> Iterator[_Results]:
    """Whether the correction is among the misspelling's ten nearest words."""
    covered = [shared.rows(item.words) for item in items if shared.cover(item.words)]
    for index, model in enumerate(shared.models):
        wrong, right = np.array([rows[index] for rows in covered], np.intp).reshape(-1, 2).T
        rankings = rank(model, [Query((row,)) for row in wrong.tolist()], 10)
        found = zip(wrong, right, rankings, strict=True)
        hits = np.array([a == b or model.word(b) in dict(near) for a, b, near in found], bool)
        unseen = wrong >= len(model.words)
        rows = (model.find(item.words[0]) for item in items)
        total_unseen = sum(row is None or model.is_guess(row) for row in rows)
        of_unseen = accuracy(hits[unseen], total_unseen, "hit@10")
        yield {"unseen": of_unseen, "all": accuracy(hits, len(items), "hit@10")}


def _score_categories(shared: SharedWords, items: list[Item]) -> Iterator[_Results]:
    covered = sorted(item for item in items if shared.cover(item.words))
    words, categories = [item.words[0] for item in covered], [item.group for item in covered]
    for model, rows in zip(shared.models, shared.rows(words), strict=True):
        yield {"all": accuracy(in_majority(model.take(rows), categories), len(items), "purity")}


def _picks_first(model: Model, rows: Ints) -> bool:
    """A tie is wrong: a sparse model that knows nothing gives every choice a cosine of 0."""
    cosines = row_products(model.unit(rows[1:]), model.unit(rows[:1]))
    return bool(cosines[0] > cosines[1:].max())


def accuracy(right: Array, total: int, metric: str = "accuracy") -> _Figures:
    hits, trials = int(right.sum()), len(right)
    score = hits / trials if trials else math.nan
    return metric, score, trials, int(total), *proportion_interval(hits, trials)


def _sentence_cosines(model: Model, pairs: list[Item], whiten: bool) -> Floats:
    """NaN for a pair in which a sentence has no known word."""
    sentences = (sentence for pair in pairs for sentence in pair.words)
    with read_memory(sentences, rules_of(model, TextOptions())) as texts:
        _, vectors = fit_embedding(model, texts, "sif", whiten)
    units = unit_rows(vectors.astype(np.float64))
    first, second = units[::2], units[1::2]
    cosines = (first * second).sum(axis=1).round(_DIGITS)
    return np.where(first.any(axis=1) & second.any(axis=1), cosines, np.nan)
