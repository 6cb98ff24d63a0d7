"""Neighbours and analogies, from typed words to rows. One bad query need not stop the rest."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from operator import add
from pathlib import Path
from typing import Annotated, Any, NamedTuple, TypeAlias, TypeVar

from w2v_cli.api.asked import checked_word
from w2v_cli.api.options import Top
from w2v_cli.arrays import Ints
from w2v_cli.errors import DataError, OptionError, UnknownWordError
from w2v_cli.model.agreement import outlier_support, support
from w2v_cli.model.model import Model
from w2v_cli.model.queries import (
    SCORERS,
    Method,
    Query,
    Ranking,
    by_context,
    by_cosine,
    by_prediction,
    rank,
    rank_outliers,
)
from w2v_cli.options import Option, Options

Asked = TypeVar("Asked")
Parsed = TypeVar("Parsed")
OnError: TypeAlias = Callable[[DataError], None]
"""Is told of each query that fails. Without one, the first failure is raised."""
_BATCH = 1024
_MOST_EXPLAINED = 10


@dataclass(frozen=True, kw_only=True)
class SimilarOptions(Options):
    all: Annotated[bool, Option("Query every word of the model.")] = False
    to: Annotated[
        tuple[str, ...] | None, Option("Score only this word. May repeat.", metavar="WORD")
    ] = None
    plus: Annotated[
        tuple[str, ...], Option("Add this word's unit vector. May repeat.", metavar="WORD")
    ] = ()
    minus: Annotated[
        tuple[str, ...], Option("Subtract this word's unit vector. May repeat.", metavar="WORD")
    ] = ()
    contexts: Annotated[
        bool, Option("Rank by σ(u·v), the probability of being a true context.")
    ] = False
    next: Annotated[
        bool, Option("Rank by how likely each item is to come with it. This suits recommending.")
    ] = False
    among: Annotated[
        Path | None, Option("Answer only with the words in this file.", metavar="FILE")
    ] = None
    min_score: Annotated[float | None, Option("Leave out answers that score less.")] = None
    odd_one_out: Annotated[
        bool, Option("Rank the given words, the least like the others first.")
    ] = False
    top: Top = 10

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.contexts and self.next:
            raise OptionError("--contexts and --next are two rankings. Choose one.")
        if (self.contexts or self.next) and (self.plus or self.minus):
            flag = "--next" if self.next else "--contexts"
            raise OptionError(f"{flag} takes single words, so leave out --plus and --minus.")
        others = (self.all, self.to, self.plus, self.minus, self.contexts, self.next)
        if self.odd_one_out and any(others):
            raise OptionError(
                "--odd-one-out compares only the words given, so leave out "
                "--all, --to, --plus, --minus, --contexts and --next."
            )

    def judged_in(self, model: Model) -> bool:
        """Whether the model's runs can judge the answers. They keep no output vectors."""
        return model.runs is not None and not (self.contexts or self.next)

    def reached_by(self, score: float) -> bool:
        return self.min_score is None or score >= self.min_score


@dataclass(frozen=True, kw_only=True)
class AnalogyOptions(Options):
    method: Annotated[Method, Option("Add the vectors, or multiply the cosines.")] = "add"
    keep_inputs: Annotated[bool, Option("Let A, B and C be answers too.")] = False
    top: Top = 10


class Answer(NamedTuple):
    word: str
    score: float
    query: str


class JudgedAnswer(NamedTuple):
    """An answer of a model of several runs, with the fields of `Support`."""

    word: str
    score: float
    query: str
    agreement: float
    low: float | None
    high: float | None


AnyAnswer: TypeAlias = Answer | JudgedAnswer
_Found: TypeAlias = Sequence[tuple[Any, ...]]
"""A query's answers, each without the `query` field."""
Answerer: TypeAlias = Callable[[Iterable[Asked]], Iterator[AnyAnswer]]
"""Answers each query in turn. It is prepared once, and may be called as more queries arrive."""


def neighbours(
    model: Model,
    options: SimilarOptions,
    on_error: OnError | None = None,
    among: Ints | None = None,
) -> Answerer[str]:
    named = (*options.plus, *options.minus, *(options.to or ()))
    row = RowFinder(model.with_guesses(named), zero_allowed=bool(options.to))
    added, subtracted = tuple(map(row, options.plus)), tuple(map(row, options.minus))
    only = list(dict.fromkeys(map(row, options.to))) if options.to else None
    scorer = by_context if options.contexts else by_prediction if options.next else by_cosine
    terms = chain((f" + {w}" for w in options.plus), (f" - {w}" for w in options.minus))
    arithmetic = "".join(terms)

    def parse(word: str) -> tuple[Query, str]:
        return Query((row(word), *added), subtracted), word + arithmetic

    def answer(queries: Sequence[Query]) -> Iterable[_Found]:
        ranked = rank(row.model, queries, options.top, scorer, options.contexts, only, among)
        kept = ([pair for pair in each if options.reached_by(pair[1])] for each in ranked)
        if not options.judged_in(model):
            return kept
        rankings = list(kept)
        supports = support(row.model, queries, rankings, options.top, only, among)
        return (list(map(add, *both)) for both in zip(rankings, supports, strict=True))

    return _in_batches(row, parse, answer, on_error)


def outliers(
    model: Model, options: SimilarOptions, on_error: OnError | None = None
) -> Answerer[str]:
    """All the words together are one query."""

    def answer(asked: Iterable[str]) -> Iterator[AnyAnswer]:
        words = list(map(checked_word, asked))
        row = RowFinder(model.with_guesses(words), zero_allowed=False)
        rows = list(dict.fromkeys(_parsed(words, row, on_error)))
        if len(rows) < 3:
            raise DataError("--odd-one-out needs three different words that the model knows.")
        query, ranking = " ".join(words), rank_outliers(row.model, rows, options.top)
        judged = outlier_support(row.model, rows, options.top) if model.runs else {}
        kept = (pair for pair in ranking if options.reached_by(pair[1]))
        return (_answer(query, word, score, *judged.get(word, ())) for word, score in kept)

    return answer


def analogies(
    model: Model, options: AnalogyOptions, on_error: OnError | None = None
) -> Answerer[Sequence[str]]:
    """For triples, which stand for a − b + c."""
    row = RowFinder(model, zero_allowed=False)

    def parse(triple: Sequence[str]) -> tuple[Query, str]:
        if isinstance(triple, str) or len(triple) != 3:
            typed = triple if isinstance(triple, str) else " ".join(map(str, triple))
            raise DataError(f"{typed[:80]!r} is not three words: A, B and C.")
        a, b, c = map(row, triple)
        return Query((a, c), (b,)), " ".join(triple)

    def answer(queries: Sequence[Query]) -> Iterable[Ranking]:
        return rank(row.model, queries, options.top, SCORERS[options.method], options.keep_inputs)

    return _in_batches(row, parse, answer, on_error)


def report(error: DataError, on_error: OnError | None) -> None:
    if on_error is None:
        raise error
    on_error(error)


@dataclass
class RowFinder:
    """`model.row`, but only the first unknown words get close spellings, which are slow to find."""

    model: Model
    zero_allowed: bool
    misses: int = 0

    def __call__(self, word: str) -> int:
        row = self.model.find(checked_word(word))
        if row is None:
            self.misses += 1
            if self.misses > _MOST_EXPLAINED:
                raise UnknownWordError(f"{word[:80]!r} is not in the model.")
            row = self.model.row(word)
        if not self.zero_allowed and not self.model.has_vector(row):
            raise DataError(
                f"{word[:80]!r} has a zero vector, which is near nothing. That happens to a word "
                "that never had a neighbour, in tf-idf to one that is in every document, and to "
                "a document with no known word."
            )
        return row


def _in_batches(
    finder: RowFinder,
    parse: Callable[[Asked], tuple[Query, str]],
    answer: Callable[[Sequence[Query]], Iterable[_Found]],
    on_error: OnError | None,
) -> Answerer[Asked]:
    model = finder.model

    def answer_all(asked: Iterable[Asked]) -> Iterator[AnyAnswer]:
        pending = iter(asked)
        while batch := list(islice(pending, _BATCH)):
            finder.model = model.with_guesses(_words_in(batch))  # so guesses do not pile up
            if found := list(_parsed(batch, parse, on_error)):
                queries, labels = zip(*found, strict=True)
                for label, ranking in zip(labels, answer(queries), strict=True):
                    yield from (_answer(label, *fields) for fields in ranking)

    return answer_all


def _answer(query: str, word: str, score: float, *judged: Any) -> AnyAnswer:
    return JudgedAnswer(word, score, query, *judged) if judged else Answer(word, score, query)


def _parsed(
    asked: Iterable[Asked], parse: Callable[[Asked], Parsed], on_error: OnError | None
) -> Iterator[Parsed]:
    for each in asked:
        try:
            yield parse(each)
        except DataError as error:
            report(error, on_error)


def _words_in(asked: Iterable[object]) -> Iterator[str]:
    """Of words or of triples. What is neither is left for the parser to refuse."""
    for each in asked:
        words = each if isinstance(each, list | tuple) else [each]
        yield from (word for word in words if isinstance(word, str))
