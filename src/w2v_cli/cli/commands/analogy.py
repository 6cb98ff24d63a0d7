import re
from typing import Annotated

from w2v_cli.cli.batch import answer_all, row_finder, stdin_lines
from w2v_cli.cli.shared import ModelFile, OutputFormat, Top
from w2v_cli.errors import DataError, OptionError
from w2v_cli.model.queries import SCORERS, Method, Query, rank
from w2v_cli.options import Option


def run(
    source: ModelFile,
    triple: Annotated[
        tuple[str, ...],
        Option("Three words, or - to read three a line.", positional=True, metavar="A B C"),
    ],
    method: Annotated[Method, Option("Add the vectors, or multiply the cosines.")] = "add",
    keep_inputs: Annotated[bool, Option("Let A, B and C be answers too.")] = False,
    top: Top = 10,
    format: OutputFormat = None,
) -> None:
    """List the words nearest to A − B + C.

    Examples:
      w2v analogy king man woman
      w2v analogy - -n 1 < triples.txt
    """
    if len(triple) != 3 and triple != ("-",):
        raise OptionError("Give three words, as in: w2v analogy king man woman")
    model = source.load()
    row = row_finder(model)

    def parse(line: str) -> Query:
        if len(words := _split(line)) != 3:
            raise DataError(f"{line[:80]!r} is not three words with spaces or tabs between.")
        a, b, c = map(row, words)
        return Query((a, c), (b,))

    answer_all(
        ["\t".join(triple)] if len(triple) == 3 else stdin_lines(),
        parse,
        lambda queries: rank(model, queries, top, SCORERS[method], keep_inputs),
        format,
        label=lambda line: " ".join(_split(line)),
    )


def _split(line: str) -> list[str]:
    """At tabs if there are any, so that a phrase can hold a space."""
    return re.split(r" *\t[ \t]*" if "\t" in line else r"\s+", line)
