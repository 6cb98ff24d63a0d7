import sys
from typing import Annotated, Any

from w2v_cli.api.pca import pca
from w2v_cli.cli.batch import all_words
from w2v_cli.cli.output import emit
from w2v_cli.cli.shared import DEFAULT_MODEL, ModelPath, OutputFormat
from w2v_cli.cli.wiring import calls
from w2v_cli.options import Option


@calls(pca)
def run(
    word: Annotated[
        tuple[str, ...],
        Option("The words to project; - reads one a line.", positional=True, metavar="WORD..."),
    ] = (),
    model: ModelPath = DEFAULT_MODEL,
    draw: Annotated[
        bool | None, Option("Draw them in text. Auto: on a terminal.", none="auto")
    ] = None,
    format: OutputFormat = None,
    **options: Any,
) -> None:
    """Project words onto their principal components, or by t-SNE, and draw them.

    Examples:
      w2v pca
      w2v pca cat paris --neighbors 8 --plot words.png
      w2v pca --pairs king queen man woman
      w2v pca --method tsne --frequent 200 --stopwords english --plot map.png
    """
    result = pca(model, all_words(word), **options)
    axes = "xyz"[: result.projection.points.shape[1]]
    emit(("word", *axes), ((name, *point) for name, point in result.points.items()), format)
    for_people = format in (None, "table")
    if draw or (draw is None and sys.stdout.isatty() and for_people):
        from rich.console import Console

        from w2v_cli.cli import scatter

        scatter.draw(result.projection, Console(stderr=not for_people))
