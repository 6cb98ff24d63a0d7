from typing import Annotated, Any

from w2v_cli.api.concordance import concordance, concordance_rows
from w2v_cli.cli import console
from w2v_cli.cli.output import emit
from w2v_cli.cli.shared import CorpusPaths, OutputFormat
from w2v_cli.cli.wiring import calls
from w2v_cli.options import Option


@calls(concordance)
def run(
    query: Annotated[
        str, Option("A word, a phrase, or a pattern with *.", positional=True, metavar="QUERY")
    ],
    corpus: CorpusPaths,
    format: OutputFormat = None,
    **options: Any,
) -> None:
    """Show a word in its passages, or count its uses.

    Words are found by the rules that training uses, and printed as they were written.

    Examples:
      w2v concordance liberty speeches/
      w2v concordance 'clair*' novels/ --context paragraphs -n all
      w2v concordance war speeches/ --near poverty
      w2v concordance 'civil rights' speeches/ --count --plot use.png
    """
    with console.show_progress() as progress:
        columns, rows = concordance_rows(query, corpus, progress, **options)
    emit(columns, rows, format)
