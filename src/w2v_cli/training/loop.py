"""The one epoch loop: progress, the loss, divergence, checkpoints and interruption."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass

import numpy as np

from w2v_cli.base.errors import DataError
from w2v_cli.base.messages import flag
from w2v_cli.base.progress import Progress, report_progress
from w2v_cli.training.checkpoint import Checkpoint, History
from w2v_cli.training.engines.base import Tally, Training
from w2v_cli.training.interrupts import AtStake, Interrupts
from w2v_cli.training.objectives.choosing import objective_of
from w2v_cli.training.options import Recipe
from w2v_cli.training.rounds import AnyPlan


class DivergedError(DataError):
    def __init__(self, recipe: Recipe) -> None:
        # A word that fills most of its shard is most of that shard's negatives.
        shards = f", or fewer {flag.shards}" if recipe.shards > 1 else ""
        super().__init__(
            f"Training diverged at {flag.lr(recipe.lr)}, and nothing was saved. Try a lower one, "
            f"such as {flag.lr(min(0.025, recipe.lr / 4))}{shards}."
        )


@dataclass(frozen=True)
class Loop:
    plan: AnyPlan
    words: int
    history: History
    checkpoint: Checkpoint | None
    interrupts: Interrupts
    runs: int = 1

    def run(self, training: Training, tokens: int, trains_a_copy: bool) -> None:
        """Add its rounds to the history. If it trains a copy, a failure leaves sound weights."""
        plan, history, checkpoint = self.plan, self.history, self.checkpoint
        report_progress(Progress("Preparing"))
        # Divergence is reported below, not by NumPy.
        with closing(training), np.errstate(all="ignore"):
            for tallies in self._saved_on_failure(training) if trains_a_copy else training:
                if checkpoint and tallies:
                    self.interrupts.at_stake = AtStake.ROUNDS
                self._record(tallies)
                with self.between_rounds():
                    report_progress(_progress(plan, history, tokens, self.runs))
                    if checkpoint and tallies and history.rounds < plan.round_count:
                        checkpoint.save_if_due(history)

    @contextmanager
    def between_rounds(self) -> Iterator[None]:
        """The weights match the history here, so a signal or any exception saves a checkpoint."""
        try:
            yield
            self.interrupts.check()
        except BaseException:
            self._save_last()
            raise

    def _saved_on_failure(self, training: Training) -> Training:
        try:
            yield from training
        except Exception:
            self._save_last()
            raise

    def _record(self, tallies: list[Tally]) -> None:
        try:
            for tally in tallies:
                _check_divergence(tally, self.words, self.plan.recipe)
                self.history.add(self.history.rounds // self.plan.rounds_per_epoch, tally)
        except DivergedError:
            if self.checkpoint:
                self.checkpoint.discard()
            raise

    def _save_last(self) -> None:
        if self.checkpoint and self.history.all_rounds:
            self.interrupts.at_stake = AtStake.SAVING
            self.checkpoint.save_last(self.history)


def _check_divergence(tally: Tally, words: int, recipe: Recipe) -> None:
    """No run that is learning does much worse than untrained vectors. A tiny round may."""
    untrained = objective_of(recipe).untrained_loss(words, recipe)
    if not tally.loss <= 3 * untrained * max(tally.examples, 50):
        raise DivergedError(recipe)


def _progress(plan: AnyPlan, history: History, tokens: int, runs: int) -> Progress:
    each, ended = tokens * plan.recipe.epochs, len(history.earlier_losses)
    losses = history.losses()
    detail = f"epoch {len(losses)}/{plan.recipe.epochs}  loss {losses[-1]:.3f}" if losses else ""
    detail = f"run {ended + 1}/{runs}  {detail}" if runs > 1 else detail
    done = each * ended + each * history.rounds // plan.round_count
    return Progress("Training", done, each * runs, "words", detail, losses[-1] if losses else None)
