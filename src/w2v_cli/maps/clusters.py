"""`clusters`: groups of words or documents."""

from pathlib import Path
from typing import Annotated, Any, NamedTuple

from w2v_cli.base.errors import DataError
from w2v_cli.base.idle import idle, refuse
from w2v_cli.base.messages import flag, log
from w2v_cli.base.options import Option
from w2v_cli.jobs.chosen_words import (
    Stopwords,
    candidate_rows,
    frequent_rows,
    rows_with_vectors,
    stopped_rows,
)
from w2v_cli.jobs.inputs import ModelLike, model_of
from w2v_cli.jobs.job import check_outputs, job
from w2v_cli.jobs.options import ModelEncoding, PathLike, Plotting, Top, Words
from w2v_cli.jobs.results import Rows, with_name
from w2v_cli.maps.cluster_plot import plot_clusters
from w2v_cli.maps.kmeans import MAX_CLUSTERS, cluster_vectors
from w2v_cli.model.embedded import EmbeddedDocuments
from w2v_cli.model.lookup import checked_word
from w2v_cli.model.model import Model

_FREQUENT = 2000


class Member(NamedTuple):
    word: str
    cluster: int
    """From 1, which is the largest."""
    score: float
    """The cosine with the mean of the cluster."""


class ClusterOptions(ModelEncoding):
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
    words: Annotated[
        Path | None, Option("With no WORD, take those in this file.", metavar="FILE")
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


@job(ClusterOptions, Plotting)
def clusters(
    model: ModelLike, word: Words = (), *, words: PathLike | list[str] | None = None, **options: Any
) -> Rows[Member]:
    """Group words, or the documents that `embed` saved, by their cosines.

    The rows are `(word, cluster, score)`, with each cluster's most typical words first. `word` is
    the words to group; `words` may be those too, or a file of them.
    """
    if isinstance(words, list | tuple):
        word, words = word or words, None
    settings, plotting = ClusterOptions.pick(options, words=words), Plotting.pick(options)
    check_outputs([model, settings], plot=plotting.plot)
    named = [word] if isinstance(word, str) else list(map(checked_word, word))
    opened = model_of(model, settings.encoding).with_guesses(named)
    unit = f"{opened.noun}s"
    rows = _chosen_rows(opened, named, settings)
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
    return Rows(
        with_name(Member(names[member], number, float(clustering.scores[member])), opened)
        for number, members in enumerate(groups, 1)
        for member in members[: settings.top]
    )


def _chosen_rows(model: Model, named: list[str], settings: ClusterOptions) -> list[int]:
    """In the model's order, so that the order in which they were given changes nothing."""
    if named:
        refuse("words", "stopwords", when="when words are named")
        idle("frequent", when="when words are named")
        return rows_with_vectors(model, sorted(map(model.row, named)))
    stopped = stopped_rows(model, settings.stopwords, settings.encoding)
    if settings.words:
        idle("frequent", when=f"with {flag.words}")
        listed = candidate_rows(model, settings.words, settings.encoding, flag.words).tolist()
        return rows_with_vectors(model, [row for row in listed if row not in stopped])
    if isinstance(model, EmbeddedDocuments):
        refuse("stopwords", when="for documents")
        return rows_with_vectors(model, range(len(model.words))[: settings.frequent])
    return frequent_rows(model, settings.frequent or _FREQUENT, stopped)
