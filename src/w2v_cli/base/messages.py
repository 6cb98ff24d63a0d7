"""The wording of notes, warnings and errors.

An option is `--min-count 5` in the shell and `min_count=5` in Python. A message marks each option
that it names, as `flag.min_count` or `flag.min_count(5)`, so each caller reads what it can type.
"""

import difflib
import logging
import re
import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager

log = logging.getLogger("w2v_cli")
"""It has no handler of its own, so Python prints its warnings until a program sets up logging."""

in_shell = False
"""The program sets this as it starts."""
# Controls, line separators, direction overrides, and the halves of broken characters.
_UNPRINTABLE = re.compile(
    r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)


class Flag(str):
    """An option's name. Called with a value, it gives the two as they are typed."""

    keyword: str

    def __call__(self, value: object) -> str:
        if not in_shell:
            return f"{self.keyword}={value!r}"
        if isinstance(value, bool):
            return self if value else f"--no-{self[2:]}"
        return f"{self} {str(value).removesuffix('.0') if isinstance(value, float) else value}"


class _Flags:
    def __getitem__(self, keyword: str) -> Flag:
        # Backticks keep a keyword such as `model` or `all` from reading as a word of the sentence.
        name = Flag(f"--{keyword.replace('_', '-')}" if in_shell else f"`{keyword}`")
        name.keyword = keyword
        return name

    def __getattr__(self, keyword: str) -> Flag:
        """The model is best known as -m, and the keyword `corpus` is the flag --in."""
        short = {"model": "-m", "corpus": "--in"}.get(keyword)
        return Flag(short) if short and in_shell else self[keyword]


flag = _Flags()


@contextmanager
def unlogged() -> Iterator[None]:
    """For reading files again, when the main reading says all there is to say of them."""
    reader = threading.get_ident()

    def is_anothers(record: logging.LogRecord) -> bool:
        return record.thread != reader

    log.addFilter(is_anothers)
    try:
        yield
    finally:
        log.removeFilter(is_anothers)


def as_flags(values: Mapping[str, object]) -> str:
    """Options as one would type them. A switch that is off, or a value of None, is left out."""
    given = (
        (name, value) for name, value in values.items() if value is not None and value is not False
    )
    return (" " if in_shell else ", ").join(flag[name](value) for name, value in given)


def example(typed: str) -> str:
    """The end of a sentence. In the shell it shows what to type."""
    return f", as in: {typed}" if in_shell else "."


def did_you_mean(wrong: str, choices: Iterable[str], most: int = 1) -> str:
    """A sentence that offers the closest choices, with a space before it; or nothing."""
    close = difflib.get_close_matches(wrong, list(choices), n=most, cutoff=0.7)
    return f" Did you mean {' or '.join(map(repr, close))}?" if close else ""


def some_of(names: Sequence[str], most: int = 5) -> str:
    """The first few names, and how many more there are."""
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(name[:120] for name in names[:most]) + more


def reason(error: BaseException) -> str:
    """What went wrong, without an errno or a path."""
    return getattr(error, "strerror", None) or str(error) or type(error).__name__


def printable(text: str) -> str:
    """The text with whatever could break a row, an SVG or a terminal spelt out, as in `\\t`."""
    if text.isprintable():  # far quicker than the search
        return text
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text)
