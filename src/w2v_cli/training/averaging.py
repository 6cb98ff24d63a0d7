"""The mean of several runs. Each is first rotated to fit the sum of those before it."""

from dataclasses import replace

import numpy as np

from w2v_cli.arrays import Array, Floats
from w2v_cli.model.alignment import best_rotation
from w2v_cli.model.facts import Contexts
from w2v_cli.model.model import Model
from w2v_cli.model.runs import Runs
from w2v_cli.model.storage import Dense, unit_rows
from w2v_cli.training.weights import in_parts


class RunningMean:
    """Without `rotate` the runs stay as they are, which suits those that share a start."""

    def __init__(self, runs: int, words: int, dim: int, rotate: bool) -> None:
        self._rotate = rotate
        self._units = np.zeros((runs, words, dim), np.float16)
        self._vectors, self._outputs, self._inputs = np.zeros((3, words, dim), np.float32)
        self._centre = np.zeros(dim, np.float32)

    def arrays(self, ended: int) -> dict[str, Array]:
        """All that the runs that have ended left here, by its name in a checkpoint."""
        sums = {"vectors": self._vectors, "outputs": self._outputs, "inputs": self._inputs}
        return {**sums, "centre": self._centre, "runs": self._units[:ended]} if ended else {}

    def add(self, number: int, run: Model) -> None:
        from threadpoolctl import threadpool_limits

        assert run.contexts
        vectors, (outputs, centre, inputs) = run.storage.array(), run.contexts
        with threadpool_limits(1, "blas"):  # the order of a sum must not depend on the cores
            rotation = self._rotation(vectors) if number and self._rotate else None

            def turned(matrix: Floats) -> Floats:
                return matrix if rotation is None else matrix @ rotation

            self._centre += turned(centre)
            for rows in in_parts(np.arange(len(vectors)), run.dim):
                own = turned(vectors[rows])
                self._units[number, rows] = unit_rows(own)
                self._vectors[rows] += own
                self._outputs[rows] += turned(outputs[rows]) * own.any(axis=1, keepdims=True)
                if inputs is not None:
                    self._inputs[rows] += turned(inputs[rows])

    def model(self, last: Model) -> Model:
        """The last run, with each word's mean over the runs that trained it. This ends the sums."""
        assert last.contexts
        trained = np.sum([run.any(axis=1) for run in self._units], axis=0).clip(1)[:, None]
        inputs = None if last.contexts.inputs is None else self._inputs
        for total in (self._vectors, self._outputs, inputs):
            if total is not None:
                total /= trained
        contexts = Contexts(self._outputs, self._centre / len(self._units), inputs)
        runs = Runs(self._units)
        return replace(last, storage=Dense(self._vectors), contexts=contexts, runs=runs)

    def _rotation(self, vectors: Floats) -> Floats:
        product = np.zeros((vectors.shape[1],) * 2)
        for rows in in_parts(np.arange(len(vectors)), vectors.shape[1]):
            product += unit_rows(vectors[rows]).T @ unit_rows(self._vectors[rows])
        return best_rotation(product)
