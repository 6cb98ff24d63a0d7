from typing import Annotated, Any

from w2v_cli.api.queries import similar, similar_rows
from w2v_cli.cli.batch import as_they_arrive, reporting_failures
from w2v_cli.cli.output import emit_groups
from w2v_cli.cli.shared import DEFAULT_MODEL, ModelPath, OutputFormat
from w2v_cli.cli.wiring import calls
from w2v_cli.options import Option


@calls(similar)
def run(
    word: Annotated[
        tuple[str, ...],
        Option("Each is a query; - reads one a line.", positional=True, metavar="WORD..."),
    ] = (),
    model: ModelPath = DEFAULT_MODEL,
    format: OutputFormat = None,
    **options: Any,
) -> None:
    """List the words nearest to a word, by cosine.

    For a model from `train --runs`, `agreement` is the share of the runs that have the word in
    their own top N, and `low` and `high` are its least and greatest score in a single run.

    Examples:
      w2v similar cat
      w2v similar cat --to dog
      w2v similar paris --minus france --plus italy
      w2v similar cat --among pets.txt --min-score 0.5
      w2v similar cat dog paris --odd-one-out
      cut -f1 words.tsv | w2v similar - -n 3
    """
    if not word and options["plus"][:1] == ("-",):  # without a word, the first --plus is the query
        word, options["plus"] = ("-",), options["plus"][1:]
    groups = as_they_arrive(word) if word else None
    with reporting_failures() as on_error:
        columns, rows = similar_rows(model, groups, on_error=on_error, **options)
        emit_groups(columns, rows, format)
