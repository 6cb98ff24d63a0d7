"""The cosines of pairs of sentences, embedded as `embed` does by default."""

import numpy as np

from w2v_cli.arrays import Floats
from w2v_cli.datasets.rated_pairs import Pair
from w2v_cli.model.embedding import fit_embedding
from w2v_cli.model.model import Model
from w2v_cli.model.storage import unit_rows
from w2v_cli.model.texts import read_memory, rules_of
from w2v_cli.text.options import TextOptions

_DIGITS = 6
"""Sentences with the same words must tie, and not be ranked by rounding error."""


def sentence_cosines(model: Model, pairs: list[Pair], whiten: bool) -> Floats:
    """NaN for a pair in which a sentence has no known word."""
    sentences = (sentence for pair in pairs for sentence in pair.words)
    with read_memory(sentences, rules_of(model, TextOptions())) as texts:
        _, vectors = fit_embedding(model, texts, "sif", whiten)
    units = unit_rows(vectors.astype(np.float64))
    first, second = units[::2], units[1::2]
    cosines = (first * second).sum(axis=1).round(_DIGITS)
    return np.where(first.any(axis=1) & second.any(axis=1), cosines, np.nan)
