"""Languages' names and codes. `snowballstemmer` itself takes only names."""

import re

from w2v_cli.base.errors import OptionError
from w2v_cli.base.messages import did_you_mean

DOTLESS_I = frozenset({"tr", "az"})
"""The languages in which the small letter of `I` is `ı`."""
_CODES = {
    "arabic": "ar ara",
    "armenian": "hy hye arm",
    "basque": "eu eus baq",
    "catalan": "ca cat",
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
    "spanish": "es esl spa",
    "swedish": "sv swe",
    "tamil": "ta tam",
    "turkish": "tr tur",
    "yiddish": "yi yid",
}
STEMMER_CODES = {code: name for name, codes in _CODES.items() for code in codes.split()}
_WITHOUT_STEMMER = {
    "azerbaijani": "az aze azeri",
    "bulgarian": "bg bul",
    "chinese": "zh zho chi",
    "japanese": "ja jpn",
    "korean": "ko kor",
    "slovak": "sk slk slo",
    "thai": "th tha",
    "ukrainian": "uk ukr",
    "vietnamese": "vi vie",
}


def language_code(language: str, option: str) -> str:
    """`tr` for `Turkish`, `tur` or `tr_TR.UTF-8`. A code that is not listed here stays as it is."""
    typed = re.split(r"[-_.]", language.strip().lower())[0]
    known = _CODES | _WITHOUT_STEMMER
    for name, codes in known.items():
        if typed in (name, *codes.split()):
            return codes.split()[0]
    if not re.fullmatch("[a-z]{2,3}", typed):
        hint = did_you_mean(typed, list(known)) or " Give its code, such as tr."
        raise OptionError(f"{option} does not know {language[:40]!r}.{hint}")
    return typed
