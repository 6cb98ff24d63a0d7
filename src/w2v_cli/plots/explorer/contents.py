"""The page's data, as data.js reads it. Arrays of numbers are little-endian bytes in base64."""

import base64
from collections.abc import Sequence
from typing import Any

import numpy as np

from w2v_cli.analysis.atlas import Atlas, Neighbourhood
from w2v_cli.arrays import Array, Floats
from w2v_cli.plots.palette import COLORS
from w2v_cli.retrieval.examples import Example

_UNIT = 2**15 - 1
"""Stands for 1 in a vector of 16-bit numbers."""
_NAMING_WORDS, _TYPICAL_SHARE = 3, 0.3


def page_contents(
    atlas: Atlas, title: str, noun: str, examples: Sequence[Sequence[Example]] | None
) -> dict[str, Any]:
    """`noun` says what the words are: word, document or item."""
    low, high = atlas.points.min(axis=0), atlas.points.max(axis=0)
    points = (atlas.points - (low + high) / 2) / ((high - low).max() or 1)
    members = atlas.clustering.members()
    # A cluster is named by the most frequent of its typical words.
    names = [
        np.sort(atlas.mapped[each[: max(_NAMING_WORDS, int(_TYPICAL_SHARE * len(each)))]])
        for each in members
    ]
    colors = _colors(np.array([np.median(points[each], axis=0) for each in members]))
    tightness = [atlas.clustering.scores[each].mean() * (len(each) > 2) for each in members]
    return {
        "title": title,
        "noun": noun,
        "words": atlas.words,
        "first": int(names[_worth_opening_on(atlas, names, tightness)][0]),
        "mapped": _packed(atlas.mapped, "<i4"),
        "points": _packed(points, "<f4"),
        "vectors": _packed(np.round(atlas.vectors * _UNIT), "<i2"),
        "clusterOf": _packed(atlas.clustering.labels, "<i2"),
        "clusters": [
            {"color": color, "names": each[:_NAMING_WORDS].tolist()}
            for color, each in zip(colors, names, strict=True)
        ],
        "models": list(map(_model, atlas.neighbourhoods)),
        "changes": [(place, round(change, 4)) for place, change in atlas.changes],
        "passages": examples,
    }


def _worth_opening_on(atlas: Atlas, names: list[Array], tightness: list[float]) -> int:
    """The tightest cluster. But numbers make tight ones, and say little."""
    wordy = [all(atlas.words[at].isalpha() for at in each[:_NAMING_WORDS]) for each in names]
    return max(range(len(names)), key=lambda cluster: (wordy[cluster], tightness[cluster]))


def _model(model: Neighbourhood) -> dict[str, Any]:
    return {
        "name": model.name,
        "counts": model.counts.tolist() if model.counts.any() else None,
        "neighbours": _packed(model.neighbours, "<i4"),
        "scores": _packed(model.scores, "<f4"),
        "agreement": None
        if model.agreement is None
        else _packed(100 * model.agreement + 0.5, "u1"),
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


def _packed(array: Array, kind: str) -> str:
    return base64.b64encode(array.astype(kind).tobytes()).decode()
