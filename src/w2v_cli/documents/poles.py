"""The two ends of `score`'s axis: from lists, a spec, or a lexicon of words with figures."""

import os
from collections.abc import Mapping
from numbers import Real
from pathlib import Path
from typing import Any, TypeAlias

from w2v_cli.base.errors import DataError, OptionError
from w2v_cli.base.messages import flag, log
from w2v_cli.jobs.chosen_words import words_of
from w2v_cli.model.model import Model
from w2v_cli.reading.files.presets import WORD_LISTS, is_preset
from w2v_cli.reading.files.sources import Source
from w2v_cli.reading.specs import Spec
from w2v_cli.reading.tables.limit import Limit
from w2v_cli.reading.tables.numbers import is_number
from w2v_cli.reading.tables.table import open_table

Poles: TypeAlias = dict[str, dict[str, float]]
"""The high end and perhaps the low, each under its name in messages, with its words' weights."""


def poles_of(toward: Any, away: tuple[str, ...], model: Model, encoding: str) -> Poles:
    is_mapping = isinstance(toward, Mapping)
    is_spec = not is_mapping and len(toward) == 1 and _is_spec(toward[0])
    lexicon = None if is_spec else _lexicon(toward, encoding)
    if (is_mapping or is_spec or lexicon) and away:
        raise OptionError(f"{flag.toward} has both ends, so leave out {flag.away}.")
    if lexicon:
        return _ends_of(lexicon, model, encoding)
    if is_mapping or is_spec:
        lists = Spec.read(toward if is_mapping else toward[0]).poles()
    else:
        lists = {
            "toward": words_of(toward, encoding, model),
            "away": words_of(away, encoding, model),
        }
        lists = Spec("The axis", lists).groups(*lists) if away else {"toward": lists["toward"]}
    return {key: dict.fromkeys(words_of(each, encoding, model), 1.0) for key, each in lists.items()}


def _is_spec(name: str) -> bool:
    return name.lower().endswith((".yaml", ".yml", ".json")) or is_preset(name, WORD_LISTS)


def _lexicon(given: Any, encoding: str) -> dict[str, float] | None:
    """A dict of numbers, or a table whose words have a figure in the next column that has any."""
    if isinstance(given, Mapping):
        return dict(given) if all(isinstance(each, Real) for each in given.values()) else None
    if len(given) > 1 or not os.path.isfile(given[0]):  # noqa: PTH113 (Path's can raise)
        return None
    table = open_table(Source.of(Path(given[0])), encoding, limit=Limit("a lexicon"))
    table.guess_header()
    table.drop_index()
    rows = [*table.rows]
    are_figures = [
        all(map(is_number, cells)) for cells in zip(*(r.cells for r in rows[:20]), strict=False)
    ]
    if False not in are_figures or True not in are_figures[(first := are_figures.index(False)) :]:
        return None
    figures = table.numbers(rows, are_figures.index(True, first))
    return {row.cells[first]: figure for row, figure in zip(rows, figures, strict=True)}


def _ends_of(lexicon: dict[str, float], model: Model, encoding: str) -> Poles:
    """A word weighs as far as its figure is from 0; or, if all have one sign, from their mean."""
    known = {
        word: figure
        for entry, figure in lexicon.items()
        for word in (words_of([entry], encoding, model) if "*" in entry else [entry])
        if (row := model.find(word)) is not None and model.has_vector(row)
    }
    if len(figures := {*known.values()}) < 2:
        raise DataError("A lexicon needs words that the model knows, with at least two figures.")
    log.info(f"The model knows {len(known):,} words of the lexicon's {len(lexicon):,} entries.")
    middle = 0 if min(figures) < 0 < max(figures) else sum(known.values()) / len(known)
    ranked = sorted(known, key=lambda word: -abs(known[word] - middle))
    return {
        key: {w: sign * (known[w] - middle) for w in ranked if sign * (known[w] - middle) > 0}
        for key, sign in (("high", 1), ("low", -1))
    }
