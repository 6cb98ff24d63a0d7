"""Print docs/commands.md from the commands' help. Options that many share are listed once."""

import inspect
import re

from w2v_cli.base.options import settings_of
from w2v_cli.cli.help import LISTS, READING, headed, row_of, usage_of
from w2v_cli.jobs.options import Plotting
from w2v_cli.jobs.registry import COMMANDS, commands_of
from w2v_cli.reading.text.options import TextOptions

OPENING = f"""# Command reference

`make docs` writes this page from each command's `--help`. An option is also a key of a config,
and a keyword in Python. A switch such as `--subwords` has a twin, `--no-subwords`, to overrule a
config. {LISTS}"""
SHARED = (*READING, "Pictures")


def prose(text):
    """Flags are set as code, or a site would turn their hyphens into dashes."""
    return re.sub(r"`[^`]*`|(--\w[\w-]*)", lambda it: f"`{it[1]}`" if it[1] else it[0], text)


def table(heading, settings):
    rows = [(f"`{name}`", prose(text)) for name, text in map(row_of, settings)]
    # Markdown's dialects differ over a bar within code in a table.
    lines = (f"| {name.replace('|', '` or `')} | {text} |" for name, text in rows)
    return "\n".join([f"| {heading} | |", "| --- | --- |", *lines])


def shared_by(command):
    reads_text = any(setting.name == "tokenizer" for setting in command.flags)
    shared = SHARED if reads_text else ["Pictures"]
    return [heading for heading in headed(command) if heading in shared]


def section(command):
    *about, examples = inspect.cleandoc(command.run.__doc__).split("\n\n")
    typed = [usage_of(command), "", *(line.strip() for line in examples.split("\n")[1:])]
    own, shared = headed(command), shared_by(command)
    links = [f"[{each.lower()}](#{each.lower().replace(' ', '-')})" for each in shared]
    offered = {setting.name for setting in command.flags}
    lacking = [f"`--{s.key}`" for s in settings_of(TextOptions) if s.name not in offered]
    but = f" It has no {', '.join(lacking)}." if lacking and READING[0] in shared else ""
    usual = [s for name in own if name not in (*shared, "Expert options") for s in own[name]]
    return [
        f"## {command.name}",
        *map(prose, about),
        "\n".join(["```text", *typed, "```"]),
        table("Options", usual),
        *([table("Expert options", own["Expert options"])] if "Expert options" in own else []),
        *([f"It also takes the options for: {'; '.join(links)}.{but}"] if links else []),
    ]


def reference():
    commands = [command for name in COMMANDS for command in commands_of(name)]
    of_all = headed(commands[0]._replace(flags=[*settings_of(TextOptions), *settings_of(Plotting)]))
    shared = [f"## {name}\n\n{table('Options', of_all[name])}" for name in SHARED]
    return "\n\n".join([OPENING, *(part for each in commands for part in section(each)), *shared])


if __name__ == "__main__":
    print(reference())
