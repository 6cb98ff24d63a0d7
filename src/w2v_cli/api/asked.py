"""What a query may be given besides single words: vectors, and a list of candidates."""

import logging
import numbers
import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from w2v_cli.api.options import PathLike
from w2v_cli.arrays import Ints
from w2v_cli.errors import DataError, OptionError, some_of
from w2v_cli.files.sources import Source
from w2v_cli.model.model import Model
from w2v_cli.options import path_of
from w2v_cli.tables.table import WORD_HEADINGS
from w2v_cli.text.list_files import read_list

log = logging.getLogger(__name__)
_HEADINGS = (*WORD_HEADINGS, "item", "id", "document")


def checked_word(word: object) -> str:
    if not isinstance(word, str):
        raise OptionError(f"A word must be a string, not {word!r:.40}.")
    return word


def is_numeric(asked: Any) -> bool:
    """Whether it is a vector or several, as a list or as a NumPy, SciPy or pandas array."""
    if isinstance(asked, list | tuple):
        return bool(asked) and (isinstance(asked[0], numbers.Real) or is_numeric(asked[0]))
    return bool(getattr(asked, "ndim", 0)) and (
        hasattr(asked, "toarray") or np.asarray(asked).dtype.kind in "fiu"
    )


def with_vectors(model: Model, given: Any) -> tuple[Model, list[str]]:
    """The model with a row for each vector, and the names that find those rows."""
    try:
        vectors = np.array(given.toarray() if hasattr(given, "toarray") else given, float, ndmin=2)
    except (TypeError, ValueError):
        raise OptionError("Give either words, or vectors of one length.") from None
    if vectors.shape[1:] != (model.dim,):
        shape = " × ".join(map(str, vectors.shape))
        raise OptionError(f"A vector of this model has {model.dim:,} numbers, and this is {shape}.")
    largest = np.abs(vectors).max(axis=1, keepdims=True)
    if not (np.isfinite(largest) & (largest > 0)).all():
        raise DataError("A vector that is zero, or holds NaN or infinity, is near nothing.")
    names = [f"<vector {number}>" for number in range(len(vectors))]
    rows = dict(zip(names, (vectors / largest).astype(np.float32), strict=True))
    return replace(model, guesses=rows), names


def candidate_rows(
    model: Model, among: PathLike | Iterable[str], encoding: str, flag: str = "--among"
) -> Ints:
    """The rows of the words in a file or a collection, ascending. Unknown ones are reported."""
    if isinstance(among, str | os.PathLike):
        among = _words_in_file(model, Source.of(path_of(among)), encoding)
    found = {word: model.find(word) for word in map(checked_word, among)}
    missing = [repr(word) for word, row in found.items() if row is None]
    if len(missing) == len(found):
        examples = f": {some_of(missing)}" if missing else ""
        raise DataError(f"{flag} has no word that the model knows{examples}.")
    if missing:
        log.warning(
            f"The model lacks {len(missing):,} of {len(found):,} candidates: {some_of(missing)}."
        )
    return np.unique([row for row in found.values() if row is not None])


def _words_in_file(model: Model, source: Source, encoding: str) -> Iterator[str]:
    """One on each line or in a table's first column; or all on one line."""
    text = read_list(source, encoding, "candidates", _HEADINGS)
    lines = [line for each in text.split("\n") if (line := each.strip()) and line[:2] != "# "]
    several = False
    for line in lines:
        cells = [word for cell in re.split(r"[\t,;]", line) if (word := cell.strip(' "'))]
        if not cells or model.find(line) is not None:
            yield line
        elif len(lines) == 1:
            yield from cells if len(cells) > 1 else line.split()
        else:
            several |= len(cells) > 1
            yield cells[0]
    if several:
        log.warning(f"Only the first column of {source.path} is read. Head another with 'word'.")
