"""The one warning for an option that changes nothing in this run.

Only what was typed or passed counts. A config's keys do not, since it serves many commands.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from w2v_cli.base.messages import log
from w2v_cli.base.options import Options, Setting, settings_of

_given: ContextVar[dict[str, Setting] | None] = ContextVar("given", default=None)


@contextmanager
def given_by_caller(settings: Iterable[Setting]) -> Iterator[None]:
    """The outermost caller knows best: a command hands its function every option, typed or not."""
    outer = _given.get()
    token = _given.set({each.name: each for each in settings} if outer is None else outer)
    try:
        yield
        if outer is None:
            idle("encoding", when="here, where no text file is read")
    finally:
        _given.reset(token)


def idle(*names: str, when: str) -> None:
    """Warn, once, of those of these options that were given. `when` ends the sentence."""
    given = _given.get() or {}
    if labels := [given.pop(name).label for name in names if name in given]:
        *others, last = labels
        subject = f"{', '.join(others)} and {last} change" if others else f"{last} changes"
        log.warning(f"{subject} nothing {when}.")


def used(name: str) -> None:
    """An option that may serve any of many inputs is idle unless one of them says this."""
    (_given.get() or {}).pop(name, None)


def names_in(group: type[Options], but: Iterable[str] = ()) -> list[str]:
    spared = set(but)
    return [setting.name for setting in settings_of(group) if setting.name not in spared]
