"""An option's type, default, bounds and help, written once.

Annotate a dataclass field or a command's parameter with `Option`, and the same declaration
serves the flag, the YAML key and the Python argument:

    dim: Annotated[int, Option("Length of each vector.", low=1)] = 100

In a union, the first type is the flag's. The others are objects that a program may pass instead.
"""

import functools
import inspect
import math
import numbers
import os
from collections.abc import Callable, Iterable, Mapping, Sized
from dataclasses import dataclass, fields
from pathlib import Path
from types import NoneType, UnionType
from typing import (
    Any,
    ClassVar,
    Literal,
    Self,
    Union,
    dataclass_transform,
    get_args,
    get_origin,
)

from w2v_cli.base.errors import OptionError
from w2v_cli.base.frames import FramePath, as_path, is_frame
from w2v_cli.base.messages import flag

REQUIRED = inspect.Parameter.empty
_TRUTH = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


@dataclass(frozen=True)
class Option:
    """What a type and a default leave unsaid."""

    help: str
    low: float | None = None
    high: float | None = None
    above: float | None = None
    """A lower bound that is itself not allowed."""
    none: str | None = None
    """The word that stands for None, such as "auto" or "all"."""
    flag: str | None = None
    """The long flag and config key, where the Python name cannot be it."""
    short: str | None = None
    metavar: str | None = None
    env: str | None = None
    positional: bool = False
    writes: bool = False
    """The path is written to, and is therefore not one of the inputs."""
    maybe_path: bool = False
    """The string is a path if such a file exists, and otherwise a name."""
    expert: bool = False
    """Few people need it, so the help lists it last."""
    prepare: Callable[[Any], Any] | None = None
    """Turns what else a program may pass into the option's type."""


class _Others(tuple[str, ...]):
    """Other options, each as `name` or `name=value`."""

    def __new__(cls, *others: str) -> Self:
        return super().__new__(cls, others)


class Needs(_Others):
    """Beside an `Option`: it does nothing without one of these."""


class NotWith(_Others):
    """Beside an `Option`: it does nothing with any of these."""


class Without(_Others):
    """Beside a group of options: the job has no use for these, and so does not offer them."""


WORDS = "WORDS"
LONG_LIST = 20


def _keys_of(given: Any) -> Any:
    return list(given) if isinstance(given, Mapping) else given


def word_list(help: str, prepare: Callable[[Any], Any] | None = _keys_of) -> Option:
    """An option that takes several words, which `listed_words` reads."""
    return Option(help, metavar=WORDS, maybe_path=True, prepare=prepare)


class Typed(tuple[str, ...]):
    """Values from flags, a config or a lone string. Those of a program's list are never split."""


class DefaultOutput(type(Path())):  # type: ignore[misc]  # Path can be extended from Python 3.12
    """The file that a command writes when nobody names one, and so nobody chose to replace."""


@dataclass(frozen=True)
class Setting:
    """One declared option: its name, type and default together with its `Option`."""

    name: str
    kind: Any
    """bool, int, float, str, Path or a Literal of strings."""
    many: type | None
    """list or tuple, for an option that repeats."""
    optional: bool
    default: Any
    option: Option
    objects: tuple[type, ...] = ()
    """What only a program can pass, such as a model in the place of its path."""
    condition: Needs | NotWith | None = None

    @property
    def key(self) -> str:
        return self.option.flag or self.name.replace("_", "-")

    @property
    def label(self) -> str:
        if self.option.positional:
            return (self.option.metavar or self.name).upper().rstrip(".")
        return flag[self.key.replace("-", "_")]

    @property
    def choices(self) -> tuple[str, ...]:
        return get_args(self.kind) if get_origin(self.kind) is Literal else ()

    @property
    def is_read(self) -> bool:
        """Whether the value may name a file that the job reads."""
        return self.option.maybe_path or (self.kind is Path and not self.option.writes)

    def convert(self, value: Any) -> Any:
        """The checked value, from a Python value or from text as a flag or a config has it."""
        if self.optional and (
            value is None or (isinstance(value, str) and value == self.option.none)
        ):
            return None
        if self.many and value is None:
            return self.many()
        if self.many:
            items = map(self._convert_one, value if _is_collection(value) else [value])
            return Typed(items) if self.option.maybe_path else self.many(items)
        return self._convert_one(value)

    def convert_argument(self, value: Any) -> Any:
        """Like `convert`, but a collection that a program made does not become `Typed`."""
        if value is self.default:
            return value
        value = self.option.prepare(value) if self.option.prepare else value
        if self.option.metavar == WORDS and _is_long_list_of_words(value):
            return tuple(value)
        is_keyed = isinstance(value, Mapping) or hasattr(value, "iloc")
        is_table = is_frame(value) or (is_keyed and not isinstance(value, self.objects))
        if self.kind is Path and not self.option.writes and is_table:
            value = as_path(value)
        if isinstance(value, self.objects):
            return value
        converted = self.convert(value)
        is_programs = _is_collection(value) and not isinstance(value, Typed)
        return tuple(converted) if is_programs and isinstance(converted, Typed) else converted

    def _convert_one(self, value: Any) -> Any:
        if self.kind in (int, float):
            return self._number(value)
        if self.kind is bool:
            truth = _TRUTH.get(value.lower()) if isinstance(value, str) else value
            if isinstance(truth, Sized) or truth not in (True, False):  # NumPy's pass, and 1 and 0
                raise self._wrong("true or false", value)
            return bool(truth)
        if self.kind is str and self.many and is_integer(value):  # an id, or a column's number
            return str(value)
        if not isinstance(value, str | os.PathLike):
            raise self._wrong("a path" if self.kind is Path else "a single piece of text", value)
        if self.choices and value not in self.choices:
            raise self._wrong("one of " + ", ".join(self.choices), value)
        if self.kind is Path and (value == "" or "\0" in str(value)):
            raise self._wrong("a path", value)
        if self.kind is Path:
            return value if isinstance(value, DefaultOutput) else path_of(value)
        text = os.fspath(value)
        is_path = self.option.maybe_path and text.startswith(("~/", "~\\"))
        return str(path_of(text)) if is_path else text

    def _number(self, value: Any) -> float:
        wanted = "a whole number" if self.kind is int else "a number"
        if self.option.none:
            wanted += f" or {self.option.none!r}"
        if isinstance(value, bool) or not isinstance(value, str | numbers.Real):
            raise self._wrong(wanted, value)
        try:
            number = float(value)
        except (ValueError, OverflowError):
            raise self._wrong(wanted, value) from None
        if not math.isfinite(number) or (self.kind is int and not number.is_integer()):
            raise self._wrong(wanted, value)
        low, high, above = self.option.low, self.option.high, self.option.above
        if low is not None and number < low:
            raise self._wrong(f"at least {low:,}", value)
        if above is not None and number <= above:
            raise self._wrong(f"above {above:,}", value)
        if high is not None and number > high:
            raise self._wrong(f"at most {high:,}", value)
        return int(number) if self.kind is int else number

    def _wrong(self, wanted: str, value: Any) -> OptionError:
        nested = isinstance(value, list | tuple | dict)
        shown = f"a {type(value).__name__}" if nested else repr(value)[:60]
        return OptionError(f"{self.label} must be {wanted}, not {shown}.")


def is_integer(value: object) -> bool:
    return isinstance(value, numbers.Integral) and not isinstance(value, bool)


def _is_long_list_of_words(value: Any) -> bool:
    """Such a list names no files, and so needs no closer look."""
    return type(value) in (list, tuple) and len(value) > LONG_LIST and {*map(type, value)} == {str}


def _is_collection(value: Any) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping)


def path_of(given: str | os.PathLike[str]) -> Path:
    """No shell has expanded the `~` of a path that comes from Python or from a config."""
    if isinstance(given, FramePath):
        return given
    return Path(os.path.expanduser(given))  # noqa: PTH111 (Path's raises for an unknown user)


_settings: dict[Callable[..., Any], tuple[Setting, ...]] = {}


def settings_of(declaration: Callable[..., Any]) -> tuple[Setting, ...]:
    """The `Option`s among a function's parameters or a dataclass's fields."""
    if declaration not in _settings:  # options are checked for every query, so this is remembered
        parameters = inspect.signature(declaration).parameters.values()
        declared = (each for each in parameters if Option in map(type, get_args(each.annotation)))
        _settings[declaration] = tuple(map(_setting, declared))
    return _settings[declaration]


def _setting(parameter: inspect.Parameter) -> Setting:
    kind, option, *conditions = get_args(parameter.annotation)
    members = get_args(kind) if get_origin(kind) in (Union, UnionType) else (kind,)
    optional = NoneType in members
    kind, *objects = (each for each in members if each is not NoneType)
    many = get_origin(kind) if get_origin(kind) in (list, tuple) else None
    if many:
        kind = get_args(kind)[0]
    classes = tuple(get_origin(each) or each for each in objects)
    return Setting(
        parameter.name, kind, many, optional, parameter.default, option, classes, *conditions
    )


@dataclass_transform(kw_only_default=True, frozen_default=True)
@dataclass(frozen=True, kw_only=True)
class Options:
    """Each subclass is a frozen dataclass. An instance has been converted and checked."""

    given: ClassVar[frozenset[str]] = frozenset()

    def __init_subclass__(cls) -> None:
        dataclass(cls, frozen=True, kw_only=True)

    def __post_init__(self) -> None:
        for setting in settings_of(type(self)):
            if (value := getattr(self, setting.name)) is not setting.default:
                object.__setattr__(self, setting.name, setting.convert_argument(value))

    @classmethod
    def of(cls, values: Mapping[str, Any]) -> Self:
        """An instance from those of the values that are its own. It knows which were `given`."""
        group: Any = cls
        defaults = _defaults_of(group)
        own = tuple((name, value) for name, value in values.items() if name in defaults)
        is_plain = all(type(value) is int or value is defaults[name] for name, value in own)
        made: Self = (_remembered if is_plain else _made)(group, own)
        return made

    def with_values(self, values: Mapping[str, Any]) -> Self:
        return self.of({name: getattr(self, name) for name in self.given} | dict(values))


@functools.cache
def _defaults_of(group: type) -> dict[str, object]:
    return {each.name: each.default for each in fields(group)}


def _made(group: type, own: tuple[tuple[str, object], ...]) -> Any:
    made = group(**dict(own))
    object.__setattr__(made, "given", frozenset(name for name, _ in own))
    return made


_remembered = functools.lru_cache(maxsize=256)(_made)
"""A server passes the same few numbers again and again."""
