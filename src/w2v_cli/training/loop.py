"""The one epoch loop: progress, the loss, divergence, checkpoints and interruption."""

import logging
import math
import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager

import numpy as np

from w2v_cli.errors import STOP_SIGNALS, DataError
from w2v_cli.progress import OnProgress, Progress
from w2v_cli.training.checkpoint import Checkpoint, History
from w2v_cli.training.engines.base import Engine, EngineLostError, Tally
from w2v_cli.training.options import Recipe
from w2v_cli.training.rounds import Plan

log = logging.getLogger(__name__)


class DivergedError(DataError):
    def __init__(self, recipe: Recipe) -> None:
        # A word that fills most of its shard is most of that shard's negatives.
        shards = ", or fewer --shards" if recipe.shards > 1 else ""
        super().__init__(
            f"Training diverged at --lr {recipe.lr:g}, and nothing was saved. "
            f"Try a lower one, such as --lr {min(0.025, recipe.lr / 4):g}{shards}."
        )


def run_epochs(
    engine: Engine,
    plan: Plan,
    history: History,
    checkpoint: Checkpoint | None,
    tokens: int,
    progress: OnProgress,
) -> None:
    """Train the rounds that `history` lacks, and add them to it."""
    first = history.rounds
    progress(Progress("Preparing"))
    with (
        _deferred_interrupt(lambda: bool(checkpoint) and history.rounds > first) as interrupted,
        closing(engine.train(plan.rounds_from(first))) as training,
        np.errstate(all="ignore"),  # divergence is reported below, not by NumPy
    ):
        try:
            for tallies in training:
                for tally in tallies:
                    _check_divergence(tally, plan.recipe)
                    history.add(history.rounds // plan.rounds_per_epoch, tally)
                progress(_progress(plan, history, tokens))
                if checkpoint and interrupted.is_set():
                    checkpoint.save_last(history)
                    raise KeyboardInterrupt
                if checkpoint and tallies and history.rounds < plan.round_count:
                    checkpoint.save_if_due(history)
        except DivergedError:
            if checkpoint:
                checkpoint.discard()
            raise
        except EngineLostError:
            if checkpoint and history.rounds > first:
                checkpoint.save_last(history)
            raise


def _check_divergence(tally: Tally, recipe: Recipe) -> None:
    """Untrained vectors lose log 2 on each score. No run that is learning does much worse."""
    untrained = (1 + recipe.neg) * math.log(2)
    if not tally.loss <= 3 * untrained * max(tally.examples, 50):
        raise DivergedError(recipe)


def _progress(plan: Plan, history: History, tokens: int) -> Progress:
    total = tokens * plan.recipe.epochs
    losses = history.losses()
    detail = f"epoch {len(losses)}/{plan.recipe.epochs}  loss {losses[-1]:.3f}" if losses else ""
    return Progress("Training", total * history.rounds // plan.round_count, total, "words", detail)


@contextmanager
def _deferred_interrupt(worth_waiting: Callable[[], bool]) -> Iterator[threading.Event]:
    """Hold Ctrl-C and its like until the round ends. A second one does not wait."""
    interrupted = threading.Event()

    def handle(*_: object) -> None:
        if interrupted.is_set() or not worth_waiting():
            raise KeyboardInterrupt
        interrupted.set()

    # Only signals that would raise KeyboardInterrupt: a host program's handlers are its own.
    ours = [
        number
        for number in STOP_SIGNALS
        if signal.getsignal(number) is signal.default_int_handler
        and threading.current_thread() is threading.main_thread()
    ]
    for number in ours:
        signal.signal(number, handle)
    try:
        yield interrupted
    finally:
        for number in ours:
            signal.signal(number, signal.default_int_handler)
