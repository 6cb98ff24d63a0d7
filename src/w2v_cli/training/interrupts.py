"""Ctrl-C, SIGTERM and a hang-up wait until the work can be saved."""

import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from enum import Enum, auto

from w2v_cli.base.errors import STOP_SIGNALS

_ECHO_SECONDS = 0.5
"""A launcher may pass on a Ctrl-C that we got too. So soon after the first, it is the same one."""


class AtStake(Enum):
    NOTHING = auto()
    """A signal stops the run at once."""
    ROUNDS = auto()
    """A signal waits for the end of the round, but a second Ctrl-C does not."""
    SAVING = auto()
    """Every signal waits for the file that is being written."""


class Interrupts:
    def __init__(self) -> None:
        self.at_stake = AtStake.NOTHING
        self._first: int | None = None
        self._first_time = 0.0

    def check(self) -> None:
        """Stop here if a signal is waiting."""
        if self._first is not None:
            raise KeyboardInterrupt

    @contextmanager
    def handled(self) -> Iterator[None]:
        """Take over the signals that would end the program. A host's own handlers are left."""
        ours = {
            number: handler
            for number in STOP_SIGNALS
            if (handler := signal.getsignal(number)) in (signal.default_int_handler, signal.SIG_DFL)
            and threading.current_thread() is threading.main_thread()
        }
        for number in ours:
            signal.signal(number, self._handle)
        try:
            yield
        finally:
            for number, handler in ours.items():
                signal.signal(number, handler)
            for number, handler in ours.items():
                if number == self._first and handler is signal.SIG_DFL:
                    signal.raise_signal(number)  # the program ends as it would have without us
        self.check()

    def _handle(self, number: int, _: object) -> None:
        if self._first is None:
            self._first, self._first_time = number, time.monotonic()
        # Only Ctrl-C can insist: a terminal that closes sends its hang-up more than once.
        insists = number == signal.SIGINT and time.monotonic() - self._first_time > _ECHO_SECONDS
        if self.at_stake is AtStake.NOTHING or (insists and self.at_stake is AtStake.ROUNDS):
            raise KeyboardInterrupt
