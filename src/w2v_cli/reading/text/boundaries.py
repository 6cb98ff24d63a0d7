"""Where each tokenizer finds words: their starts and ends in a text."""

import functools
import re
from collections.abc import Iterator
from typing import Any

from w2v_cli.base.extras import import_extra
from w2v_cli.base.messages import flag

UNSPACED = re.compile(r"\S+")
ITEM = re.compile(r"[^\t\n\r\v\f ](?:[^\t\n\r\v\f]*[^\t\n\r\v\f ])?")
"""Tabs and line ends part items. An item may hold spaces."""
ICU_RUN = re.compile(r"[^\s\0。、！？\ud800-\udfff]+")
"""ICU sees one such run at a time, so a long text may be cut between any two of them."""


@functools.cache
def word_pattern() -> Any:
    import regex

    # A mark cannot start a word: emoji are often followed by one.
    return regex.compile(r"[\p{L}\p{N}][\p{L}\p{M}\p{N}]*(?:[_\u200c\u200d]+[\p{L}\p{M}\p{N}]+)*")


def icu_spans(text: str) -> Iterator[tuple[int, int]]:
    """The stretches between ICU's word boundaries that hold a letter or a digit."""
    breaker, trimmed = icu_breaker(), _trimmed().search
    for run in ICU_RUN.finditer(text):
        if run[0].isascii() and run[0].isalnum():
            yield run.span()
            continue
        end = run.start()
        for segment in breaker(run[0], ""):  # ICU's own offsets count UTF-16 units
            start, end = end, end + len(segment)
            if segment.isalpha():
                yield start, end
            elif word := trimmed(text, start, end):
                yield word.span()


@functools.cache
def icu_breaker() -> Any:
    return import_extra("icu4py.breakers", "icu", flag.tokenizer("icu")).WordBreaker


@functools.cache
def _trimmed() -> Any:
    """ICU leaves underscores and invisible characters, such as direction marks, on a word."""
    import regex

    return regex.compile(r"[\p{L}\p{N}](?:.*[\p{L}\p{M}\p{N}])?")
