"""From typed queries to rows, in batches. One bad query need not stop the rest."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, TypeAlias, TypeVar

from w2v_cli.base.errors import DataError
from w2v_cli.jobs.results import Batches, Cells, OnError, report
from w2v_cli.model.lookup import RowFinder
from w2v_cli.model.neighbours import Query

Asked = TypeVar("Asked")
Parsed = TypeVar("Parsed")
_BATCH = 4096
"""Cores idle while a batch is parsed and while its last rows are printed, so batches are large."""
COLUMNS = ("word", "score", "query")
Found: TypeAlias = Sequence[tuple[Any, ...]]
"""A query's answers, each without the `query` field."""


def in_batches(
    asked: Iterable[Asked],
    finder: RowFinder,
    parse: Callable[[Asked], tuple[Query, str]],
    answer: Callable[[Sequence[Query]], Iterable[Found]],
    on_error: OnError | None,
) -> Batches[Cells]:
    """Each query's rows in turn. If the queries arrive in `Batches`, the rows come in the same."""
    model = finder.model

    def answer_all(arrived: Iterable[Asked]) -> Iterator[Cells]:
        pending = iter(arrived)
        while batch := list(islice(pending, _BATCH)):
            model.check_file()
            finder.model = model.with_guesses(_words_in(batch))  # so guesses do not pile up
            if found := list(parse_each(batch, parse, on_error)):
                queries, labels = zip(*found, strict=True)
                for label, ranking in zip(labels, answer(queries), strict=True):
                    yield from [(*each[:2], label, *each[2:]) for each in ranking]

    return Batches(map(answer_all, Batches.of(asked).each))


def parse_each(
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
