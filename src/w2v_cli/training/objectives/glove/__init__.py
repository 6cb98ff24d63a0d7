"""GloVe: a word's vector times a context's, plus two biases, fits the log of their count."""

from contextlib import AbstractContextManager
from functools import partial
from typing import Any

import numpy as np

from w2v_cli.base.arrays import Floats, Ints
from w2v_cli.reading.corpus.reading import Corpus
from w2v_cli.training.engines import threaded
from w2v_cli.training.engines.base import Training
from w2v_cli.training.objectives.base import Objective
from w2v_cli.training.objectives.glove import reference
from w2v_cli.training.objectives.glove.cells import counted_cells
from w2v_cli.training.options import EngineName, Recipe
from w2v_cli.training.rounds import AnyPlan, Draw
from w2v_cli.training.weights import Weights, padded, random_start

_MUCH_TEXT = 10_000_000
_FROZEN = 1e30
"""A sum of squared gradients so large that AdaGrad never moves its number."""


class Glove(Objective):
    kind = "glove"
    epoch_factor = 2
    default_window = 15
    minds_crowding = False  # its steps are taken one at a time
    unused_options = (
        "fixed_window",
        "min_lr",
        "neg",
        "noise_power",
        "plain",
        "sample",
        "sample_rule",
    )

    def lr_factor(self, tokens: int) -> float:
        return 2 if tokens >= _MUCH_TEXT else 1.25

    def gains_by_centring(self, tokens: int) -> bool:
        return tokens < _MUCH_TEXT

    def row_length(self, dim: int, engine: EngineName) -> int:
        return 2 * padded(dim + 2, np.float32)

    def initial_weights(self, words: int, recipe: Recipe, largest: float = 0) -> Weights:
        """As reference.py lays them out. Biases start at a rate of 1, as Stanford's do."""
        weights, dim = super().initial_weights(words, recipe), recipe.dim
        for ranks, vectors in random_start(words, recipe, self.initial_spread, Draw.CONTEXTS):
            weights.outputs[weights.at(ranks)] = vectors
        for matrix, bias, one in ((weights.inputs, dim, dim + 1), (weights.outputs, dim + 1, dim)):
            values, squares = np.split(matrix, 2, axis=2)
            squares[:] = min(_FROZEN, 1 / max(recipe.lr**2, 1e-300))  # makes the first rate --lr
            values[..., one], squares[..., one], squares[..., bias] = 1, _FROZEN, 1
        return weights

    def plan(self, corpus: Corpus, recipe: Recipe) -> AbstractContextManager[AnyPlan]:
        return counted_cells(corpus, recipe)

    def word_vectors(self, v: Floats, u: Floats) -> Floats:
        vectors: Floats = v + u
        vectors[~v.any(axis=1)] = 0  # an untrained word's context vector is still random
        return vectors

    def untrained_loss(self, words: int, recipe: Recipe) -> float:
        """At most half the squared logarithm of a count, taken here to be a million."""
        return float(np.log(1e6) ** 2 / 2)

    def train(
        self, weights: Weights, counts: Ints, plan: Any, rounds: range, threads: int
    ) -> Training:
        if plan.recipe.engine != "numba":
            return reference.train(weights, plan, rounds)
        from w2v_cli.training.objectives.glove.kernel import prepare

        return threaded.train(weights, partial(prepare, plan), rounds, threads)
