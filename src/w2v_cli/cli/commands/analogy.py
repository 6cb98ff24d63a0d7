import re
from collections.abc import Iterable, Sequence
from typing import Annotated, Any

from w2v_cli.api.answers import Answer
from w2v_cli.api.queries import analogy, analogy_rows, checked_triple
from w2v_cli.cli.batch import as_they_arrive, reporting_failures
from w2v_cli.cli.output import emit_groups
from w2v_cli.cli.shared import DEFAULT_MODEL, ModelPath, OutputFormat
from w2v_cli.cli.wiring import calls
from w2v_cli.options import Option


@calls(analogy)
def run(
    triple: Annotated[
        tuple[str, ...],
        Option("Three words, or - to read three a line.", positional=True, metavar="A B C"),
    ],
    model: ModelPath = DEFAULT_MODEL,
    format: OutputFormat = None,
    **options: Any,
) -> None:
    """List the words nearest to A − B + C.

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
        rows = analogy_rows(model, groups, on_error=on_error, **options)
        emit_groups(Answer._fields, rows, format)


def _split(line: str) -> list[str]:
    """At tabs if there are any, so that a phrase can hold a space."""
    return re.split(r" *\t[ \t]*" if "\t" in line else r"\s+", line)
