"""The commands `similar`, `analogy` and `info`."""

import re
from collections.abc import Iterator, Mapping
from typing import Annotated, Any

from w2v_cli.base.options import Option
from w2v_cli.cli.arguments import DEFAULT_MODEL, ModelPath, OutputFormat
from w2v_cli.cli.batch import as_they_arrive, reporting_failures
from w2v_cli.cli.output import emit
from w2v_cli.jobs.cells import Cell
from w2v_cli.jobs.registry import command
from w2v_cli.jobs.results import Batches, Listing
from w2v_cli.queries.analogy import analogy
from w2v_cli.queries.info import info
from w2v_cli.queries.similar import similar


@command("similar", calls=similar, common="model top to plus minus among min-score next format")
def run_similar(
    word: Annotated[
        tuple[str, ...],
        Option("Each is a query; - reads one a line.", positional=True, metavar="WORD..."),
    ] = (),
    model: ModelPath = DEFAULT_MODEL,
    format: OutputFormat = None,
    **flags: object,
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
    if not word and isinstance(plus := flags.get("plus"), tuple) and plus[:1] == ("-",):
        word, flags["plus"] = ("-",), plus[1:]  # without a word, the first --plus is the query
    words = Batches(as_they_arrive(word)) if word else None
    with reporting_failures() as on_error:
        emit(similar.lazily(model, words, on_error=on_error, **flags), format)


@command("analogy", calls=analogy, common="model top method format")
def run_analogy(
    triple: Annotated[
        tuple[str, ...],
        Option("Three words, or - to read three a line.", positional=True, metavar="A B C"),
    ],
    model: ModelPath = DEFAULT_MODEL,
    format: OutputFormat = None,
    **flags: object,
) -> None:
    """Solve an analogy: find the words nearest to A − B + C.

    The vectors are first scaled to length 1. On standard input, separate the three with tabs if one
    is a phrase.

    Examples:
      w2v analogy king man woman
      w2v analogy - -n 1 < triples.txt
    """
    arriving = Batches(map(_split, lines) for lines in as_they_arrive(triple))
    words = [arriving] if triple == ("-",) else triple
    with reporting_failures() as on_error:
        emit(analogy.lazily(model, *words, on_error=on_error, **flags), format)


def _split(line: str) -> list[str]:
    """At tabs if there are any, so that a phrase can hold a space."""
    return re.split(r" *\t[ \t]*" if "\t" in line else r"\s+", line)


@command("info", calls=info, common="model format")
def run_info(
    model: ModelPath = DEFAULT_MODEL, format: OutputFormat = None, **flags: object
) -> None:
    """Show what a model is and the options that made it.

    Example:
      w2v info -m model.npz
    """
    emit(Listing(("key", "value"), _rows(info(model, **flags))), format)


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
