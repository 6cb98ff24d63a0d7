"""A corpus that a Python program has already split into tokens."""

from collections.abc import Iterable, Iterator, Mapping, Set
from itertools import count
from numbers import Real
from typing import Any

import numpy as np

from w2v_cli.base.arrays import Ints
from w2v_cli.base.errors import DataError
from w2v_cli.reading.corpus.chunks import DOCUMENT_END, too_long
from w2v_cli.reading.text.tokens import MAX_TOKEN_LENGTH, TextRules

_BLOCK = 1 << 18


class TokenLists:
    """Each list is a context and a document, named by its key or number. They are read once."""

    unit = "token lists"

    def __init__(self, lists: Iterable[Iterable[Any]], names: Iterable[str] | None = None) -> None:
        self._lists = zip(names or count(1), lists, strict=False)
        self.names: list[str] = []
        self.are_numbered = not names
        self._ids: dict[str, int] = {}

    def tokens(self) -> list[str]:
        """Every token so far, by id."""
        return list(self._ids)

    def encode(self, rules: TextRules, named: bool) -> Iterator[Ints]:
        known: dict[str, int] = {}
        block: list[int] = []
        for name, tokens in self._lists:
            if isinstance(tokens, str | bytes | Mapping | Set) or not isinstance(tokens, Iterable):
                raise DataError(
                    f"Item {name!r} of the corpus is a {type(tokens).__name__}, not a list of "
                    "tokens. Give texts or lists of tokens, and not both."
                )
            for token in tokens:
                if type(token) is not str and isinstance(token, Real) and token % 1 == 0:
                    token = token if isinstance(token, bool) else str(int(token))  # type: ignore[call-overload]
                if not isinstance(token, str) or "\n" in token:
                    raise DataError(
                        f"Item {name!r} of the corpus holds {token!r:.40}. "
                        "A token must be a string with no line break."
                    )
                if token:
                    if token not in known:
                        known[token] = self._id_of(token, rules)
                    block.append(known[token])
                if len(block) >= _BLOCK:
                    yield np.array(block, np.int32)
                    block = []
            block.append(DOCUMENT_END)
            if named:
                self.names.append(str(name))
        yield np.array(block, np.int32)

    def _id_of(self, token: str, rules: TextRules) -> int:
        token = rules.before_lemmas.normalise(token.strip() if rules.of_items else token)
        if len(token) > MAX_TOKEN_LENGTH:
            raise too_long(token)
        return self._ids.setdefault(token.encode(errors="replace").decode(), len(self._ids))
