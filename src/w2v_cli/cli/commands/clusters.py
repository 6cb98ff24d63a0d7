from typing import Annotated, Any

from w2v_cli.api.clusters import Member, clusters
from w2v_cli.api.options import Top
from w2v_cli.cli.batch import all_words
from w2v_cli.cli.output import emit
from w2v_cli.cli.shared import DEFAULT_MODEL, ModelPath, OutputFormat
from w2v_cli.cli.wiring import calls
from w2v_cli.options import Option


@calls(clusters)
def run(
    word: Annotated[
        tuple[str, ...],
        Option("The words to group; - reads one a line.", positional=True, metavar="WORD..."),
    ] = (),
    model: ModelPath = DEFAULT_MODEL,
    top: Top = 10,
    format: OutputFormat = None,
    **options: Any,
) -> None:
    """Group words or documents by their cosines, with k-means.

    Each cluster's most typical words come first. Their score is the cosine with its mean.

    Examples:
      w2v clusters --stopwords english --plot clusters.png
      w2v clusters cat dog paris rome -k 2
      w2v clusters -m documents.npz -k 5 --top all
    """
    emit(Member._fields, clusters(model, all_words(word), top=top, **options), format)
