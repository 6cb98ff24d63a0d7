"""GloVe as the equations have it (Pennington et al. 2014). docs/word2vec.md follows this file.

A word's row is its vector, its bias and a 1. A context's is its vector, a 1 and its bias. So the
dot product of the two is the paper's w·c + b + b̃, and the biases need no code of their own.
Each row is followed by its sums of squared gradients, for AdaGrad.
"""

import numpy as np

from w2v_cli.base.arrays import Floats, Ints
from w2v_cli.training.engines.base import Tally, Training
from w2v_cli.training.objectives.glove.cells import CellPlan
from w2v_cli.training.weights import Weights

_LARGEST_BATCH = 512


def loss_and_gradients(
    words: Floats, contexts: Floats, counts: Floats, x_max: float
) -> tuple[float, Floats, Floats]:
    """The loss of some cells, and its gradients with respect to each cell's two rows."""
    weights = np.minimum(1, counts / x_max) ** 0.75
    errors = (words * contexts).sum(axis=1) - np.log(counts)
    loss = (weights * errors**2 / 2).sum()
    slopes = (weights * errors)[:, None]
    return float(loss), slopes * contexts, slopes * words


def adagrad(matrix: Floats, rows: Ints, gradients: Floats) -> None:
    """Each number's step is its gradient over the root of all its squared gradients so far."""
    values, squares = np.hsplit(matrix, 2)
    np.add.at(squares, rows, gradients**2)
    np.subtract.at(values, rows, gradients / np.sqrt(squares[rows]))


def descend(v: Floats, u: Floats, table: Ints, x_max: float) -> float:
    """One step on some cells of a `CellPlan`. Returns their loss before it."""
    words, contexts, counts = table[:, 0], table[:, 1], table[:, 2].view(np.float32)
    width = v.shape[1] // 2
    loss, *gradients = loss_and_gradients(v[words, :width], u[contexts, :width], counts, x_max)
    adagrad(v, words, gradients[0])
    adagrad(u, contexts, gradients[1])
    return loss


def train(weights: Weights, plan: CellPlan, rounds: range) -> Training:
    """The reference engine takes a cell at a time, and the NumPy engine a batch."""
    recipe, v, u = plan.recipe, weights.inputs[0], weights.outputs[0]  # the only shard
    # In a batch that is small beside the vocabulary, few words come twice.
    size = int(np.clip(weights.words // 8, 1, _LARGEST_BATCH)) if recipe.engine == "numpy" else 1
    for round in rounds:
        start, counts = plan.place_of(round)
        stop = start + 3 * int(counts.sum())
        table = plan.random(round).permutation(plan.spill.read(start, stop).reshape(-1, 3))
        batches = (table[at : at + size] for at in range(0, len(table), size))
        yield [Tally(sum(descend(v, u, batch, recipe.x_max) for batch in batches), len(table))]
