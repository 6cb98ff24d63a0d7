"""Scoring models on benchmarks, with the coverage and an interval beside every score."""

import math
from collections.abc import Iterator, Sequence
from typing import Annotated, NamedTuple

import numpy as np

from w2v_cli.base.arrays import Array, Floats, Ints
from w2v_cli.base.messages import flag, log
from w2v_cli.base.options import NotWith, Option, Options
from w2v_cli.embedding.means import fit_embedding
from w2v_cli.embedding.texts import read_memory, rules_of
from w2v_cli.evaluation.analogies import CaselessWords, solve
from w2v_cli.evaluation.benchmarks.kinds import Benchmark, Categorised, Kind, Misspelling
from w2v_cli.evaluation.benchmarks.questions import Analogy, Question
from w2v_cli.evaluation.benchmarks.rated_pairs import Pair, Surroundings
from w2v_cli.model.matrices import as_array, row_products, unit_rows
from w2v_cli.model.model import Model
from w2v_cli.model.neighbours import Method, Query, rank
from w2v_cli.model.word_lists import NamedModel, SharedWords
from w2v_cli.reading.text.options import TextOptions
from w2v_cli.statistics.intervals import bootstrap_interval, proportion_interval, spearman
from w2v_cli.statistics.kmeans import in_majority

_CONTEXT_WORDS = 10
"""How many words on each side of a marked word count as its context."""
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


class _Result(NamedTuple):
    section: str
    metric: str
    score: float
    covered: int
    total: int
    low: float
    high: float


def score_models(
    models: Sequence[NamedModel], name: str, benchmark: Benchmark, options: EvalOptions
) -> list[Score]:
    """A row for each section and model. An item counts only if every model has all its words."""
    if benchmark.kind is Kind.SENTENCE_PAIRS:
        return _score_sentences(models, name, benchmark.items, options.whiten)
    limit = options.limit if benchmark.kind is Kind.ANALOGIES else None
    asked = [] if limit else [word for item in benchmark.items for word in item.words]
    if benchmark.kind is Kind.MISSPELLINGS:
        asked = asked[::2]  # a correction must be a word that the model can offer
    guessing = [named.model.with_guesses(asked, quietly=True) for named in models]
    shared = SharedWords(guessing)
    match benchmark:
        case Benchmark(Kind.WORD_PAIRS, pairs):
            by_model = _score_pairs(shared, pairs)
        case Benchmark(Kind.ANALOGIES, analogies):
            shared = CaselessWords(guessing, limit)
            by_model = _score_analogies(shared, analogies, options.method)
        case Benchmark(Kind.SYNONYMS, questions):
            by_model = _score_synonyms(shared, questions)
        case Benchmark(Kind.MISSPELLINGS, misspellings):
            by_model = _score_misspellings(shared, misspellings)
        case Benchmark(Kind.CATEGORIES, items):
            by_model = _score_categories(shared, items)
    scores = [
        Score._make((name, *result, named.name, 0 if result.section == "all" else None))
        for section in zip(*by_model, strict=True)
        for named, result in zip(models, section, strict=True)
    ]
    if any(model.guesses for model in shared.models):
        guessed = shared.guessed(item.words for item in benchmark.items)
        for at, count in enumerate(guessed, len(scores) - len(models)):
            score = scores[at] = scores[at]._replace(guessed=int(count))
            log.info(
                f"{name}: {count:,} of {score.covered:,} answers of {score.model} were guessed."
            )
    if benchmark.kind is Kind.MISSPELLINGS and not all(named.model.subwords for named in models):
        log.warning("Most misspellings are unseen words, which need `w2v convert --subwords`.")
    _warn_if_thin(
        scores[-1], limited=any(len(m.words) > (limit or math.inf) for m in shared.models)
    )
    return scores


def hit_rate(benchmark: str, section: str, model: str, hits: Array, total: int) -> Score:
    return Score(benchmark, *_accuracy(section, hits, total)._replace(metric="hit@10"), model)


def _warn_if_thin(overall: Score, limited: bool) -> None:
    if overall.covered < overall.total / 2:
        log.warning(
            f"{overall.benchmark}: only {overall.covered:,} of {overall.total:,} items are covered"
            + (", so the score says little of the rest." if overall.covered else ".")
            + (f" A higher {flag.limit} may cover more." if limited else "")
        )


def _score_sentences(
    models: Sequence[NamedModel], name: str, pairs: list[Pair], whiten: bool
) -> list[Score]:
    """A pair counts if every model knows some word of each sentence."""
    by_model = np.array([sentence_cosines(named.model, pairs, whiten) for named in models])
    covered = ~np.isnan(by_model).any(axis=0)
    ratings = np.array([pair.rating for pair in pairs])[covered]
    scores = [
        Score(name, *_correlation("all", ratings, cosines, len(pairs)), named.name, 0)
        for named, cosines in zip(models, by_model[:, covered], strict=True)
    ]
    _warn_if_thin(scores[-1], limited=False)
    return scores


def _correlation(section: str, ratings: Floats, cosines: Floats, total: int) -> _Result:
    interval = bootstrap_interval(spearman, ratings, cosines)
    return _Result(section, "spearman", spearman(ratings, cosines), len(ratings), total, *interval)


def _score_pairs(shared: SharedWords, pairs: list[Pair]) -> Iterator[list[_Result]]:
    covered = [pair for pair in pairs if shared.cover(pair.words)]
    ratings = np.array([pair.rating for pair in covered])
    first, second = (shared.rows(pair.words[side] for pair in covered) for side in (0, 1))

    def correlate(section: str, cosines: Floats) -> _Result:
        return _correlation(section, ratings, cosines, len(pairs))

    for index, model in enumerate(shared.models):
        alone = correlate("all", row_products(model.unit(first[index]), model.unit(second[index])))
        if pairs[0].contexts:
            cosines = np.array([_cosine_in_context(shared, index, pair) for pair in covered])
            without = alone._replace(section="without-contexts")
            yield [correlate("with-contexts", cosines), without, alone]
        else:
            yield [alone]


def _cosine_in_context(shared: SharedWords, index: int, pair: Pair) -> float:
    """The cosine of the two words, once each has its passage's topic added."""
    model = shared.models[index]
    topics = [_topic(model, shared.rows(_nearby(context))[index]) for context in pair.contexts]
    words = as_array(model.unit(shared.rows(pair.words)[index]))
    first, second = unit_rows(words + unit_rows(np.array(topics)))
    return float(first @ second)


def _nearby(context: Surroundings) -> list[str]:
    return context.before.split()[-_CONTEXT_WORDS:] + context.after.split()[:_CONTEXT_WORDS]


def _topic(model: Model, rows: Ints) -> Floats:
    """The sum of a passage's unit vectors, each weighted by log(rank).

    The most frequent word has rank 1 and so no weight. By Zipf's law this weight is close to idf,
    and unlike idf it needs no counts, which other tools' files lack.
    """
    topic: Floats = np.log1p(rows, dtype=np.float32) @ model.unit(rows)
    return topic


def _score_analogies(
    shared: CaselessWords, analogies: list[Analogy], method: Method
) -> Iterator[list[_Result]]:
    covered = np.array([shared.cover(analogy.words) for analogy in analogies])
    words = (word for index in np.flatnonzero(covered) for word in analogies[index].words)
    sections = _sections(analogies)
    for model, rows in zip(shared.models, shared.rows(words), strict=True):
        right, quads = np.zeros_like(covered), rows.reshape(-1, 4)
        if len(quads):
            candidates, counts_as = shared.candidates(model)
            answers = solve(model, quads[:, :3], candidates, method, counts_as)
            right[covered] = answers == quads[:, 3]
        yield [
            _accuracy(name, right[part & covered], part.sum()) for name, part in sections.items()
        ]


def _sections(analogies: list[Analogy]) -> dict[str, Array]:
    """A mask for each section. In Google's set, the names of the syntactic ones start "gram"."""
    names = list(dict.fromkeys(analogy.section for analogy in analogies))
    of_each = np.array([analogy.section for analogy in analogies])
    sections = {name: of_each == name for name in names if name not in ("", "all")}
    syntactic = np.strings.startswith(of_each, "gram")
    if syntactic.any():
        sections |= {"semantic": ~syntactic, "syntactic": syntactic}
    sections["all"] = np.ones_like(syntactic)
    return {name: part for name, part in sections.items() if part.any()}


def _score_synonyms(shared: SharedWords, questions: list[Question]) -> Iterator[list[_Result]]:
    covered = [shared.rows(q.words) for q in questions if shared.cover(q.words)]
    for index, model in enumerate(shared.models):
        right = np.array([_picks_first(model, rows[index]) for rows in covered], bool)
        yield [_accuracy("all", right, len(questions))]


def _score_misspellings(shared: SharedWords, items: list[Misspelling]) -> Iterator[list[_Result]]:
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
        parts = (("unseen", hits[unseen], total_unseen), ("all", hits, len(items)))
        yield [_accuracy(*part)._replace(metric="hit@10") for part in parts]


def _score_categories(shared: SharedWords, items: list[Categorised]) -> Iterator[list[_Result]]:
    covered = sorted(item for item in items if shared.cover(item.words))
    for model, rows in zip(
        shared.models, shared.rows(item.words[0] for item in covered), strict=True
    ):
        pure = in_majority(model.take(rows), [item.category for item in covered])
        yield [_accuracy("all", pure, len(items))._replace(metric="purity")]


def _picks_first(model: Model, rows: Ints) -> bool:
    """A tie is wrong: a sparse model that knows nothing gives every choice a cosine of 0."""
    cosines = row_products(model.unit(rows[1:]), model.unit(rows[:1]))
    return bool(cosines[0] > cosines[1:].max())


def _accuracy(section: str, right: Array, total: int) -> _Result:
    hits, trials = int(right.sum()), len(right)
    score = hits / trials if trials else math.nan
    interval = proportion_interval(hits, trials)
    return _Result(section, "accuracy", score, trials, int(total), *interval)


def sentence_cosines(model: Model, pairs: list[Pair], whiten: bool) -> Floats:
    """NaN for a pair in which a sentence has no known word."""
    sentences = (sentence for pair in pairs for sentence in pair.words)
    with read_memory(sentences, rules_of(model, TextOptions())) as texts:
        _, vectors = fit_embedding(model, texts, "sif", whiten)
    units = unit_rows(vectors.astype(np.float64))
    first, second = units[::2], units[1::2]
    cosines = (first * second).sum(axis=1).round(_DIGITS)
    return np.where(first.any(axis=1) & second.any(axis=1), cosines, np.nan)
