"""What a token is. A model keeps its `TextRules`, so that queries are read as its corpus was."""

import functools
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from w2v_cli.errors import OptionError, did_you_mean
from w2v_cli.text.languages import STEMMER_CODES
from w2v_cli.text.options import Tokenizer

TOKENIZER_VERSION = 1
MAX_TOKEN_LENGTH = 10_000


@dataclass(frozen=True, kw_only=True)
class TextRules:
    tokenizer: Tokenizer = "words"
    keep_case: bool = False
    stopwords: tuple[str, ...] = ()
    phrases: tuple[str, ...] = ()
    """With `_` between their words."""
    stem: str | None = None
    tokenizer_version: int = TOKENIZER_VERSION

    def normalise(self, token: str) -> str:
        """NFC, and lower case unless the case is kept."""
        if not self.keep_case:
            # Python lower-cases İ to i plus a dot above, which nobody would type.
            token = unicodedata.normalize("NFD", token).lower().replace("i\u0307", "i")
        return unicodedata.normalize("NFC", token)

    def split(self, text: str) -> list[str]:
        """The tokens of a text, before phrases, stop words and stems."""
        text = text.replace("\ufeff", " ")  # `cat` leaves each file's BOM in the middle
        if self.tokenizer == "whitespace":
            return [self.normalise(token) for token in text.split()]
        return [self.normalise(token) for token in _word().findall(text.replace("\xad", ""))]

    def join(self, tokens: Sequence[str]) -> list[str]:
        """The tokens, with each phrase made one: from left to right, and the longest first."""
        joined, start = [], 0
        while start < len(tokens):
            ends = range(min(start + self._longest_phrase, len(tokens)), start + 1, -1)
            end = next(
                (e for e in ends if "_".join(tokens[start:e]) in self._phrase_set), start + 1
            )
            joined.append("_".join(tokens[start:end]))
            start = end
        return joined

    def reduce(self, tokens: Sequence[str]) -> list[str]:
        """What each token counts as: itself, its stem, or "" for a stop word."""
        stems = stemmer(self.stem).stemWords(list(tokens)) if self.stem else tokens
        stopped = self._stopword_set
        return ["" if token in stopped else stem for token, stem in zip(tokens, stems, strict=True)]

    def terms(self, text: str) -> list[str]:
        """The words that a text would add to the corpus."""
        tokens = self.join(self.split(text)) if self.phrases else self.split(text)
        return [term for term in self.reduce(tokens) if term]

    @functools.cached_property
    def _phrase_set(self) -> frozenset[str]:
        return frozenset(self.phrases)

    @functools.cached_property
    def _longest_phrase(self) -> int:
        return max((phrase.count("_") for phrase in self.phrases), default=0) + 1

    @functools.cached_property
    def _stopword_set(self) -> frozenset[str]:
        return frozenset(self.stopwords)


@functools.cache
def _word() -> Any:
    import regex

    # A mark cannot start a word: emoji are often followed by one.
    return regex.compile(r"[\p{L}\p{N}][\p{L}\p{M}\p{N}]*(?:[_\u200c\u200d]+[\p{L}\p{M}\p{N}]+)*")


def stemmer(language: str) -> Any:
    """A new Snowball stemmer for a language's name or code. Threads cannot share one."""
    import snowballstemmer  # it hands the work to the compiled PyStemmer, if that is installed

    name = STEMMER_CODES.get(language.lower(), language.lower())
    if name not in (known := snowballstemmer.algorithms()):
        hint = did_you_mean(language, known) or f" There are: {', '.join(known)}."
        raise OptionError(f"--stem has no language {language!r}.{hint}")
    return snowballstemmer.stemmer(name)
