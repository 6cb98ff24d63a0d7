"""All that the rest of training needs to know about an objective."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import asdict, fields
from typing import Any

import numpy as np

from w2v_cli.base.arrays import Floats, Ints
from w2v_cli.reading.corpus.reading import Corpus
from w2v_cli.training.engines.base import Engine, Share
from w2v_cli.training.options import EngineName, Recipe
from w2v_cli.training.rounds import AnyPlan, Plan
from w2v_cli.training.weights import Weights, padded, random_start

_USED_BY_ALL = (
    "arch",
    "loss",
    "dim",
    "window",
    "epochs",
    "lr",
    "center",
    "seed",
    "engine",
    "shards",
    "round_size",
)


class Objective(ABC):
    kind = "word2vec"
    """What `info` calls the model."""
    initial_spread: int
    """Input vectors start uniform in ±0.5 × this / dim."""
    usual_bound = 16.0
    """Integers stand for numbers within ± this; more in few dimensions, and less in many."""
    epoch_factor: int
    """The default number of epochs is multiplied by this."""
    default_window = 5
    most_shards: int
    """The default number of shards is at most this."""
    minds_crowding = True
    """Whether a word that fills much of its shard can make training diverge."""
    cluster_refusal: str | None
    """A sentence that says why this cannot train on a cluster, or None if it can."""
    own_options: tuple[str, ...]
    """The fields of a recipe that it uses beside those that every objective does."""
    fastest_engine: EngineName = "numba"

    @property
    def unused_options(self) -> set[str]:
        return {field.name for field in fields(Recipe)} - {*_USED_BY_ALL, *self.own_options}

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

    def dtype(self, engine: EngineName) -> type:
        """That of the matrices while they train."""
        return np.float32

    def row_length(self, dim: int, engine: EngineName) -> int:
        """How many numbers each word has in each of the two matrices."""
        return padded(dim, self.dtype(engine))

    def spread(self, weights: Weights) -> float:
        """Integers need a wider start than floats, or their first steps would round to nothing."""
        return math.sqrt(weights.dim) if weights.bound else self.initial_spread

    def layout(self, engine: EngineName) -> type[Weights]:
        return Weights

    def initial_weights(self, words: int, recipe: Recipe, largest: float = 0) -> Weights:
        """v is random, and u is zero. There is room for numbers of twice the `largest`."""
        usual = self.usual_bound * (2 if recipe.dim < 10 else 1 if recipe.dim < 200 else 0.5)
        engine, bound = recipe.engine, max(usual, 2.0 ** math.frexp(2 * largest)[1])
        length, is_float = self.row_length(recipe.dim, engine), self.dtype(engine) is np.float32
        weights = self.layout(engine).zeros(words, recipe, length, None if is_float else bound)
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

    def split_round(self, round: Any, groups: list[slice]) -> Sequence[Share]:
        """For a cluster, if the plan's rounds are not text: each group of input shards' part."""
        raise NotImplementedError

    def word_vectors(self, v: Floats, u: Floats) -> Floats:
        """What queries use, given the trained input and output vectors."""
        return v

    @abstractmethod
    def untrained_loss(self, words: int, recipe: Recipe) -> float:
        """The loss of one example before any training. A run far above it has diverged."""

    @abstractmethod
    def engine(self, weights: Weights, counts: Ints, recipe: Recipe, threads: int) -> Engine:
        """The engine that `recipe` names, ready to train the weights on this machine."""
