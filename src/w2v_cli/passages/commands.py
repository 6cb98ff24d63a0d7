"""The command `concordance`."""

import os
from pathlib import Path
from typing import Annotated

from w2v_cli.base.options import Option
from w2v_cli.cli.arguments import CorpusPaths, OutputFormat
from w2v_cli.cli.output import emit
from w2v_cli.jobs.registry import command
from w2v_cli.passages.concordance import concordance


@command(
    "concordance",
    calls=concordance,
    common="also words top near width count metadata group-by plot format",
)
def run_concordance(
    query: Annotated[
        str, Option("A word, a phrase, or a pattern with * or ?.", positional=True, metavar="QUERY")
    ],
    corpus: CorpusPaths = (),
    format: OutputFormat = None,
    **flags: object,
) -> None:
    """Quote a word in context (KWIC), or count its uses.

    Words are found by the rules that training uses, and printed as they were written.

    A phrase passes over --stopwords, and a word is not found inside one of the --phrases. In a PDF,
    a Word file or a web page, `line` counts the lines of the extracted text.

    Examples:
      w2v concordance liberty speeches/
      w2v concordance 'clair*' novels/ -n all
      w2v concordance speeches/ --words fear.txt --count
      w2v concordance war speeches/ --also peace --count --plot use.png
    """
    is_left_out = flags.get("words") and (not corpus or os.path.lexists(query))
    asked = (None, [Path(query), *corpus]) if is_left_out else (query, corpus or None)
    emit(concordance.lazily(*asked, **flags), format)
