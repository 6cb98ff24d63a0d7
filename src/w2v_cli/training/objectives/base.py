"""All that the rest of training needs to know about an objective."""

import math
from abc import ABC, abstractmethod
from contextlib import AbstractContextManager, nullcontext
from dataclasses import asdict
from typing import Any

import numpy as np

from w2v_cli.base.arrays import Floats, Ints
from w2v_cli.reading.corpus.reading import Corpus
from w2v_cli.training.engines.base import Training
from w2v_cli.training.options import EngineName, Recipe
from w2v_cli.training.rounds import AnyPlan, Plan
from w2v_cli.training.weights import Weights, padded, random_start


class Objective(ABC):
    kind = "word2vec"
    """What `info` calls the model."""
    initial_spread = 1
    """Input vectors start uniform in ±0.5 × this / dim."""
    epoch_factor = 1
    """The default number of epochs is multiplied by this."""
    default_window = 5
    most_shards = 64
    """The default number of shards is at most this."""
    minds_crowding = True
    """Whether a word that fills much of its shard can make training diverge."""
    cluster_refusal: str | None = None
    """A sentence that says why this cannot train on a cluster, or None if it can."""
    unused_options: tuple[str, ...]
    """The fields of a recipe that it ignores."""
    fastest_engine: EngineName = "numba"

    def options_in_use(self, recipe: Recipe) -> dict[str, Any]:
        """The fields that shape the result. The usual loss goes without saying."""
        unused = {*self.unused_options, "loss"}
        used = {name: value for name, value in asdict(recipe).items() if name not in unused}
        return used | ({} if recipe.loss == "negative" else {"loss_function": recipe.loss})

    def lr_factor(self, tokens: int) -> float:
        """The default learning rate is multiplied by this."""
        return 1

    def gains_by_centring(self, tokens: int) -> bool:
        return True

    def row_length(self, dim: int, engine: EngineName) -> int:
        """How many numbers each word has in each of the two matrices."""
        return padded(dim, np.float32)

    def spread(self, weights: Weights) -> float:
        """Integers need a wider start than floats, or their first steps would round to nothing."""
        return math.sqrt(weights.dim) if weights.bound else self.initial_spread

    def zeros(self, words: int, recipe: Recipe, largest: float) -> Weights:
        """With room for numbers of twice the `largest`."""
        return Weights.zeros(words, recipe, self.row_length(recipe.dim, recipe.engine), None)

    def initial_weights(self, words: int, recipe: Recipe, largest: float = 0) -> Weights:
        """v is random, and u is zero."""
        weights = self.zeros(words, recipe, largest)
        for ranks, vectors in random_start(words, recipe, self.spread(weights)):
            weights.inputs[weights.at(ranks)] = weights.stored(vectors)
        return weights

    def token_cost(self, words: int, neg: int) -> float:
        """About how much work a token is, where 1 is skip-gram's with five negatives."""
        return -(-neg // 5)

    def check_cost(self, counts: Ints, recipe: Recipe) -> None:  # noqa: B027 (most have no check)
        """Announce a run that will be unusually long, and refuse a hopeless one."""

    def plan(self, corpus: Corpus, recipe: Recipe) -> AbstractContextManager[AnyPlan]:
        """The rounds that the engine will get."""
        return nullcontext(Plan(corpus.ids, recipe))

    def word_vectors(self, v: Floats, u: Floats) -> Floats:
        """What queries use, given the trained input and output vectors."""
        return v

    @abstractmethod
    def untrained_loss(self, words: int, recipe: Recipe) -> float:
        """The loss of one example before any training. A run far above it has diverged."""

    @abstractmethod
    def train(
        self, weights: Weights, counts: Ints, plan: Any, rounds: range, threads: int
    ) -> Training:
        """The `Engine` that the plan's recipe names, on this machine."""
