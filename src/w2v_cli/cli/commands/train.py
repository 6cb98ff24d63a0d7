from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from w2v_cli.cli import console
from w2v_cli.cli.output import emit, resolve_format
from w2v_cli.cli.shared import CorpusPaths, Output, OutputFormat
from w2v_cli.memory import size_of
from w2v_cli.options import Option
from w2v_cli.plots.figure import check_plot_path
from w2v_cli.plots.loss import plot_loss
from w2v_cli.text.options import TextOptions
from w2v_cli.training.options import RunOptions, TrainOptions
from w2v_cli.training.trainer import train_model

_BARS = "▁▂▃▄▅▆▇█"
_TABLE_ROWS = 10


def run(
    corpus: CorpusPaths,
    options: TrainOptions,
    text: TextOptions,
    running: RunOptions,
    output: Output = Path("model.npz"),
    plot: Annotated[
        Path | None, Option("Draw the loss curve to a PNG, SVG or PDF file.", writes=True)
    ] = None,
    format: OutputFormat = None,
) -> None:
    """Train word2vec on your text.

    Options marked auto follow the corpus's size. The summary prints what was chosen.

    Examples:
      w2v train corpus.txt --dim 100 --neg 5
      w2v train novels/ --encoding cp1252 --context paragraphs -o novels.npz
      w2v train -c configs/demo.yaml
    """
    if plot:
        check_plot_path(plot)
    with console.show_progress() as progress:
        model = train_model(corpus, text, options, running, output, progress)
    losses = model.facts.loss or ()
    if plot:
        plot_loss(losses, plot)
    on_screen = format is None and resolve_format(format) == "table"
    epochs = _spread(len(losses), _TABLE_ROWS if on_screen else len(losses))
    emit(("epoch", "loss"), [(epoch + 1, losses[epoch]) for epoch in epochs], format)
    console.note(f"Loss {losses[0]:.3f} {_sparkline(losses)} {losses[-1]:.3f}")
    size = size_of(output.stat().st_size)
    console.note(f"Wrote {output}: {len(model.words):,} words × {model.dim}, {size}.")


def _spread(count: int, most: int) -> list[int]:
    """At most so many indices, evenly from the first to the last."""
    shown = min(count, most)
    return [index * (count - 1) // max(1, shown - 1) for index in range(shown)]


def _sparkline(losses: Sequence[float]) -> str:
    low, span = min(losses), (max(losses) - min(losses)) or 1
    heights = ((losses[epoch] - low) / span for epoch in _spread(len(losses), 20))
    return "".join(_BARS[round(height * (len(_BARS) - 1))] for height in heights)
