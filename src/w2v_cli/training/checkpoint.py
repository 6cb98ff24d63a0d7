"""Checkpoints. A round's end is exact, so a resumed run ends in the bytes of an unbroken one."""

import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from w2v_cli.base.arrays import Array
from w2v_cli.base.errors import DataError, OptionError
from w2v_cli.base.messages import flag, log, reason
from w2v_cli.model.formats.archive import read_into, write_arrays
from w2v_cli.model.formats.members import pack_json, unpack_json
from w2v_cli.model.formats.models import save_model
from w2v_cli.model.model import Model
from w2v_cli.reading.files.atomic import remove_partial_files, write_atomically
from w2v_cli.training.engines.base import Tally
from w2v_cli.training.weights import Weights


@dataclass
class History:
    """How far a run has come, and the summed loss and examples of each epoch."""

    rounds: int = 0
    loss: list[float] = field(default_factory=list)
    examples: list[int] = field(default_factory=list)
    earlier_rounds: int = 0
    earlier_losses: list[list[float]] = field(default_factory=list)
    """Of the runs that have ended, where there are several."""

    @property
    def all_rounds(self) -> int:
        return self.earlier_rounds + self.rounds

    def next_run(self) -> "History":
        losses = [*self.earlier_losses, self.losses()]
        return History(earlier_rounds=self.all_rounds, earlier_losses=losses)

    def add(self, epoch: int, tally: Tally) -> None:
        if epoch == len(self.loss):
            self.loss.append(0.0)
            self.examples.append(0)
        self.loss[epoch] += tally.loss
        self.examples[epoch] += tally.examples
        self.rounds += 1

    def losses(self) -> list[float]:
        """The mean loss of an example in each epoch."""
        return [loss / max(1, n) for loss, n in zip(self.loss, self.examples, strict=True)]


class Checkpoint:
    """The file beside `output`, for the run that `identity` describes."""

    def __init__(self, output: Path, identity: Mapping[str, Any], every: float | None) -> None:
        self.path = output.with_name(output.name + ".checkpoint")
        self._aside = output.with_name(output.name + ".old.checkpoint")
        self._output, self._every = output, every
        self._identity = unpack_json(pack_json(identity))  # as it will read back
        self._due = time.monotonic() + (60 if every is None else every)
        self._saved_rounds = 0
        """How far the file has come; 0 if there is none, or it is another run's."""
        self.shards: int | None = None
        """How many this run had when it saved the file, which may be fewer than it asked for."""

    def start(self, resume: bool) -> History:
        """The history to go on from."""
        if not self.path.exists():
            if resume:
                log.warning(
                    f"There is no checkpoint {self.path}, so this starts from the beginning."
                )
            return History()
        if resume:
            return self._read_history()
        log.warning(f"Starting afresh. To go on from {self.path}, stop now and add {flag.resume}.")
        with suppress(DataError, OptionError):
            self._read_history()  # so that its progress is not written over
        return History()

    def watch(self, weights: Weights, earlier_runs: Mapping[str, Array]) -> None:
        """These are what is saved from now on."""
        self.shards, self._arrays = weights.shards, {**weights.arrays(), **earlier_runs}

    def restore(self, arrays: Mapping[str, Array]) -> None:
        with self._explain_damage():
            read_into(self.path, arrays)

    def save_if_due(self, history: History) -> None:
        if (started := time.monotonic()) >= self._due:
            self._save(history)
            took = time.monotonic() - started
            self._due = time.monotonic() + (
                max(60, 50 * took) if self._every is None else self._every
            )

    def save_last(self, history: History) -> None:
        if self._save(history):
            log.warning(f"Stopped early. Add {flag.resume} to go on from {self.path}.")

    def discard(self) -> None:
        """Remove the file if it is of this run, which could only fail again."""
        if self._saved_rounds:
            self.path.unlink(missing_ok=True)
            self._saved_rounds = 0

    def finish(self, model: Model) -> None:
        """Save the model, and only then remove what could have made it again."""
        try:
            save_model(model, self._output)
        except DataError:
            if self._saved_rounds:
                log.warning(f"Add {flag.resume} to go on from {self.path}.")
            raise
        for path in (self.path, self._aside):
            path.unlink(missing_ok=True)
        for path in (self.path, self._output):
            remove_partial_files(path)

    def _save(self, history: History) -> bool:
        """Progress is never written over: neither this run's from before, nor another's."""
        if history.all_rounds <= self._saved_rounds:
            return True
        state = {"identity": self._identity, "shards": self.shards, "history": asdict(history)}
        try:
            if is_another_runs := not self._saved_rounds and self.path.exists():
                self.path.replace(self._aside)
            with write_atomically(self.path, as_private_as=self._output) as file:
                write_arrays(file, {"state": pack_json(state), **self._arrays})
        except (DataError, OSError) as error:  # no reason to lose the run as well
            log.warning(str(error))
            return False
        self._saved_rounds = history.all_rounds
        if is_another_runs:
            log.warning(f"Moved the checkpoint of another run to {self._aside}.")
        return True

    @contextmanager
    def _explain_damage(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:  # zipfile and NumPy raise many kinds for a damaged file
            raise DataError(f"{self.path} is damaged. Delete it to start afresh.") from error

    def _read_history(self) -> History:
        """Raises an `OptionError` if the file is another run's."""
        # It is read, not mapped: Windows cannot replace or delete a file that is mapped.
        with self._explain_damage(), self.path.open("rb") as file, np.load(file) as archive:
            state = unpack_json(archive["state"])
            then, now = state["identity"], self._identity
            names = [name for name in then | now if then.get(name) != now.get(name)]
            if not names:
                history = History(**state["history"])
                self.shards, self._saved_rounds = state["shards"], history.all_rounds
                return history
        if {"min_count", "max_vocab", "context"} & set(names):  # these change the digest too
            names = [name for name in names if name != "digest"]
        if "release" in names:
            raise OptionError(
                f"{self.path} is of release {then.get('release')} of w2v, and this is "
                f"{now['release']}. Finish the run with that one, or start afresh with "
                f"{flag.resume(False)}."
            )
        not_options = {
            "digest": "the text",
            "document_ends": "the documents",
            "init": f"the {flag.init} model",
            "loss_function": flag.loss,
        }
        differences = ", ".join(
            not_options.get(name) or f"{flag[name]} ({then.get(name)} then, {now.get(name)} now)"
            for name in names
        )
        raise OptionError(
            f"{self.path} is of a run that differs in {differences}. Resume with the same "
            f"text and options, or start afresh with {flag.resume(False)}."
        )


@contextmanager
def claim(output: Path) -> Iterator[None]:
    """Lock `output`, or two runs would share a checkpoint. Even a killed process frees it."""
    import filelock

    target = output.resolve()
    path = target.with_name(f".{target.name[:200]}.lock")
    lock = filelock.FileLock(path, timeout=0, fallback_to_soft=False)
    try:
        lock.acquire()
    except filelock.Timeout:
        raise DataError(
            f"Another run is training {output}. Wait for it, stop it, or choose another output."
        ) from None
    except OSError as error:  # some network file systems have no locks
        log.warning(f"Cannot lock {output}: {reason(error)}. Start no other run that writes it.")
    try:
        yield
    finally:
        # The file goes while it is still locked, or it could be the next run's by then. Windows
        # refuses that, and there the release removes it.
        with suppress(OSError):
            path.unlink()
        lock.release()
