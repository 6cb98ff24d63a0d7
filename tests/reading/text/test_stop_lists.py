import pytest

from w2v_cli.reading.text.stop_lists import language_entries
from w2v_cli.reading.text.tokens import TextRules

stop_words = pytest.importorskip("stop_words")
CHANGED = ("english", "french", "romanian", "russian", "turkish", "vietnamese")


def test_the_other_lists_are_the_packages():
    for code, language in stop_words.LANGUAGE_MAPPING.items():
        if language not in CHANGED:
            assert language_entries(code, TextRules()) == stop_words.get_stop_words(language)
