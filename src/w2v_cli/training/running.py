"""From a corpus that has been read to a model: one run, or the mean of several."""

import logging
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from copy import deepcopy
from dataclasses import dataclass, replace
from typing import TypeAlias

import numpy as np

from w2v_cli.arrays import Floats, Ints
from w2v_cli.corpus.reading import Corpus
from w2v_cli.errors import DataError
from w2v_cli.model.facts import Contexts, Facts
from w2v_cli.model.model import Model
from w2v_cli.model.storage import Dense
from w2v_cli.progress import OnProgress, Progress
from w2v_cli.training import defaults
from w2v_cli.training.averaging import RunningMean
from w2v_cli.training.blending import blended
from w2v_cli.training.checkpoint import Checkpoint, History
from w2v_cli.training.engines.base import Engine
from w2v_cli.training.interrupts import AtStake, Interrupts
from w2v_cli.training.loop import DivergedError, Loop
from w2v_cli.training.options import Recipe, TrainOptions
from w2v_cli.training.resampling import resampled, seed_of_run
from w2v_cli.training.rounds import Plan
from w2v_cli.training.subwords import with_subwords
from w2v_cli.training.untrained import untrained_words
from w2v_cli.training.warm_start import WarmStart
from w2v_cli.training.weights import Weights

log = logging.getLogger(__name__)
MakeEngine: TypeAlias = Callable[[Weights, Ints, Recipe], Engine]


@dataclass(kw_only=True)
class Runner:
    corpus: Corpus
    options: TrainOptions
    recipe: Recipe
    """Its shards may become fewer along the way."""
    start: WarmStart | None
    checkpoint: Checkpoint | None
    interrupts: Interrupts
    make_engine: MakeEngine
    progress: OnProgress
    threads: int
    mean: RunningMean | None = None

    def train(self, resume: bool) -> Model:
        """Of the facts, the model has only its kind and its loss."""
        history = History()
        if self.checkpoint:
            self.recipe = replace(
                self.recipe, shards=self.checkpoint.shards() or self.recipe.shards
            )
            history = self.checkpoint.start(resume)
        if self.options.runs == 1:
            return self._run(history)[0]
        words = self.corpus.vocabulary.index.keys() | (self.start.index if self.start else ())
        self.mean = RunningMean(self.options.runs, len(words), self.recipe.dim, not self.start)
        if self.checkpoint and history.earlier_losses:
            self.checkpoint.restore(self.mean.arrays(len(history.earlier_losses)))
        for number in range(len(history.earlier_losses), self.options.runs):
            model, history = self._run(history)
            self.mean.add(number, model)
            history = history.next_run()
        facts = replace(model.facts, loss=np.mean(history.earlier_losses, axis=0).tolist())
        model = replace(self.mean.model(model), facts=facts)
        _warn_of_untrained([model.words[row] for row in model.storage.zero_rows])
        if self.options.subwords:
            model = with_subwords(model, self.options.lengths, self.threads)
        return model

    def _run(self, history: History) -> tuple[Model, History]:
        number = len(history.earlier_losses)
        with self._text(number) as corpus:
            weights, loop = self._with_fewer_shards_if_needed(corpus, history)
            recipe, history = loop.plan.recipe, loop.history
            if not any(history.examples):
                raise DataError(
                    f"--sample {recipe.sample:g} left no pairs. Raise it, or use --sample 0."
                )
            is_last = number + 1 == self.options.runs
            if self.checkpoint and is_last:
                self.interrupts.at_stake = AtStake.SAVING
            with loop.between_rounds():
                plan, counts = Plan(corpus.ids, recipe), corpus.vocabulary.counts
                untrained = untrained_words(weights, plan, counts, self.interrupts.check)
                if not self.mean:
                    _warn_of_untrained([corpus.vocabulary.words[rank] for rank in untrained])
                if is_last:
                    self.progress(Progress("Saving"))
        # The weights are now used up, so a signal waits for the next run or the saved model.
        return self._model(weights, untrained, history), history

    def _text(self, number: int) -> AbstractContextManager[Corpus]:
        if self.options.bootstrap:
            return resampled(self.corpus, self.recipe.seed, number, self.options.runs)
        return nullcontext(self.corpus)

    def _with_fewer_shards_if_needed(
        self, corpus: Corpus, history: History
    ) -> tuple[Weights, Loop]:
        """Whether crowded shards diverge depends on the text and the rate, so they get a try."""
        try:
            return self._attempt(corpus, deepcopy(history))
        except DivergedError:
            shards = defaults.uncrowded_shards(corpus.vocabulary.counts, self.recipe)
            if shards == self.recipe.shards:
                raise
        log.warning(
            f"Training diverged at --shards {self.recipe.shards}, where the commonest word fills "
            f"much of its shard. Starting again with --shards {shards}."
        )
        self.recipe = replace(self.recipe, shards=shards)
        return self._attempt(corpus, replace(history, rounds=0, loss=[], examples=[]))

    def _attempt(self, corpus: Corpus, history: History) -> tuple[Weights, Loop]:
        recipe, vocabulary, number = self.recipe, corpus.vocabulary, len(history.earlier_losses)
        if self.mean:
            recipe = replace(recipe, seed=seed_of_run(recipe.seed, number))
        weights = recipe.objective.initial_weights(len(vocabulary), recipe)
        if self.start:
            self.start.fill(weights, vocabulary, corpus.rules)
        if self.checkpoint:
            self.checkpoint.watch(weights, self.mean.arrays(number) if self.mean else {})
            if history.rounds:
                self.checkpoint.restore(weights.arrays())
        with recipe.objective.plan(corpus, recipe, self.progress) as plan:
            runs = self.options.runs
            loop = Loop(plan, len(vocabulary), history, self.checkpoint, self.interrupts, runs)
            if history.rounds:
                log.info(f"Resuming at {(number + history.rounds / plan.round_count) / runs:.0%}.")
            engine = self.make_engine(weights, vocabulary.counts, recipe)
            loop.run(engine, corpus.tokens_kept, self.progress)
        return weights, loop

    def _model(self, weights: Weights, untrained: Ints, history: History) -> Model:
        vocabulary, objective = self.corpus.vocabulary, self.recipe.objective
        v, u = weights.into_rank_order()
        v[untrained] = 0
        if self.start:
            vocabulary, v, u = self.start.merge(vocabulary, v, u)
        vectors = objective.word_vectors(v, u)
        mean = _center(vectors, self.recipe)
        if vectors is not v:
            np.subtract(v, mean, out=v, where=v.any(axis=1, keepdims=True))
        model = Model(
            vocabulary=vocabulary,
            storage=Dense(vectors),
            facts=Facts(kind=objective.kind, loss=history.losses()),
            rules=self.corpus.rules,
            contexts=Contexts(u, mean, None if vectors is v else v),
        )
        return (
            blended(model, self.options.lengths, self.threads) if self.options.subwords else model
        )


def _warn_of_untrained(words: list[str]) -> None:
    if words:
        log.warning(
            f"Words that never had a neighbour to learn from: {len(words):,}, such as "
            f"{words[0]!r}. They get zero vectors, and are similar to nothing."
        )


def _center(v: Floats, recipe: Recipe) -> Floats:
    """Subtract the mean vector in place, if asked to, and return what was subtracted.

    Zero vectors stand for untrained words. They are no part of the mean, and stay zero.
    """
    trained = v.any(axis=1, keepdims=True)
    mean: Floats = (v.sum(axis=0, dtype=np.float64) / max(1, trained.sum())).astype(np.float32)
    if not (np.abs(mean) < 1e6).all():  # the last updates come after the last loss
        raise DivergedError(recipe)
    if not recipe.center:
        return np.zeros_like(mean)
    np.subtract(v, mean, out=v, where=trained)
    return mean
