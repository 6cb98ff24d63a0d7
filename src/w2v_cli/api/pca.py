"""`pca` for Python programs."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from w2v_cli.analysis.pca import PcaOptions, project_words
from w2v_cli.api.vectors import PathLike, WordVectors, model_of
from w2v_cli.errors import OptionError
from w2v_cli.options import refuse_unknown
from w2v_cli.plots.pca import plot_projection


def pca(
    model: WordVectors | PathLike,
    words: Iterable[str] = (),
    *,
    plot: PathLike | None = None,
    **options: Any,
) -> tuple[dict[str, tuple[float, ...]], tuple[float, ...]]:
    """Each word's coordinates, and each axis's share of the variance.

    The options are the command's: `components`, `neighbors`, `pairs`, `frequent` and `unit`.
    """
    refuse_unknown(options, PcaOptions)
    words = [words] if isinstance(words, str) else list(words)
    if not all(isinstance(word, str) for word in words):
        raise OptionError(f"words must be a flat list of strings, not {words!r:.60}.")
    projection = project_words(model_of(model), words, PcaOptions.pick(options))
    if plot is not None:
        plot_projection(projection, Path(plot))
    points = zip(projection.words, map(tuple, projection.points.tolist()), strict=True)
    return dict(points), tuple(projection.explained.tolist())
