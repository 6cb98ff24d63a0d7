import sys
from pathlib import Path
from typing import Annotated

from w2v_cli.analysis.pca import PcaOptions, project_words
from w2v_cli.cli import console
from w2v_cli.cli.batch import stdin_lines
from w2v_cli.cli.output import emit, resolve_format
from w2v_cli.cli.shared import ModelFile, OutputFormat
from w2v_cli.errors import DataError
from w2v_cli.options import Option
from w2v_cli.plots.figure import check_plot_path
from w2v_cli.plots.pca import plot_projection


def run(
    source: ModelFile,
    options: PcaOptions,
    word: Annotated[
        tuple[str, ...],
        Option("The words to project; - reads one a line.", positional=True, metavar="WORD..."),
    ] = (),
    plot: Annotated[
        Path | None, Option("Also draw them in a .png, .svg or .pdf file.", writes=True)
    ] = None,
    draw: Annotated[
        bool | None, Option("Draw them in text. Auto: on a terminal.", none="auto")
    ] = None,
    format: OutputFormat = None,
) -> None:
    """Project words onto their principal components, and draw them.

    Examples:
      w2v pca
      w2v pca cat paris --neighbors 8 --plot words.png
      w2v pca --pairs king queen man woman
    """
    if plot:
        check_plot_path(plot)
    words = [each for typed in word for each in (stdin_lines() if typed == "-" else [typed])]
    if word and not words:
        raise DataError("There are no words on standard input.")
    projection = project_words(source.load(), words, options)
    axes = "xyz"[: options.components]
    shares = ", ".join(f"{a} {s:.1%}" for a, s in zip(axes, projection.explained, strict=True))
    console.note(f"Variance explained: {shares}; {projection.explained.sum():.1%} in all.")
    if plot:
        plot_projection(projection, plot)
        console.note(f"Wrote {plot}.")
    points = zip(projection.words, projection.points.tolist(), strict=True)
    emit(("word", *axes), ((name, *point) for name, point in points), format)
    if draw or (draw is None and sys.stdout.isatty() and resolve_format(format) == "table"):
        from rich.console import Console

        from w2v_cli.cli import scatter

        scatter.draw(projection, Console())
