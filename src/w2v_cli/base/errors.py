"""The exceptions that the package raises. Each message names a cause and, if it can, a remedy."""

import signal
from collections.abc import Callable
from typing import Self

STOP_SIGNALS = [each for each in signal.Signals if each.name in ("SIGINT", "SIGTERM", "SIGHUP")]
"""The program turns each of these into a KeyboardInterrupt."""


class W2VError(Exception):
    """Base of every exception of this package."""


class DataError(W2VError):
    """A file, a word or a run is at fault."""


class OptionError(W2VError, ValueError):
    """An option or a config is wrong."""


class UnknownWordError(DataError, KeyError):
    """A word is not in the model."""

    def __init__(self, message: str, explain: Callable[[], str] | None = None) -> None:
        """`explain` gives a fuller message. It is slow, and a program may never read it."""
        super().__init__(message)
        self._explain = explain

    def __str__(self) -> str:
        return self._explain() if self._explain else str(self.args[0])

    def __reduce__(self) -> tuple[type[Self], tuple[str]]:
        return type(self), (str(self),)
