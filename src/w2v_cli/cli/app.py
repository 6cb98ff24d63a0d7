"""The `w2v` program, and the one place where an error becomes a message and an exit status."""

import sys
from typing import Annotated, NoReturn

import typer

from w2v_cli import __version__, naming
from w2v_cli.cli import console, streams
from w2v_cli.cli.registry import COMMANDS, GROUPS, functions_of
from w2v_cli.cli.wiring import add_command
from w2v_cli.errors import OptionError, W2VError, reason

_HELP = """Turn your own text into word vectors, and ask them questions.

\b
Example:
  w2v train corpus.txt
  w2v similar cat
  w2v analogy king man woman
"""


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"w2v {__version__}")
        raise typer.Exit


def _root(
    version: Annotated[
        bool,
        typer.Option("--version", help="Show the version.", callback=_show_version, is_eager=True),
    ] = False,
) -> None:
    """Holds the options that stand before a command."""


def _group(help: str) -> typer.Typer:
    return typer.Typer(
        help=help,
        no_args_is_help=True,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    )


def build_app(only: str | None = None) -> typer.Typer:
    """The program, with all of its commands or, to start quickly, `only` the one that will run."""
    app = _group(_HELP)
    app.callback()(_root)
    for name in [only] if only in COMMANDS else COMMANDS:
        parent = app
        if name in GROUPS:
            app.add_typer(parent := _group(GROUPS[name]), name=name)
        for own_name, function in functions_of(name).items():
            add_command(parent, own_name, function, section=name)
    return app


def run() -> None:
    streams.prepare()
    naming.keep_flags = True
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
