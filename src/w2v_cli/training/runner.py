"""From a corpus that has been read to a model: one run, or the mean of several."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from copy import deepcopy
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from w2v_cli.base.arrays import Floats, Ints
from w2v_cli.base.errors import DataError
from w2v_cli.base.memory import return_freed_memory
from w2v_cli.base.messages import flag, log
from w2v_cli.base.progress import Progress, report_progress
from w2v_cli.model.model import Model
from w2v_cli.model.parts import Contexts, Facts, OutputTraining
from w2v_cli.model.storage import Dense
from w2v_cli.reading.corpus.reading import Corpus
from w2v_cli.training import defaults
from w2v_cli.training.blending import blended
from w2v_cli.training.checkpoint import Checkpoint, History
from w2v_cli.training.engines.base import Engine
from w2v_cli.training.interrupts import AtStake, Interrupts
from w2v_cli.training.loop import DivergedError, Loop
from w2v_cli.training.objectives.choosing import objective_of
from w2v_cli.training.options import Recipe, TrainOptions
from w2v_cli.training.rounds import Plan
from w2v_cli.training.runs import RunningMean, resampled, seed_of_run
from w2v_cli.training.sampling import Sampler
from w2v_cli.training.subwords import with_subwords
from w2v_cli.training.updating.earlier import Earlier
from w2v_cli.training.updating.merging import merge
from w2v_cli.training.weights import Weights, random_start

_WIDEST_BOUND = 256


@dataclass
class Runner:
    corpus: Corpus
    options: TrainOptions
    recipe: Recipe
    """Its shards may become fewer along the way."""
    earlier: Earlier | None
    checkpoint: Checkpoint | None
    interrupts: Interrupts
    cluster: Engine | None
    threads: int
    mean: RunningMean | None = None

    def train(self, resume: bool) -> Model:
        """Of the facts, the model has only its kind and its loss."""
        history = History()
        if self.checkpoint:
            history = self.checkpoint.start(resume)
            self.recipe = replace(self.recipe, shards=self.checkpoint.shards or self.recipe.shards)
        if self.options.runs == 1:
            return self._run(history)[0]
        words = self.corpus.vocabulary.index.keys() | (
            self.earlier.model.words if self.earlier else ()
        )
        self.mean = RunningMean(self.options.runs, len(words), self.recipe.dim, not self.earlier)
        if self.checkpoint and history.earlier_losses:
            self.checkpoint.restore(self.mean.arrays(len(history.earlier_losses)))
        for number in range(len(history.earlier_losses), self.options.runs):
            model, history = self._run(history)
            self.mean.add(number, model)
            history = history.next_run()
        facts = replace(model.facts, loss=np.mean(history.earlier_losses, axis=0).tolist())
        model = replace(self.mean.model(model, self.options.bootstrap), facts=facts)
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
                    f"{flag.sample(recipe.sample)} left no pairs. Raise it, or use "
                    f"{flag.sample(0)}."
                )
            at_first = objective_of(recipe).untrained_loss(weights.words, recipe)
            if not self.earlier and max(history.losses()) > 1.1 * at_first:
                log.warning(
                    f"An epoch's loss was above that of untrained vectors, so {flag.lr(recipe.lr)} "
                    "has harmed this model. Try half of it."
                )
            is_last = number + 1 == self.options.runs
            if self.checkpoint and is_last:
                self.interrupts.at_stake = AtStake.SAVING
            with loop.between_rounds():
                plan, counts = Plan(corpus.ids, recipe), corpus.vocabulary.counts
                untrained = untrained_words(weights, plan, counts, self.interrupts.check)
                if not self.mean and self.options.teacher is None:
                    _warn_of_untrained([corpus.vocabulary.words[rank] for rank in untrained])
                if is_last and self.options.teacher is None:
                    report_progress(Progress("Saving"))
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
            f"Training diverged at {flag.shards(self.recipe.shards)}, where the commonest word "
            f"fills much of its shard. Starting again with {flag.shards(shards)}."
        )
        self.recipe = replace(self.recipe, shards=shards)
        return self._attempt(corpus, replace(history, rounds=0, loss=[], examples=[]))

    def _attempt(self, corpus: Corpus, history: History) -> tuple[Weights, Loop]:
        recipe, vocabulary, number = self.recipe, corpus.vocabulary, len(history.earlier_losses)
        if self.mean:
            recipe = replace(recipe, seed=seed_of_run(recipe.seed, number))
        return_freed_memory()  # reading leaves tens of megabytes
        largest = self.earlier.largest(vocabulary, corpus.rules) if self.earlier else 0
        weights = objective_of(recipe).initial_weights(len(vocabulary), recipe, largest)
        if weights.bound and weights.bound > _WIDEST_BOUND:
            raise DataError(
                f"{flag.init} has numbers of up to {largest:,.0f}, which leave integers too coarse "
                f"to learn in. Scale its vectors down, or give {flag.engine('numpy')}."
            )
        if self.earlier:
            self.earlier.fill(weights, vocabulary, corpus.rules)
        if self.checkpoint:
            self.checkpoint.watch(weights, self.mean.arrays(number) if self.mean else {})
            if history.rounds:
                self.checkpoint.restore(weights.arrays())
        with objective_of(recipe).plan(corpus, recipe) as plan:
            runs = self.options.runs
            loop = Loop(plan, len(vocabulary), history, self.checkpoint, self.interrupts, runs)
            if history.rounds:
                log.info(f"Resuming at {(number + history.rounds / plan.round_count) / runs:.0%}.")
            engine = self.cluster or partial(objective_of(recipe).train, threads=self.threads)
            rounds = range(history.rounds, plan.round_count)
            training = engine(weights, vocabulary.counts, plan, rounds)
            loop.run(training, corpus.tokens_kept, trains_a_copy=self.cluster is not None)
        return weights, loop

    def _model(self, weights: Weights, untrained: Ints, history: History) -> Model:
        vocabulary, objective = self.corpus.vocabulary, objective_of(self.recipe)
        v, u = weights.into_rank_order()
        v[untrained] = 0
        if weights.bound and max(v.max(), -v.min(), u.max(), -u.min()) > 0.99 * weights.bound:
            log.warning(
                f"Some vectors reached the limit of ±{weights.bound:g}, and were held there. Try a "
                f"lower {flag.lr}, or {flag.engine('numpy')}, which has no limit."
            )
        own_counts = None
        if self.earlier:
            vocabulary, own_counts, v, u = merge(self.earlier, self.corpus, v, u)
        vectors = objective.word_vectors(v, u)
        mean = _center(
            vectors, self.recipe, self.earlier.mean if self.earlier and self.earlier.kept else None
        )
        if vectors is not v:
            np.subtract(v, mean, out=v, where=v.any(axis=1, keepdims=True))
        trained = OutputTraining.of(objective.options_in_use(self.recipe))
        model = Model(
            vocabulary=vocabulary,
            storage=Dense(vectors),
            facts=Facts(kind=objective.kind, loss=history.losses()),
            rules=self.corpus.rules,
            contexts=Contexts(u, mean, None if vectors is v else v, trained),
            own_counts=own_counts,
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


def _center(v: Floats, recipe: Recipe, given: Floats | None) -> Floats:
    """Subtract in place the `given` mean, or else their own if asked to. Return that mean.

    Zero vectors stand for untrained words. They are no part of the mean, and stay zero.
    """
    trained = v.any(axis=1, keepdims=True)
    mean: Floats = (v.sum(axis=0, dtype=np.float64) / max(1, trained.sum())).astype(np.float32)
    if not (np.abs(mean) < 1e6).all():  # the last updates come after the last loss
        raise DivergedError(recipe)
    if given is None and not recipe.center:
        return np.zeros_like(mean)
    mean = mean if given is None else given
    np.subtract(v, mean, out=v, where=trained)
    return mean


def untrained_words(weights: Weights, plan: Plan, counts: Ints, check: Callable[[], None]) -> Ints:
    """The ranks of the words that never had a neighbour. `check` may raise to stop the search.

    Centring would turn their short random vectors into near copies of one another.
    These are the words whose input vector is still its random start, whether they stood alone or
    subsampling took their neighbours. But a run's very first steps move nothing either, as the
    output vectors are still zero. So a word that had a neighbour in the first epoch is spared.
    """
    recipe = plan.recipe
    untrained = np.zeros(weights.words, bool)
    for ranks, start in random_start(weights.words, recipe, objective_of(recipe).spread(weights)):
        untrained[ranks] = (weights.inputs[weights.at(ranks)] == weights.stored(start)).all(axis=1)
    sampler = Sampler.of(counts, recipe)
    for round in map(plan.round, range(plan.rounds_per_epoch)):
        if not untrained.any():
            break
        check()
        for sample in map(sampler.draw, round.pieces()):
            is_word = sample.words >= 0
            has_neighbour = np.roll(is_word, 1) | np.roll(is_word, -1)
            untrained[sample.words[has_neighbour & (sample.reach > 0)]] = False
    return np.flatnonzero(untrained)
