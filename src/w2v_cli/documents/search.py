"""`search`: documents ranked against a query. The command prints `hits`, which holds no list."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, NamedTuple, TypeAlias, overload

from w2v_cli.base.errors import DataError, OptionError
from w2v_cli.base.idle import idle, used
from w2v_cli.base.messages import example, flag, log
from w2v_cli.base.options import Option, Options, path_of
from w2v_cli.documents.indexes import Index, embedded_index, open_index
from w2v_cli.documents.judging import DEPTH, RankingScore, judge, read_qrels
from w2v_cli.documents.query_file import read_queries
from w2v_cli.documents.snippets import PhraseFilter, best_passages, prose_in, wanted_by
from w2v_cli.jobs.hub import local_copy
from w2v_cli.jobs.inputs import CorpusLike, LoadedModel, ModelLike, inputs_of, model_of
from w2v_cli.jobs.job import job
from w2v_cli.jobs.options import PathLike, Top, Words
from w2v_cli.jobs.results import OnError, Rows, report
from w2v_cli.model.embedded import EmbeddedDocuments
from w2v_cli.model.formats.models import NPZ, no_such_model
from w2v_cli.model.neighbours import Ranking
from w2v_cli.passages.operators import warn_of_operators
from w2v_cli.reading.corpus.reading import Inputs
from w2v_cli.reading.corpus.token_lists import TokenLists
from w2v_cli.reading.text.choosing import check_agreement, without_text
from w2v_cli.reading.text.options import FOR_FILES, TextOptions
from w2v_cli.reading.text.stopwords import with_stopwords


class SearchOptions(Options):
    like: Annotated[
        tuple[str, ...] | None,
        Option("Rank against this document instead. May repeat.", metavar="DOCUMENT"),
    ] = None
    queries: Annotated[
        Path | None, Option("Answer each line of this file: an id, a tab and a query.")
    ] = None
    qrels: Annotated[
        Path | None, Option("Score the answers to --queries by these judgements.", metavar="FILE")
    ] = None
    snippets: Annotated[
        tuple[Path, ...],
        Option("Quote each hit's best passage from this text. May repeat.", metavar="CORPUS"),
    ] = ()
    top: Top = 10


class Match(NamedTuple):
    document: str
    score: float


class Hit(NamedTuple):
    document: str
    score: float
    query: str


class QuotedMatch(NamedTuple):
    document: str
    score: float
    snippet: str


class QuotedHit(NamedTuple):
    document: str
    score: float
    query: str
    snippet: str


Paths: TypeAlias = PathLike | Iterable[PathLike]


@overload
def search(
    model: ModelLike, query: None = None, *, qrels: PathLike, **options: Any
) -> Rows[RankingScore]: ...
@overload
def search(
    model: ModelLike, query: str, top: int | None = 10, *, snippets: Paths, **options: Any
) -> Rows[QuotedMatch]: ...
@overload
def search(model: ModelLike, query: str, top: int | None = 10, **options: Any) -> Rows[Match]: ...
@overload
def search(
    model: ModelLike, query: None = None, *, like: str, snippets: Paths, **options: Any
) -> Rows[QuotedMatch]: ...
@overload
def search(model: ModelLike, query: None = None, *, like: str, **options: Any) -> Rows[Match]: ...
@overload
def search(
    model: ModelLike, query: None = None, *, snippets: Paths, **options: Any
) -> Rows[QuotedHit]: ...
@overload
def search(
    model: ModelLike, query: None = None, top: int | None = 10, **options: Any
) -> Rows[Hit]: ...
@job(SearchOptions, TextOptions)
def search(
    model: ModelLike,
    query: str | None = None,
    top: int | None = 10,
    *,
    like: Words | None = None,
    corpus: CorpusLike | LoadedModel | None = None,
    queries: PathLike | None = None,
    snippets: Paths = (),
    on_error: OnError | None = None,
    **options: Any,
) -> Rows[Any]:
    """`(document, score)` pairs, best first, for a `query` or for being `like` a document.

    A file of `queries`, or a list in `like`, gives `(document, score, query)` rows. The documents
    are a tf-idf model's own, or else those of `corpus`: what `embed` saved, or text, which is
    ranked by its words' centroids. With `snippets`, each row ends in a passage. With `qrels`,
    the rows are `(metric, score, queries)`.
    """
    asked = {"like": like, "queries": queries, "snippets": snippets, "top": top}
    rows = hits(model, query, corpus, on_error, **asked, **options)
    if query is None and not isinstance(like, str):
        return Rows(rows)
    return Rows(QuotedMatch._make((*r[:2], r[-1])) if snippets else Match(*r[:2]) for r in rows)


def hits(
    model: ModelLike,
    query: str | None,
    corpus: CorpusLike | LoadedModel | None,
    on_error: OnError | None,
    **options: Any,
) -> Iterator[Any]:
    """The documents are read before this returns, and each query is answered as it is reached."""
    settings, text = SearchOptions.pick(options), TextOptions.pick(options)
    like, file = settings.like or None, settings.queries
    if [query, like, file].count(None) != 2 or not isinstance(query, str | None):
        ending = example('w2v search "red wine"')
        raise OptionError(f"Give one of a query, {flag.like} and {flag.queries}{ending}")
    if not isinstance(model, LoadedModel) and not os.path.exists(local_copy(path_of(model))):  # noqa: PTH110
        raise no_such_model(path_of(model), maker="tfidf")
    if settings.qrels and (not file or settings.snippets):
        raise OptionError(f"{flag.qrels} needs a file of {flag.queries}, and no {flag.snippets}.")
    if qrels := settings.qrels and read_qrels(settings.qrels, text.encoding):
        idle("top", when=f"with {flag.qrels}, which judges {DEPTH:,} hits a query")
        settings = replace(settings, top=DEPTH)
    typed = {each: each for each in like or [query or ""]}
    asked = read_queries(file, text.encoding, text.header) if file else typed
    given = (
        corpus if isinstance(corpus, LoadedModel) else () if corpus is None else inputs_of(corpus)
    )
    index = _index(model, given, text)
    if _is_saved(given):
        when = "for documents that are already saved"
        check_agreement(index.rules, text, when)
        if with_stopwords(index.rules, text.stopwords or (), text.encoding) == index.rules:
            used("stopwords")
        without_text(when, but=FOR_FILES if settings.snippets else ["header"] if file else [])
    if query is not None and "." in query and query in index.names:
        log.warning(f"{query[:80]!r} is read as words. For documents like it, use {flag.like}.")
    instead = "Every word counts toward a match, and only quotes insist on one."
    warn_of_operators(() if like else asked.values(), index.rules, instead)
    phrases = PhraseFilter(
        [] if like else asked.values(), settings.snippets or given, text, index.rules
    )

    def ranking(question: str) -> Ranking:
        if like:
            return index.like(question, settings.top)
        return phrases.ranking(question, index, settings.top)

    def rows() -> Iterator[Hit | QuotedHit]:
        for name, question in asked.items():
            try:
                yield from (Hit(*hit, name) for hit in ranking(question))
            except DataError as error:
                report(type(error)(f"Query {name}: {error}") if file else error, on_error)
        phrases.warn_of_unread()

    if qrels:
        rankings: dict[str, Ranking] = {name: [] for name in asked}
        for hit in rows():
            rankings[hit.query].append(hit[:2])
        return iter(judge(rankings, qrels, index.names))
    if not settings.snippets:
        return rows()
    stretches, found = prose_in(settings.snippets, text, index.rules), list(rows())
    wanted = {n: wanted_by("" if like else q, index.model, index.rules) for n, q in asked.items()}
    needs = [(hit.document, wanted[hit.query]) for hit in found]
    quotes = best_passages(needs, stretches, index.rules)
    return (QuotedHit._make((*hit, quote)) for hit, quote in zip(found, quotes, strict=True))


def _is_saved(inputs: Inputs | LoadedModel) -> bool:
    if isinstance(inputs, list):
        return not inputs or any(path.suffix.lower() == NPZ for path in inputs)
    return not isinstance(inputs, TokenLists)


def _index(model: ModelLike, inputs: Inputs | LoadedModel, text: TextOptions) -> Index:
    words = model_of(model, text.encoding)
    if isinstance(words, EmbeddedDocuments):
        raise DataError(
            f"Name embedded documents with {flag.corpus}, and their word model with {flag.model}."
        )
    if isinstance(inputs, LoadedModel):
        return embedded_index(words, model_of(inputs))
    if isinstance(inputs, list) and inputs and _is_saved(inputs):
        if len(inputs) > 1:
            raise OptionError(
                f"Saved documents are searched alone, so give {flag.corpus} only once."
            )
        return embedded_index(words, model_of(inputs[0]))
    return open_index(words, inputs, text)
