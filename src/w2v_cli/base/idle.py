"""Options that cannot apply to this run: an error if the answer would be wrong, or else a warning.

A config's top-level keys get neither, since they serve many commands.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sized
from contextvars import ContextVar
from typing import Any

from w2v_cli.base.errors import OptionError
from w2v_cli.base.messages import flag, log
from w2v_cli.base.options import Needs, NotWith, Setting

_given: ContextVar[dict[str, tuple[Setting, bool]] | None] = ContextVar("given", default=None)
"""Each with whether it was typed or passed, and did not come from a config."""


class GivenByCaller:
    """`configured` are those in the command's own section. The outermost caller knows best."""

    def __init__(self, typed: Iterable[Setting], configured: Iterable[Setting] = ()) -> None:
        self._own = {each.name: (each, False) for each in configured}
        self._own |= {each.name: (each, True) for each in typed}

    def __enter__(self) -> None:
        self._token = _given.set(self._own) if _given.get() is None else None

    def __exit__(self, failure: object, *_: object) -> None:
        if self._token:
            if "encoding" in self._own and not failure:
                idle("encoding", when="here, where no text file is read")
            _given.reset(self._token)


def idle(*names: str, when: str) -> None:
    """Warn, once, of those of these options that were given. `when` ends the sentence."""
    if labels := [setting.label for setting, was_typed in _taken(names) if was_typed]:
        log.warning(f"{_listed(labels)} {'change' if labels[1:] else 'changes'} nothing {when}.")


def refuse(*names: str, when: str) -> None:
    """Raise if any of these options was given, or the answer would pass for one that obeys it."""
    if labels := [setting.label for setting, _ in _taken(names)]:
        them = "them" if labels[1:] else "it"
        raise OptionError(f"{_listed(labels)} cannot apply {when}. Leave {them} out.")


def used(*names: str) -> None:
    """An option that may serve any of many inputs is idle unless one of them says this."""
    _taken(names)


def check_conditions(settings: Iterable[Setting], values: Mapping[str, Any]) -> None:
    """Warn of each given option whose `Needs` or `NotWith` makes it idle."""
    idle_by_cause: dict[str, list[str]] = defaultdict(list)
    for setting in settings:
        if setting.condition and setting.name in values:
            met = [each for each in setting.condition if _holds(each, values)]
            if isinstance(setting.condition, NotWith) and met:
                idle_by_cause[f"with {_as_flag(met[0])}"].append(setting.name)
            elif isinstance(setting.condition, Needs) and not met:
                needed = " or ".join(map(_as_flag, setting.condition))
                idle_by_cause[f"without {needed}"].append(setting.name)
    for when, names in idle_by_cause.items():
        idle(*names, when=when)


def _holds(condition: str, values: Mapping[str, Any]) -> bool:
    name, _, wanted = condition.partition("=")
    value = values.get(name)
    if wanted:
        return str(value).removesuffix(".0") == wanted
    return (
        value is not None
        and value is not False
        and not (isinstance(value, Sized) and not len(value))
    )


def _as_flag(condition: str) -> str:
    name, _, value = condition.partition("=")
    return flag[name](int(value) if value.isdecimal() else value) if value else flag[name]


def _taken(names: Iterable[str]) -> list[tuple[Setting, bool]]:
    given = _given.get() or {}
    return [given.pop(name) for name in names if name in given]


def _listed(labels: list[str]) -> str:
    return " and ".join(filter(None, (", ".join(labels[:-1]), labels[-1])))
