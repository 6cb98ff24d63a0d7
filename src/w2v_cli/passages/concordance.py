"""`concordance`: a word in its passages."""

from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Annotated

from w2v_cli.base.errors import OptionError
from w2v_cli.base.messages import example, flag, log, some_of, unlogged
from w2v_cli.base.options import Needs, NotWith, Option, Options, word_list
from w2v_cli.figures.drawing import Picture
from w2v_cli.jobs.inputs import CorpusLike, inputs_of, quotable
from w2v_cli.jobs.job import check_outputs, job
from w2v_cli.jobs.options import Plotting, Top
from w2v_cli.jobs.results import Cells, Listing
from w2v_cli.matching.operators import warn_of_operators
from w2v_cli.matching.passages import Passage, Usage, passage_columns, passages, usage
from w2v_cli.matching.patterns import Pattern, patterns_for, refuse_lost_signs
from w2v_cli.passages.plot import plot_usage
from w2v_cli.reading.corpus.reading import Inputs, documents_in, read_corpus, suited_to
from w2v_cli.reading.corpus.scripts import UNSPACED_RUN, TokenizerChoice
from w2v_cli.reading.corpus.stretches import Stretch
from w2v_cli.reading.text.choosing import rules_for
from w2v_cli.reading.text.options import TextOptions, WholeText
from w2v_cli.reading.text.tokens import TextRules
from w2v_cli.reading.text.word_lists import listed_queries


class ConcordanceOptions(Options):
    also: Annotated[tuple[str, ...], word_list("Look for these too.")] = ()
    words: Annotated[
        tuple[str, ...], word_list("Count these words and patterns as one query.")
    ] = ()
    near: Annotated[
        str | None, Option("Only where this word stands within --window.", metavar="WORD")
    ] = None
    window: Annotated[
        int, Option("For --near: words on each side.", low=1, high=1000), Needs("near")
    ] = 5
    width: Annotated[
        int, Option("Characters to show on each side.", low=0, high=10_000), NotWith("count")
    ] = 40
    count: Annotated[bool, Option("Print how often, for every document or group.")] = False
    top: Annotated[Top, NotWith("count")] = 10


@job
def concordance(
    query: str | None = None,
    corpus: CorpusLike | None = None,
    *,
    settings: ConcordanceOptions,
    text: WholeText,
    plotting: Plotting,
) -> Listing:
    """`(document, line, left, match, right)` rows for a word, a phrase or a pattern (`clair*`).

    With `count`, `(document, count, tokens, per_million)` rows. With `also`, each row ends in
    its `query`. The query may be left out if there are `words`.
    """
    if settings.words and corpus is None:
        query, corpus = None, query
    if not (isinstance(query, str) or (query is None and settings.words)):
        raise OptionError(f"The query must be a string, not {query!r:.40}.")
    if corpus is None:
        raise OptionError(
            f"Name a query and a corpus{example('w2v concordance liberty speeches/')}"
        )
    if plotting.plot and not settings.count:
        raise OptionError(f"{flag.plot} draws the counts, so add {flag.count}.")
    inputs = inputs_of(corpus)
    text = replace(suited_to(inputs, text), min_count=1)
    check_outputs([inputs, text, settings], plot=plotting.plot)
    also = listed_queries(settings.also, text.encoding)
    words = [*[query] * (query is not None), *listed_queries(settings.words, text.encoding)]
    settings = replace(settings, also=tuple(also), words=tuple(filter(None, words)))
    query = some_of(settings.words, 3) if words[1:] else words[0] or ""
    if settings.count:
        listing = _counts(query, inputs, text, settings, plotting.picture)
    else:
        listing = _passages(query, quotable(inputs), text, settings)
    return listing if also else listing.without("query")


def _passages(
    query: str, inputs: Sequence[Path], text: TextOptions, settings: ConcordanceOptions
) -> Listing:
    choice, patterns = TokenizerChoice(text, rules_for), dict[str, list[Pattern]]()
    documents = documents_in(inputs, text, choice.rules)

    def may_have_any(line: str) -> bool:
        return not patterns or any(pattern.may_be_in(line) for pattern in chain(*patterns.values()))

    stretches = choice.after_start(documents.stretches(may_have_any))
    is_unspaced = any(map(UNSPACED_RUN.search, (*settings.words, *settings.also)))
    if is_unspaced and choice.is_open and documents.can_be_read_again:
        with unlogged():  # such text may come later, and a printed row cannot be taken back
            deque(choice.watching(documents_in(inputs, text, choice.rules), True), 0)
    patterns |= _patterns(query, settings, choice.rules)

    def rows() -> Iterator[Cells]:
        for passage, source, each in _first(stretches, patterns, settings):
            yield (*passage, source, each) if text.group_by else (*passage, each)
        documents.decisions.is_cut_by_icu = choice.took_icu
        documents.decisions.report()

    return Listing((*passage_columns(text), "query"), rows())


def _patterns(
    query: str, settings: ConcordanceOptions, rules: TextRules
) -> dict[str, list[Pattern]]:
    queries = {each: [each] for each in (query, *settings.also)}
    queries[query] = [*settings.words] or [query]
    instead = (
        f"A query is one word or phrase, and only * and ? are special. {flag.also} adds another."
    )
    refuse_lost_signs(typed := [*chain(*queries.values()), *filter(None, [settings.near])], rules)
    warn_of_operators(typed, rules, instead)
    return {
        name: patterns_for(each, rules, settings.near, settings.window)
        for name, each in queries.items()
    }


def _sought(query: str, settings: ConcordanceOptions) -> str:
    return repr(query[:80]) + (f" near {settings.near[:80]!r}" if settings.near else "")


def _counts(
    first_query: str,
    inputs: Inputs,
    text: TextOptions,
    settings: ConcordanceOptions,
    picture: Picture | None,
) -> Listing:
    with read_corpus(inputs, text, by_document=True, as_written=True) as read:
        patterns = _patterns(first_query, settings, read.rules)
        counts = {query: usage(read, pattern) for query, pattern in patterns.items()}
    for query, rows in counts.items():
        total, documents = sum(row.count for row in rows), sum(row.count > 0 for row in rows)
        log.info(
            f"Found {_sought(query, settings)} {total:,} times, in {documents:,} of {len(rows):,} "
            "documents."
        )
    if picture:
        plot_usage(
            {_sought(q, settings): rows for q, rows in counts.items()},
            " / ".join(text.group_by),
            picture,
        )
    by_query = [(*row, query) for query, rows in counts.items() for row in rows]
    return Listing((*Usage._fields, "query"), by_query)


def _first(
    stretches: Iterable[Stretch],
    patterns: Mapping[str, list[Pattern]],
    settings: ConcordanceOptions,
) -> Iterator[tuple[Passage, str, str]]:
    """Passages, each with its source and its query. Reading stops once every query has more."""
    found, unfinished = dict.fromkeys(patterns, 0), dict(patterns)
    for stretch in stretches:
        for query, pattern in list(unfinished.items()):
            for passage in passages(stretch, pattern, settings.width):
                if found[query] == settings.top:
                    del unfinished[query]
                    break
                found[query] += 1
                yield passage, stretch.source, query
        if not unfinished:
            break
    for query in unfinished:
        times = "time" if found[query] == 1 else "times"
        log.info(f"Found {_sought(query, settings)} {found[query]:,} {times}.")
    if more := [repr(query[:80]) for query in patterns if query not in unfinished]:
        which = f" of {some_of(more)}" if settings.also else ""
        log.info(
            f"These are the first {settings.top:,}{which}. {flag.top('all')} prints the rest, and "
            f"{flag.count} counts."
        )
