"""Turns a `Command` into one of Typer's.

Typer only collects the text that was typed. Precedence and conversion happen here.
"""

import functools
import inspect
import os
import shutil
import sys
from collections.abc import Callable, Sequence
from typing import Any

import typer
from typer.core import TyperCommand

from w2v_cli.base.errors import OptionError
from w2v_cli.base.idle import GivenByCaller
from w2v_cli.base.messages import log
from w2v_cli.base.options import REQUIRED, Setting
from w2v_cli.cli import console, streams
from w2v_cli.cli.help import command_help, metavar_of, summary_of
from w2v_cli.jobs.config import Configured, configured, spare_config
from w2v_cli.jobs.registry import Command

_UNTYPED: tuple[object, ...] = (None, [], ())


def add_command(app: typer.Typer, command: Command) -> None:
    names = command.name.split()

    def callback(**typed: Any) -> None:
        console.start(quiet=False)
        values, own = _resolve(command.flags, typed, names[0])
        console.start(quiet=values.pop("quiet", False))
        values.pop("config", None)
        given = (each for each in command.flags if typed[each.name] not in _UNTYPED)
        try:
            with GivenByCaller(given, own), console.show_progress():
                command.run(**values)
            sys.stdout.flush()
        except OSError as error:
            if not streams.is_closed_pipe(error):
                raise
            streams.discard_output()

    parameters = [_parameter(setting) for setting in command.flags]
    callback.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    callback.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    kind = with_help(TyperCommand, functools.partial(command_help, command))
    app.command(names[-1], cls=kind, short_help=summary_of(command.run))(callback)


def with_help(base: Any, write: Callable[[bool, int], str]) -> Any:
    """Typer's class of command or group, whose help is `write(is_brief, width)`."""

    class Helped(base):  # type: ignore[misc]
        is_brief = True

        def parse_args(self, context: typer.Context, arguments: list[str]) -> Any:
            self.is_brief = "--help" not in arguments
            return super().parse_args(context, arguments)

        def get_help(self, _: typer.Context) -> str:
            return write(self.is_brief, max(60, min(100, shutil.get_terminal_size().columns)))

    return Helped


def _resolve(
    settings: list[Setting], typed: dict[str, Any], section: str
) -> tuple[dict[str, Any], Sequence[Setting]]:
    """The values that are set, by config < environment < flags; and the section's own settings."""
    given = {s.name: _typed_value(s, typed[s.name]) for s in settings}
    config = given["config"]
    values = Configured() if config is None else configured(config, section, settings)
    for setting in settings:
        if given[setting.name] is not None:
            values[setting.name] = setting.convert(given[setting.name])
        if setting.default is REQUIRED and setting.name not in values:
            raise OptionError(f"{setting.label} is missing. -h shows an example.")
    if config is not None:
        spare_config(config, values.get("output"))
    return values, values.own


def _typed_value(setting: Setting, typed: Any) -> Any:
    """What the flags or else the environment say; None if neither does."""
    if typed in _UNTYPED:
        return os.environ.get(setting.option.env or "") or None
    if setting.many or isinstance(typed, str | bool):
        return typed
    if len(typed) > 1:
        log.warning(f"{setting.label} is given {len(typed)} times. The last, {typed[-1]!r}, wins.")
    return typed[-1]


def _parameter(setting: Setting) -> inspect.Parameter:
    option = setting.option
    if option.positional:
        info = typer.Argument(None, metavar=metavar_of(setting))
    else:
        flag = f"--{setting.key}"
        if setting.kind is bool:  # each has its opposite, to overrule a config
            flag += f"/--no-{setting.key}"
        info = typer.Option(
            None,
            *filter(None, (option.short, flag)),
            help=option.help,  # some shells show it as they complete
            autocompletion=(lambda: list(setting.choices)) if setting.choices else None,
        )
    # Every flag is collected as a list, so that one which was repeated by mistake is noticed.
    is_list = setting.many or not option.positional
    kind = bool if setting.kind is bool else list[str] if is_list else str
    return inspect.Parameter(
        setting.name, inspect.Parameter.KEYWORD_ONLY, default=info, annotation=kind | None
    )
