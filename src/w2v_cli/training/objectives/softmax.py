"""The full softmax, which negative sampling stands in for: each example scores every word."""

import math

import numpy as np

from w2v_cli.base.arrays import Floats, Ints
from w2v_cli.base.errors import OptionError
from w2v_cli.base.messages import flag, log
from w2v_cli.model.subsampling import keep_probabilities
from w2v_cli.training.engines import reference, vectorised
from w2v_cli.training.engines.base import Tally, Training
from w2v_cli.training.engines.reference import Example
from w2v_cli.training.engines.vectorised import Batch, damping
from w2v_cli.training.objectives.base import Objective
from w2v_cli.training.options import Recipe
from w2v_cli.training.rounds import Plan
from w2v_cli.training.weights import Weights

_OPERATIONS_A_SECOND = 4e10
"""What one core of a recent processor reaches here."""
_LONG_SECONDS, _HOPELESS_SECONDS = 30, 12 * 3600


def loss_and_gradients(
    hidden: Floats, outputs: Floats, target: int
) -> tuple[float, Floats, Floats]:
    """−log softmax(outputs · hidden)[target], and its gradients for `hidden` and `outputs`."""
    scores = outputs @ hidden
    log_probabilities = scores - np.logaddexp.reduce(scores)
    errors = np.exp(log_probabilities) - (np.arange(len(outputs)) == target)
    return -float(log_probabilities[target]), errors @ outputs, np.outer(errors, hidden)


def descend(v: Floats, u: Floats, example: Example, _negatives: Ints, rate: float) -> float:
    """For the reference engine. As with negatives, each input takes the whole error."""
    inputs, target = example
    loss, hidden_gradient, output_gradients = loss_and_gradients(v[inputs].mean(axis=0), u, target)
    np.subtract.at(v, inputs, rate * hidden_gradient)
    u -= rate * output_gradients
    return loss


def predict(
    hidden: Floats, u: Floats, targets: Ints, wanted: Floats, batch: Batch
) -> tuple[Floats, Tally]:
    """Like `vectorised.predict`. All the targets of one hidden vector share its softmax."""
    rate = batch.rate
    flat, examples = hidden.reshape(-1, u.shape[1]), wanted.sum(axis=2).ravel()
    spans, centres, places = np.nonzero(wanted)
    true = (spans * wanted.shape[1] + centres, targets[spans, places])
    scores = flat @ u.T
    scores -= scores.max(axis=1, keepdims=True)
    true_scores = scores[true].sum(dtype=np.float64)
    errors = np.exp(scores, out=scores)
    totals = errors.sum(axis=1)
    errors *= (examples / totals)[:, None]  # how often each word is expected
    expected = errors.sum(axis=0)
    np.subtract.at(errors, true, 1)
    step = -rate * (errors @ u).reshape(hidden.shape)
    load = expected + np.bincount(true[1], minlength=len(u))
    u -= errors.T @ flat * (rate * damping(load, rate))[:, None]
    return step, Tally(float(examples @ np.log(totals) - true_scores), len(spans))


class Softmax(Objective):
    """The examples of skip-gram or CBOW, with every word of the vocabulary as their rivals."""

    most_shards = 1
    cluster_refusal = "The softmax cannot train on a cluster, since each example needs every word."
    unused_options = ("neg", "noise_power", "x_max")
    fastest_engine = "numpy"  # it is all matrix products

    def __init__(self, sampled: Objective) -> None:
        self.initial_spread, self.epoch_factor = sampled.initial_spread, sampled.epoch_factor

    def token_cost(self, words: int, neg: int) -> float:
        return words / 100

    def check_cost(self, counts: Ints, recipe: Recipe) -> None:
        tokens = counts @ keep_probabilities(counts, recipe.sample, recipe.sample_rule)
        # Three matrix products, and about sixty operations for each exponential and its sums.
        seconds = (
            tokens * recipe.epochs * len(counts) * (6 * recipe.dim + 60) / _OPERATIONS_A_SECOND
        )
        time = f"{seconds / 3600:,.0f} hours" if seconds > 7200 else f"{seconds / 60:.1f} minutes"
        cost = f"The softmax scores all {len(counts):,} words at every token: about {time} in all"
        if seconds > _HOPELESS_SECONDS:
            raise OptionError(
                f"{cost}, and the limit is {_HOPELESS_SECONDS // 3600} hours. Leave out "
                f"{flag.loss('softmax')}, or use less text, fewer {flag.epochs} or a "
                f"{flag.max_vocab}."
            )
        if seconds > _LONG_SECONDS:
            log.warning(f"{cost}. Negative sampling scores {1 + recipe.neg} for each pair.")

    def untrained_loss(self, words: int, recipe: Recipe) -> float:
        """Every score starts at zero, so every word is equally likely."""
        return math.log(max(2, words))

    def train(
        self, weights: Weights, counts: Ints, plan: Plan, rounds: range, threads: int
    ) -> Training:
        if plan.recipe.engine == "reference":
            return reference.train(weights, counts, plan, rounds, descend)
        return vectorised.train(weights, counts, plan, rounds, predict)
