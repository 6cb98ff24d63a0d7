"""`search`: documents ranked against a query."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated

from w2v_cli.base.errors import DataError, OptionError
from w2v_cli.base.idle import used
from w2v_cli.base.messages import example, flag, log
from w2v_cli.base.options import NotWith, Option, Options, Typed, path_of, word_list
from w2v_cli.documents.indexes import Index, embedded_index, open_index
from w2v_cli.documents.judging import DEPTH, RankingScore, judge, read_qrels
from w2v_cli.documents.query_file import read_queries
from w2v_cli.documents.snippets import PhraseFilter, best_passages, prose_in, wanted_by
from w2v_cli.jobs.hub import local_copy
from w2v_cli.jobs.inputs import CorpusLike, LoadedModel, ModelLike, inputs_of, model_of
from w2v_cli.jobs.job import job
from w2v_cli.jobs.options import Top, Words
from w2v_cli.jobs.results import Listing, OnError, report
from w2v_cli.matching.operators import warn_of_operators
from w2v_cli.model.embedded import EmbeddedDocuments
from w2v_cli.model.formats.models import NPZ, no_such_model
from w2v_cli.model.neighbours import Ranking
from w2v_cli.reading.corpus.reading import Inputs
from w2v_cli.reading.corpus.token_lists import TokenLists
from w2v_cli.reading.text.choosing import check_agreement, without_text
from w2v_cli.reading.text.options import DIVIDING, FOR_FILES, TextForModel, TextOptions
from w2v_cli.reading.text.stopwords import with_stopwords
from w2v_cli.reading.text.word_lists import listed_words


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
    snippets: Annotated[
        tuple[Path, ...],
        Option("Quote each hit's best passage from this text. May repeat.", metavar="CORPUS"),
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
    ranked by its words' centroids. With `snippets`, each row ends in a passage. With `qrels`,
    the rows are `(metric, score, queries)`.
    """
    like, file = settings.like or None, settings.queries
    typed = list(query) if isinstance(query, list | tuple) else [query or ""]
    if [query, like, file].count(None) != 2 or not all(isinstance(each, str) for each in typed):
        ending = example('w2v search "red wine"')
        raise OptionError(f"Give one of a query, {flag.like} and {flag.queries}{ending}")
    if not isinstance(model, LoadedModel) and not os.path.exists(local_copy(path_of(model))):  # noqa: PTH110
        raise no_such_model(path_of(model), maker="tfidf")
    if settings.qrels and (not file or settings.snippets):
        raise OptionError(f"{flag.qrels} needs a file of {flag.queries}, and no {flag.snippets}.")
    qrels = settings.qrels and read_qrels(settings.qrels, text.encoding)
    depth = DEPTH if qrels else top
    asked = (
        read_queries(file, text.encoding, text.header) if file else {q: q for q in map(str, typed)}
    )
    given = (
        corpus if isinstance(corpus, LoadedModel) else () if corpus is None else inputs_of(corpus)
    )
    index = _index(model, given, text)
    if _is_saved(given):
        when = "to documents that are already saved"
        check_agreement(index.rules, text, when)
        if with_stopwords(index.rules, text.stopwords or (), text.encoding) == index.rules:
            used("stopwords")
        without_text(when, but=FOR_FILES if settings.snippets else ["header"] if file else [])
    if not given:
        made = index.model.facts.options
        text = text.with_values(
            {name: made[name] for name in {*DIVIDING} & made.keys() - text.given}
        )
    if like:
        asked = {name: name for name in _listed_documents(like, index, text.encoding)}
    elif not file and (name := next((q for q in asked if "." in q and q in index.names), None)):
        log.warning(f"{name[:80]!r} is read as words. For documents like it, use {flag.like}.")
    instead = "Every word counts toward a match, and only quotes insist on one."
    warn_of_operators(() if like else asked.values(), index.rules, instead)
    phrases = PhraseFilter(
        [] if like else asked.values(), settings.snippets or given, text, index.rules
    )

    def hits() -> Iterator[tuple[str, float, str]]:
        for name, question in asked.items():
            try:
                ranking = (
                    index.like(question, depth) if like else phrases.ranking(question, index, depth)
                )
                yield from ((document, score, name) for document, score in ranking)
            except DataError as error:
                report(type(error)(f"Query {name}: {error}") if file else error, on_error)
        phrases.warn_of_unread()

    if qrels:
        rankings: dict[str, Ranking] = {name: [] for name in asked}
        for document, score, name in hits():
            rankings[name].append((document, score))
        return Listing(RankingScore._fields, judge(rankings, qrels, index.names))
    listing = Listing(("document", "score", "query"), hits())
    if settings.snippets:
        stretches = prose_in(settings.snippets, text, index.rules)
        listing.rows = list(listing.rows)
        wanted = {
            n: wanted_by("" if like else q, index.model, index.rules) for n, q in asked.items()
        }
        needs = [(document, wanted[name]) for document, _, name in listing.rows]
        listing = listing.with_columns(
            ["snippet"], zip(best_passages(needs, stretches, index.rules))
        )
    is_one = isinstance(query, str) or (isinstance(like, Typed) and len(asked) == 1)
    return listing.without("query") if is_one else listing


def _listed_documents(given: Iterable[str], index: Index, encoding: str) -> Iterator[str]:
    """A file that lists none of the documents was meant as one, and is reported as missing."""
    for each in given:
        try:
            names = listed_words(Typed([each]), index.numbers_of, encoding)
        except DataError:
            names = []
        yield from names if any(map(index.numbers_of, names[:10])) else [each]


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
