"""Turns a plain function into a Typer command.

Its flags are its own `Option` parameters, and the options of the job that it `calls`. Typer only
collects the text that was typed. Precedence and conversion happen here, also for configs.
"""

import inspect
import os
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, TypeVar

import typer

from w2v_cli.api.job import JOBS, configured, spare_config
from w2v_cli.cli import console, streams
from w2v_cli.errors import OptionError
from w2v_cli.options import REQUIRED, Option, Options, Setting, settings_of

Command = TypeVar("Command", bound=Callable[..., None])
_CALLED: dict[Callable[..., None], Callable[..., Any]] = {}
_METAVARS = {int: "N", float: "X", Path: "PATH", str: "TEXT"}


@dataclass(frozen=True, kw_only=True)
class _Common(Options):
    config: Annotated[
        Path | None,
        Option("Read options from a YAML file, or a preset such as 'fast'. Flags win.", short="-c"),
    ] = None
    quiet: Annotated[bool, Option("Show only results, warnings and errors.", short="-q")] = False


def calls(job: Callable[..., Any]) -> Callable[[Command], Command]:
    """Give a command the job's options as flags. It gets their values as keywords."""

    def decorate(command: Command) -> Command:
        _CALLED[command] = job
        return command

    return decorate


def add_command(app: typer.Typer, name: str, function: Callable[..., None], section: str) -> None:
    """Register `function`, whose docstring is its help. `section` is its part of a config."""

    def callback(**typed: Any) -> None:
        console.start(quiet=False)
        values = _resolve(flags_of(function), typed, section)
        console.start(quiet=values.pop("quiet"))
        del values["config"]
        try:
            function(**values)
            sys.stdout.flush()
        except OSError as error:
            if not streams.is_closed_pipe(error):
                raise
            streams.discard_output()

    parameters = [_parameter(setting) for setting in flags_of(function)]
    callback.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    callback.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    text = inspect.cleandoc(function.__doc__ or "").replace("\nExample", "\n\b\nExample")
    app.command(name, help=text, short_help=text.partition("\n")[0])(callback)


def flags_of(command: Callable[..., None]) -> list[Setting]:
    """The job's come first. A parameter of the same name replaces one, to give it a default."""
    settings = [*JOBS[_CALLED[command]].settings, *settings_of(command), *settings_of(_Common)]
    return list({setting.name: setting for setting in settings}.values())


def _resolve(settings: list[Setting], typed: dict[str, Any], section: str) -> dict[str, Any]:
    """Defaults < config < environment < flags."""
    given = {s.name: _typed_value(s, typed[s.name]) for s in settings}
    config = given["config"]
    values = {setting.name: setting.default for setting in settings}
    values |= {} if config is None else configured(config, section, settings)
    for setting in settings:
        if given[setting.name] is not None:
            values[setting.name] = setting.convert(given[setting.name])
        if values[setting.name] is REQUIRED:
            raise OptionError(f"{setting.label} is missing. --help shows an example.")
    if config is not None:
        spare_config(config, values.get("output"))
    return values


def _typed_value(setting: Setting, typed: Any) -> Any:
    """What the flags or else the environment say; None if neither does."""
    if typed in (None, [], ()):
        return os.environ.get(setting.option.env or "") or None
    if setting.many or isinstance(typed, str | bool):
        return typed
    if len(typed) > 1:
        console.warn(f"{setting.label} is given {len(typed)} times. The last, {typed[-1]!r}, wins.")
    return typed[-1]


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
            show_default=False,
            autocompletion=(lambda: list(setting.choices)) if setting.choices else None,
        )
    # Every flag is collected as a list, so that one which was repeated by mistake is noticed.
    is_list = setting.many or not option.positional
    kind = bool if setting.kind is bool else list[str] if is_list else str
    return inspect.Parameter(
        setting.name, inspect.Parameter.KEYWORD_ONLY, default=info, annotation=kind | None
    )


def _default_note(setting: Setting) -> str:
    default = setting.option.none if setting.default is None else setting.default
    if default is None or default is False or default is REQUIRED or default == ():
        return ""
    if isinstance(default, tuple):
        default = " ".join(map(str, default))
    variable = f"${setting.option.env}, or else " if setting.option.env else ""
    return f"  [default: {variable}{'on' if default is True else default}]"
