"""`analogy`: the words nearest to a − b + c."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Annotated, Any

from w2v_cli.base.errors import DataError, OptionError
from w2v_cli.base.messages import example
from w2v_cli.base.options import Option, Options
from w2v_cli.jobs.inputs import ModelLike, model_of
from w2v_cli.jobs.job import job
from w2v_cli.jobs.options import ModelEncoding, Top
from w2v_cli.jobs.results import OnError, Rows, name_column
from w2v_cli.model.lookup import RowFinder
from w2v_cli.model.model import Model
from w2v_cli.model.neighbours import SCORERS, Method, Query, Ranking, rank
from w2v_cli.queries.answers import Answer, Answerer, in_batches


class AnalogyOptions(Options):
    method: Annotated[Method, Option("Add the vectors, or multiply the cosines.")] = "add"
    keep_inputs: Annotated[bool, Option("Let A, B and C be answers too.")] = False
    top: Top = 10


@job(AnalogyOptions, ModelEncoding)
def analogy(
    model: ModelLike,
    *words: str | Iterable[Sequence[str]],
    on_error: OnError | None = None,
    **options: Any,
) -> Rows[Answer]:
    """The words nearest to a − b + c. Give the three words, or one list of such triples."""
    many = len(words) == 1 and not isinstance(words[0], str)
    groups = [words[0] if many else [checked_triple(words)]]
    return Rows(chain.from_iterable(analogy_rows(model, groups, on_error=on_error, **options)[1]))


def checked_triple(words: Sequence[Any]) -> Sequence[str]:
    if len(words) != 3:
        raise OptionError(f"Give three words{example('w2v analogy king man woman')}")
    return words


def analogy_rows(
    model: ModelLike,
    groups: Iterable[Iterable[Sequence[str]]],
    *,
    on_error: OnError | None,
    **options: Any,
) -> tuple[Sequence[str], Iterator[Iterator[Answer]]]:
    settings = AnalogyOptions.pick(options)
    opened = model_of(model, ModelEncoding.pick(options).encoding)
    return Answer._fields + name_column(opened), map(analogies(opened, settings, on_error), groups)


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

    return in_batches(row, parse, answer, on_error)
