"""`--tokenizer auto`: noticing Chinese, Japanese and Thai, which put no spaces between words."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import chain, tee
from typing import Self, TypeAlias

from w2v_cli.base.errors import DataError
from w2v_cli.base.messages import flag, unlogged
from w2v_cli.reading.corpus.stretches import Stretch
from w2v_cli.reading.text.boundaries import ADDRESS
from w2v_cli.reading.text.options import TextOptions
from w2v_cli.reading.text.tokens import TextRules

RulesFrom: TypeAlias = Callable[[TextOptions], TextRules]
HEAD = 100_000
"""So many characters are looked at before any is tokenised."""
_STRIDE, _GLIMPSE = 100, 500
"""Of each later piece, one character in so many is looked at, and so many after the first hit."""
# Thai, Lao, Burmese and Khmer; kana; and Han.
_LETTERS = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3041-\u30ff\u3400-\u9fff\U00020000-\U0003ffff"
UNSPACED_RUN = re.compile(f"[{_LETTERS}]+")
_SPACE_BETWEEN = re.compile(f" (?<=[{_LETTERS}] )(?=[{_LETTERS}])")
_OTHER_LETTER = re.compile(rf"[^\W\d{_LETTERS}]")


class ScriptCount:
    """Counts only the lines that are mostly in such a script, and so no name in an English text."""

    def __init__(self) -> None:
        self.characters, self._letters, self._spaces = 0, 0.0, 0.0

    @property
    def is_unspaced(self) -> bool:
        """A text that a segmenter has been over has a space after every few letters."""
        least = min(
            self.characters / 5, max(200, min(self.characters / 20, 2000), self.characters / 200)
        )
        return self._letters > least and self._spaces < self._letters / 7

    def add(self, text: str) -> Self:
        stride = _STRIDE if self.characters >= HEAD else 1
        self.characters += len(text)
        if text.isascii() or not (first := UNSPACED_RUN.search(sample := text[::stride])):
            return self
        seen = text[first.start() * stride :][:_GLIMPSE] if stride > 1 else text[:HEAD]
        scale = stride * _letters_in(sample) / max(1, _letters_in(seen))
        for line in re.split("[\n\0]", ADDRESS.sub("", seen)):
            letters = _letters_in(line)
            if 2 * letters > len(_OTHER_LETTER.findall(line)):  # each says as much as two or three
                self._letters += letters * scale
                self._spaces += len(_SPACE_BETWEEN.findall(line)) * scale
        return self


def _letters_in(text: str) -> int:
    return sum(map(len, UNSPACED_RUN.findall(text)))


class TokenizerChoice:
    """Holds the `rules` that fit the text so far."""

    def __init__(self, options: TextOptions, rules_from: RulesFrom) -> None:
        self._options, self._rules_from = options, rules_from
        self.rules, self.took_icu = rules_from(options), False
        self.is_open = options.tokenizer == "auto" and self.rules.tokenizer == "words"

    def watching(self, pieces: Iterable[str], can_be_read_again: bool = False) -> Iterator[str]:
        """The pieces, once their start has been looked at. They end early if the rules change."""
        rest, count, head = iter(pieces), ScriptCount(), []
        while self.is_open and count.characters < HEAD and (piece := next(rest, None)) is not None:
            head.append(piece)
            count.add(piece)
        if count.is_unspaced:
            self._take_icu()
        return chain(head, self._watched(rest, count, can_be_read_again) if self.is_open else rest)

    def after_start(self, stretches: Iterable[Stretch]) -> Iterator[Stretch]:
        """The same for passages, of which only the first are looked at."""
        whole, start = tee(stretches)
        self.watching(stretch.text for stretch in start)
        return whole

    def _watched(self, rest: Iterator[str], count: ScriptCount, can_end: bool) -> Iterator[str]:
        for piece in rest:
            yield piece
            if self.is_open and count.add(piece).is_unspaced and self._take_icu():
                if can_end:
                    return
                raise DataError(
                    "The text goes on in Chinese, Japanese or Thai, and its start cannot be read "
                    f"again. Add {flag.tokenizer('icu')}."
                )

    def _take_icu(self) -> bool:
        """A model's own rules stay as they are."""
        with unlogged():
            rules = self._rules_from(replace(self._options, tokenizer="icu"))
        self.is_open, self.took_icu = False, rules.tokenizer == "icu"
        self.rules = rules if self.took_icu else self.rules
        return self.took_icu
