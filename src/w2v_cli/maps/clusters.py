"""`clusters`: groups of words or documents."""

from dataclasses import replace
from typing import Annotated

import numpy as np

from w2v_cli.base.arrays import Array
from w2v_cli.base.errors import DataError, OptionError
from w2v_cli.base.idle import idle, refuse, used
from w2v_cli.base.messages import flag, log
from w2v_cli.base.options import Option, Options, Typed, word_list
from w2v_cli.embedding.documents import embedded
from w2v_cli.embedding.texts import Texts, read_files, read_memory
from w2v_cli.figures.drawing import Picture
from w2v_cli.figures.shares import Shares
from w2v_cli.jobs.chosen_words import (
    candidate_rows,
    frequent_rows,
    rows_with_vectors,
    stopped_rows,
)
from w2v_cli.jobs.inputs import (
    CorpusLike,
    LoadedModel,
    ModelLike,
    inputs_of,
    model_of,
    saved_documents,
    word_model,
)
from w2v_cli.jobs.job import check_outputs, job
from w2v_cli.jobs.options import By, Plotting, Top
from w2v_cli.jobs.results import Listing
from w2v_cli.maps.cluster_plot import plot_clusters
from w2v_cli.maps.topics import Occurrences, Topics
from w2v_cli.model.columns import TEXT
from w2v_cli.model.matrices import unit_rows
from w2v_cli.model.model import Model
from w2v_cli.reading.corpus.groups import groups_of
from w2v_cli.reading.text.choosing import without_text
from w2v_cli.reading.text.options import (
    TextOptions,
    WholeTextForModel,
)
from w2v_cli.reading.text.stopwords import with_stopwords
from w2v_cli.statistics.kmeans import MAX_CLUSTERS, Clustering, automatic_count, cluster_vectors

_FREQUENT, _TOPICS, _FEW_DOCUMENTS = 2000, 10, 20


class ClusterOptions(Options):
    k: Annotated[
        int | None,
        Option(
            "How many clusters. Auto: √(n / 2); at most 100 of words, or 10 of documents.",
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
    by: By = ()
    passages: Annotated[bool, Option("Quote each topic's most typical documents.")] = False
    keep: Annotated[
        tuple[str, ...],
        Option("List each document's topic beside this column. May repeat.", metavar="COL"),
    ] = ()
    seed: Annotated[int, Option("Fixes the first centres.", low=0, high=2**32 - 1)] = 0
    top: Top = None


@job
def clusters(
    model: ModelLike,
    words: Annotated[
        tuple[str, ...], word_list("Group those of these words that the model knows.")
    ] = (),
    *,
    corpus: CorpusLike | LoadedModel | None = None,
    settings: ClusterOptions,
    text: WholeTextForModel,
    plotting: Plotting,
) -> Listing:
    """Group words, or documents, by their cosines. Cluster 1 is the largest.

    The rows are `(word, cluster, score)`, with each cluster's most typical words first. A score is
    the cosine with the cluster's mean. For a `corpus`, or saved documents that keep their text,
    they are `(cluster, documents, share, words)`, and with `by` each ends in a `group`.
    """
    inputs = corpus if isinstance(corpus, LoadedModel | None) else inputs_of(corpus)
    check_outputs([model, words, inputs, settings, text], plot=plotting.plot)
    if settings.keep and (settings.passages or settings.by):
        raise OptionError(
            f"{flag.keep} lists every document. Leave out {flag.passages} and {flag.by}."
        )
    if settings.passages and not plotting.picture:
        refuse("by", when=f"with {flag.passages}")
    if settings.by:
        used("bin")
    if inputs is not None and not (saved := saved_documents(inputs)):
        assert not isinstance(inputs, LoadedModel)
        opened = word_model(model, text.encoding)
        keep = [*settings.keep, *settings.by, *[TEXT] * settings.passages]
        unbinned = replace(text, bin=None) if settings.by else text
        with read_files(inputs, unbinned, opened, keep) as read:
            documents = embedded(opened, read)
            return _clustered(documents, words, read, None, settings, text, plotting.picture)

    opened = model_of(model, text.encoding) if inputs is None or not saved else saved
    if inputs is not None and not opened.holds_documents:
        raise DataError(f"{flag.corpus} takes text, or the documents that `w2v embed` saved.")
    opened = opened if isinstance(words, Typed) else opened.with_guesses(words)
    if not opened.holds_documents:
        refuse("by", "keep", "passages", when=f"to words, without {flag.corpus}")
    allowed = opened.columns.matching(text.where) if opened.holds_documents else None
    without_text(f"without {flag.corpus}", but=["stopwords"])
    if not (stored := opened.holds_documents and opened.columns.find(TEXT)):
        return _clustered(opened, words, None, allowed, settings, text, plotting.picture)
    rules = with_stopwords(opened.rules, text.stopwords or (), text.encoding)
    with read_memory(stored, rules) as read:
        return _clustered(opened, words, read, allowed, settings, text, plotting.picture)


def _clustered(
    model: Model,
    words: tuple[str, ...],
    texts: Texts | None,
    allowed: Array | None,
    settings: ClusterOptions,
    text: TextOptions,
    picture: Picture | None,
) -> Listing:
    used(*["stopwords"] * bool(texts))
    unit, listed = f"{model.noun}s", _chosen_rows(model, words, settings.frequent, text)
    listed = listed if allowed is None else [row for row in listed if allowed[row]]
    if len(rows := rows_with_vectors(model, listed)) < (least := max(settings.k or 2, 2)):
        raise DataError(
            f"{settings.k or 2:,} clusters need at least {least:,} {unit}, not {len(rows):,}."
        )
    vectors, words_by_row = model.take(rows), [*model.words, *model.guesses]
    names = [words_by_row[row] for row in rows]
    usual = min(automatic_count(len(rows)), _TOPICS) if model.holds_documents else None
    clustering = cluster_vectors(vectors, settings.k or usual, settings.seed)
    if occurrences := texts and Occurrences.of(texts, rows):
        clustering = Clustering.of(unit_rows(vectors), occurrences.sharpened(clustering.labels))
    members, topics = clustering.members(), Topics(model, np.array(rows), clustering)
    if len(members) < (settings.k or 0):
        log.warning(f"The {unit} point in too few directions for {settings.k:,} clusters.")
    sizes = f"{len(members[-1]):,} to {len(members[0]):,}"
    log.info(f"Put {len(rows):,} {unit} in {len(members):,} clusters, of {sizes} each.")
    if model.holds_documents and not texts:
        log.info(f"For their keywords, embed with {flag.keep(TEXT)}, or name the {flag.corpus}.")

    keywords = [*occurrences.keywords(clustering)] if occurrences else [[] for _ in members]
    cells = {name: [*model.columns.needed(name, flag.by)] for name in settings.by}
    groups = groups_of(cells, flag.by, text.bin) if cells else None
    shares = Shares.of(clustering.labels, topics.rows, groups, keywords)
    if picture and groups:
        shares.plot("", "Topic", "documents", _FEW_DOCUMENTS, picture)
    elif picture:
        labels = [*map(model.label, names)]
        are_numbers = model.holds_documents and all(name.isdecimal() for name in names)
        plot_clusters(vectors, None if are_numbers else labels, keywords, clustering, picture)
    if settings.keep:
        idle("top", when=f"with {flag.keep}")
        return topics.by_document(settings.keep, listed)
    if settings.passages:
        return topics.passages(settings.top)
    if texts or groups:
        return Listing(*shares.table("cluster", "documents"))
    if settings.top and settings.top < len(members[0]):
        log.info(
            f"The first {settings.top:,} of each are listed. {flag.top('all')} lists the rest."
        )
    scores = clustering.scores.tolist()
    found = [
        (names[member], number, scores[member])
        for number, group in enumerate(members, 1)
        for member in group[: settings.top].tolist()
    ]
    return Listing(("word", "cluster", "score"), found).with_item_names(model)


def _chosen_rows(
    model: Model, words: tuple[str, ...], frequent: int | None, text: TextOptions
) -> list[int]:
    """In the model's order, so that the order in which they were given changes nothing."""
    if words:
        idle("frequent", when="when words are named")
    if words and not isinstance(words, Typed):  # each was named, and so must be there
        refuse("stopwords", when="when words are named")
        return sorted(map(model.row, words))
    if model.holds_documents and not words:
        refuse("stopwords", when="for documents")
        return [*range(len(model.words))[:frequent]]
    stopped = stopped_rows(model, text.stopwords, text.encoding)
    if words:
        listed = candidate_rows(model, words, text.encoding, flag.words).tolist()
        return [row for row in listed if row not in stopped]
    return frequent_rows(model, frequent or _FREQUENT, stopped)
