"""Queries that are not read as they look, such as those with other search tools' operators."""

import re
from collections.abc import Iterable

from w2v_cli.base.messages import log
from w2v_cli.reading.text.tokens import TextRules

_OPERATOR = re.compile(
    r"""\|+ | &&                               # freedom|liberty
    | (?<!\S) [-+] (?=["(]?[^\W\d])           # war -peace, but neither -5 nor well-known
    | (?<![^\s(]) (?:AND|OR|NOT) (?=\s+\S)""",
    re.VERBOSE,
)


def warn_of_operators(queries: Iterable[str], rules: TextRules, instead: str) -> None:
    """Once, however many queries have them. An item's id may hold any sign."""
    found = {sign: query for query in queries for sign in _OPERATOR.findall(query)}
    if found and not rules.of_items:
        *_, query = found.values()
        signs = " and ".join(map(repr, found))
        verb = "is not an operator" if len(found) == 1 else "are not operators"
        log.warning(f"{signs} {verb}, so {query[:80]!r} is read as plain text. {instead}")
