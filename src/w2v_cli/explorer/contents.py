"""The page's data, as data.js reads it. Arrays of numbers are little-endian bytes in base64."""

import base64
from collections.abc import Sequence
from typing import Any

import numpy as np

from w2v_cli.base.arrays import Array, Floats
from w2v_cli.base.messages import log
from w2v_cli.change.periods import Periods
from w2v_cli.explorer.atlas import NEIGHBOURS, Atlas, Neighbourhood
from w2v_cli.explorer.examples import Example
from w2v_cli.explorer.page import as_json
from w2v_cli.figures.palette import COLORS
from w2v_cli.model.model import Model
from w2v_cli.model.ranking import best
from w2v_cli.model.word_lists import NamedModel

_UNIT = 2**15 - 1
"""Stands for 1 in a vector of 16-bit numbers."""
_NAMING_WORDS, _TYPICAL_SHARE = 3, 0.3
_MOST_CHANGED, _LEAST_COUNT = 30, 20
_USUAL_BYTES = 9_000_000
"""Words are carried only up to this size, so that the page can still go by e-mail."""


def passage_contents(passages: Sequence[Sequence[Example]] | None) -> dict[str, Any]:
    """Many have one source, so each holds only its number."""
    sources: dict[str, int] = {}
    numbered = [
        [
            (sources.setdefault(each.source, len(sources)), *each[1 : 5 + bool(each.more)])
            for each in examples
        ]
        for examples in passages or []
    ]
    return {"passages": numbered or None, "sources": list(sources)}


def forms_of(words: Sequence[str], forms: dict[str, str]) -> list[tuple[str, int]]:
    """Those that lead elsewhere than they would anyway, as they stand or in lower case."""
    places = {word: place for place, word in enumerate(words)}

    def usual(form: str) -> str:
        return form if form in places or form.islower() else forms.get(form.lower(), form.lower())

    return [(f, places[word]) for f, word in forms.items() if word in places and word != usual(f)]


def stems_told_apart(words: Sequence[str], forms: dict[str, str]) -> list[str]:
    """The word `government` counts as `govern`, so the stem of `governmental` is `government…`."""
    held = set(words)
    taken = {form for form, stem in forms.items() if stem != form and stem in held}
    return [f"{stem}…" if stem in taken else stem for stem in words]


def words_that_fit(models: Sequence[Model], texts: object) -> int:
    """How many a page of the usual size can hold, beside these passages and names."""
    numbers = 2 * models[-1].dim + 10 + NEIGHBOURS * sum(7 if m.runs else 6 for m in models)
    numbers += 8 * (len(models) > 1)  # its change and p-value
    spent = len(as_json(texts).encode(errors="replace"))
    return (_USUAL_BYTES - spent) // (numbers * 4 // 3 + 16)  # base64, and the word itself


def knows_all(models: Sequence[Model], held: Sequence[str]) -> bool:
    """Whether the models lack whatever the page does. It cannot tell "economy" from "economi"."""
    on_page = set(held)
    return all(on_page.issuperset(each.words) and not each.rules.merges_forms for each in models)


def atlas_contents(atlas: Atlas) -> dict[str, Any]:
    low, high = atlas.points.min(axis=0), atlas.points.max(axis=0)
    points = (atlas.points - (low + high) / 2) / ((high - low).max() or 1)
    members = atlas.clustering.members()
    # A cluster is named by the most frequent of its typical words.
    names = [
        np.sort(atlas.mapped[each[: max(_NAMING_WORDS, int(_TYPICAL_SHARE * len(each)))]])
        for each in members
    ]
    colors = _colors(np.array([np.median(points[each], axis=0) for each in members]))
    tightness = [atlas.clustering.scores[each].mean() if len(each) > 2 else 0 for each in members]
    by_place, clusters = np.zeros((atlas.drawn, 2)), np.full(atlas.drawn, -1)
    by_place[atlas.mapped], clusters[atlas.mapped] = points, atlas.clustering.labels
    return {
        "first": int(names[_worth_opening_on(atlas, names, tightness)][0]),
        "points": packed(by_place, "<f4"),
        "vectors": packed(np.round(atlas.vectors * _UNIT), "<i2"),
        "clusterOf": packed(clusters, "<i2"),
        "clusters": [
            {"color": color, "names": each[:_NAMING_WORDS].tolist()}
            for color, each in zip(colors, names, strict=True)
        ],
        "models": list(map(_model, atlas.neighbourhoods)),
    }


def changes_among(models: Sequence[NamedModel], words: Sequence[str]) -> dict[str, Any] | None:
    """From the first model to the last, as in `drift`. A word that was not compared has NaN."""
    periods, last = Periods(models, None, _LEAST_COUNT), len(models) - 1
    places = {word: place for place, word in enumerate(words)}
    rows = periods.compared[last].tolist()
    held = np.array([places.get(models[last].model.words[row], -1) for row in rows], int)
    if not (held >= 0).any():
        log.warning(
            f"No word occurs {_LEAST_COUNT} times in every model, so no changes are listed."
        )
        return None
    changes = periods.change(0, last, periods.compared)
    p = periods.p_values(0, last, periods.compared, changes) if periods.has_p_values else None
    listed = best(np.where(held >= 0, changes, -1), min(_MOST_CHANGED, int((held >= 0).sum())))
    by_place = np.full((2, len(words) + 1), np.nan)  # the last is for words that are not held
    by_place[0, held], by_place[1, held] = changes, np.nan if p is None else p
    return {
        "most": held[listed].tolist(),
        "all": packed(by_place[0, :-1], "<f4"),
        "pValues": "" if p is None else packed(by_place[1, :-1], "<f4"),
        "compared": len(changes),
        "median": float(np.median(changes)),
        "significant": None if p is None else int((p < 0.05).sum()),
    }


def _worth_opening_on(atlas: Atlas, names: list[Array], tightness: list[float]) -> int:
    """The tightest cluster. But numbers make tight ones, and say little."""
    wordy = [all(atlas.words[at].isalpha() for at in each[:_NAMING_WORDS]) for each in names]
    return max(range(len(names)), key=lambda cluster: (wordy[cluster], tightness[cluster]))


def _model(model: Neighbourhood) -> dict[str, Any]:
    return {
        "name": model.name,
        "counts": model.counts.tolist() if model.counts.any() else None,
        "neighbours": packed(model.neighbours + 1, "<u2"),
        "scores": packed(model.scores, "<f4"),
        "runs": model.runs,
        "agreement": packed(100 * model.votes / model.runs + 0.5, "u1") if model.runs else "",
    }


def _colors(centres: Floats) -> list[int]:
    """There are more clusters than colours, so each takes the one that is farthest away so far."""
    colors: list[int] = []
    for centre in centres:
        nearest = np.full(len(COLORS), np.inf)
        distances = np.hypot(*(centres[: len(colors)] - centre).T)
        np.minimum.at(nearest, np.array(colors, int), distances)
        colors.append(int(nearest.argmax()))
    return colors


def packed(array: Array, kind: str) -> str:
    return base64.b64encode(array.astype(kind).tobytes()).decode()
