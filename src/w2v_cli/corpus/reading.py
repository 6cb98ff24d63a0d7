"""Reading a corpus. The text is tokenised once, and all later work uses the tokens' ids."""

import hashlib
import logging
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self, TypeAlias

import numpy as np

from w2v_cli.arrays import Ints
from w2v_cli.corpus.chunks import BREAK, DOCUMENT_END, Lexicon, cut_blocks
from w2v_cli.corpus.documents import Documents
from w2v_cli.corpus.hints import with_hints
from w2v_cli.corpus.last_items import without_last
from w2v_cli.corpus.phrases import join_phrases
from w2v_cli.corpus.spill import Spill
from w2v_cli.corpus.token_lists import TokenLists
from w2v_cli.corpus.vocabulary import DROPPED, Vocabulary, rank_words
from w2v_cli.errors import DataError
from w2v_cli.files.finding import find_sources
from w2v_cli.parallel import ordered_map, usable_cores
from w2v_cli.progress import OnProgress, Progress, ignore_progress
from w2v_cli.text.choosing import rules_for
from w2v_cli.text.options import TextOptions
from w2v_cli.text.tokens import TextRules

log = logging.getLogger(__name__)
Inputs: TypeAlias = Sequence[Path] | TokenLists
_MAX_READERS = 4  # each thread holds a block in memory


@dataclass(frozen=True, eq=False)
class Corpus:
    vocabulary: Vocabulary
    rules: TextRules
    ids: Spill
    """Ranks in the vocabulary. Dropped words leave no gap; one `BREAK` ends each context."""
    digest: str
    """SHA-256 of the words and the ids."""
    tokens_read: int
    """A phrase counts as one."""
    min_count: int
    document_names: list[str]
    document_ends: Ints
    """Document d is `ids[document_ends[d - 1]:document_ends[d]]`. Empty unless asked for."""

    @property
    def tokens_kept(self) -> int:
        return int(self.vocabulary.counts.sum())

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.ids.close()


def suited_to(inputs: Inputs, options: TextOptions) -> TextOptions:
    """Token lists are taken as they are, whatever the options say of splitting and case."""
    as_given = isinstance(inputs, TokenLists)
    return replace(options, tokenizer="whitespace", keep_case=True) if as_given else options


def read_corpus(
    inputs: Inputs,
    options: TextOptions,
    *,
    rules: TextRules | None = None,
    default_min_count: Callable[[int], int] = lambda tokens: 1,
    by_document: bool = False,
    blank_lines: bool = False,
    keep: Container[str] = (),
    mark_gaps: bool = False,
    hold_out_last: bool = False,
    threads: int | None = None,
    progress: OnProgress = ignore_progress,
) -> Corpus:
    """Read, count and rank. Use the result in a `with` block, which frees its disk space.

    `rules` replaces the options' own. `default_min_count` gets the number of tokens read.
    Only `by_document` keeps the documents' names and ends. `keep` is spared by the minimum count.
    With `mark_gaps` a dropped word becomes a break, so that only true neighbours stay adjacent.
    With `blank_lines` a lone text's document n is its line n.
    """
    threads = min(threads or usable_cores(), _MAX_READERS)
    rules = rules or rules_for(suited_to(inputs, options))
    if rules.tokenizer == "items":  # a model's rules also decide how its logs are laid out
        options = replace(options, tokenizer="items")
    documents: Documents | TokenLists
    if isinstance(inputs, TokenLists):
        documents, lexicon = inputs, Lexicon(rules)
        blocks = inputs.encode(lexicon, rules, named=by_document)
    else:
        sources = find_sources(inputs, but=options.metadata)
        documents, lexicon = Documents(sources, options, by_document, blank_lines), Lexicon(rules)
        text = with_hints(documents, options, windows=not by_document)
        blocks = lexicon.encode(cut_blocks(text, rules), threads)

    with ExitStack() as on_failure:
        ids = Spill()
        on_failure.callback(ids.close)
        counts = _spill_and_count(without_last(blocks) if hold_out_last else blocks, ids, progress)
        tokens = lexicon.tokens()
        if rules.phrases and counts.any():
            progress(Progress("Joining phrases"))
            tokens, counts = join_phrases(ids, tokens, rules)
        tokens_read = int(counts.sum())
        if not tokens_read:
            raise DataError(f"There are no words in {_describe(inputs)}. Is it the right text?")
        min_count = options.min_count or default_min_count(tokens_read)
        terms, counts, term_of_token = _reduce(tokens, counts, rules)
        vocabulary, ranks = rank_words(terms, counts, min_count, options.max_vocab, keep)
        if not vocabulary:
            raise _nothing_left(counts, min_count)
        if mark_gaps:
            ranks[ranks == DROPPED] = BREAK
        digest, ends = _rewrite(ids, ranks[term_of_token], vocabulary, by_document, threads)
        on_failure.pop_all()

    corpus = Corpus(vocabulary, rules, ids, digest, tokens_read, min_count, documents.names, ends)
    within = f" in {len(ends):,} documents ({documents.unit})" if by_document else ""
    log.info(
        f"Read {tokens_read:,} tokens{within} and kept {corpus.tokens_kept:,}: "
        f"a vocabulary of {len(vocabulary):,} words at --min-count {min_count}."
    )
    return corpus


def _spill_and_count(blocks: Iterable[Ints], ids: Spill, progress: OnProgress) -> Ints:
    counts = np.zeros(2, np.int64)  # the two markers come first
    progress(Progress("Reading", unit="words"))
    for block in blocks:
        ids.write(block, at=ids.size)
        found = np.bincount(block - DOCUMENT_END, minlength=len(counts))
        found[: len(counts)] += counts
        counts = found
        progress(Progress("Reading", ids.size - int(counts[:2].sum()), unit="words"))
    return counts[2:]


def _reduce(tokens: list[str], counts: Ints, rules: TextRules) -> tuple[list[str], Ints, Ints]:
    """Apply stop words and stems: the terms, their counts, and each token's term."""
    counts = np.pad(counts, (0, len(tokens) - len(counts)))
    if not rules.stopwords and not rules.stem:
        return tokens, counts, np.arange(len(tokens))
    index = {"": 0}
    term_of_token = np.array([index.setdefault(term, len(index)) for term in rules.reduce(tokens)])
    merged = np.zeros(len(index), np.int64)
    np.add.at(merged, term_of_token, counts)
    merged[0] = 0
    return list(index), merged, term_of_token


def _rewrite(
    ids: Spill, ranks: Ints, vocabulary: Vocabulary, by_document: bool, threads: int
) -> tuple[str, Ints]:
    """Replace ids by ranks, in place. Returns the digest and the documents' ends.

    Runs of breaks become one, so that blank lines and the like change nothing that follows.
    """
    # The markers -2 and -1 index the last two places, and so stay as they are.
    table = np.concatenate([ranks, np.array([DOCUMENT_END, BREAK], np.int32)])

    def rank(block: Ints) -> Ints:
        ranked = table.take(block, mode="wrap")
        return np.compress(ranked != DROPPED, ranked)

    digest = hashlib.sha256("\n".join(vocabulary.words).encode())
    ends = [np.empty(0, np.int64)]
    written, after_word = 0, False
    for block in _not_empty(ordered_map(rank, ids.blocks(), threads)):
        is_word = block >= 0
        # Keep each word, and each marker that directly follows a word.
        wanted = is_word | np.append(after_word, is_word[:-1])
        if by_document:
            ends.append(written + np.cumsum(wanted)[block == DOCUMENT_END])
        kept = np.maximum(block[wanted], BREAK)
        digest.update(kept.data)
        ids.write(kept, at=written)
        written, after_word = written + len(kept), is_word[-1]
    ids.truncate(written)
    return digest.hexdigest(), np.concatenate(ends)


def _not_empty(blocks: Iterable[Ints]) -> Iterator[Ints]:
    return (block for block in blocks if len(block))


def _describe(inputs: Inputs) -> str:
    return "the token lists" if isinstance(inputs, TokenLists) else ", ".join(map(str, inputs[:3]))


def _nothing_left(counts: Ints, min_count: int) -> DataError:
    if not counts.any():
        return DataError("Every word is a stop word. Use a shorter --stopwords list.")
    return DataError(
        f"--min-count {min_count} leaves no words: the most frequent occurs {counts.max():,} "
        "times. Lower it."
    )
