"""Reading a corpus. The text is tokenised once, and all later work uses the tokens' ids."""

import hashlib
from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self, TypeAlias

import numpy as np

from w2v_cli.base.arrays import Ints
from w2v_cli.base.errors import DataError, OptionError
from w2v_cli.base.idle import idle, refuse, used
from w2v_cli.base.messages import flag, log
from w2v_cli.base.progress import Progress, report_progress
from w2v_cli.base.threads import ordered_map, usable_cores
from w2v_cli.reading.corpus.chunks import BREAK, DOCUMENT_END, cut_blocks
from w2v_cli.reading.corpus.documents import END_OF_DOCUMENT, Documents
from w2v_cli.reading.corpus.items import EventLog, check_items, watching_for_ids, without_last
from w2v_cli.reading.corpus.lexicon import Lexicon
from w2v_cli.reading.corpus.phrases import join_phrases
from w2v_cli.reading.corpus.scripts import RulesFrom, TokenizerChoice
from w2v_cli.reading.corpus.spill import Spill
from w2v_cli.reading.corpus.token_lists import TokenLists
from w2v_cli.reading.corpus.vocabulary import DROPPED, Vocabulary, rank_words
from w2v_cli.reading.files.finding import find_sources
from w2v_cli.reading.text.choosing import rules_for
from w2v_cli.reading.text.options import FOR_FILES, ITEMS, SELECTING, TextOptions
from w2v_cli.reading.text.tokens import TextRules

Inputs: TypeAlias = Sequence[Path] | TokenLists
_MAX_READERS = 16  # each thread holds a block and a table in memory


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
    document_cells: Sequence[tuple[str, ...]] = ()
    """For each document, its values in the `columns` that were asked for."""
    cell_kinds: Mapping[str, str] = field(default_factory=dict)
    """For a data frame: the type of each of those columns."""
    document_texts: Sequence[str] = ()
    are_numbered: bool = False
    """Whether the documents' names only say where they stand."""

    @property
    def tokens_kept(self) -> int:
        return int(self.vocabulary.counts.sum())

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.ids.close()


def suited_to(inputs: Inputs, options: TextOptions) -> TextOptions:
    """Token lists are taken as they are, whatever the options say of splitting and case."""
    as_given = isinstance(inputs, TokenLists) and not options.of_items
    return replace(options, tokenizer="whitespace", keep_case=True) if as_given else options


def read_corpus(
    inputs: Inputs,
    options: TextOptions,
    *,
    rules_from: RulesFrom = rules_for,
    default_min_count: Callable[[int], int] = lambda tokens: 1,
    by_document: bool = False,
    blank_lines: bool = False,
    columns: Mapping[str, str] | None = None,
    keep: Container[str] = (),
    mark_gaps: bool = False,
    hold_out_last: bool = False,
    as_written: bool = False,
    with_texts: bool = False,
    threads: int | None = None,
) -> Corpus:
    """Read, count and rank. Use the result in a `with` block, which frees its disk space.

    `rules_from` gets the options, with their tokenizer, and `default_min_count` the tokens read.
    Only `by_document` keeps the documents' names and ends.
    `keep` is a model's words, which the minimum count spares.
    With `as_written` the words are still to be reduced to their lemmas or stems.
    With `mark_gaps` a dropped word becomes a break, so that only true neighbours stay adjacent.
    With `blank_lines` a lone text's document n is its line n.
    `columns` gives, for each column of the table or the metadata, the flag that asks for it.
    """
    threads = min(threads or usable_cores(), _MAX_READERS)
    with ExitStack() as on_failure:
        ids = Spill()
        on_failure.callback(ids.close)

        def spill(blocks: Iterable[Ints]) -> Ints:
            return _spill_and_count(without_last(blocks) if hold_out_last else blocks, ids)

        documents: Documents | TokenLists
        texts: list[str] = []
        if isinstance(inputs, TokenLists):
            for option in [*(columns or {}).values(), *[flag.keep] * with_texts]:
                raise OptionError(
                    f"{option} names a column, and token lists have none. Give a table."
                )
            refuse(*SELECTING, when="for lists of tokens")
            used(*["tokenizer"] if options.of_items else [])
            idle("tokenizer", "keep_case", *FOR_FILES, when="for lists of tokens")
            documents, rules = inputs, rules_from(suited_to(inputs, options))
            counts, tokens = spill(inputs.encode(rules, named=by_document)), inputs.tokens()
        else:
            choice = TokenizerChoice(options, rules_from)
            while True:
                documents = documents_in(
                    inputs, options, choice.rules, by_document, blank_lines, columns, threads
                )
                text = choice.watching(documents, documents.can_be_read_again)
                text = _noted(text, texts := []) if with_texts else text
                rules, lexicon = choice.rules, Lexicon(choice.rules)
                if options.tokenizer == "auto" and not rules.of_items:
                    text = watching_for_ids(text)
                blocks = cut_blocks(text, rules, decisions=documents.decisions)
                counts = spill(lexicon.encode(blocks, threads))
                if choice.rules is rules:  # or else the text went on in another script
                    break
            tokens, documents.decisions.is_cut_by_icu = lexicon.tokens(), choice.took_icu
            documents.decisions.report()
        if rules.of_items:
            check_items(tokens, keep)
        if rules.phrases and counts.any():
            report_progress(Progress("Joining phrases"))
            tokens, counts = join_phrases(ids, tokens, rules)
        tokens_read = int(counts.sum())
        if not tokens_read:
            raise DataError(f"There are no words in {_describe(inputs)}. Is it the right text?")
        min_count = options.min_count or default_min_count(tokens_read)
        terms, counts, term_of_token = _reduce(tokens, counts, rules, as_written)
        vocabulary, ranks = rank_words(terms, counts, min_count, options.max_vocab, keep)
        if not vocabulary:
            raise _nothing_left(counts, min_count)
        if mark_gaps:
            ranks[ranks == DROPPED] = BREAK
        digest, ends = _rewrite(ids, ranks[term_of_token], vocabulary, by_document, threads)
        on_failure.pop_all()

    corpus = Corpus(vocabulary, rules, ids, digest, tokens_read, min_count, documents.names, ends)
    corpus = replace(corpus, are_numbered=documents.are_numbered, document_texts=texts)
    if isinstance(documents, Documents):
        corpus = replace(corpus, document_cells=documents.cells, cell_kinds=documents.cell_kinds)
    within = f" in {len(ends):,} documents ({documents.unit})" if by_document else ""
    log.info(
        f"Read {tokens_read:,} tokens{within} and kept {corpus.tokens_kept:,}: a vocabulary of "
        f"{len(vocabulary):,} words at {flag.min_count(min_count)}."
    )
    return corpus


def documents_in(
    paths: Sequence[Path],
    options: TextOptions,
    rules: TextRules,
    named: bool = True,
    blank_lines: bool = False,
    columns: Mapping[str, str] | None = None,
    threads: int = 1,
) -> Documents:
    """A model of items has its corpus read as a log, whatever the options say."""
    options = replace(options, tokenizer=ITEMS) if rules.of_items else options
    kind = EventLog if options.of_items else Documents
    sources = find_sources(paths, but=options.metadata)
    return kind(sources, options, named, blank_lines, columns, threads)


def _noted(stream: Iterable[str], texts: list[str]) -> Iterator[str]:
    """Pass the stream on, and add each of its documents to `texts`."""
    held: list[str] = []
    for piece in stream:
        *ended, rest = piece.split(END_OF_DOCUMENT)
        if ended:
            ended[0], held = "".join([*held, ended[0]]), []
        texts += map(str.strip, ended)
        held.append(rest)
        yield piece


def _spill_and_count(blocks: Iterable[Ints], ids: Spill) -> Ints:
    counts, words = np.zeros(1 << 16, np.int64), 0
    ids.truncate(0)
    report_progress(Progress("Reading", unit="words"))
    for block in blocks:
        ids.write(block, at=ids.size)
        # The markers -2 and -1 are counted in the last two places, so those stay free.
        while block.max(initial=0) >= len(counts) - 2:
            counts = np.pad(counts, (0, len(counts)))
        np.add.at(counts, block, 1)
        words += len(block) - int(counts[-2:].sum())
        counts[-2:] = 0
        report_progress(Progress("Reading", words, unit="words"))
    return np.trim_zeros(counts, "b")


def _reduce(
    tokens: list[str], counts: Ints, rules: TextRules, as_written: bool
) -> tuple[list[str], Ints, Ints]:
    """Apply stop words, lemmas and stems: the terms, their counts, and each token's term."""
    counts = np.pad(counts, (0, len(tokens) - len(counts)))
    if not rules.has_stop_list and not rules.merges_forms:
        return tokens, counts, np.arange(len(tokens))
    index = {"": 0}
    terms = rules.reduce(tokens)
    if as_written:
        terms = [term and token for term, token in zip(terms, tokens, strict=True)]
    term_of_token = np.array([index.setdefault(term, len(index)) for term in terms])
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

    def rewritten(block: Ints) -> tuple[Ints, Ints]:
        """Each word, and each marker that follows a word or starts the block; and the ends."""
        ranked = table.take(block, mode="wrap")
        ranked = ranked[ranked != DROPPED]
        is_word = ranked >= 0
        wanted = is_word | np.append(True, is_word)[:-1]
        ends = np.cumsum(wanted)[ranked == DOCUMENT_END] if by_document else ranked[:0]
        return np.maximum(ranked[wanted], BREAK), ends

    digest = hashlib.sha256("\n".join(vocabulary.words).encode())
    all_ends: list[Ints] = [np.empty(0, np.int64)]
    written, after_word = 0, False
    for kept, ends in ordered_map(rewritten, ids.blocks(1 << 18), threads):
        if len(kept):
            skipped = int(kept[0] < 0 and not after_word)
            all_ends.append(written - skipped + ends)
            digest.update(kept[skipped:].data)
            ids.write(kept[skipped:], at=written)
            written, after_word = written + len(kept) - skipped, kept[-1] >= 0
    ids.truncate(written)
    return digest.hexdigest(), np.concatenate(all_ends)


def _describe(inputs: Inputs) -> str:
    return "the token lists" if isinstance(inputs, TokenLists) else ", ".join(map(str, inputs[:3]))


def _nothing_left(counts: Ints, min_count: int) -> DataError:
    if not counts.any():
        return DataError(f"Every word is a stop word. Use a shorter {flag.stopwords} list.")
    return DataError(
        f"{flag.min_count(min_count)} leaves no words: the most frequent occurs {counts.max():,} "
        "times. Lower it."
    )
