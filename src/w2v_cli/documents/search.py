"""`search`: documents ranked against a query."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import repeat
from pathlib import Path
from typing import Annotated

import numpy as np

from w2v_cli.base.arrays import Array, Floats
from w2v_cli.base.errors import DataError, OptionError
from w2v_cli.base.idle import refuse, used
from w2v_cli.base.messages import example, flag, log, some_of
from w2v_cli.base.options import NotWith, Option, Options, Typed, path_of, word_list
from w2v_cli.documents.indexes import EmbeddedIndex, Index, TfidfIndex
from w2v_cli.documents.judging import DEPTH, RankingScore, judge, read_qrels
from w2v_cli.documents.operators import Evidence, Parsed, TextOf, parse
from w2v_cli.documents.query_file import read_queries
from w2v_cli.documents.snippets import best_passages, wanted_by
from w2v_cli.embedding.documents import embedded, embedded_by
from w2v_cli.embedding.texts import read_files
from w2v_cli.jobs.hub import local_copy
from w2v_cli.jobs.inputs import (
    CorpusLike,
    LoadedModel,
    ModelLike,
    inputs_of,
    model_of,
    saved_documents,
)
from w2v_cli.jobs.job import job
from w2v_cli.jobs.options import Top, Words
from w2v_cli.jobs.results import Listing, OnError, report
from w2v_cli.matching.operators import warn_of_operators
from w2v_cli.model.columns import TEXT
from w2v_cli.model.formats.models import no_such_model
from w2v_cli.model.model import Model
from w2v_cli.model.neighbours import Ranking
from w2v_cli.model.revision import as_read
from w2v_cli.reading.corpus.reading import Inputs, documents_in
from w2v_cli.reading.corpus.stretches import Stretch
from w2v_cli.reading.corpus.token_lists import TokenLists
from w2v_cli.reading.text.choosing import check_agreement, without_text
from w2v_cli.reading.text.options import FOR_FILES, TextForModel, TextOptions
from w2v_cli.reading.text.stopwords import with_stopwords
from w2v_cli.reading.text.word_lists import listed_words

_COLUMNS = ("document", "score", "query")


class SearchOptions(Options):
    like: Annotated[
        tuple[str, ...] | None, word_list("Rank against each of these documents instead.")
    ] = None
    queries: Annotated[
        Path | None, Option("Answer each line of this file: an id, a tab and a query.")
    ] = None
    qrels: Annotated[
        Path | None, Option("Score the answers to --queries by these judgements.", metavar="FILE")
    ] = None
    among: Annotated[tuple[str, ...] | None, word_list("Answer only from these documents.")] = None
    keep: Annotated[
        tuple[str, ...], Option("End each row with this stored column. May repeat.", metavar="COL")
    ] = ()
    passages: Annotated[bool, Option("Quote each hit's best passage from its stored text.")] = False
    snippets: Annotated[
        tuple[Path, ...],
        Option("Quote them from this corpus instead. May repeat.", metavar="CORPUS"),
    ] = ()


@job
def search(
    model: ModelLike,
    query: Words | None = None,
    top: Annotated[Top, NotWith("qrels")] = 10,
    *,
    corpus: CorpusLike | LoadedModel | None = None,
    on_error: OnError | None = None,
    settings: SearchOptions,
    text: TextForModel,
) -> Listing:
    """`(document, score)` pairs, best first, for a `query` or for being `like` a document.

    A list of either, or a file of `queries`, gives `(document, score, query)` rows. The documents
    are a tf-idf model's own, or else those of `corpus`: what `embed` saved, or text, which is
    embedded first. With `passages` or `snippets`, each row ends in a `snippet`, and then in the
    columns to `keep`. With `qrels`, the rows are `(metric, score, queries)`.
    """
    like, file = settings.like or None, settings.queries
    typed = list(query) if isinstance(query, list | tuple) else [query or ""]
    if [query, like, file].count(None) != 2 or not all(isinstance(each, str) for each in typed):
        ending = example('w2v search "red wine"')
        raise OptionError(f"Give one of a query, {flag.like} and {flag.queries}{ending}")
    if not isinstance(model, LoadedModel) and not os.path.exists(local_copy(path_of(model))):  # noqa: PTH110
        raise no_such_model(path_of(model), maker="tfidf")
    is_quoted = settings.passages or bool(settings.snippets)
    if settings.qrels and (not file or is_quoted or settings.keep):
        raise OptionError(f"{flag.qrels} needs a file of {flag.queries}, and prints only scores.")
    qrels = settings.qrels and read_qrels(settings.qrels, text.encoding)
    asked = (
        read_queries(file, text.encoding, text.header) if file else {q: q for q in map(str, typed)}
    )
    given = corpus if isinstance(corpus, LoadedModel | None) else inputs_of(corpus)
    index, text, among = _open(model, given, text, settings, asked)
    kept = [index.columns.needed(name, flag.keep) for name in settings.keep]
    if like:
        asked = {name: name for name in _listed_documents(like, index, text.encoding)}
    elif not file and (name := next((q for q in asked if "." in q and q in index.numbers), None)):
        log.warning(f"{name[:80]!r} is read as words. For documents like it, use {flag.like}.")
    parsed = {
        name: Parsed("") if like else parse(each, index.rules) for name, each in asked.items()
    }
    instead = "Every word counts toward a match, quotes insist on one, and -word rules one out."
    warn_of_operators((each.text for each in parsed.values()), index.rules, instead)
    text_of = _text_of(index, settings, text)
    evidence = Evidence((d for each in parsed.values() for d in each.demands), index, text_of)

    def ranking(name: str) -> list[tuple[int, float, str]]:
        allowed = evidence.allowed(parsed[name].demands, among)
        scores: Floats | None
        if like:
            scores, own = index.like(name)
            allowed = (np.arange(len(scores)) != own) & (True if allowed is None else allowed)
        elif (scores := index.scores(parsed[name].text)) is None:
            return []
        numbers = index.best(scores, DEPTH if qrels else top, allowed)
        return [*zip(numbers.tolist(), scores[numbers].tolist(), repeat(name), strict=False)]

    def hits() -> Iterator[tuple[int, float, str]]:
        for name in asked:
            try:
                yield from ranking(name)
            except DataError as error:
                report(type(error)(f"Query {name}: {error}") if file else error, on_error)

    if qrels:
        rankings: dict[str, Ranking] = {name: [] for name in asked}
        for number, score, name in hits():
            rankings[name].append((index.names[number], score))
        return Listing(RankingScore._fields, judge(rankings, qrels, index.names))
    found = [*hits()] if is_quoted or kept else hits()
    listing = Listing(_COLUMNS, ((index.names[number], *rest) for number, *rest in found))
    if is_quoted and text_of:
        wanted = {name: wanted_by(each, index.words, index.rules) for name, each in parsed.items()}
        needs = [(index.names[number], wanted[name]) for number, _, name in found]
        stretches = text_of({number for number, *_ in found})
        listing = listing.with_columns(
            ["snippet"], zip(best_passages(needs, stretches, index.rules))
        )
    for name, column in zip(settings.keep, kept, strict=True):
        heading = f"{name}_kept" if name in (*_COLUMNS, "snippet") else name
        listing = listing.with_columns([heading], zip(column.values(n for n, *_ in found)))
    is_one = isinstance(query, str) or (isinstance(like, Typed) and len(asked) == 1)
    return listing.without("query") if is_one else listing


def _open(
    model: ModelLike,
    given: Inputs | LoadedModel | None,
    text: TextOptions,
    settings: SearchOptions,
    asked: dict[str, str],
) -> tuple[Index, TextOptions, Array | None]:
    """The index, the options that read its `snippets`, and which documents may be answers."""
    words = model_of(model, text.encoding)
    if words.holds_documents:
        raise DataError(
            f"Name embedded documents with {flag.corpus}, and their word model with {flag.model}."
        )
    index: Index
    if given is None:
        index, text = words.derived(TfidfIndex), as_read(text, words)
    elif saved := saved_documents(given):
        documents = embedded_by(words, saved, flag.corpus)
        index = documents.derived(_indexes).get(words) or EmbeddedIndex(words, documents)
        documents.derived(_indexes)[words] = index
    else:
        assert not isinstance(given, LoadedModel)
        has_demands = any(parse(each, words.rules).demands for each in asked.values())
        needs_text = (settings.passages or has_demands) and not settings.snippets
        needs_text &= not isinstance(given, TokenLists)
        with read_files(given, text, words, [*settings.keep, *[TEXT] * needs_text]) as read:
            documents = embedded(words, read)
        return (index := EmbeddedIndex(words, documents)), text, _named(index, settings, text, None)

    among = index.columns.matching(text.where, may_reread=bool(settings.snippets))
    if text.given:
        when = "to documents that are already saved"
        check_agreement(index.rules, text, when)
        if with_stopwords(index.rules, text.stopwords or (), text.encoding) == index.rules:
            used("stopwords")
        without_text(
            when, but=FOR_FILES if settings.snippets else ["header"] * bool(settings.queries)
        )
    text = text if among is None else replace(text, where=())
    return index, text, _named(index, settings, text, among)


def _indexes(documents: Model) -> dict[Model, Index]:
    """By the word model."""
    return {}


def _named(
    index: Index, settings: SearchOptions, text: TextOptions, among: Array | None
) -> Array | None:
    if settings.among is None:
        return among
    is_named = index.named(settings.among, text.encoding)
    return is_named if among is None else is_named & among


def _text_of(index: Index, settings: SearchOptions, text: TextOptions) -> TextOf | None:
    def from_files(numbers: Iterable[int]) -> Iterator[Stretch]:
        """A phrase or a snippet may run over the end of a line, as in verse."""
        documents, unread = documents_in(settings.snippets, text, index.rules), {*numbers}
        for stretch in documents.stretches(across_lines=not index.rules.of_items):
            unread.difference_update(index.numbers.get(stretch.document, ()))
            yield stretch
        if names := [repr(index.names[number]) for number in sorted(unread)]:
            refuse(
                "where", "group_by", when=f"to documents that are already saved, such as {names[0]}"
            )
            log.warning(
                f"{flag.snippets} has no text for {some_of(names, 3)}, so nothing is quoted or "
                "found there. Give the corpus, and the options that read it, as for the index."
            )

    if settings.snippets:
        return from_files
    if settings.passages:
        index.columns.needed(TEXT, flag.passages)
    return partial(index.columns.stretches, index.names) if index.columns.find(TEXT) else None


def _listed_documents(given: Iterable[str], index: Index, encoding: str) -> Iterator[str]:
    """A file that lists none of the documents was meant as one, and is reported as missing."""
    for each in given:
        try:
            names = listed_words(Typed([each]), index.numbers_of, encoding)
        except DataError:
            names = []
        yield from names if any(map(index.numbers_of, names[:10])) else [each]
