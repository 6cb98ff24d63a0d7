"""Skip-gram and CBOW, in which each example tells one true word from some random ones."""

import math
from functools import partial

import numpy as np

from w2v_cli.base.arrays import Ints
from w2v_cli.training.engines import reference, threaded, vectorised
from w2v_cli.training.engines.base import Training
from w2v_cli.training.objectives.base import Objective
from w2v_cli.training.options import EngineName, Recipe
from w2v_cli.training.rounds import Plan
from w2v_cli.training.tables import Tables
from w2v_cli.training.weights import SLICE, SlicedWeights, Weights, padded


class Skipgram(Objective):
    """A word predicts each word in its window, one pair at a time."""

    unused_options = ("x_max",)
    layout = Weights
    """That of the compiled engine's integers."""
    usual_bound = 16.0
    """Integers stand for numbers within ± this; more in few dimensions, and less in many."""

    def row_length(self, dim: int, engine: EngineName) -> int:
        return padded(dim, np.int16 if engine == "numba" else np.float32)

    def zeros(self, words: int, recipe: Recipe, largest: float) -> Weights:
        if recipe.engine != "numba":
            return super().zeros(words, recipe, largest)
        usual = self.usual_bound * (2 if recipe.dim < 10 else 1 if recipe.dim < 200 else 0.5)
        bound = max(usual, 2.0 ** math.frexp(2 * largest)[1])
        return self.layout.zeros(words, recipe, self.row_length(recipe.dim, "numba"), bound)

    def untrained_loss(self, words: int, recipe: Recipe) -> float:
        """Every score starts at zero, so the true word and each negative lose log 2."""
        return (1 + recipe.neg) * math.log(2)

    def train(
        self, weights: Weights, counts: Ints, plan: Plan, rounds: range, threads: int
    ) -> Training:
        if plan.recipe.engine == "reference":
            return reference.train(weights, counts, plan, rounds, reference.descend)
        if plan.recipe.engine == "numpy":
            return vectorised.train(weights, counts, plan, rounds, vectorised.predict)
        prepare = self.compiled(plan, Tables.of(weights, counts, plan.recipe))
        return threaded.train(weights, prepare, rounds, threads)

    def compiled(self, plan: Plan, tables: Tables) -> threaded.Prepare:
        """It is imported only when asked for, since it needs Numba."""
        from w2v_cli.training.engines.compiled.skipgram import prepare

        return partial(prepare, plan, tables)


class Cbow(Skipgram):
    """The continuous bag of words: the mean of a window's words predicts its centre word."""

    # A mean of random vectors is short, and slow to learn from, so they start longer.
    initial_spread = 10
    # CBOW takes one step for each word, where skip-gram takes one for each pair.
    epoch_factor = 2
    layout = SlicedWeights
    usual_bound = 32.0
    most_shards = 1
    cluster_refusal = (
        "CBOW cannot train on a cluster, since its threads must meet many times in a millisecond."
    )

    def row_length(self, dim: int, engine: EngineName) -> int:
        """An even number of slices, where there are several, so that two threads share evenly."""
        if engine != "numba" or dim <= SLICE:
            return super().row_length(dim, engine)
        return 2 * SLICE * -(-dim // (2 * SLICE))

    def compiled(self, plan: Plan, tables: Tables) -> threaded.Prepare:
        from w2v_cli.training.engines.compiled.cbow import prepare

        return partial(prepare, plan, tables)
