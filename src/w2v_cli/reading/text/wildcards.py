"""Patterns for words, in which `*` stands for any letters and `?` for one."""

import fnmatch
import re
from collections.abc import Callable, Iterable

_STAND_INS = {"*": "0q0x0q0", "?": "0q0z0q0"}


def has_wildcard(word: str) -> bool:
    """A question mark on its own is only that."""
    return "*" in word or ("?" in word and word != "?")


def is_question(phrase: str) -> bool:
    """Whether its only wildcard is a final `?`, after several words."""
    return bool(re.fullmatch(r"[^*?]*[^*?\s]\s+[^*?]*\?+\s*", phrase))


def without_question_marks(text: str) -> str:
    """In a query for `search`, a `?` that ends a word ends a question."""
    return re.sub(r"\?+(?![\w*?])", " ", text)


def disguised(text: str) -> str:
    """With letters in the place of the wildcards, which a tokenizer would drop."""
    return re.sub(r"\*|(?<=\S)\?|\?(?=\S)", lambda sign: _STAND_INS[sign[0]], text)


def undisguised(word: str) -> str:
    return word.replace(_STAND_INS["*"], "*").replace(_STAND_INS["?"], "?")


def matcher(patterns: Iterable[str]) -> Callable[[str], object]:
    """Whether a word fits any of them."""
    translated = (fnmatch.translate(pattern.replace("[", "[[]")) for pattern in patterns)
    return re.compile("|".join(translated) or "(?!)").match
