"""An option is `--min-count 5` in the shell and `min_count=5` in Python.

Messages are written once, with flags. Unless the command line has asked to keep those, they are
rewritten here, so that each caller reads the name that it can type.
"""

import logging
import re

keep_flags = False
"""The command line sets this as it starts."""
choices: dict[str, set[str]] = {}
"""The words that each flag takes, which tell its value from the rest of the sentence."""

_OTHER_NAMES = {"--in": "corpus", "-m": "model", "-o": "output", "--help": "help()"}
_QUOTED = r"""(?<!\w)'[^']*'|"[^"]*\""""
_COMMAND = r"`[^`]*`"
_SHELL_EXAMPLE = r"(?P<example>, as in: (?:w2v |--).*)"
_FLAG = (
    rf"(?<![^\s(])(?P<flag>--[a-z][a-z0-9-]*|-[mo]\b)(?: (?P<next>{_QUOTED}|-?\w+(?:[.=-]\w+)*))?"
)
_PARTS = f"{_QUOTED}|{_COMMAND}|{_SHELL_EXAMPLE}|{_FLAG}"


def in_callers_terms(message: str) -> str:
    """Users' own text, which stands in quotes, and commands in backticks stay as they are."""
    return message if keep_flags else re.sub(_PARTS, _as_keyword, message)


def _as_keyword(match: re.Match[str]) -> str:
    flag, following = match["flag"], match["next"] or ""
    if not flag:
        return "." if match["example"] else match[0]
    keyword = _OTHER_NAMES.get(flag) or flag.removeprefix("--").replace("-", "_")
    if flag.startswith("--no-"):
        return f"{keyword.removeprefix('no_')}=False {following}".rstrip()
    if re.fullmatch(rf"{_QUOTED}|-?\d[\d.e-]*", following):
        return f"{keyword}={following}"
    if following in choices.get(flag, ()) or re.fullmatch(r"(cp|utf-)\d[\w-]*", following):
        return f"{keyword}={following!r}"
    # Backticks keep a keyword such as `model` or `all` from reading as a word of the sentence.
    is_placeholder = re.match("[A-Z]{2}", following)  # as in --counts TABLE.csv
    return f"`{keyword}` {'' if is_placeholder else following}".rstrip()


class _KeywordNamer(logging.Handler):
    """Prints nothing. It rewrites each note and warning before the caller's handlers see it."""

    def emit(self, record: logging.LogRecord) -> None:
        record.msg, record.args = in_callers_terms(record.getMessage()), ()


logging.getLogger("w2v_cli").addHandler(_KeywordNamer())
