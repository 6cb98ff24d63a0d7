"""Print docs/commands.md: every command's --help."""

from typer.testing import CliRunner

from w2v_cli.cli.app import build_app
from w2v_cli.cli.registry import COMMANDS, GROUPS, functions_of


def reference():
    app = build_app()
    parts = ["# Commands\n\n`make docs` writes this page from each command's `--help`."]
    for command in COMMANDS:
        for name in functions_of(command):
            words = [command, name] if command in GROUPS else [command]
            shown = CliRunner().invoke(app, [*words, "--help"], prog_name="w2v", terminal_width=100)
            parts.append(f"## {' '.join(words)}\n\n```text\n{shown.output}```")
    return "\n\n".join(parts)


if __name__ == "__main__":
    print(reference())
