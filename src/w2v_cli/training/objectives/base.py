"""All that the rest of training needs to know about an objective."""

from abc import ABC, abstractmethod
from contextlib import AbstractContextManager, nullcontext

from w2v_cli.arrays import Floats, Ints
from w2v_cli.corpus.reading import Corpus
from w2v_cli.errors import OptionError
from w2v_cli.progress import OnProgress
from w2v_cli.training.engines.base import Engine
from w2v_cli.training.options import EngineName, Recipe
from w2v_cli.training.rounds import AnyPlan, Plan
from w2v_cli.training.weights import Weights, padded


class Objective(ABC):
    kind = "word2vec"
    """What `info` calls the model."""
    initial_spread: int
    """Input vectors start uniform in ±0.5 × this / dim."""
    epoch_factor: int
    """The default number of epochs is multiplied by this."""
    default_window = 5
    most_shards: int
    """The default number of shards is at most this."""
    minds_crowding = True
    """Whether a word that fills much of its shard can make training diverge."""
    cluster_refusal: str | None
    """A sentence that says why this cannot train on a cluster, or None if it can."""
    unused_options: tuple[str, ...]
    """The fields of a recipe that play no part."""
    fastest_engine: EngineName = "numba"

    def lr_factor(self, tokens: int) -> float:
        """The default learning rate is multiplied by this."""
        return 1

    def gains_by_centring(self, tokens: int) -> bool:
        return True

    def with_softmax(self) -> "Objective":
        raise OptionError("--loss softmax is for --arch skipgram and --arch cbow.")

    def row_length(self, dim: int) -> int:
        """How many floats each word has in each of the two matrices."""
        return padded(dim)

    def initial_weights(self, words: int, recipe: Recipe) -> Weights:
        return Weights.initial(words, recipe, self.initial_spread, self.row_length(recipe.dim))

    def token_cost(self, words: int, neg: int) -> float:
        """About how much work a token is, where 1 is skip-gram's with five negatives."""
        return -(-neg // 5)

    def check_cost(self, counts: Ints, recipe: Recipe) -> None:  # noqa: B027 (most have no check)
        """Announce a run that will be unusually long, and refuse a hopeless one."""

    def plan(
        self, corpus: Corpus, recipe: Recipe, progress: OnProgress
    ) -> AbstractContextManager[AnyPlan]:
        """The rounds that the engine will get."""
        return nullcontext(Plan(corpus.ids, recipe))

    def word_vectors(self, v: Floats, u: Floats) -> Floats:
        """What queries use, given the trained input and output vectors."""
        return v

    @abstractmethod
    def untrained_loss(self, words: int, recipe: Recipe) -> float:
        """The loss of one example before any training. A run far above it has diverged."""

    @abstractmethod
    def engine(self, weights: Weights, counts: Ints, recipe: Recipe, threads: int) -> Engine:
        """The engine that `recipe` names, ready to train the weights on this machine."""
