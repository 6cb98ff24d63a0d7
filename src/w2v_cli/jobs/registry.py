"""The commands and their flags, found from the list in the package's `__init__.py`."""

import importlib
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Annotated, Any, NamedTuple

from w2v_cli import _COMMANDS, _TOPICS
from w2v_cli.base.options import Option, Options, Setting, settings_of

COMMANDS = tuple(_COMMANDS)
TOPICS = {topic: tuple(commands) for topic, commands in _TOPICS.items()}

KEYWORDS: dict[object, list[Setting]] = {}
"""The options of each public function that has been imported."""


class _Common(Options):
    config: Annotated[
        Path | None,
        Option("A YAML file of options, or a preset. Flags win.", short="-c"),
    ] = None
    quiet: Annotated[bool, Option("Show only results, warnings and errors.", short="-q")] = False


class Command(NamedTuple):
    name: str
    """Such as `similar`, or `bias weat`. Its first word names its section of a config."""
    run: Callable[..., None]
    """Takes the flags' values as keywords. Its docstring is the help, and ends with examples."""
    flags: list[Setting]
    common: list[str]
    """The flags that most people need, which `-h` shows."""


def command(name: str, calls: object, common: str) -> Callable[[Callable[..., None]], Command]:
    """Declare a command. Its flags are its own `Option` parameters, and the options of the public
    function that it `calls`. A parameter replaces an option of its name, to give it a default.
    """

    def declare(run: Callable[..., None]) -> Command:
        arguments = [each for each in settings_of(run) if each.option.positional]
        settings = [*arguments, *KEYWORDS[calls], *settings_of(run), *settings_of(_Common)]
        flags = list({setting.name: setting for setting in settings}.values())
        return Command(name, run, flags, common.split())

    return declare


def module_of(name: str) -> ModuleType:
    return importlib.import_module(f"w2v_cli.{_COMMANDS[name][0].partition('.')[0]}.commands")


def commands_of(name: str) -> list[Command]:
    """The command of this name, or its subcommands."""
    declared = (each for each in vars(module_of(name)).values() if isinstance(each, Command))
    return [each for each in declared if each.name.split()[0] == name]


def command_calling(function: Callable[..., Any]) -> str:
    path = f"{function.__module__.removeprefix('w2v_cli.')}.{function.__name__}"
    return next(name for name, paths in _COMMANDS.items() if path in paths)
