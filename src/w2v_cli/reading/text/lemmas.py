"""Words' dictionary forms, from simplemma."""

import functools
import re
from collections.abc import Callable

from w2v_cli.base.errors import OptionError
from w2v_cli.base.messages import flag
from w2v_cli.reading.text.languages import language_code

_OTHER_CODES = {"no": "nb", "sr": "hbs", "hr": "hbs", "bs": "hbs"}
_NO_PLAIN_WORD = re.compile(r"[\d_'’#@+]")
"""The dictionaries would turn `1990s` into `nineteen-nineties`, and `don't` into `do`."""


def lemma_language(language: str) -> str:
    """simplemma's code for a language's name or code."""
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    code = language_code(language, flag.lemmas)
    if (code := _OTHER_CODES.get(code, code)) not in SUPPORTED_LANGUAGES:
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
