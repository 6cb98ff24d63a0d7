"""What skip-gram and CBOW share: each example tells one true word from some random ones."""

import math
from abc import abstractmethod
from collections.abc import Iterator
from functools import partial

import numpy as np

from w2v_cli.base.arrays import Floats, Ints
from w2v_cli.training.engines.base import Engine, Tally
from w2v_cli.training.engines.reference import Example, ReferenceEngine, descend
from w2v_cli.training.engines.threaded import MakeTrainer, NumbaEngine
from w2v_cli.training.engines.vectorised import Batch, NumpyEngine, Predict, predict
from w2v_cli.training.objectives.base import Objective
from w2v_cli.training.options import EngineName, Recipe
from w2v_cli.training.sampling import Sample
from w2v_cli.training.tables import Tables
from w2v_cli.training.weights import Weights


class NegativeSampling(Objective):
    """A subclass gives each of the three engines the one part that differs."""

    own_options = ("neg", "min_lr", "sample", "sample_rule", "noise_power", "fixed_window", "plain")

    def dtype(self, engine: EngineName) -> type:
        return np.int16 if engine == "numba" else np.float32

    def untrained_loss(self, words: int, recipe: Recipe) -> float:
        """Every score starts at zero, so the true word and each negative lose log 2."""
        return (1 + recipe.neg) * math.log(2)

    def engine(self, weights: Weights, counts: Ints, recipe: Recipe, threads: int) -> Engine:
        if recipe.engine == "reference":
            return ReferenceEngine(weights, counts, recipe, self.examples, descend)
        if recipe.engine == "numpy":
            return NumpyEngine(weights, counts, recipe, partial(self.numpy_step, predict))
        tables = Tables.of(weights, counts, recipe)
        return NumbaEngine(weights, partial(self.compiled_trainer(), tables), threads)

    @abstractmethod
    def examples(self, sample: Sample) -> Iterator[Example]:
        """For the reference engine: each example in the sample."""

    @abstractmethod
    def numpy_step(self, predict: Predict, v: Floats, u: Floats, batch: Batch) -> Tally:
        """For the NumPy engine: train the input vectors v and output vectors u on one batch."""

    @abstractmethod
    def compiled_trainer(self) -> MakeTrainer:
        """For the compiled engine. It is imported only when asked for, since it needs Numba."""
