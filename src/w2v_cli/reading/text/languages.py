"""Languages' names and codes, and the stems and lemmas of their words."""

import functools
import re
from collections.abc import Callable
from typing import Any

from w2v_cli.base.errors import OptionError
from w2v_cli.base.messages import did_you_mean, flag

DOTLESS_I = frozenset({"tr", "az"})
"""The languages in which the small letter of `I` is `ı`."""
_CODES = {
    "arabic": "ar ara",
    "armenian": "hy hye arm",
    "azerbaijani": "az aze azeri",
    "basque": "eu eus baq",
    "bulgarian": "bg bul",
    "catalan": "ca cat",
    "chinese": "zh zho chi",
    "czech": "cs ces cze",
    "danish": "da dan",
    "dutch": "nl dut nld kraaij_pohlmann",
    "english": "en eng",
    "esperanto": "eo epo",
    "estonian": "et est",
    "finnish": "fi fin",
    "french": "fr fre fra",
    "german": "de ger deu",
    "greek": "el gre ell",
    "hindi": "hi hin",
    "hungarian": "hu hun",
    "indonesian": "id ind",
    "irish": "ga gle",
    "italian": "it ita",
    "japanese": "ja jpn",
    "korean": "ko kor",
    "lithuanian": "lt lit",
    "nepali": "ne nep",
    "norwegian": "no nor",
    "persian": "fa fas pers",
    "polish": "pl pol",
    "portuguese": "pt por",
    "romanian": "ro rum ron",
    "russian": "ru rus",
    "serbian": "sr srp",
    "sesotho": "st sot",
    "slovak": "sk slk slo",
    "spanish": "es esl spa",
    "swedish": "sv swe",
    "tamil": "ta tam",
    "thai": "th tha",
    "turkish": "tr tur",
    "ukrainian": "uk ukr",
    "vietnamese": "vi vie",
    "yiddish": "yi yid",
}
_SIMPLEMMA_CODES = {"no": "nb", "sr": "hbs", "hr": "hbs", "bs": "hbs"}
_NO_PLAIN_WORD = re.compile(r"[\d_'’#@+]")
"""The dictionaries would turn `1990s` into `nineteen-nineties`, and `don't` into `do`."""


def language_code(language: str, option: str) -> str:
    """`tr` for `Turkish`, `tur` or `tr_TR.UTF-8`. A code that is not listed here stays as it is."""
    typed = re.split(r"[-_.]", language.strip().lower())[0]
    for name, codes in _CODES.items():
        if typed in (name, *codes.split()):
            return codes.split()[0]
    if not re.fullmatch("[a-z]{2,3}", typed):
        hint = did_you_mean(typed, _CODES) or " Give its code, such as tr."
        raise OptionError(f"{option} does not know {language[:40]!r}.{hint}")
    return typed


def lemma_language(language: str) -> str:
    """simplemma's code for a language's name or code."""
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    code = language_code(language, flag.lemmas)
    if (code := _SIMPLEMMA_CODES.get(code, code)) not in SUPPORTED_LANGUAGES:
        known = ", ".join(sorted(SUPPORTED_LANGUAGES))
        raise OptionError(f"{flag.lemmas} has no language {language[:40]!r}. There are: {known}.")
    return code


@functools.cache
def lemmatiser(code: str) -> Callable[[str], str]:
    from simplemma import Lemmatizer

    lemmatize = Lemmatizer().lemmatize

    def lemma_of(token: str) -> str:
        if not token or _NO_PLAIN_WORD.search(token):
            return token
        # In a German heading, HAUS is likelier to be the noun than a form of hausen.
        return lemmatize(token.capitalize() if code == "de" and token.isupper() else token, code)

    return lemma_of


def stemmer(language: str) -> Any:
    """A new Snowball stemmer for a language's name or code. Threads cannot share one."""
    import Stemmer

    try:
        return Stemmer.Stemmer(language.lower())
    except (KeyError, UnicodeError):
        known = Stemmer.algorithms()
        hint = did_you_mean(language, known) or f" There are: {', '.join(known)}."
        raise OptionError(f"{flag.stem} has no language {language!r}.{hint}") from None
