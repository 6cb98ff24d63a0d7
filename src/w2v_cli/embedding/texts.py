"""Documents as a model reads them: by its own rules, into ids that wait on disk."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from functools import partial
from typing import NamedTuple, TypeAlias

import numpy as np

from w2v_cli.base.arrays import Ints
from w2v_cli.base.errors import DataError
from w2v_cli.model.columns import NO_COLUMNS, TEXT, Columns, columns_to_read
from w2v_cli.model.model import Model, Term
from w2v_cli.reading.corpus.chunks import DOCUMENT_END, cut_blocks
from w2v_cli.reading.corpus.documents import END_OF_DOCUMENT
from w2v_cli.reading.corpus.lexicon import Lexicon
from w2v_cli.reading.corpus.phrases import PhraseTrie
from w2v_cli.reading.corpus.reading import Corpus, Inputs, read_corpus
from w2v_cli.reading.corpus.scripts import TokenizerChoice
from w2v_cli.reading.corpus.spill import Spill
from w2v_cli.reading.corpus.token_lists import TokenLists
from w2v_cli.reading.text.choosing import check_agreement, rules_for
from w2v_cli.reading.text.options import TextOptions
from w2v_cli.reading.text.stopwords import with_stopwords
from w2v_cli.reading.text.tokens import TextRules

InMemory: TypeAlias = Iterable[str] | TokenLists
_BLOCK = 1 << 18


class Texts(NamedTuple):
    terms: list[str]
    ids: Spill
    """Places in `terms`, among markers, which are negative."""
    ends: Ints
    """Document d is `ids[ends[d - 1]:ends[d]]`."""
    names: list[str]
    """Empty for texts that were in memory."""
    rules: TextRules
    digest: str | None = None
    columns: Columns = NO_COLUMNS
    are_numbered: bool = True

    @classmethod
    def of(cls, corpus: Corpus) -> "Texts":
        """Of a corpus that was read `by_document`."""
        ends, names = corpus.document_ends, corpus.document_names
        return cls(corpus.vocabulary.words, corpus.ids, ends, names, corpus.rules, corpus.digest)

    def blocks(self) -> Iterator[tuple[slice, Ints, Ints]]:
        """Some documents, their ids, and each one's bounds there. One may span several blocks."""
        for start in range(0, self.ids.size, _BLOCK):
            ids = self.ids.read(start, start + _BLOCK)
            first, last = np.searchsorted(self.ends, [start, start + len(ids) - 1], side="right")
            bounds = np.concatenate([[0], self.ends[first:last] - start, [len(ids)]])
            yield slice(first, last + 1), ids, bounds.astype(np.int32)


def rules_of(model: Model, text: TextOptions) -> TextRules:
    """How documents are read for this model."""
    rules = model.rules
    if model.foreign:  # its tokenizer is unknown, and its words may have capitals
        rules = rules_for(replace(text, keep_case=True, stopwords=None))
    else:
        check_agreement(rules, text, "here, where the model's own rules hold")
    if text.stopwords:
        rules = with_stopwords(rules, text.stopwords, text.encoding)
        if model.foreign:
            rules = replace(
                rules,
                stopwords=(*rules.stopwords, *map(str.capitalize, rules.stopwords)),
                stop_patterns=(*rules.stop_patterns, *map(str.capitalize, rules.stop_patterns)),
                phrases=(*rules.phrases, *map(str.capitalize, rules.phrases)),
            )
    return rules


def rows_of(model: Model, terms: Iterable[str]) -> list[int | None]:
    """Our own models' terms are final: a stem must not be stemmed again."""
    if model.foreign or model.guesses:
        return [model.find(Term(term)) for term in terms]
    return list(map(model.vocabulary.index.get, terms))


@contextmanager
def read_files(
    inputs: Inputs, text: TextOptions, model: Model, keep: Sequence[str] = ()
) -> Iterator[Texts]:
    with read_corpus(
        inputs,
        text,
        rules_from=partial(rules_of, model),
        by_document=True,
        blank_lines=True,
        columns=columns_to_read(keep),
        with_texts=TEXT in keep,
    ) as corpus:
        columns = Columns.of(corpus, keep)
        yield Texts.of(corpus)._replace(columns=columns, are_numbered=corpus.are_numbered)


@contextmanager
def read_memory(texts: InMemory, rules: TextRules | TokenizerChoice) -> Iterator[Texts]:
    """Unlike a corpus, these may hold no word at all, and their words need no ranking."""
    lexicon: Lexicon | TokenLists
    pieces = iter(()) if isinstance(texts, TokenLists) else _stream(texts)
    if isinstance(rules, TokenizerChoice):
        pieces, rules = rules.watching(pieces), rules.rules
    if isinstance(texts, TokenLists):
        lexicon, blocks = texts, texts.encode(rules, named=False)
    else:
        lexicon = Lexicon(rules)
        blocks = lexicon.encode(cut_blocks(pieces, rules), threads=1)
    with closing(Spill()) as ids:
        ends, tokens = _write(blocks, ids), lexicon.tokens()
        if rules.phrases and tokens:
            trie = PhraseTrie(rules, tokens)
            ends, tokens = _write(trie.join(ids.blocks()), ids), trie.tokens
        yield Texts(rules.reduce(tokens), ids, ends, [], rules)


def _stream(texts: Iterable[object]) -> Iterator[str]:
    for number, text in enumerate(texts, 1):
        if not isinstance(text, str):
            raise DataError(
                f"Text {number} is {text!r:.40}, not a string. Write a missing text as ''."
            )
        for start in range(0, len(text), _BLOCK):
            yield text[start : start + _BLOCK].replace(END_OF_DOCUMENT, " ")
        yield END_OF_DOCUMENT


def _write(blocks: Iterable[Ints], ids: Spill) -> Ints:
    """Make the blocks the whole of `ids`, and return where each document ends."""
    ends, written = [np.empty(0, np.int64)], 0
    for block in filter(len, blocks):
        ids.write(block, at=written)
        ends.append(written + 1 + np.flatnonzero(block == DOCUMENT_END))
        written += len(block)
    ids.truncate(written)
    return np.concatenate(ends)
