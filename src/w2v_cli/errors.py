"""The exceptions that the package raises. Each message names a cause and, if it can, a remedy."""

import difflib
import signal
from collections.abc import Iterable, Sequence

from w2v_cli.naming import in_callers_terms

STOP_SIGNALS = [each for each in signal.Signals if each.name in ("SIGINT", "SIGTERM", "SIGHUP")]
"""The program turns each of these into a KeyboardInterrupt."""


class W2VError(Exception):
    """Base of every exception of this package."""

    def __init__(self, *args: object) -> None:
        super().__init__(*(in_callers_terms(arg) if isinstance(arg, str) else arg for arg in args))


class DataError(W2VError):
    """A file, a word or a run is at fault."""


class OptionError(W2VError, ValueError):
    """An option or a config is wrong."""


class UnknownWordError(DataError, KeyError):
    """A word is not in the model."""

    __str__ = Exception.__str__  # KeyError would put the message in quotes


def did_you_mean(wrong: str, choices: Iterable[str], most: int = 1) -> str:
    """A sentence that offers the closest choices, with a space before it; or nothing."""
    close = difflib.get_close_matches(wrong, list(choices), n=most, cutoff=0.7)
    return f" Did you mean {' or '.join(map(repr, close))}?" if close else ""


def some_of(names: Sequence[str], most: int = 5) -> str:
    """The first few names, and how many more there are."""
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(name[:120] for name in names[:most]) + more


def reason(error: BaseException) -> str:
    """What went wrong, without an errno or a path."""
    return getattr(error, "strerror", None) or str(error) or type(error).__name__
