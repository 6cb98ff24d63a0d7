"""The `w2v` program, and the one place where an error becomes a message and an exit status."""

import functools
import re
import sys
from collections.abc import Callable
from typing import Annotated, Any, NoReturn

import typer
from typer.core import TyperGroup

from w2v_cli import __version__
from w2v_cli.base import messages
from w2v_cli.base.errors import OptionError, W2VError
from w2v_cli.base.messages import reason
from w2v_cli.cli import console, streams
from w2v_cli.cli.help import group_help, summary_of
from w2v_cli.cli.wiring import add_command, with_help
from w2v_cli.jobs.registry import COMMANDS, TOPICS, commands_of, module_of

_OWN_OPTIONS = [
    ("--version", "Show the version."),
    ("--install-completion", "Let the Tab key complete commands and flags in this shell."),
    ("--show-completion", "Print the script that does so."),
]


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"w2v {__version__}")
        raise typer.Exit


def _root(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True),
    ] = False,
) -> None:
    """Turn your own text into word vectors, and ask them questions.

    Example:
      w2v train corpus.txt
      w2v similar cat
      w2v analogy king man woman
    """


def _summary(name: str) -> str:
    first, *others = commands_of(name)
    return summary_of(module_of(name) if others else first.run)


def _program_help(brief: bool, width: int) -> str:
    first, *others = TOPICS
    topics = [first] if brief else TOPICS
    sections = {topic: [(name, _summary(name)) for name in TOPICS[topic]] for topic in topics}
    if brief:
        sections["More, which `w2v --help` describes"] = [(t, ", ".join(TOPICS[t])) for t in others]
    else:
        sections["Options"] = _OWN_OPTIONS
    return group_help("w2v", _root, sections, width)


def _subcommands_help(name: str, _: bool, width: int) -> str:
    rows = [(each.name.split()[1], summary_of(each.run)) for each in commands_of(name)]
    return group_help(f"w2v {name}", module_of(name), {"Commands": rows}, width)


class _Program(TyperGroup):
    def resolve_command(self, context: Any, arguments: list[str]) -> Any:
        """A job's name, such as `keywords`, points to the command that does it."""
        typed = arguments[0]
        if typed not in self.commands and len(typed) > 3 and not context.resilient_parsing:
            job = re.compile(rf"\b{re.escape(typed[:6])}", re.IGNORECASE)  # in either spelling
            doers = [f"`w2v {name} -h`" for name in COMMANDS if job.search(_summary(name))]
            if 0 < len(doers) <= 3:
                context.fail(f"No such command {typed!r}. For that, see {' or '.join(doers)}.")
        return super().resolve_command(context, arguments)


def _group(kind: type[TyperGroup], write_help: Callable[[bool, int], str]) -> typer.Typer:
    return typer.Typer(
        cls=with_help(kind, write_help),
        no_args_is_help=True,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )


def build_app(only: str | None = None) -> typer.Typer:
    """The program, with all of its commands or, to start quickly, `only` the one that will run."""
    app = _group(_Program, _program_help)
    app.callback()(_root)
    for name in [only] if only in COMMANDS else COMMANDS:
        parent, commands = app, commands_of(name)
        if len(commands) > 1:
            parent = _group(TyperGroup, functools.partial(_subcommands_help, name))
            app.add_typer(parent, name=name, short_help=_summary(name))
        for command in commands:
            add_command(parent, command)
    return app


def run() -> None:
    streams.prepare()
    messages.in_shell = True
    try:
        app = build_app(only=sys.argv[1] if len(sys.argv) > 1 else None)
        app(prog_name="w2v", windows_expand_args=False)  # `*` may be a query word
    except W2VError as error:
        _fail(str(error), 2 if isinstance(error, OptionError) else 1)
    except MemoryError:
        _fail("Out of memory. A higher --min-count or a --max-vocab makes a smaller model.", 1)
    except OSError as error:
        streams.discard_output()
        _fail(f"{error.filename or 'Cannot go on'}: {reason(error)}.", 1)


def _fail(message: str, status: int) -> NoReturn:
    console.error(message)
    sys.exit(status)
