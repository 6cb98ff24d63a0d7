"""Which letters count as the same: ligatures, case and accents."""

import functools
import re
import unicodedata
from typing import Any

LIGATURES = {
    ord(ligature): unicodedata.normalize("NFKC", ligature) for ligature in "ﬀﬁﬂﬃﬄﬅﬆĳĲﬓﬔﬕﬖﬗ"
}
_HAS_LIGATURE = re.compile(f"[{''.join(map(chr, LIGATURES))}]").search
_VARIANTS = re.compile("[ſẛ\uff10-\uffdc\U0001d400-\U0001d7ff]+")
"""The long s, and letters that are full-width, half-width or in a mathematical style."""
# Unicode does not take these apart into a letter and an accent.
_PLAIN = {"æ": "ae", "œ": "oe", "þ": "th", "ø": "o", "ł": "l", "đ": "d", "ð": "d", "ħ": "h"}
_PLAIN |= {letter.upper(): plain.upper() for letter, plain in _PLAIN.items()}
_PLAIN_TABLE = str.maketrans(_PLAIN | {"ß": "ss", "ẞ": "SS", "ı": "i"})


def open_ligatures(token: str) -> str:
    """`ﬁ` gives `fi`. NFKC on the whole token would also turn `x²` into `x2`."""
    return token.translate(LIGATURES) if _HAS_LIGATURE(token) else token


def plain_forms(token: str) -> str:
    """`ſo` gives `so`, and `ｃａｔ` gives `cat`."""
    return _VARIANTS.sub(lambda found: unicodedata.normalize("NFKC", found[0]), token)


def lower(token: str, dotless_i: bool) -> str:
    if dotless_i:  # once composed, İ and Î hold no I
        token = unicodedata.normalize("NFC", token).replace("I", "ı")
    # Python lower-cases İ to i plus a dot above, which nobody would type.
    return unicodedata.normalize("NFD", token).lower().replace("i\u0307", "i")


def without_accents(token: str) -> str:
    bare: str = _accents().sub("", unicodedata.normalize("NFD", token))
    plain = bare.translate(_PLAIN_TABLE)
    return plain.capitalize() if len(plain) > len(bare) > 1 and bare.istitle() else plain  # Oeuvre


@functools.cache
def _accents() -> Any:
    """Marks on Latin and Greek letters; in Cyrillic, only stress and the dots of ё, not й or ї.

    In other scripts a mark is a vowel, or makes another consonant.
    """
    import regex

    return regex.compile(
        r"(?<=[\p{Latin}\p{Greek}])\p{M}+"
        r"|(?i:(?<=е)\u0308\u0301?|(?<=[аеиоуыэюяієъ]\u0308?)[\u0300\u0301])"
    )
