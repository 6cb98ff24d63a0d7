"""`clusters`: groups of words or documents."""

from typing import Annotated

from w2v_cli.base.errors import DataError
from w2v_cli.base.idle import idle, refuse
from w2v_cli.base.messages import flag, log
from w2v_cli.base.options import Option, Options, Typed, word_list
from w2v_cli.jobs.chosen_words import (
    candidate_rows,
    frequent_rows,
    rows_with_vectors,
    stopped_rows,
)
from w2v_cli.jobs.inputs import ModelLike, model_of
from w2v_cli.jobs.job import check_outputs, job
from w2v_cli.jobs.options import Plotting, Top
from w2v_cli.jobs.results import Listing
from w2v_cli.maps.cluster_plot import plot_clusters
from w2v_cli.model.model import Model
from w2v_cli.reading.text.options import Encoding, Stopwords
from w2v_cli.statistics.kmeans import MAX_CLUSTERS, cluster_vectors

_FREQUENT = 2000


class ClusterOptions(Options):
    k: Annotated[
        int | None,
        Option(
            "How many clusters. Auto: √(words / 2), at most 100.",
            low=1,
            high=MAX_CLUSTERS,
            none="auto",
            short="-k",
        ),
    ] = None
    frequent: Annotated[
        int | None,
        Option(
            "With no WORD, so many of the most frequent. Auto: 2,000 words, or every document.",
            low=1,
            none="auto",
        ),
    ] = None
    stopwords: Stopwords = None
    seed: Annotated[int, Option("Fixes the first centres.", low=0, high=2**32 - 1)] = 0
    top: Top = None
    encoding: Encoding = "utf-8"


@job
def clusters(
    model: ModelLike,
    words: Annotated[
        tuple[str, ...], word_list("Group those of these words that the model knows.")
    ] = (),
    *,
    settings: ClusterOptions,
    plotting: Plotting,
) -> Listing:
    """Group words, or the documents that `embed` saved, by their cosines.

    The rows are `(word, cluster, score)`, with each cluster's most typical words first. Cluster 1
    is the largest, and a score is the cosine with the cluster's mean.
    """
    check_outputs([model, words, settings], plot=plotting.plot)
    opened = model_of(model, settings.encoding)
    opened = opened if isinstance(words, Typed) else opened.with_guesses(words)
    unit = f"{opened.noun}s"
    rows = _chosen_rows(opened, words, settings)
    if len(rows) < (least := max(settings.k or 2, 2)):
        raise DataError(
            f"{settings.k or 2:,} clusters need at least {least:,} {unit}, not {len(rows):,}."
        )
    vectors, names = opened.take(rows), [opened.word(row) for row in rows]
    clustering = cluster_vectors(vectors, settings.k, settings.seed)
    groups = clustering.members()
    if len(groups) < (settings.k or 0):
        log.warning(f"The {unit} point in too few directions for {settings.k:,} clusters.")
    sizes = f"{len(groups[-1]):,} to {len(groups[0]):,}"
    log.info(f"Put {len(rows):,} {unit} in {len(groups):,} clusters, of {sizes} each.")
    if settings.top and settings.top < len(groups[0]):
        log.info(
            f"The first {settings.top:,} of each are listed. {flag.top('all')} lists the rest."
        )
    if plotting.picture:
        plot_clusters(vectors, list(map(opened.label, names)), clustering, plotting.picture)
    members = [
        (names[member], number, float(clustering.scores[member]))
        for number, group in enumerate(groups, 1)
        for member in group[: settings.top]
    ]
    return Listing(("word", "cluster", "score"), members).with_item_names(opened)


def _chosen_rows(model: Model, words: tuple[str, ...], settings: ClusterOptions) -> list[int]:
    """In the model's order, so that the order in which they were given changes nothing."""
    if words:
        idle("frequent", when="when words are named")
    if words and not isinstance(words, Typed):  # each was named, and so must be there
        refuse("stopwords", when="when words are named")
        return rows_with_vectors(model, sorted(map(model.row, words)))
    stopped = stopped_rows(model, settings.stopwords, settings.encoding)
    if words:
        listed = candidate_rows(model, words, settings.encoding, flag.words).tolist()
        return rows_with_vectors(model, [row for row in listed if row not in stopped])
    if model.holds_documents:
        refuse("stopwords", when="for documents")
        return rows_with_vectors(model, range(len(model.words))[: settings.frequent])
    return frequent_rows(model, settings.frequent or _FREQUENT, stopped)
