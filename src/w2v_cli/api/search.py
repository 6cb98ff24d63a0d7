"""`search`: documents ranked against a query. The command prints `hits`, which holds no list."""

import logging
import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any, NamedTuple, Unpack

from w2v_cli.api.answers import OnError, report
from w2v_cli.api.corpus import CorpusLike, inputs_of
from w2v_cli.api.job import job
from w2v_cli.api.keywords import TextKeywords, Words
from w2v_cli.api.options import PathLike, Top
from w2v_cli.api.vectors import ModelLike, WordVectors, model_of
from w2v_cli.corpus.reading import Inputs
from w2v_cli.errors import DataError, OptionError
from w2v_cli.formats.models import NPZ
from w2v_cli.model.embedded import EmbeddedDocuments
from w2v_cli.model.queries import Ranking
from w2v_cli.options import Option, Options, path_of
from w2v_cli.progress import OnProgress, ignore_progress
from w2v_cli.retrieval.embedded import embedded_index
from w2v_cli.retrieval.query_file import read_queries
from w2v_cli.retrieval.quoting import stretches_in
from w2v_cli.retrieval.search import Index, open_index
from w2v_cli.retrieval.snippets import (
    PhraseFinds,
    best_passages,
    find_phrases,
    quoted_phrases,
    wanted_by,
    warn_of_missing_text,
)
from w2v_cli.text.options import TextOptions
from w2v_cli.text.tokens import TextRules

log = logging.getLogger(__name__)


@dataclass(frozen=True, kw_only=True)
class SearchOptions(Options):
    like: Annotated[
        tuple[str, ...] | None,
        Option("Rank against this document instead. May repeat.", metavar="DOCUMENT"),
    ] = None
    queries: Annotated[
        Path | None, Option("Answer each line of this file: an id, a tab and a query.")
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


@job("search", SearchOptions, TextOptions, shell_keys="model query in format")
def search(
    model: ModelLike,
    query: str | None = None,
    top: int | None = 10,
    *,
    like: Words | None = None,
    corpus: CorpusLike | WordVectors | None = None,
    queries: PathLike | None = None,
    snippets: PathLike | Iterable[PathLike] = (),
    progress: OnProgress | None = None,
    on_error: OnError | None = None,
    **options: Unpack[TextKeywords],
) -> list[Any]:
    """`(document, score)` pairs, best first, for a `query` or for being `like` a document.

    A file of `queries`, or a list in `like`, gives `(document, score, query)` rows. The documents
    are a tf-idf model's own, or else those of `corpus`: what `embed` saved, or text, which is
    ranked by its words' centroids. With `snippets`, each row ends in a passage.
    """
    asked = {"like": like, "queries": queries, "snippets": snippets, "top": top}
    rows = hits(model, query, corpus, progress, on_error, **asked, **options)
    if query is None and not isinstance(like, str):
        return list(rows)
    return [QuotedMatch(*row[:2], row[3]) if len(row) > 3 else Match(*row[:2]) for row in rows]


def hits(
    model: ModelLike,
    query: str | None,
    corpus: CorpusLike | WordVectors | None,
    progress: OnProgress | None,
    on_error: OnError | None,
    **options: Any,
) -> Iterator[Hit | QuotedHit]:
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
    given = (
        corpus if isinstance(corpus, WordVectors) else () if corpus is None else inputs_of(corpus)
    )
    index = _index(model, given, text, progress or ignore_progress)
    # A phrase or a snippet may run over the end of a line.
    prose = replace(text, context="paragraphs")
    if index.rules.tokenizer == "items":
        prose = replace(text, tokenizer="items")
    phrases = {} if like else {name: quoted_phrases(question) for name, question in asked.items()}
    finds = _find_quoted(phrases.values(), settings.snippets or given, prose, index.rules)
    unchecked: set[str] = set()

    def ranking(name: str, question: str) -> Ranking:
        if like:
            return index.like(question, settings.top)
        if not (finds and phrases[name]):
            return index.search(question, settings.top)
        allowed = set.intersection(*(finds.documents_with[phrase] for phrase in phrases[name]))
        if not allowed:
            log.info(f"No document has the quoted words of {question[:80]!r}.")
        ranked = index.search(question, None)
        unchecked.update(hit[0] for hit in ranked if hit[0] not in finds.documents_read)
        return [hit for hit in ranked if hit[0] in allowed][: settings.top]

    def rows() -> Iterator[Hit]:
        for name, question in asked.items():
            try:
                yield from (Hit(*hit, name) for hit in ranking(name, question))
            except DataError as error:
                report(type(error)(f"Query {name}: {error}") if file else error, on_error)
        warn_of_missing_text(sorted(unchecked), "a quoted phrase cannot be found there")

    if not settings.snippets:
        return rows()
    stretches, found = stretches_in(settings.snippets, prose), list(rows())
    wanted = {n: wanted_by("" if like else q, index.model, index.rules) for n, q in asked.items()}
    needs = [(hit.document, wanted[hit.query]) for hit in found]
    quotes = best_passages(needs, stretches, index.rules)
    return (QuotedHit(*hit, quote) for hit, quote in zip(found, quotes, strict=True))


def _find_quoted(
    phrases: Iterable[list[str]], corpus: Inputs | WordVectors, text: TextOptions, rules: TextRules
) -> PhraseFinds | None:
    """The documents that have each quoted phrase, if the text can be read again."""
    if not (quoted := [phrase for each in phrases for phrase in each]):
        return None
    paths = corpus if isinstance(corpus, list | tuple) else ()
    if paths and all(p.suffix.lower() != NPZ and (p.is_file() or p.is_dir()) for p in paths):
        return find_phrases(quoted, stretches_in(paths, text), rules)
    log.warning(
        f"The quotes around {quoted[0][:40]!r} are ignored, since a model keeps no word order. "
        "To insist on a phrase, name the documents' files with --snippets."
    )
    return None


def _index(
    model: ModelLike, inputs: Inputs | WordVectors, text: TextOptions, progress: OnProgress
) -> Index:
    words = model_of(model, text.encoding)
    if isinstance(words, EmbeddedDocuments):
        raise DataError("Name embedded documents with --in, and their word model with -m.")
    if isinstance(inputs, WordVectors):
        return embedded_index(words, model_of(inputs))
    if isinstance(inputs, list) and any(path.suffix.lower() == NPZ for path in inputs):
        if len(inputs) > 1:
            raise OptionError("Saved documents are searched alone, so give --in only once.")
        return embedded_index(words, model_of(inputs[0]))
    return open_index(words, inputs, text, progress)
