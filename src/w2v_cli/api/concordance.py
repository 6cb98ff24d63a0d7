"""`concordance`: a word in its passages. The command prints `concordance_rows`, which is lazy."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import Annotated, Any, Unpack

from w2v_cli.api.corpus import CorpusLike, inputs_of
from w2v_cli.api.job import check_outputs, job
from w2v_cli.api.keywords import ConcordanceKeywords
from w2v_cli.api.listings import Listing
from w2v_cli.api.options import Plotting, Top
from w2v_cli.corpus.reading import read_corpus, suited_to
from w2v_cli.corpus.token_lists import TokenLists
from w2v_cli.errors import OptionError
from w2v_cli.options import Option, Options
from w2v_cli.plots.usage import plot_usage
from w2v_cli.progress import OnProgress, ignore_progress
from w2v_cli.retrieval.concordance import GroupPassage, Passage, Usage, all_passages, usage
from w2v_cli.retrieval.patterns import Pattern
from w2v_cli.retrieval.quoting import stretches_in
from w2v_cli.text.choosing import rules_for
from w2v_cli.text.options import TextOptions

log = logging.getLogger(__name__)


@dataclass(frozen=True, kw_only=True)
class ConcordanceOptions(Options):
    near: Annotated[
        str | None, Option("Only where this word stands within --window.", metavar="WORD")
    ] = None
    window: Annotated[int, Option("For --near: words on each side.", low=1, high=1000)] = 5
    width: Annotated[int, Option("Characters to show on each side.", low=0, high=10_000)] = 40
    count: Annotated[bool, Option("Print how often, for every document or group.")] = False
    top: Top = 10


@job("concordance", ConcordanceOptions, TextOptions, Plotting, shell_keys="query corpus format")
def concordance(
    query: str,
    corpus: CorpusLike,
    *,
    progress: OnProgress | None = None,
    **options: Unpack[ConcordanceKeywords],
) -> list[Any]:
    """`(document, line, left, match, right)` rows for a word, a phrase or a pattern (`clair*`).

    With `count`, `(document, count, tokens, per_million)` rows.
    """
    return list(concordance_rows(query, corpus, progress, **options).rows)


def concordance_rows(
    query: str, corpus: CorpusLike, progress: OnProgress | None, **options: Any
) -> Listing:
    settings, picture = ConcordanceOptions.pick(options), Plotting.pick(options).picture
    if not isinstance(query, str):
        raise OptionError(f"The query must be a string, not {query!r:.40}.")
    if picture and not settings.count:
        raise OptionError("--plot draws the counts, so add --count.")
    inputs = inputs_of(corpus)
    text = replace(suited_to(inputs, TextOptions.pick(options)), min_count=1, max_vocab=None)
    check_outputs([inputs, text], plot=picture.path if picture else None)
    pattern = Pattern(query, rules_for(text), settings.near, settings.window)
    sought = repr(query[:80]) + (f" near {settings.near[:80]!r}" if settings.near else "")
    if settings.count:
        with read_corpus(
            inputs,
            text,
            by_document=True,
            rules=pattern.rules,
            progress=progress or ignore_progress,
        ) as read:
            rows = usage(read, pattern)
        total, documents = sum(row.count for row in rows), sum(row.count > 0 for row in rows)
        log.info(f"Found {sought} {total:,} times, in {documents:,} of {len(rows):,} documents.")
        if picture:
            plot_usage(rows, sought, text.group_by, picture)
            log.info(f"Wrote {picture.path}.")
        return Listing(Usage._fields, rows)
    if isinstance(inputs, TokenLists):
        raise OptionError("Token lists have no passages to quote. Give files, or use --count.")
    found = all_passages(
        stretches_in(inputs, text, pattern.may_be_in), pattern, settings.width, bool(text.group_by)
    )
    columns = (GroupPassage if text.group_by else Passage)._fields
    return Listing(columns, _first(found, settings.top, sought))


def _first(found: Iterator[Any], top: int | None, sought: str) -> Iterator[Any]:
    """Reading stops once it is known that there are more."""
    shown = 0
    for passage in islice(found, top):
        shown += 1
        yield passage
    if next(found, None):
        log.info(f"These are the first {shown:,}. --top all prints the rest, and --count counts.")
    else:
        log.info(f"Found {sought} {shown:,} {'time' if shown == 1 else 'times'}.")
