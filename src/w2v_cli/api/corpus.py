"""What the Python functions accept as a corpus."""

import os
from collections.abc import Iterable, Mapping
from itertools import chain, islice
from pathlib import Path
from typing import Any, TypeAlias

from w2v_cli.api.options import PathLike
from w2v_cli.corpus.reading import Inputs
from w2v_cli.corpus.token_lists import TokenLists
from w2v_cli.errors import DataError
from w2v_cli.options import path_of

CorpusLike: TypeAlias = (
    PathLike | Iterable[PathLike] | Iterable[Iterable[str]] | Mapping[str, Iterable[str]]
)


def inputs_of(corpus: CorpusLike) -> Inputs:
    """A path, some paths, or token lists, which a dict names. A generator is read only once."""
    if isinstance(corpus, str | os.PathLike):
        return [_path(corpus)]
    if isinstance(corpus, Mapping):
        return TokenLists(corpus)
    if not isinstance(corpus, Iterable):
        raise DataError(f"A corpus is a path, some paths or some token lists; not {corpus!r:.40}.")
    rest: Iterable[Any] = iter(corpus)
    first = list(islice(rest, 1))
    if first and isinstance(first[0], str | os.PathLike):
        return [_path(item) for item in chain(first, rest)]
    return TokenLists(chain(first, rest))


def _path(item: Any) -> Path:
    # A missing `Path` is reported when it is read. A string may be a sentence, given by mistake.
    is_found = isinstance(item, str) and item and os.path.lexists(path_of(item))
    if not is_found and not isinstance(item, os.PathLike):
        raise DataError(
            f"There is no file {item!r:.80}. Strings are taken as paths. To pass the text itself, "
            "give a list of tokens for each sentence: [text.split() for text in texts]."
        )
    return path_of(item)
