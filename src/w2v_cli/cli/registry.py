"""Which commands there are. Each is the function `run` of the module with its name."""

import importlib
from collections.abc import Callable

COMMANDS = (
    "train",
    "similar",
    "analogy",
    "pca",
    "explore",
    "clusters",
    "tfidf",
    "ppmi",
    "concordance",
    "embed",
    "search",
    "eval",
    "phrases",
    "drift",
    "bias",
    "explain",
    "convert",
    "info",
)
GROUPS = {
    "bias": """Measure stereotypes in a model, or hide a direction.

\b
Example:
  w2v bias weat flowers-insects
""",
    "explain": """Show a step of training, or a cosine, with its numbers.

\b
Example:
  w2v explain cosine cat dog
""",
}
"""Commands with subcommands, and their help. Their modules list the functions in `SUBCOMMANDS`."""


def functions_of(command: str) -> dict[str, Callable[..., None]]:
    module = importlib.import_module(f"w2v_cli.cli.commands.{command}")
    return dict(module.SUBCOMMANDS) if command in GROUPS else {command: module.run}
