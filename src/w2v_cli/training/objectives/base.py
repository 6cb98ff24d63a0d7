"""All that the rest of training needs to know about an objective."""

from abc import ABC, abstractmethod

from w2v_cli.arrays import Ints
from w2v_cli.training.engines.base import Engine
from w2v_cli.training.options import Recipe
from w2v_cli.training.weights import Weights


class Objective(ABC):
    initial_spread: int
    """Input vectors start uniform in ±0.5 × this / dim."""
    epoch_factor: int
    """The default number of epochs is multiplied by this."""
    most_shards: int
    """The default number of shards is at most this."""
    cluster_refusal: str | None
    """A sentence that says why this cannot train on a cluster, or None if it can."""

    def initial_weights(self, words: int, recipe: Recipe) -> Weights:
        """An objective that learns more than two matrices returns a subclass of `Weights`."""
        return Weights.initial(words, recipe, self.initial_spread)

    @abstractmethod
    def untrained_loss(self, recipe: Recipe) -> float:
        """The loss of one example before any training. A run far above it has diverged."""

    @abstractmethod
    def engine(self, weights: Weights, counts: Ints, recipe: Recipe, threads: int) -> Engine:
        """The engine that `recipe` names, ready to train the weights on this machine."""
