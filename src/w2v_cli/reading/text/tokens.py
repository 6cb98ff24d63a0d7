"""What a token is. A model keeps its `TextRules`, so that queries are read as its corpus was."""

import functools
import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any, NamedTuple

from w2v_cli.reading.tables.cells import normal_form
from w2v_cli.reading.text.boundaries import (
    ADDRESS,
    ADDRESS_CLUES,
    ITEM,
    UNSPACED,
    icu_spans,
    word_pattern,
)
from w2v_cli.reading.text.languages import DOTLESS_I, lemmatiser, stemmer
from w2v_cli.reading.text.letters import lower, open_ligatures, plain_forms, without_accents
from w2v_cli.reading.text.options import ITEMS, Tokenizer
from w2v_cli.reading.text.wildcards import matcher

MAX_TOKEN_LENGTH = 10_000
_SOFT_HYPHEN = "\xad"
_ASCII_SIGNS = re.compile("[_#@+]")
_ASCII_SEPARATORS = {code: code if chr(code).isalnum() else ord(" ") for code in range(128)}


class Located(NamedTuple):
    token: str
    start: int
    end: int


@dataclass(frozen=True, kw_only=True)
class TextRules:
    tokenizer: Tokenizer = "words"
    keep_case: bool = False
    language: str | None = None
    """A code, such as `tr`."""
    strip_accents: bool = False
    stopwords: tuple[str, ...] = ()
    stop_patterns: tuple[str, ...] = ()
    """Stop words with `*` or `?` in them."""
    phrases: tuple[str, ...] = ()
    """With `_` between their words."""
    lemmas: str | None = None
    """A code of simplemma's."""
    stem: str | None = None
    tokenizer_version: int = 4
    """A model goes on reading text by its own version.

    2 opens ligatures and drops soft hyphens. 3 gives items their `normal_form`, and `strip_accents`
    its `plain_forms`. 4 drops web addresses, keeps emoji and the signs of `#tag` and `C++`, reads
    Russian ё as е, and takes lemmas from words as they are written.
    """

    @property
    def of_items(self) -> bool:
        """Whether the tokens are ids from a log. They keep their case, and may hold spaces."""
        return self.tokenizer == ITEMS

    @property
    def merges_forms(self) -> bool:
        """Whether a word may count as another, its lemma or its stem."""
        return bool(self.lemmas or self.stem)

    @property
    def dotless_i(self) -> bool:
        """Whether `I` is lower-cased to `ı`."""
        return self.language in DOTLESS_I and not self.keep_case

    @property
    def keeps_signs(self) -> bool:
        """Whether `#tag`, `C++` and emoji are words of their own, and a web address is none."""
        return self.tokenizer_version > 3 and self.tokenizer in ("words", "icu")

    @property
    def folds_yo(self) -> bool:
        """Russians write е for ё as they please. In Belarusian, say, it is another letter."""
        return self.tokenizer_version > 3 and "ru" in (self.language, self.lemmas)

    @functools.cached_property
    def before_lemmas(self) -> "TextRules":
        """The rules that give `reduce` its tokens. A lemma depends on capitals and accents."""
        if self.lemmas and self.tokenizer_version > 3:
            return replace(self, keep_case=True, strip_accents=False, lemmas=None)
        return self

    def normalise(self, token: str) -> str:
        """NFC without ligatures; and in lower case and without accents, as far as was asked."""
        if self.of_items:
            return normal_form(token) if self.tokenizer_version > 2 else token
        if self.tokenizer_version > 1:
            token = open_ligatures(token)
        if self.tokenizer_version > 2 and self.strip_accents:
            token = plain_forms(token)
        if not self.keep_case:
            token = lower(token, self.language in DOTLESS_I)
        if self.strip_accents:
            token = without_accents(token)
        if self.tokenizer == "icu":  # its words hold apostrophes
            token = token.replace("’", "'")
        if self.keeps_signs:  # ❤ is typed with and without the mark that makes it a picture
            token = token.replace("\ufe0f", "")
        token = unicodedata.normalize("NFC", token)
        return token.replace("ё", "е").replace("Ё", "Е") if self.folds_yo else token

    def cut(self, text: str) -> list[str]:
        """The tokens of a text, not yet normalised."""
        text = self._cleaned(text)
        if self.tokenizer == "icu":
            return [text[start:end] for start, end in icu_spans(text, self.keeps_signs)]
        if self.tokenizer == "words" and text.isascii() and not _ASCII_SIGNS.search(text):
            return text.translate(_ASCII_SEPARATORS).split()  # several times as quick
        return text.split() if self.tokenizer == "whitespace" else self._pattern.findall(text)

    def split(self, text: str) -> list[str]:
        """The tokens of a text, before phrases, stop words and stems."""
        return self._normalised(self.cut(text))

    def split_chunks(self, lines: str) -> tuple[list[str], list[int]]:
        """`split` of many short lines at once, and how many tokens each line has.

        Every line ends in a line break. For ICU, each is a token that it has already cut out.
        """
        if self.tokenizer == "icu":
            cut = [[line] for line in lines.split("\n")[:-1]]
        else:
            find = str.split if self.tokenizer == "whitespace" else self._pattern.findall
            # Most lines are one run of letters and digits, which needs no tokenizer.
            cleaned = self._cleaned(lines, has_addresses=False).split("\n")[:-1]
            cut = [[line] if line.isalnum() else find(line) for line in cleaned]
        return self._normalised(list(chain.from_iterable(cut))), list(map(len, cut))

    def _normalised(self, tokens: list[str]) -> list[str]:
        if self.of_items or self.strip_accents or not tokens:  # these go by the whole token
            return list(map(self.normalise, tokens))
        return self.normalise("\n".join(tokens)).split("\n")

    def locate(self, text: str) -> Iterator[Located]:
        """Each token of `split`, with its place: `text[start:end]` is the token as written."""
        cleaned = self._cleaned(text)
        places: Sequence[int] = range(len(text))
        if len(cleaned) < len(text):
            places = [at for at in places if text[at] != _SOFT_HYPHEN]
        if self.tokenizer == "icu":
            spans = icu_spans(cleaned, self.keeps_signs)
        else:
            spans = (match.span() for match in self._pattern.finditer(cleaned))
        found = list(spans)
        tokens = self._normalised([cleaned[start:end] for start, end in found])
        for token, (start, end) in zip(tokens, found, strict=True):
            yield Located(token, places[start], places[end - 1] + 1)

    def folded(self, tokens: Sequence[str]) -> Sequence[str]:
        """Tokens of `before_lemmas`, as `split` would have given them."""
        return tokens if self.before_lemmas is self else list(map(self.normalise, tokens))

    def phrase_spans(self, tokens: Sequence[str]) -> Iterator[tuple[str, int, int]]:
        """Each phrase or other token, and its bounds: from left to right, and the longest first."""
        forms, start = self.folded(tokens), 0
        while start < len(tokens):
            ends = range(min(start + self._longest_phrase, len(tokens)), start + 1, -1)
            end = next((e for e in ends if "_".join(forms[start:e]) in self._phrase_set), start + 1)
            yield "_".join(forms[start:end]) if end > start + 1 else tokens[start], start, end
            start = end

    def tokens(self, text: str) -> list[str]:
        """What `reduce` takes: the tokens of `before_lemmas`, with each phrase made one."""
        tokens = self.before_lemmas.split(text)
        return [token for token, _, _ in self.phrase_spans(tokens)] if self.phrases else tokens

    def reduce(self, tokens: Sequence[str]) -> list[str]:
        """What each token counts as: itself, its lemma or stem, or "" for a stop word."""
        forms = list(map(self._lemma_of, tokens) if self.lemmas else tokens)
        forms = stemmer(self.stem).stemWords(forms) if self.stem else forms
        if not self.has_stop_list:
            return forms
        pairs = zip(self.folded(tokens), forms, strict=True)
        return ["" if self.is_stop_word(word) else form for word, form in pairs]

    def terms(self, text: str) -> list[str]:
        """The words that a text would add to the corpus."""
        return [term for term in self.reduce(self.tokens(text)) if term]

    def lost_sign(self, query: str) -> str | None:
        """A sign at either end that would be dropped, so that `$5` would be read as `5`."""
        if query.isalnum() or not (tokens := list(self.locate(query))):
            return None
        before, after = query[: tokens[0].start], query[tokens[-1].end :]
        signs = [c for c in before + after if c in "#@%&*/" or unicodedata.category(c)[0] == "S"]
        return next(iter(signs), before[-1] if before[-1:] in (".", "-") else None)

    def query_terms(self, token: str) -> list[str]:
        """What a query's token may mean. It is typed in lower case, and lemmas follow case."""
        if self.before_lemmas is self or self.keep_case or not token.islower():
            return self.reduce([token])
        own, capital = self.reduce([token, token.capitalize()])
        if own == self.normalise(token):
            return [own]
        # German `haus` is the noun, though it could be an order to `hausen`.
        is_noun = self.lemmas == "de" and own in (f"{capital}en", f"{capital}n")
        return [capital] if is_noun and capital == self.normalise(token) else sorted({own, capital})

    @property
    def has_stop_list(self) -> bool:
        return bool(self.stopwords or self.stop_patterns)

    def is_stop_word(self, word: str) -> bool:
        """A listed name goes as `@name` and `#name` too."""
        if word in self._stopword_set or (self.stop_patterns and self._fits_stop(word)):
            return True
        return self.keeps_signs and word.startswith(("#", "@")) and self.is_stop_word(word[1:])

    @property
    def stop_phrases(self) -> tuple[str, ...]:
        """The phrases that are joined only to be dropped: a stop list's longer entries."""
        return tuple(phrase for phrase in self.phrases if phrase in self._stopword_set)

    @property
    def _pattern(self) -> Any:
        if self.of_items:
            return ITEM
        return UNSPACED if self.tokenizer == "whitespace" else word_pattern(self.keeps_signs)

    def _lemma_of(self, token: str) -> str:
        lemma = lemmatiser(self.lemmas)(token.replace("ё", "е") if self.folds_yo else token)
        return token if lemma == token and self.before_lemmas is self else self.normalise(lemma)

    def _cleaned(self, text: str, has_addresses: bool = True) -> str:
        if self.of_items:
            return text
        text = text.replace("\ufeff", " ")  # `cat` leaves each file's BOM in the middle
        if self.tokenizer == "whitespace" and self.tokenizer_version == 1:
            return text
        text = text.replace(_SOFT_HYPHEN, "")
        if has_addresses and self.keeps_signs and any(map(text.__contains__, ADDRESS_CLUES)):
            return ADDRESS.sub(lambda address: " " * len(address[0]), text)  # places stay true
        return text

    @functools.cached_property
    def _phrase_set(self) -> frozenset[str]:
        return frozenset(self.phrases)

    @functools.cached_property
    def _longest_phrase(self) -> int:
        return max((phrase.count("_") for phrase in self.phrases), default=0) + 1

    @functools.cached_property
    def _stopword_set(self) -> frozenset[str]:
        return frozenset(self.stopwords)

    @functools.cached_property
    def _fits_stop(self) -> Callable[[str], object]:
        return matcher(self.stop_patterns)
