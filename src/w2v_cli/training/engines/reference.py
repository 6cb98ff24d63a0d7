"""word2vec as the equations have it, an example at a time. docs/word2vec.md follows this file."""

from collections.abc import Callable, Iterator
from itertools import takewhile
from typing import NamedTuple, TypeAlias

import numpy as np

from w2v_cli.base.arrays import Floats, Ints
from w2v_cli.training.engines.base import Tally, Training
from w2v_cli.training.noise import noise_distribution
from w2v_cli.training.options import Architecture
from w2v_cli.training.rounds import Plan
from w2v_cli.training.sampling import Sample, Sampler
from w2v_cli.training.weights import Weights


class Example(NamedTuple):
    inputs: list[int]
    """The words that predict: the centre word for skip-gram, and its context words for CBOW."""
    target: int
    """The word to predict."""


def log_sigmoid(scores: Floats) -> Floats:
    """log σ(x) = −log(1 + e^−x), with no overflow for any x."""
    return -np.logaddexp(0, -scores)


def loss_and_gradients(inputs: Floats, outputs: Floats) -> tuple[float, Floats, Floats]:
    """The loss of one example, and its gradients with respect to `inputs` and `outputs`.

    `inputs` has the input vector of each word that predicts. `outputs` has the output vector of
    the word to predict, and then those of the negatives.
    """
    hidden = inputs.mean(axis=0)
    scores = outputs @ hidden
    loss = -log_sigmoid(scores[0]) - log_sigmoid(-scores[1:]).sum()
    predictions = np.exp(log_sigmoid(scores))
    truth = np.arange(len(outputs)) == 0
    output_gradients = np.outer(predictions - truth, hidden)
    hidden_gradient = (predictions - truth) @ outputs
    input_gradients = np.repeat([hidden_gradient / len(inputs)], len(inputs), axis=0)
    return float(loss), input_gradients, output_gradients


def descend(
    input_vectors: Floats, output_vectors: Floats, example: Example, negatives: Ints, rate: float
) -> float:
    """One step of gradient descent on the two matrices. Returns the loss before it."""
    inputs, target = example
    outputs = [target, *negatives[negatives != target]]
    loss, input_gradients, output_gradients = loss_and_gradients(
        input_vectors[inputs], output_vectors[outputs]
    )
    # As in the C tool, each of CBOW's n inputs takes the whole error: n times its gradient.
    np.subtract.at(input_vectors, inputs, rate * len(inputs) * input_gradients)
    np.subtract.at(output_vectors, outputs, rate * output_gradients)
    return loss


def windows(sample: Sample) -> Iterator[tuple[int, list[int]]]:
    """Each centre word that has any context, with its context words."""
    words = sample.words.tolist()
    for centre, reach in enumerate(sample.reach.tolist()):
        before, after = (
            words[max(0, centre - reach) : centre],
            words[centre + 1 : centre + 1 + reach],
        )
        context = [*reversed(_up_to_a_break(before[::-1])), *_up_to_a_break(after)]
        if context:
            yield words[centre], context


def _up_to_a_break(words: list[int]) -> list[int]:
    return list(takewhile(lambda word: word >= 0, words))


def examples_of(sample: Sample, arch: Architecture) -> Iterator[Example]:
    for centre, context in windows(sample):
        if arch == "cbow":
            yield Example(context, centre)
        else:
            yield from (Example([centre], word) for word in context)


Descend: TypeAlias = Callable[[Floats, Floats, Example, Ints, float], float]
"""`descend`, or the same for another loss."""


def train(weights: Weights, counts: Ints, plan: Plan, rounds: range, descend: Descend) -> Training:
    recipe, v, u = plan.recipe, weights.inputs[0], weights.outputs[0]  # the only shard
    sampler, shares = Sampler.of(counts, recipe), noise_distribution(counts, recipe.noise_power)
    for round in map(plan.round, rounds):
        samples, random = map(sampler.draw, round.pieces()), plan.random(round.number)
        examples = [example for sample in samples for example in examples_of(sample, recipe.arch)]
        random.shuffle(examples)
        noise = random.choice(len(shares), (len(examples), recipe.neg), p=shares)
        rates = round.rates(len(examples)).tolist()
        loss = 0.0
        for example, negatives, rate in zip(examples, noise, rates, strict=True):
            loss += descend(v, u, example, negatives, rate)
        yield [Tally(loss, len(examples))]
