"""Checkpoints. A round's end is exact, so a resumed run ends in the bytes of an unbroken one."""

import logging
import time
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from w2v_cli.errors import DataError, OptionError
from w2v_cli.formats.archive import map_arrays, read_into, write_arrays
from w2v_cli.formats.atomic import remove_partial_files
from w2v_cli.formats.npz import pack_json, unpack_json
from w2v_cli.training.engines.base import Tally
from w2v_cli.training.weights import Weights

log = logging.getLogger(__name__)
_NOT_FLAGS = {"digest": "the text", "init": "the --init model", "release": "the release of w2v"}


@dataclass
class History:
    """How far a run has come, and the summed loss and examples of each epoch."""

    rounds: int = 0
    loss: list[float] = field(default_factory=list)
    examples: list[int] = field(default_factory=list)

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

    def __init__(
        self, output: Path, identity: Mapping[str, Any], weights: Weights, every: float | None
    ) -> None:
        self.path = output.with_name(output.name + ".checkpoint")
        self._output, self._weights, self._every = output, weights, every
        self._identity = unpack_json(pack_json(identity))  # as it will read back
        self._due = time.monotonic() + (60 if every is None else every)
        self._is_ours = False

    def start(self, resume: bool) -> History:
        """The history to go on from. If there is one, the weights are loaded too."""
        if not self.path.exists():
            if resume:
                log.warning(
                    f"There is no checkpoint {self.path}, so this starts from the beginning."
                )
            return History()
        if not resume:
            log.warning(f"Starting afresh. To go on from {self.path}, stop now and add --resume.")
            return History()
        try:
            state = unpack_json(map_arrays(self.path)["state"])
            self._check_identity(state["identity"])
            read_into(self.path, {"v": self._weights.inputs, "u": self._weights.outputs})
            self._is_ours = True
            return History(**state["history"])
        except OptionError:
            raise
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise DataError(f"{self.path} is damaged. Delete it to start afresh.") from error

    def save_if_due(self, history: History) -> None:
        if (started := time.monotonic()) >= self._due:
            self._save(history)
            took = time.monotonic() - started
            self._due = time.monotonic() + (
                max(60, 50 * took) if self._every is None else self._every
            )

    def save_last(self, history: History) -> None:
        if self._save(history):
            log.warning(f"Stopped early. Add --resume to go on from {self.path}.")

    def discard(self) -> None:
        """Remove the file if it is of this run, which could only fail again."""
        if self._is_ours:
            self.remove()

    def remove(self) -> None:
        self.path.unlink(missing_ok=True)
        for path in (self.path, self._output):
            remove_partial_files(path)

    def _save(self, history: History) -> bool:
        state = pack_json({"identity": self._identity, "history": asdict(history)})
        try:
            write_arrays(
                self.path, {"state": state, "v": self._weights.inputs, "u": self._weights.outputs}
            )
        except DataError as error:  # no reason to lose the run as well
            log.warning(str(error))
            return False
        self._is_ours = True
        return True

    def _check_identity(self, saved: Mapping[str, Any]) -> None:
        differences = [
            _NOT_FLAGS.get(name)
            or f"--{name.replace('_', '-')} ({saved.get(name)} then, {now} now)"
            for name, now in self._identity.items()
            if saved.get(name) != now
        ]
        if differences:
            raise OptionError(
                f"{self.path} is of a run that differs in {', '.join(differences)}. "
                "Resume with the same text and options, or leave out --resume to start afresh."
            )
