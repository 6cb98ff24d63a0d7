"""Subsampling, which training applies and predictions undo."""

from typing import Literal, TypeAlias

import numpy as np

from w2v_cli.base.arrays import Floats, Ints

SampleRule: TypeAlias = Literal["word2vec", "paper"]


def keep_probabilities(counts: Ints, sample: float, rule: SampleRule) -> Floats:
    """min(1, √(t/f) + t/f) as in the C tool and gensim, or the paper's min(1, √(t/f))."""
    if not sample:
        return np.ones(len(counts))
    ratio = sample * counts.sum() / counts
    keep: Floats = np.minimum(1, np.sqrt(ratio) + (ratio if rule == "word2vec" else 0))
    return keep
