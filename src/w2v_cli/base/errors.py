"""The exceptions that the package raises. Each message names a cause and, if it can, a remedy."""

import signal
from typing import Any

STOP_SIGNALS = [each for each in signal.Signals if each.name in ("SIGINT", "SIGTERM", "SIGHUP")]
"""The program turns each of these into a KeyboardInterrupt."""
_ARGUMENTS = vars(BaseException)["args"]
"""Where Python keeps an exception's `args`, which `UnknownWordError` wraps."""


class W2VError(Exception):
    """Base of every exception of this package."""


class DataError(W2VError):
    """A file, a word or a run is at fault."""


class OptionError(W2VError, ValueError):
    """An option or a config is wrong."""


class UnknownWordError(DataError, KeyError):
    """A word is not in the model."""

    # Close spellings are slow to find, and a program that catches this may never read them. So the
    # message may be a function, which is called when the message is first wanted.
    @property
    def args(self) -> tuple[Any, ...]:
        given = _ARGUMENTS.__get__(self)
        _ARGUMENTS.__set__(self, [each() if callable(each) else each for each in given])
        return tuple(_ARGUMENTS.__get__(self))

    @args.setter
    def args(self, given: tuple[Any, ...]) -> None:
        _ARGUMENTS.__set__(self, given)

    def __str__(self) -> str:
        return str(Exception(*self.args))  # KeyError would put the message in quotes

    def __repr__(self) -> str:
        return f"{type(self).__name__}({str(self)!r})"

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), self.args, vars(self)
