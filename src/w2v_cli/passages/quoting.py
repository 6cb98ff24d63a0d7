"""From a text's terms back to the words as they were written."""

from collections.abc import Iterator

from w2v_cli.reading.text.tokens import Located, TextRules

_LONGEST_WORD = 25


def located_terms(text: str, rules: TextRules) -> list[Located]:
    """`rules.terms(text)`, each with its place."""
    found = list(rules.locate(text))
    if rules.phrases:
        tokens = iter(found)
        found = [_span_of(joined, tokens) for joined in rules.join([each.token for each in found])]
    if rules.stopwords or rules.merges_forms:
        terms = rules.reduce([each.token for each in found])
        found = [Located(term, *each[1:]) for term, each in zip(terms, found, strict=True) if term]
    return found


def _span_of(joined: str, tokens: Iterator[Located]) -> Located:
    first = last = next(tokens)
    length = len(first.token)
    while length < len(joined):
        last = next(tokens)
        length += 1 + len(last.token)
    return Located(joined, first.start, last.end)


def widened(text: str, start: int, end: int, width: int) -> tuple[int, int]:
    """The bounds moved out by up to `width` characters, but not into the middle of a word."""
    low, high = max(0, start - width), min(len(text), end + width)
    if low:
        places = range(low, min(start, low + _LONGEST_WORD) + 1)
        low = next((at for at in places if text[at - 1].isspace()), low)
    if high < len(text):
        places = range(high, max(end, high - _LONGEST_WORD) - 1, -1)
        high = next((at for at in places if text[at].isspace()), high)
    return low, high


def on_one_line(text: str) -> str:
    return text.replace("\n\xad", "").replace("\n", " ").replace("\t", " ")
