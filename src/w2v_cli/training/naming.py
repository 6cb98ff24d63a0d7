"""`--names`: items' descriptions, and vectors for the items that have a name but no events."""

from collections.abc import Collection
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Annotated

import numpy as np

from w2v_cli.base.arrays import Floats
from w2v_cli.base.errors import DataError
from w2v_cli.base.messages import log, some_of
from w2v_cli.base.options import Option, Options
from w2v_cli.base.threads import single_threaded
from w2v_cli.model.matrices import unit_rows
from w2v_cli.model.model import Model
from w2v_cli.model.parts import Names
from w2v_cli.reading.text.tokens import TextRules
from w2v_cli.training.ridge import Ridge

_MOST_FITTED = 100_000
_TRUST = 3
"""How much an item with many events counts, beside the pull of each feature toward zero."""


class NameOptions(Options):
    names: Annotated[
        Path | None,
        Option("Keep the items' descriptions, from a table of ids and names.", metavar="TABLE"),
    ] = None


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
        + f" Guessed vectors for {len(guessed):,} more from their names." * bool(guessed)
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
        csr_array(reader.fit_transform(texts)), (_TRUST * counts / (counts + 20)).astype(np.float32)
    )
    vectors = reader.transform([names[id] for id in unseen]) @ ridge.solve(model.unit(rows))
    typical = np.float32(1 / np.median(model.storage.inverse_norms[rows]))
    return {id: v for id, v in zip(unseen, unit_rows(vectors) * typical, strict=True) if v.any()}
