"""`pca`: words in two or three dimensions."""

import logging
from typing import NamedTuple, Unpack

from w2v_cli.analysis.chosen_words import stopped_rows
from w2v_cli.analysis.pca import PcaOptions, Projection, project_words
from w2v_cli.api.job import check_outputs, job
from w2v_cli.api.keywords import PcaKeywords, Words
from w2v_cli.api.options import PathLike, Plotting, Reading
from w2v_cli.api.vectors import ModelLike, model_of
from w2v_cli.errors import OptionError
from w2v_cli.plots.pca import plot_projection

__all__ = ["Projection", "pca"]
log = logging.getLogger(__name__)


class _Pair(NamedTuple):
    points: dict[str, tuple[float, ...]]
    explained: tuple[float, ...]


class Components(_Pair):
    """Unpacks as `points, explained`. The command also draws the arrows and groups."""

    projection: Projection


@job("pca", PcaOptions, Plotting, Reading, shell_keys="model word draw format")
def pca(
    model: ModelLike,
    words: Words = (),
    *,
    plot: PathLike | None = None,
    **options: Unpack[PcaKeywords],
) -> Components:
    """Each word's coordinates, and each axis's share of the variance, which t-SNE has not."""
    settings, plotting = PcaOptions.pick(options), Plotting.pick(options, plot=plot)
    check_outputs([model, settings], plot=plotting.plot)
    words = [words] if isinstance(words, str) else list(words)
    if not all(isinstance(word, str) for word in words):
        raise OptionError(f"words must be a flat list of strings, not {words!r:.60}.")
    encoding = Reading.pick(options).encoding
    opened = model_of(model, encoding)
    stopped = stopped_rows(opened, settings.stopwords, encoding)
    projection = project_words(opened, words, settings, stopped)
    explained = tuple(projection.explained.tolist())
    shares = ", ".join(f"{axis} {share:.1%}" for axis, share in zip("xyz", explained, strict=False))
    spread = "Squared lengths" if settings.origin else "Variance"
    log.info(
        f"{spread} explained: {shares}; {sum(explained):.1%} in all."
        if explained
        else "In a t-SNE map, only nearness means anything: the axes and the wide gaps do not."
    )
    if plotting.picture:
        plot_projection(projection, plotting.picture)
        log.info(f"Wrote {plotting.plot}.")
    points = zip(projection.words, map(tuple, projection.points.tolist()), strict=True)
    result = Components(dict(points), explained)
    result.projection = projection
    return result
