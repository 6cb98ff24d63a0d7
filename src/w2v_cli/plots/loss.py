"""The loss curve of a training run."""

from collections.abc import Sequence
from pathlib import Path

from w2v_cli.plots.figure import drawing


def plot_loss(losses: Sequence[float], path: Path) -> None:
    """Draw the loss of each epoch, the first being epoch 1."""
    with drawing(path, size=(7, 4.5)) as figure:
        axes = figure.add_subplot(xlabel="epoch", ylabel="mean loss of an example")
        axes.plot(range(1, len(losses) + 1), losses, marker="o" if len(losses) <= 50 else "")
        axes.locator_params(axis="x", integer=True, min_n_ticks=1)
        axes.grid()
