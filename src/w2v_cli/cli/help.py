"""The help. `-h` is one screen, and `--help` has every option under headings."""

import inspect
import textwrap
from collections.abc import Mapping
from pathlib import Path
from typing import TypeAlias

from w2v_cli.base.options import REQUIRED, WORDS, Setting, settings_of
from w2v_cli.jobs.options import Plotting
from w2v_cli.jobs.registry import Command
from w2v_cli.reading.text.options import FOR_TABLES, TextOptions

Rows: TypeAlias = list[tuple[str, str]]
"""What to type, and what it does."""

READING = ("Reading text", "Reading tables and metadata")
_HEADINGS = ("Arguments", "Options", "Output", "Pictures", *READING, "Expert options")
LISTS = f"An option that takes {WORDS} takes A,B,C or a file of words, and may repeat."
_METAVARS = {int: "N", float: "X", Path: "PATH", str: "TEXT"}
_WIDEST_NAME = 22
_INDENT = "  "


def summary_of(documented: object) -> str:
    return inspect.cleandoc(documented.__doc__ or "").partition("\n")[0]


def command_help(command: Command, brief: bool, width: int) -> str:
    summary, *details, examples = inspect.cleandoc(command.run.__doc__ or "").split("\n\n")
    if brief:
        by_key = {setting.key: setting for setting in command.flags}
        sections = {"Options": [row_of(by_key[key], brief=True) for key in command.common]}
        details, ending = [], [f"`w2v {command.name} --help` lists every option."]
    else:
        sections = {name: [*map(row_of, each)] for name, each in headed(command).items()}
        ending = (
            [textwrap.fill(LISTS, width)]
            if any(s.option.metavar == WORDS for s in command.flags)
            else []
        )
    prose = (textwrap.fill(text, width, break_on_hyphens=False) for text in (summary, *details))
    return "\n\n".join([usage_of(command), *prose, examples, *_lists(sections, width), *ending])


def group_help(name: str, documented: object, sections: Mapping[str, Rows], width: int) -> str:
    """For a command that only holds others."""
    about = inspect.cleandoc(documented.__doc__ or "")
    ending = f"`{name} COMMAND -h` shows a command's examples and main options."
    return "\n\n".join([f"Usage: {name} COMMAND ...", about, *_lists(sections, width), ending])


def usage_of(command: Command) -> str:
    names = [(metavar_of(s), s.default is REQUIRED) for s in command.flags if s.option.positional]
    arguments = (name if is_required else f"[{name}]" for name, is_required in names)
    return " ".join([f"Usage: w2v {command.name}", *arguments, "[OPTIONS]"])


def headed(command: Command) -> dict[str, list[Setting]]:
    sections: dict[str, list[Setting]] = {heading: [] for heading in _HEADINGS}
    for setting in command.flags:
        sections[_heading_of(setting)].append(setting)
    places = {key: place for place, key in enumerate(command.common)}
    sections["Options"].sort(key=lambda setting: places.get(setting.key, len(places)))
    return {heading: each for heading, each in sections.items() if each}


def _heading_of(setting: Setting) -> str:
    if setting.option.positional:
        return "Arguments"
    if setting in settings_of(TextOptions):
        return READING[setting.name in FOR_TABLES]
    if setting in settings_of(Plotting):
        return "Pictures"
    if setting.name in ("output", "top", "format", "quiet"):
        return "Output"
    return "Expert options" if setting.option.expert else "Options"


def metavar_of(setting: Setting) -> str:
    usual = setting.name.upper() if setting.option.positional else _METAVARS.get(setting.kind, "")
    return setting.option.metavar or "|".join(setting.choices) or usual


def row_of(setting: Setting, brief: bool = False) -> tuple[str, str]:
    option = setting.option
    if option.positional:
        return metavar_of(setting), option.help
    # Every switch has a --no- twin, to overrule a config. Only one that may be on shows it.
    twin = "[no-]" if setting.kind is bool and setting.default is not False else ""
    names = ", ".join(filter(None, (option.short, f"--{twin}{setting.key}")))
    return f"{names} {metavar_of(setting)}".strip(), option.help + _default_note(setting, brief)


def _default_note(setting: Setting, brief: bool) -> str:
    option = setting.option
    default = option.none if setting.default is None else setting.default
    if default is None or default is False or default is REQUIRED or default == ():
        return ""
    if default == "auto" and (brief or "Auto" in option.help):
        return ""
    if isinstance(default, tuple):
        default = " ".join(map(str, default))
    variable = f"${option.env}, or else " if option.env and not brief else ""
    return f" [default: {variable}{'on' if default is True else default}]"


def _lists(sections: Mapping[str, Rows], width: int) -> list[str]:
    """Two columns. A name that is too long for the first has a line to itself."""
    lengths = [len(name) for rows in sections.values() for name, _ in rows]
    column = max((length for length in lengths if length <= _WIDEST_NAME), default=0)
    margin = " " * (column + 2 * len(_INDENT))

    def lines(name: str, text: str) -> str:
        wrapped = textwrap.fill(
            text, width, initial_indent=margin, subsequent_indent=margin, break_on_hyphens=False
        )
        head = _INDENT + name
        return f"{head}\n{wrapped}" if len(name) > column else head + wrapped[len(head) :]

    return [
        "\n".join([f"{heading}:", *(lines(*row) for row in rows)])
        for heading, rows in sections.items()
    ]
