"""The commands `pca` and `clusters`."""

import sys
from pathlib import Path
from typing import Annotated

from w2v_cli.base.idle import refuse
from w2v_cli.base.options import Option
from w2v_cli.cli.arguments import DEFAULT_MODEL, ModelPath, OutputFormat
from w2v_cli.cli.batch import all_words
from w2v_cli.cli.output import emit
from w2v_cli.jobs.options import Top
from w2v_cli.jobs.registry import command
from w2v_cli.maps.clusters import clusters
from w2v_cli.maps.pca import pca


@command("pca", calls=pca, common="model plot pairs neighbors frequent method stopwords title")
def run_pca(
    word: Annotated[
        tuple[str, ...],
        Option("The words to project; - reads one a line.", positional=True, metavar="WORD..."),
    ] = (),
    model: ModelPath = DEFAULT_MODEL,
    draw: Annotated[
        bool | None, Option("Draw them in text. Auto: on a terminal.", none="auto")
    ] = None,
    format: OutputFormat = None,
    **flags: object,
) -> None:
    """Plot a map of words or documents, by PCA or t-SNE.

    The coordinates are scikit-learn's, up to each axis's sign. The same words always give the same
    map. Above 1,000 words, t-SNE takes fewer steps at a lower perplexity. A plot holds up to 1,000
    words, and t-SNE takes up to 50,000.

    Examples:
      w2v pca
      w2v pca cat paris --neighbors 8 --plot words.png
      w2v pca --pairs king queen man woman
      w2v pca --method tsne --frequent 200 --stopwords english --plot map.png
      w2v pca -m documents.npz --color-by party --plot map.png
    """
    result = pca(model, all_words(word), **flags)
    emit(result.table, format)
    for_people = format in (None, "table")
    if draw or (draw is None and sys.stdout.isatty() and for_people):
        from rich.console import Console

        from w2v_cli.maps import terminal_plot

        terminal_plot.draw(result.projection, Console(stderr=not for_people))


@command("clusters", calls=clusters, common="model in k by passages keep stopwords top plot format")
def run_clusters(
    word: Annotated[
        tuple[str, ...],
        Option("The words to group; - reads one a line.", positional=True, metavar="WORD..."),
    ] = (),
    model: ModelPath = DEFAULT_MODEL,
    within: Annotated[
        tuple[Path, ...], Option("Sort these documents into topics.", flag="in", metavar="CORPUS")
    ] = (),
    top: Top = 10,
    format: OutputFormat = None,
    **flags: object,
) -> None:
    """Group words or documents into topics, by k-means.

    Each cluster's most typical words come first. Their score is the cosine with its mean.

    The vectors are scaled to length 1, and the best of up to ten starts is kept. Cluster 1 is the
    largest. Past 5,000 words, the plot shows a sample of each cluster.

    Examples:
      w2v clusters --stopwords english --plot clusters.png
      w2v clusters cat dog paris rome -k 2
      w2v clusters --in news.csv -k 8 --passages
      w2v clusters --in news.csv --by date --bin year --plot topics.png
    """
    if word:
        refuse("words", when="when words are named")
        flags["words"] = all_words(word)
    rows = clusters(model, corpus=within or None, top=top, **flags)
    emit(rows, format, prose=["text", *rows.columns[3:]] if "document" in rows.columns else ())
