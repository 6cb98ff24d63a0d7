"""A stemmer is known by its language's name or code."""

from w2v_cli.reading.text.tokens import TextRules


def test_codes_and_stems():
    assert TextRules(stem="EN").terms("running ponies") == ["run", "poni"]
    assert TextRules(stem="deu").terms("Katzen") == ["katz"]
