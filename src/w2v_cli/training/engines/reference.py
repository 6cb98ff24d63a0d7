"""word2vec as the equations have it, an example at a time. docs/word2vec.md follows this file."""

from collections.abc import Callable, Generator, Iterator
from itertools import takewhile
from typing import NamedTuple

import numpy as np

from w2v_cli.base.arrays import Floats, Ints
from w2v_cli.training.engines.base import Engine, Tally
from w2v_cli.training.noise import noise_distribution
from w2v_cli.training.options import Recipe
from w2v_cli.training.rounds import Round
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


class ReferenceEngine(Engine):
    def __init__(
        self,
        weights: Weights,
        counts: Ints,
        recipe: Recipe,
        examples: Callable[[Sample], Iterator[Example]],
        step: Callable[[Floats, Floats, Example, Ints, float], float],
    ) -> None:
        self._inputs, self._outputs = weights.inputs[0], weights.outputs[0]  # the only shard
        self._sampler = Sampler.of(counts, recipe)
        self._noise = noise_distribution(counts, recipe.noise_power)
        self._recipe, self._examples, self._step = recipe, examples, step

    def train(self, rounds: Iterator[Round]) -> Generator[list[Tally], None, None]:
        for round in rounds:
            yield [self._train_round(round)]

    def _train_round(self, round: Round) -> Tally:
        samples = map(self._sampler.draw, round.pieces())
        examples = [example for sample in samples for example in self._examples(sample)]
        random = round.random()
        random.shuffle(examples)
        noise = random.choice(len(self._noise), (len(examples), self._recipe.neg), p=self._noise)
        rates = round.rates(len(examples)).tolist()
        loss = 0.0
        for example, negatives, rate in zip(examples, noise, rates, strict=True):
            loss += self._step(self._inputs, self._outputs, example, negatives, rate)
        return Tally(loss, len(examples))
