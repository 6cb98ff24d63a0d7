"""Turns a plain function into a Typer command.

The function's parameters are `Option`s and whole `Options` groups. Typer only collects the text
that was typed. Precedence, conversion and checks happen here, once for flags and configs alike.
"""

import inspect
import os
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import typer

from w2v_cli.cli import console
from w2v_cli.cli.config import read_config
from w2v_cli.cli.registry import COMMANDS, functions_of
from w2v_cli.errors import OptionError
from w2v_cli.files.atomic import check_output
from w2v_cli.options import REQUIRED, Option, Options, Setting, settings_of

_METAVARS = {int: "N", float: "X", Path: "PATH", str: "TEXT"}


@dataclass(frozen=True, kw_only=True)
class _Common(Options):
    config: Annotated[
        Path | None, Option("Read options from a YAML file. Flags win over it.", short="-c")
    ] = None
    quiet: Annotated[bool, Option("Show only results, warnings and errors.", short="-q")] = False


def add_command(app: typer.Typer, name: str, function: Callable[..., None], section: str) -> None:
    """Register `function`, whose docstring is its help. `section` is its part of a config."""

    def callback(**typed: Any) -> None:
        values = _resolve(_settings(function), typed, section)
        console.start(quiet=values["quiet"])
        _check_outputs(_settings(function), values)
        own = {setting.name: values[setting.name] for setting in settings_of(function)}
        groups = {name: group.pick(values) for name, group in _groups(function).items()}
        try:
            function(**own, **groups)
            sys.stdout.flush()
        except BrokenPipeError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())

    parameters = [_parameter(setting) for setting in _settings(function)]
    callback.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    callback.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    text = inspect.cleandoc(function.__doc__ or "").replace("\nExample", "\n\b\nExample")
    app.command(name, help=text, short_help=text.partition("\n")[0])(callback)


def _groups(function: Callable[..., None]) -> dict[str, type[Options]]:
    return {
        name: parameter.annotation
        for name, parameter in inspect.signature(function).parameters.items()
        if isinstance(parameter.annotation, type) and issubclass(parameter.annotation, Options)
    }


def _settings(function: Callable[..., None]) -> list[Setting]:
    declarations = (function, *_groups(function).values(), _Common)
    return [setting for declaration in declarations for setting in settings_of(declaration)]


def _resolve(settings: list[Setting], typed: dict[str, Any], section: str) -> dict[str, Any]:
    """Defaults < config < environment < flags. Typer has already merged the last two."""
    configured: dict[str, Any] = {}
    if typed["config"] is not None:
        keys = {
            command: {s.key for f in functions_of(command).values() for s in _settings(f)}
            for command in COMMANDS
        }
        configured = read_config(Path(typed["config"]), section, settings, keys)
    values = {}
    for setting in settings:
        if typed[setting.name] not in (None, [], ()):
            values[setting.name] = setting.convert(typed[setting.name])
        else:
            values[setting.name] = configured.get(setting.name, setting.default)
        if values[setting.name] is REQUIRED:
            raise OptionError(f"{setting.label} is missing. --help shows an example.")
    return values


def _check_outputs(settings: list[Setting], values: dict[str, Any]) -> None:
    def paths(setting: Setting) -> Iterator[Path]:
        if values[setting.name] and (setting.kind is Path or setting.option.maybe_path):
            yield from map(Path, values[setting.name] if setting.many else [values[setting.name]])

    inputs = [path for s in settings if not s.option.writes for path in paths(s)]
    outputs = [path for s in settings if s.option.writes for path in paths(s)]
    for path in outputs:
        check_output(path, inputs)
    if len({path.resolve() for path in outputs}) < len(outputs):
        raise OptionError(f"Two outputs would both be {outputs[0]}. Give each its own path.")


def _parameter(setting: Setting) -> inspect.Parameter:
    option = setting.option
    metavar = option.metavar or "|".join(setting.choices) or _METAVARS.get(setting.kind)
    if option.positional:
        info = typer.Argument(None, help=option.help, metavar=metavar, show_default=False)
    else:
        flag = setting.label
        if setting.kind is bool:  # each has its opposite, to overrule a config
            flag += f"/--no-{setting.key}"
        info = typer.Option(
            None,
            *filter(None, (option.short, flag)),
            help=option.help + _default_note(setting),
            metavar=metavar,
            envvar=option.env,
            show_default=False,
            autocompletion=(lambda: list(setting.choices)) if setting.choices else None,
        )
    kind = bool if setting.kind is bool else list[str] if setting.many else str
    return inspect.Parameter(
        setting.name, inspect.Parameter.KEYWORD_ONLY, default=info, annotation=kind | None
    )


def _default_note(setting: Setting) -> str:
    default = setting.option.none if setting.default is None else setting.default
    if default is None or default is False or default is REQUIRED or default == ():
        return ""
    return f"  [default: {'on' if default is True else default}]"
