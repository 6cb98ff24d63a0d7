"""Words that a typesetter split at the end of a line."""

import re

_HYPHENS = ("-", "\u2010", "\xad")
_SPLIT = re.compile(r"([-\u2010\xad])(?<=[^\W\d_].)[ \t]*\n[ \t]*([^\W\d_]\S*)")
_AFTER_AN_OPEN_COMPOUND = ("and", "or", "und", "oder")  # as in `pre- and post-war`
_NEARBY = 20_000


def ends_in_hyphen(line: str) -> bool:
    return line.rstrip(" \t\n").endswith(_HYPHENS)


def join_split_words(text: str) -> str:
    """The second half moves up to the first, so that the lines keep their numbers."""
    return _SPLIT.sub(_joined, text)


def _joined(split: re.Match[str]) -> str:
    hyphen, rest = split.groups()
    text, at = split.string, split.start()
    if hyphen != "\xad":
        compound = _letters(text[max(0, at - 20) : at][::-1])[::-1] + hyphen + _letters(rest)
        is_own_hyphen = (
            (rest[0].isupper() and text[at - 1].islower())
            or rest in _AFTER_AN_OPEN_COMPOUND
            or compound.lower() in text[max(0, at - _NEARBY) : at + _NEARBY].lower()
        )
        if is_own_hyphen:
            return split[0]
    # A line that this left empty would end the paragraph. A soft hyphen fills it, and is no word.
    return (
        f"{rest}\n\xad"
        if text[split.end() : split.end() + 8].lstrip(" \t")[:1] == "\n"
        else f"{rest}\n"
    )


def _letters(text: str) -> str:
    return re.split(r"\W", text, maxsplit=1)[0]
