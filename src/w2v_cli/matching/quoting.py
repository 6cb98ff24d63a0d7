"""From a text's terms back to the words as they were written."""

from w2v_cli.reading.text.tokens import Located, TextRules

_LONGEST_WORD = 25


def located_tokens(text: str, rules: TextRules) -> list[Located]:
    """`rules.tokens(text)`, each with its place."""
    found = list(rules.before_lemmas.locate(text))
    if not rules.phrases:
        return found
    spans = rules.phrase_spans([each.token for each in found])
    return [Located(token, found[start].start, found[end - 1].end) for token, start, end in spans]


def located_terms(text: str, rules: TextRules) -> list[Located]:
    """`rules.terms(text)`, each with its place."""
    found = located_tokens(text, rules)
    terms = rules.reduce([each.token for each in found])
    return [Located(term, *each[1:]) for term, each in zip(terms, found, strict=True) if term]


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


def opening(text: str, width: int = 160) -> str:
    end = widened(text, 0, 0, width)[1]
    return " ".join(on_one_line(text[:end]).split()) + "…" * (end < len(text))
