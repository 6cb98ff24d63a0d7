"""`search`: documents ranked against a query. The command prints `hits`, which holds no list."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, NamedTuple, Unpack

from w2v_cli.api.answers import OnError, report
from w2v_cli.api.corpus import CorpusLike, inputs_of
from w2v_cli.api.job import job
from w2v_cli.api.keywords import TextKeywords, Words
from w2v_cli.api.options import PathLike, Top
from w2v_cli.api.vectors import ModelLike, WordVectors, model_of
from w2v_cli.errors import DataError, OptionError
from w2v_cli.formats.models import NPZ
from w2v_cli.model.embedded import EmbeddedDocuments
from w2v_cli.options import Option, Options, path_of
from w2v_cli.progress import OnProgress, ignore_progress
from w2v_cli.retrieval.embedded import embedded_index
from w2v_cli.retrieval.query_file import read_queries
from w2v_cli.retrieval.search import Index, open_index
from w2v_cli.text.options import TextOptions


@dataclass(frozen=True, kw_only=True)
class SearchOptions(Options):
    like: Annotated[
        tuple[str, ...] | None,
        Option("Rank against this document instead. May repeat.", metavar="DOCUMENT"),
    ] = None
    queries: Annotated[
        Path | None, Option("Answer each line of this file: an id, a tab and a query.")
    ] = None
    top: Top = 10


class Match(NamedTuple):
    document: str
    score: float


class Hit(NamedTuple):
    document: str
    score: float
    query: str


@job("search", SearchOptions, TextOptions, shell_keys="model query in format")
def search(
    model: ModelLike,
    query: str | None = None,
    top: int | None = 10,
    *,
    like: Words | None = None,
    corpus: CorpusLike | WordVectors | None = None,
    queries: PathLike | None = None,
    progress: OnProgress | None = None,
    on_error: OnError | None = None,
    **options: Unpack[TextKeywords],
) -> list[Any]:
    """`(document, score)` pairs, best first, for a `query` or for being `like` a document.

    A file of `queries`, or a list in `like`, gives `(document, score, query)` rows. The documents
    are a tf-idf model's own, or else those of `corpus`: what `embed` saved, or text, which is
    ranked by its words' centroids.
    """
    asked = {"like": like, "queries": queries, "top": top}
    rows = hits(model, query, corpus, progress, on_error, **asked, **options)
    is_one = query is not None or isinstance(like, str)
    return [Match(*row[:2]) for row in rows] if is_one else list(rows)


def hits(
    model: ModelLike,
    query: str | None,
    corpus: CorpusLike | WordVectors | None,
    progress: OnProgress | None,
    on_error: OnError | None,
    **options: Any,
) -> Iterator[Hit]:
    """The documents are read before this returns, and each query is answered as it is reached."""
    settings, text = SearchOptions.pick(options), TextOptions.pick(options)
    like, file = settings.like or None, settings.queries
    if [query, like, file].count(None) != 2 or not isinstance(query, str | None):
        raise OptionError('Give one of a query, --like and --queries, as in: w2v search "red wine"')
    if not isinstance(model, WordVectors) and not os.path.exists(path_of(model)):  # noqa: PTH110
        raise DataError(
            f"There is no model {model}. Make one with `w2v tfidf`, or name one with -m."
        )
    typed = {each: each for each in like or [query or ""]}
    asked = read_queries(file, text.encoding, text.header) if file else typed
    index = _index(model, corpus, text, progress or ignore_progress)
    answer = index.like if like else index.search

    def rows() -> Iterator[Hit]:
        for name, question in asked.items():
            try:
                yield from (Hit(*hit, name) for hit in answer(question, settings.top))
            except DataError as error:
                report(type(error)(f"Query {name}: {error}") if file else error, on_error)

    return rows()


def _index(
    model: ModelLike,
    corpus: CorpusLike | WordVectors | None,
    text: TextOptions,
    progress: OnProgress,
) -> Index:
    words = model_of(model, text.encoding)
    if isinstance(words, EmbeddedDocuments):
        raise DataError("Name embedded documents with --in, and their word model with -m.")
    if isinstance(corpus, WordVectors):
        return embedded_index(words, model_of(corpus))
    inputs = () if corpus is None else inputs_of(corpus)
    if isinstance(inputs, list) and any(path.suffix.lower() == NPZ for path in inputs):
        if len(inputs) > 1:
            raise OptionError("Saved documents are searched alone, so give --in only once.")
        return embedded_index(words, model_of(inputs[0]))
    return open_index(words, inputs, text, progress)
