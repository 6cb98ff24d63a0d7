from pathlib import Path
from typing import Any

from w2v_cli.api.options import Top
from w2v_cli.api.phrases import Phrase, phrases
from w2v_cli.cli import console
from w2v_cli.cli.output import emit
from w2v_cli.cli.shared import CorpusPaths, Output, OutputFormat
from w2v_cli.cli.wiring import calls


@calls(phrases)
def run(
    corpus: CorpusPaths,
    output: Output = Path("phrases.tsv"),
    top: Top = 10,
    format: OutputFormat = None,
    **options: Any,
) -> None:
    """Find phrases such as "new york", for --phrases to join.

    Writes them all to a file that you can edit, and prints the best. A phrase must occur
    --min-count times, and cannot hold one of the --stopwords. A second pass finds longer ones.

    Examples:
      w2v phrases corpus.txt
      w2v phrases corpus.txt --phrases phrases.tsv -o longer.tsv
      w2v train corpus.txt --phrases longer.tsv
    """
    with console.show_progress() as progress:
        rows = phrases(corpus, output=output, top=top, progress=progress, **options)
    emit(Phrase._fields, rows, format)
