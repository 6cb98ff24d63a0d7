from pathlib import Path
from typing import Any

from w2v_cli.api.counting import ppmi
from w2v_cli.cli import console
from w2v_cli.cli.output import emit
from w2v_cli.cli.shared import CorpusPaths, Output, OutputFormat
from w2v_cli.cli.wiring import calls


@calls(ppmi)
def run(
    corpus: CorpusPaths = (),
    output: Output = Path("ppmi.npz"),
    format: OutputFormat = None,
    **options: Any,
) -> None:
    """Weigh words' neighbours by PPMI, and list the strongest pairs.

    The model serves `similar`, `analogy` and `pca`.

    Examples:
      w2v ppmi corpus.txt --svd 300
      w2v ppmi corpus.txt --words sugar
      w2v ppmi --counts table.csv --alpha 1 --matrix
      w2v ppmi --counts table.csv --show joint
    """
    with console.show_progress() as progress:
        model = ppmi(corpus or None, output=output, progress=progress, **options)
    is_matrix = options["matrix"] or bool(options["show"] and not options["axes"])
    emit(*model.listing(), format, tsv_header=is_matrix)
