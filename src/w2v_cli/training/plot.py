"""The loss curve of a training run."""

from collections.abc import Sequence

from w2v_cli.figures.drawing import Picture, drawing


def plot_loss(losses: Sequence[float], picture: Picture) -> None:
    """Draw the loss of each epoch, the first being epoch 1."""
    with drawing(picture, size=(7, 4.5)) as axes:
        axes.set(xlabel="epoch", ylabel="mean loss of an example")
        axes.plot(range(1, len(losses) + 1), losses, marker="o" if len(losses) <= 50 else "")
        axes.locator_params(axis="x", integer=True, min_n_ticks=1)
        axes.grid()
