"""The commands `similar`, `analogy`, `recommend` and `info`."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Annotated, Any

from w2v_cli.base.options import Option
from w2v_cli.cli.arguments import DEFAULT_MODEL, ModelPath, OutputFormat
from w2v_cli.cli.batch import all_words, as_they_arrive, reporting_failures
from w2v_cli.cli.output import emit, emit_groups
from w2v_cli.jobs.cells import Cell
from w2v_cli.jobs.registry import command
from w2v_cli.queries.analogy import analogy, analogy_rows, checked_triple
from w2v_cli.queries.info import info
from w2v_cli.queries.recommend import recommend, recommend_rows
from w2v_cli.queries.similar import similar, similar_rows


@command("similar", calls=similar, common="model top to plus minus among min-score next format")
def run_similar(
    word: Annotated[
        tuple[str, ...],
        Option("Each is a query; - reads one a line.", positional=True, metavar="WORD..."),
    ] = (),
    model: ModelPath = DEFAULT_MODEL,
    format: OutputFormat = None,
    **options: Any,
) -> None:
    """Find a word's nearest neighbours, by cosine similarity.

    For a model from `train --runs`, `agreement` is the share of the runs that have the word in
    their own top N, and `low` and `high` are its least and greatest score in a single run.

    A word is not its own neighbour, and equal scores go by frequency. A word with a zero vector has
    no neighbours. The score of --contexts is a probability only for a model trained with negative
    sampling.

    Examples:
      w2v similar cat
      w2v similar cat --to dog                 # how alike two words are
      w2v similar paris --minus france --plus italy
      w2v similar cat dog paris --odd-one-out
      cut -f1 words.tsv | w2v similar - -n 3   # many queries at once
    """
    if not word and options.get("plus", ())[:1] == (
        "-",
    ):  # without a word, the first --plus is the query
        word, options["plus"] = ("-",), options["plus"][1:]
    groups = as_they_arrive(word) if word else None
    with reporting_failures() as on_error:
        columns, rows = similar_rows(model, groups, on_error=on_error, **options)
        emit_groups(columns, rows, format)


@command("analogy", calls=analogy, common="model top method format")
def run_analogy(
    triple: Annotated[
        tuple[str, ...],
        Option("Three words, or - to read three a line.", positional=True, metavar="A B C"),
    ],
    model: ModelPath = DEFAULT_MODEL,
    format: OutputFormat = None,
    **options: Any,
) -> None:
    """Solve an analogy: find the words nearest to A − B + C.

    The vectors are first scaled to length 1. On standard input, separate the three with tabs if one
    is a phrase.

    Examples:
      w2v analogy king man woman
      w2v analogy - -n 1 < triples.txt
    """
    groups: Iterable[Iterable[Sequence[str]]]
    if triple == ("-",):
        groups = (map(_split, lines) for lines in as_they_arrive(triple))
    else:
        groups = [[checked_triple(triple)]]
    with reporting_failures() as on_error:
        columns, rows = analogy_rows(model, groups, on_error=on_error, **options)
        emit_groups(columns, rows, format)


def _split(line: str) -> list[str]:
    """At tabs if there are any, so that a phrase can hold a space."""
    return re.split(r" *\t[ \t]*" if "\t" in line else r"\s+", line)


@command(
    "recommend", calls=recommend, common="model top history group-by order-by among exclude format"
)
def run_recommend(
    item: Annotated[
        tuple[str, ...],
        Option(
            "One history, oldest first; - reads one a line.", positional=True, metavar="ITEM..."
        ),
    ] = (),
    model: ModelPath = DEFAULT_MODEL,
    format: OutputFormat = None,
    **options: Any,
) -> None:
    """Recommend items to follow a history of them.

    Each item of the history gives every other a probability, as in `similar --next`. The score is
    the weighted mean of their square roots, squared, and scaled to add up to 1 over all items.
    Training chooses --fade from the log, and it is otherwise 0.5. At most 200 items count. A model
    with no output vectors is ranked by cosine.

    Examples:
      w2v recommend SKU-1 SKU-7 --among in-stock.txt
      w2v recommend --history log.csv --group-by user --order-by time
    """
    emit(*recommend_rows(model, all_words(item) if item else None, **options), format)


@command("info", calls=info, common="model format")
def run_info(model: ModelPath = DEFAULT_MODEL, format: OutputFormat = None, **options: Any) -> None:
    """Show what a model is and the options that made it.

    Example:
      w2v info -m model.npz
    """
    emit(("key", "value"), _rows(info(model, **options)), format)


def _rows(values: Mapping[str, Any]) -> Iterator[tuple[str, Cell]]:
    for key, value in values.items():
        if isinstance(value, list):
            value = " ".join(
                f"{item:.4f}" if isinstance(item, float) else str(item) for item in value
            )
        elif isinstance(value, bool):
            value = str(value).lower()
        elif value is not None and not isinstance(value, int):
            value = str(value)
        yield key, value
