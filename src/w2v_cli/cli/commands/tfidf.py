from pathlib import Path
from typing import Any

from w2v_cli.api.counting import tfidf
from w2v_cli.cli import console
from w2v_cli.cli.output import emit
from w2v_cli.cli.shared import CorpusPaths, Output, OutputFormat
from w2v_cli.cli.wiring import calls


@calls(tfidf)
def run(
    corpus: CorpusPaths = (),
    output: Output = Path("tfidf.npz"),
    format: OutputFormat = None,
    **options: Any,
) -> None:
    """Weigh words by tf-idf, and list each document's top terms.

    The model serves `search`, and also `similar`, `analogy` and `pca`.

    Examples:
      w2v tfidf plays/ -n 5
      w2v tfidf plays/ --idf --words romeo,fool,good
      w2v tfidf plays/ --scheme counts --matrix --words battle,wit
      w2v tfidf plays/ --show counts --axes fool,battle --plot plays.png
    """
    with console.show_progress() as progress:
        model = tfidf(corpus or None, output=output, progress=progress, **options)
    is_matrix = options["matrix"] or bool(options["show"] and not options["axes"])
    emit(*model.listing(), format, tsv_header=is_matrix)
