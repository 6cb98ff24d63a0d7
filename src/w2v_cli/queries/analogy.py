"""`analogy`: the words nearest to a − b + c."""

from collections.abc import Iterable, Sequence
from typing import Annotated, Any

from w2v_cli.base.errors import DataError, OptionError
from w2v_cli.base.messages import example
from w2v_cli.base.options import Option, Options
from w2v_cli.jobs.inputs import ModelLike, model_of
from w2v_cli.jobs.job import job
from w2v_cli.jobs.options import Top
from w2v_cli.jobs.results import Listing, OnError
from w2v_cli.model.lookup import RowFinder
from w2v_cli.model.neighbours import SCORERS, Method, Query, Ranking, rank
from w2v_cli.queries.answers import COLUMNS, in_batches
from w2v_cli.reading.text.options import Encoding


class AnalogyOptions(Options):
    method: Annotated[Method, Option("Add the vectors, or multiply the cosines.")] = "add"
    keep_inputs: Annotated[bool, Option("Let A, B and C be answers too.")] = False
    top: Top = 10
    encoding: Encoding = "utf-8"


@job
def analogy(
    model: ModelLike,
    *words: str | Iterable[Sequence[str]],
    on_error: OnError | None = None,
    options: AnalogyOptions,
) -> Listing:
    """The words nearest to a − b + c. Give the three words, or one list of such triples."""
    is_list = len(words) == 1 and not isinstance(words[0], str)
    if not is_list and len(words) != 3:
        raise OptionError(f"Give three words{example('w2v analogy king man woman')}")
    triples: Iterable[Any] = words[0] if is_list else [words]
    opened = model_of(model, options.encoding)
    row = RowFinder(opened, zero_allowed=False)

    def parse(triple: Sequence[str]) -> tuple[Query, str]:
        if isinstance(triple, str) or len(triple) != 3:
            typed = triple if isinstance(triple, str) else " ".join(map(str, triple))
            raise DataError(f"{typed[:80]!r} is not three words: A, B and C.")
        a, b, c = map(row, triple)
        return Query((a, c), (b,)), " ".join(map(str, triple))

    def answer(queries: Sequence[Query]) -> Iterable[Ranking]:
        return rank(row.model, queries, options.top, SCORERS[options.method], options.keep_inputs)

    answers = in_batches(triples, row, parse, answer, on_error)
    return Listing(COLUMNS, answers).with_item_names(opened)
