"""`--names`: items' descriptions, and vectors for the items that have a name but no events."""

import re
from collections.abc import Collection
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Annotated, TypeAlias

import numpy as np

from w2v_cli.base.arrays import Floats
from w2v_cli.base.errors import DataError
from w2v_cli.base.messages import log, some_of
from w2v_cli.base.options import Option
from w2v_cli.base.threads import single_threaded
from w2v_cli.model.matrices import unit_rows
from w2v_cli.model.model import Model
from w2v_cli.model.parts import Names
from w2v_cli.reading.corpus.encodings import encoding_beside
from w2v_cli.reading.files.sources import Source
from w2v_cli.reading.tables.cells import normal_form
from w2v_cli.reading.tables.layout import ITEM_HEADINGS
from w2v_cli.reading.tables.names import naming
from w2v_cli.reading.tables.table import open_table
from w2v_cli.reading.text.tokens import TextRules
from w2v_cli.statistics.ridge import Ridge

_NAMES = ("name", "description", "title", "label", "product_name", "item_name")
_MOST_FITTED = 100_000
_SAMPLE_WEIGHT = 3
"""Of an item with many events, in the regression, whose ridge penalty is 1."""


NamesTable: TypeAlias = Annotated[
    Path | None,
    Option("Keep the items' descriptions, from a table of ids and names.", metavar="TABLE"),
]


def read_names(path: Path, encoding: str) -> dict[str, str]:
    """With no heading that says otherwise, the ids come first and the names next."""
    source = Source.of(path)
    table = open_table(source, encoding_beside(source, encoding), naming(ITEM_HEADINGS + _NAMES))
    ids, names = table.find(*ITEM_HEADINGS), table.find(*_NAMES)
    alike = [at for at, name in enumerate(table.header) if re.search("name|title", name.lower())]
    names = alike[0] if names is None and len(alike) == 1 else names
    if source.frame is not None and ids is None:  # the index, unless two more columns follow it
        ids = 1 if table.header[0] == "index" and len(table.header) > 2 and names != 1 else 0
        names = ids + 1 if names is None and len(table.header) == ids + 2 else names
    width = len(table.header) or max((len(row.cells) for row in table.sample), default=0)
    if source.frame is not None and names is None and width == 3 and ids:
        names = 3 - ids
    if width < 2 or (width > 2 and (names is None or (ids is None and names == 0))):
        raise DataError(f"{path} must have two columns, or ones that are headed `id` and `name`.")
    ids = int(names == 0) if ids is None else ids
    names = 1 - ids if names is None else names
    found: dict[str, str] = {}
    others = []
    for line, cells in table.rows:
        if len(cells) > width and table.header:
            table.check_length(line, cells)
        if len(cells) > max(ids, names) and cells[ids] and (name := " ".join(cells[names].split())):
            id = normal_form(cells[ids])
            if found.setdefault(id, name) != name:
                others.append(id)
    if not found:
        raise DataError(f"{path} has no row with both an id and a name.")
    if others:
        log.warning(
            f"{path} has several names for {len(set(others)):,} ids, such as {others[0][:40]!r}. "
            "The first is kept."
        )
    return found


def check_names(names: Collection[str], words: Collection[str], rules: TextRules) -> None:
    if not any(id in words or rules.normalise(id) in words for id in names):
        raise DataError(
            f"The names are of ids such as {some_of([*map(repr, islice(names, 3))])}, and none is "
            f"among the model's, such as {some_of([*map(repr, islice(words, 3))])}."
        )


def with_names(model: Model, names: dict[str, str]) -> Model:
    """`names` goes by the ids as the table has them."""
    check_names(names, model.vocabulary.index, model.rules)
    rows = {id: model.find(id) for id in names}
    spelt = {
        id: model.rules.normalise(id) if r is None else model.words[r] for id, r in rows.items()
    }
    of = {spelt[id]: name for id, name in names.items()}
    of |= {id: names[id] for id in of if id in names}  # `A1` must not take the name of `a1`
    unseen = [id for id in of if id not in model.vocabulary.index]
    guessed = {} if model.is_sparse or not unseen else _guesses(model, of, unseen)
    log.info(
        f"Named {len(of.keys() & model.vocabulary.index):,} of {len(model.words):,} {model.noun}s."
        + (f" Guessed vectors for {len(guessed):,} more from their names." if guessed else "")
    )
    return replace(model, names=Names(of, guessed))


@single_threaded()
def _guesses(model: Model, names: dict[str, str], unseen: list[str]) -> dict[str, Floats]:
    """Ridge regression from a name's words and their n-grams to its item's unit vector."""
    from scipy.sparse import csr_array
    from sklearn.feature_extraction.text import TfidfVectorizer

    named = (row for row, word in enumerate(model.words) if word in names and model.has_vector(row))
    rows = [*named][:_MOST_FITTED]
    texts = [names[model.words[row]] for row in rows]
    if not rows:
        return {}
    reader = TfidfVectorizer(analyzer="char_wb", ngram_range=(4, 6), dtype=np.float32)
    counts = model.vocabulary.estimated_counts()[rows]
    ridge = Ridge(
        csr_array(reader.fit_transform(texts)),
        (_SAMPLE_WEIGHT * counts / (counts + 20)).astype(np.float32),
    )
    vectors = reader.transform([names[id] for id in unseen]) @ ridge.solve(model.unit(rows))
    typical = np.float32(1 / np.median(model.storage.inverse_norms[rows]))
    return {id: v for id, v in zip(unseen, unit_rows(vectors) * typical, strict=True) if v.any()}
