"""`pca`: words in two or three dimensions."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from w2v_cli.base.errors import OptionError
from w2v_cli.base.idle import idle
from w2v_cli.base.messages import flag, log
from w2v_cli.figures.drawing import Axes
from w2v_cli.jobs import notebooks
from w2v_cli.jobs.chosen_words import stopped_rows
from w2v_cli.jobs.inputs import ModelLike, model_of
from w2v_cli.jobs.job import check_outputs, job
from w2v_cli.jobs.options import ModelEncoding, PathLike, Plotting, Words
from w2v_cli.jobs.results import Listing, Shown
from w2v_cli.maps.colouring import read_colouring
from w2v_cli.maps.projection import PcaOptions, Projection, project_words
from w2v_cli.maps.projection_plot import plot_projection


class _Pair(NamedTuple):
    points: dict[str, tuple[float, ...]]
    explained: tuple[float, ...]


class Components(Shown, _Pair):
    """Unpacks as `points, explained`. The command also draws the arrows and groups."""

    projection: Projection
    _names: Mapping[str, str | None] | None = None

    def _listing(self) -> Listing:
        columns = ["word", *"xyz"[: self.projection.points.shape[1]]]
        rows: list[Any] = [(word, *point) for word, point in self.points.items()]
        if (names := self._names) is None:
            return Listing(columns, rows)
        return Listing([*columns, "name"], [(*row, names.get(row[0])) for row in rows])

    def _html(self) -> str:
        return notebooks.table(*self._listing())


@job(PcaOptions, Plotting, ModelEncoding)
def pca(
    model: ModelLike,
    words: Words = (),
    *,
    plot: PathLike | bool | Axes | None = None,
    **options: Any,
) -> Components:
    """Each word's coordinates, and each axis's share of the variance, which t-SNE has not."""
    settings, plotting = PcaOptions.pick(options), Plotting.pick(options, plot=plot)
    check_outputs([model, settings], plot=plotting.plot)
    if not settings.color_by:
        idle("metadata", when=f"without {flag.color_by}")
    elif not (settings.metadata and plotting.plot):
        raise OptionError(f"{flag.color_by} needs a table of {flag.metadata}, and a {flag.plot}.")
    words = [words] if isinstance(words, str) else list(words)
    if not all(isinstance(word, str) for word in words):
        raise OptionError(f"words must be a flat list of strings, not {words!r:.60}.")
    encoding = ModelEncoding.pick(options).encoding
    opened = model_of(model, encoding)
    colouring = None
    if settings.color_by and settings.metadata:
        colouring = read_colouring(opened, settings.metadata, settings.color_by, encoding)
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
    labelled = (
        projection
        if colouring
        else projection._replace(words=[*map(opened.label, projection.words)])
    )
    if plotting.picture:
        plot_projection(labelled, plotting.picture, colouring)
    points = zip(projection.words, map(tuple, projection.points.tolist()), strict=True)
    result = Components(dict(points), explained)
    result.projection = labelled
    result._names = {word: opened.name_of(word) for word in result.points} if opened.names else None
    return result
