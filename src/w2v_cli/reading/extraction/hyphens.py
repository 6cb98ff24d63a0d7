"""Words that a typesetter split at the end of a line."""

import re

HYPHENS = "-\u2010\xad"
UNSPACED = "\u2e80-\u312f\u3400-\u9fff\uf900-\ufaff\uff01-\uff9f\U00020000-\U0003ffff"
"""The characters of Chinese and Japanese, whose lines may end anywhere in a word."""
_UNSPACED_BREAK = re.compile(f"(?<=[{UNSPACED}])\n(?=[{UNSPACED}])")
_UNSPACED_LETTER = re.compile(f"[{UNSPACED}]")
_UNSPACED_SPLIT = re.compile(rf"\n(?<=[^\W\d_]\n)(?<=[{UNSPACED}]\n)((?:(?=\w)[{UNSPACED}])+)")
_TRANSCRIBED_HYPHEN = re.compile(r"[¬⸗](?=\n)")
_SPLIT = r"(?<=[^\W\d_].)[ \t]*\n[ \t]*([^\W\d_]\S*)"
_AFTER_AN_OPEN_COMPOUND = ("and", "or", "und", "oder")  # as in `pre- and post-war`
_NEARBY = 20_000


def ends_in_hyphen(line: str) -> bool:
    return line.rstrip(" \t\n").endswith(tuple(HYPHENS))


def unwrapped(paragraph: str) -> str:
    """A paragraph's printed lines as one."""
    lines = "\n".join(filter(None, map(str.strip, paragraph.split("\n"))))
    lines = _UNSPACED_BREAK.sub("", _TRANSCRIBED_HYPHEN.sub("-", lines))
    return " ".join(word for word in join_split_words(lines).split() if word != "\xad")


def join_split_words(text: str) -> str:
    """The second half moves up to the first, so that the lines keep their numbers."""
    for hyphen in filter(text.__contains__, HYPHENS):  # a search for one letter is far quicker
        text = re.sub(f"({hyphen}){_SPLIT}", _joined, text)
    if text.isascii() or not _UNSPACED_LETTER.search(text[:2000]):
        return text
    return _UNSPACED_SPLIT.sub(lambda split: _moved_up(split, split[1]), text)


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
    return _moved_up(split, rest)


def _moved_up(split: re.Match[str], rest: str) -> str:
    """A line left empty would end the paragraph. A soft hyphen fills it, and is no word."""
    text = split.string
    return (
        f"{rest}\n\xad"
        if text[split.end() : split.end() + 8].lstrip(" \t")[:1] == "\n"
        else f"{rest}\n"
    )


def _letters(text: str) -> str:
    return re.split(r"\W", text, maxsplit=1)[0]
