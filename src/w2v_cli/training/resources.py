"""Refusing, before it starts, a run that could not end."""

import shutil
from pathlib import Path

from w2v_cli.base.errors import DataError
from w2v_cli.base.memory import require_memory, size_of
from w2v_cli.base.messages import flag
from w2v_cli.training.objectives.choosing import objective_of
from w2v_cli.training.options import Recipe
from w2v_cli.training.subwords import FITTED_WORDS


def check_memory(
    words: int, tokens: int, recipe: Recipe, on_cluster: bool, subwords: bool, runs: int = 1
) -> None:
    matrices = 2 * 4 * words * objective_of(recipe).row_length(recipe.dim, recipe.engine)
    pairs_per_token = recipe.window * (2 if recipe.fixed_window else 1)
    pair_bytes = 4 if words <= recipe.shards << 16 else 8
    pairs = 2 * pair_bytes * min(tokens, recipe.round_size) * pairs_per_token  # of two rounds
    if on_cluster:  # the workers hold the pairs, and fetched weights arrive as a copy
        matrices, pairs = 2 * matrices, 0
    if subwords:  # the n-grams are held in 16 and in 32 bits
        matrices += (4 * words + 6 * _ngrams(words)) * recipe.dim
    if runs > 1:  # each run in 16 bits, three sums, and a run's rotated copy
        matrices += (2 * runs + 16) * words * recipe.dim
    remedy = (
        _how_to_shrink() if matrices > pairs else f"A lower {flag.round_size} makes it smaller."
    )
    require_memory(
        matrices + pairs,
        f"Training {words:,} words × {recipe.dim:,}",
        f"{remedy} If the system can free more than that, add {flag.memory_check(False)}.",
    )


def _ngrams(words: int) -> int:
    """An estimate of how many n-grams get a vector."""
    return 2 * min(words, FITTED_WORDS)


def check_disk(words: int, dim: int, output: Path, subwords: bool, runs: int = 1) -> None:
    needed, free = 2 * 4 * words * dim, shutil.disk_usage(output.resolve().parent).free
    needed += (4 * words + 2 * _ngrams(words)) * dim if subwords else 0
    needed += 2 * runs * words * dim if runs > 1 else 0
    if needed > free:
        raise DataError(
            f"The model needs {size_of(needed)} of disk space, and {size_of(free)} is free for "
            f"{output}. Free some, or choose another path. {_how_to_shrink()}"
        )


def _how_to_shrink() -> str:
    return f"A lower {flag.dim}, a higher {flag.min_count} or a {flag.max_vocab} makes it smaller."
