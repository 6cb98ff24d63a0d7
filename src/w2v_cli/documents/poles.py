"""The two ends of `score`'s axis: from lists, a spec, or a lexicon of words with figures."""

import os
from collections import defaultdict
from collections.abc import Mapping
from numbers import Real
from pathlib import Path
from typing import Any, TypeAlias

from w2v_cli.base.errors import DataError, OptionError
from w2v_cli.base.frames import as_path, is_frame
from w2v_cli.base.messages import flag, log
from w2v_cli.jobs.chosen_words import words_of
from w2v_cli.model.model import Model
from w2v_cli.reading.files.presets import WORD_LISTS, is_preset
from w2v_cli.reading.files.sources import Source
from w2v_cli.reading.specs import Spec
from w2v_cli.reading.tables.limit import Limit
from w2v_cli.reading.tables.numbers import is_number
from w2v_cli.reading.tables.table import open_table

_SIGNS = {"positive": "1", "negative": "-1"}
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


def as_lexicon(given: Any) -> Any:
    """A frame or a Series of words with figures becomes a dict. Anything else stays."""
    if is_frame(given):
        return _lexicon_in(as_path(given), "utf-8") or given[next(iter(given.columns))]
    is_series = hasattr(given, "iloc") and given.dtype.kind in "fi"
    return given.dropna().to_dict() if is_series and given.index.dtype.kind == "O" else given


def _lexicon(given: Any, encoding: str) -> dict[str, float] | None:
    if isinstance(given, Mapping):
        return dict(given) if all(isinstance(each, Real) for each in given.values()) else None
    is_file = len(given) == 1 and os.path.isfile(given[0])  # noqa: PTH113 (Path's can raise)
    return _lexicon_in(Path(given[0]), encoding) if is_file else None


def _lexicon_in(path: Path, encoding: str) -> dict[str, float] | None:
    """The first column of words, with the next that is mostly figures, or positive and negative."""
    table = open_table(Source.of(path), encoding, limit=Limit("a lexicon"))
    table.guess_header()
    table.drop_index()
    rows = [
        row._replace(cells=[*row.cells[:-1], _SIGNS.get(row.cells[-1].lower(), row.cells[-1])])
        for row in table.rows
        if row.cells[1:]
    ]
    columns = zip(*(row.cells for row in rows[:100]), strict=False)
    are_figures = [2 * sum(map(is_number, cells)) > len(cells) for cells in columns]
    if False not in are_figures or True not in are_figures[(first := are_figures.index(False)) :]:
        return None
    at, lexicon = are_figures.index(True, first), defaultdict(list)
    rows = [row for row in rows if is_number("".join(row.cells[at : at + 1]))]
    for row, figure in zip(rows, table.numbers(rows, at), strict=True):
        lexicon[row.cells[first]].append(figure)
    if len(rows) > 1.5 * len(lexicon):
        raise DataError(f"{path} has several rows for a word. Keep those of one scale.")
    return {word: sum(figures) / len(figures) for word, figures in lexicon.items()}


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
