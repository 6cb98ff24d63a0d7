from pathlib import Path
from typing import Annotated, Any

from w2v_cli.api.embed import embed
from w2v_cli.cli import console
from w2v_cli.cli.shared import DEFAULT_MODEL, CorpusPaths, ModelPath
from w2v_cli.cli.wiring import calls
from w2v_cli.options import Option


@calls(embed)
def run(
    corpus: CorpusPaths,
    model: ModelPath = DEFAULT_MODEL,
    output: Annotated[
        Path, Option("The file to write. An .npy gets the bare matrix.", short="-o", writes=True)
    ] = Path("documents.npz"),
    **options: Any,
) -> None:
    """Give each document a vector.

    The text is read as the model's corpus was. The result is a model whose words are the
    documents' names, and serves `similar`, `pca`, `convert` and `search --in`.

    Examples:
      w2v embed articles/
      w2v embed reviews.csv --id-column title --whiten
      w2v embed reviews.csv -m model.npz -o features.npy
    """
    with console.show_progress() as progress:
        embed(model, corpus, output=output, progress=progress, **options)
