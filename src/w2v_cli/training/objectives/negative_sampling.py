"""What skip-gram and CBOW share: each example tells one true word from some random ones."""

import math
from abc import abstractmethod
from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from w2v_cli.arrays import Floats, Ints
from w2v_cli.training.engines.base import Engine, Tally
from w2v_cli.training.engines.reference import Example, ReferenceEngine, descend
from w2v_cli.training.engines.vectorised import NumpyEngine, Predict, Spans, predict
from w2v_cli.training.noise import sharded_noise
from w2v_cli.training.objectives.base import Objective
from w2v_cli.training.objectives.softmax import Softmax
from w2v_cli.training.options import Recipe
from w2v_cli.training.sampling import Sample, Sampler
from w2v_cli.training.weights import Weights

if TYPE_CHECKING:
    from w2v_cli.training.engines.compiled.engine import MakeStage


class NegativeSampling(Objective):
    """A subclass gives each of the three engines the one part that differs."""

    unused_options = ("x_max",)

    def with_softmax(self) -> Objective:
        return Softmax(self)

    def untrained_loss(self, words: int, recipe: Recipe) -> float:
        """Every score starts at zero, so the true word and each negative lose log 2."""
        return (1 + recipe.neg) * math.log(2)

    def engine(self, weights: Weights, counts: Ints, recipe: Recipe, threads: int) -> Engine:
        if recipe.engine == "reference":
            return ReferenceEngine(weights, counts, recipe, self.examples, descend)
        if recipe.engine == "numpy":
            return NumpyEngine(weights, counts, recipe, partial(self.numpy_step, predict))
        from w2v_cli.training.engines.compiled.engine import NumbaEngine

        tables = (Sampler.of(counts, recipe), sharded_noise(counts, recipe), recipe)
        return NumbaEngine(weights, partial(self.compiled_stage(), *tables), threads)

    @abstractmethod
    def examples(self, sample: Sample) -> Iterator[Example]:
        """For the reference engine: each example in the sample."""

    @abstractmethod
    def numpy_step(
        self,
        predict: Predict,
        v: Floats,
        u: Floats,
        spans: Spans,
        noise: Ints,
        neg: int,
        rate: float,
    ) -> Tally:
        """For the NumPy engine: train the input vectors v and output vectors u on one batch."""

    @abstractmethod
    def compiled_stage(self) -> "MakeStage":
        """For the compiled engine. It is imported only when asked for, since it needs Numba."""
