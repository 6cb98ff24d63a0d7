"""`pca`: words in two or three dimensions."""

from dataclasses import dataclass, field

from w2v_cli.base.errors import OptionError
from w2v_cli.base.messages import flag, log
from w2v_cli.jobs.chosen_words import stopped_rows
from w2v_cli.jobs.inputs import ModelLike, model_of
from w2v_cli.jobs.job import check_outputs, job
from w2v_cli.jobs.options import Plotting, Words
from w2v_cli.jobs.results import Listing, Pair
from w2v_cli.maps.colouring import read_colouring
from w2v_cli.maps.projection import PcaOptions, Projection, project_words
from w2v_cli.maps.projection_plot import plot_projection
from w2v_cli.model.lookup import as_words


@dataclass
class Components(Pair):
    """Unpacks as `points, explained`. The command also draws the arrows and groups."""

    points: dict[str, tuple[float, ...]]
    explained: tuple[float, ...]
    projection: Projection = field(repr=False, compare=False)


@job
def pca(
    model: ModelLike, words: Words = (), *, settings: PcaOptions, plotting: Plotting
) -> Components:
    """Each word's coordinates, and each axis's share of the variance, which t-SNE has not."""
    check_outputs([model, settings], plot=plotting.plot)
    if settings.color_by and not plotting.plot:
        raise OptionError(f"{flag.color_by} needs a {flag.plot}.")
    words = as_words(words)
    encoding = settings.encoding
    opened = model_of(model, encoding)
    colouring = None
    if settings.color_by:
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
    points = dict(zip(projection.words, map(tuple, projection.points.tolist()), strict=True))
    columns = ["word", *"xyz"[: settings.components]]
    table = Listing(columns, [(word, *point) for word, point in points.items()])
    return Components(points, explained, labelled, table=table.with_item_names(opened).table())
