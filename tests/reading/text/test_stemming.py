"""Stems are the same with and without the compiled PyStemmer."""

import subprocess
import sys

from w2v_cli.reading.text.tokens import TextRules


def test_codes_and_stems_without_pystemmer():
    code = (
        "import sys; sys.modules['Stemmer'] = None;"
        "from w2v_cli.reading.text.tokens import TextRules;"
        "print(*TextRules(stem='EN').terms('running ponies'),"
        "*TextRules(stem='deu').terms('Katzen'))"
    )
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert done.stdout.split() == ["run", "poni", "katz"], done.stderr
    assert TextRules(stem="en").terms("running ponies") == ["run", "poni"]
