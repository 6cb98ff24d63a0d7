"""Where each tokenizer finds words: their starts and ends in a text."""

import functools
import re
from collections.abc import Iterator
from typing import Any

from w2v_cli.base.extras import import_extra

UNSPACED = re.compile(r"\S+")
ITEM = re.compile(r"[^\t\n\r\v\f ](?:[^\t\n\r\v\f]*[^\t\n\r\v\f ])?")
"""Tabs and line ends part items. An item may hold spaces."""
ICU_RUN = re.compile(r"[^\s\0。、！？\ud800-\udfff]+")
"""ICU sees one such run at a time, so a long text may be cut between any two of them."""


ADDRESS = re.compile(
    r"(?:(?i:https?|ftps?)://|__label__|(?<![A-Za-z0-9-])(?:(?:www|WWW)\.(?=[A-Za-z0-9])"
    r"|ht(?:t|tp|tps)(?=:?/?…)|(?:[A-Za-z0-9-]{1,63}\.){1,3}(?:com|org|net|edu|gov|info"
    r"|io|co|ly|be|me|gl|tv|uk|de|fr|ru|rs|ms|to|tt|us|ca|au|eu|nl|ch|es|it|in|jp|cn|br)/))"
    r"[!#-;=?-~À-߿]*"
)
"""A web address, or one of fastText's labels. It runs on through any alphabet, but not Chinese."""
ADDRESS_CLUES = ("/", "www.", "WWW.", "…", "__label__")
"""Every `ADDRESS` holds one of these, which are far quicker to find."""

_LETTER = r"\p{L}\p{M}\p{N}"
# A mark cannot start a word: emoji are often followed by one.
_WORD = rf"[\p{{L}}\p{{N}}][{_LETTER}]*(?:[_\u200c\u200d]+[{_LETTER}]+)*"
_PICTURE = (
    r"(?:\p{Emoji_Presentation}|(?=[^\x00-\u25ff])\p{Extended_Pictographic})"
    "[\ufe0f\U0001f3fb-\U0001f3ff\U000e0020-\U000e007f]*"
)
_EMOJI = f"[\U0001f1e6-\U0001f1ff]{{2}}|{_PICTURE}(?:\u200d{_PICTURE})*"
_TAG = rf"(?:(?<![#\p{{Han}}])#|(?<![{_LETTER}_])@)[\p{{N}}_]*\p{{L}}[{_LETTER}_]*"
"""A hashtag or a handle. Chinese puts a # on each side of a topic, and no space after it."""
_SUFFIX = rf"(?<=[A-Za-z0-9])(?:\+\+|[+#](?![{_LETTER}+#]))"
"""The end of C++, C# or LGBTQ+."""


@functools.cache
def word_pattern(with_signs: bool) -> Any:
    import regex

    signed = rf"(?=\p{{L}}){_WORD}(?:{_SUFFIX})?|{_WORD}|{_TAG}|{_EMOJI}"
    return regex.compile(signed if with_signs else _WORD)


def icu_spans(text: str, with_signs: bool) -> Iterator[tuple[int, int]]:
    """The stretches between ICU's word boundaries that hold a letter or a digit."""
    for run in ICU_RUN.finditer(text):
        start = run.start()
        if run[0].isascii() and run[0].isalnum():
            yield run.span()
            continue
        for sign in _signed_words().finditer(text, *run.span()) if with_signs else ():
            yield from _broken(text, start, sign.start())
            yield sign.span()
            start = sign.end()
        yield from _broken(text, start, run.end())


def _broken(text: str, end: int, stop: int) -> Iterator[tuple[int, int]]:
    trimmed = _trimmed().search
    for segment in icu_breaker()(text[end:stop], ""):  # ICU's own offsets count UTF-16 units
        start, end = end, end + len(segment)
        if segment.isalpha():
            yield start, end
        elif word := trimmed(text, start, end):
            yield word.span()


@functools.cache
def _signed_words() -> Any:
    """ICU would drop their signs."""
    import regex

    suffixed = r"(?<![A-Za-z0-9])[A-Za-z][A-Za-z0-9]*(?:\+\+|[+#](?![A-Za-z0-9+#]))"
    return regex.compile(f"{_TAG}|{_EMOJI}|{suffixed}")


@functools.cache
def icu_breaker() -> Any:
    return import_extra(
        "icu4py.breakers", "icu", "Cutting Chinese, Japanese or Thai into words"
    ).WordBreaker


@functools.cache
def _trimmed() -> Any:
    """ICU leaves underscores and invisible characters, such as direction marks, on a word."""
    import regex

    return regex.compile(r"[\p{L}\p{N}](?:.*[\p{L}\p{M}\p{N}])?")
