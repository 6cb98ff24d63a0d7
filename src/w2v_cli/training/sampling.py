"""Subsampling and windows: from a piece of text to the words that every engine trains on."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from w2v_cli.arrays import Array, Floats, Ints
from w2v_cli.training.options import Recipe, SampleRule


class Piece(NamedTuple):
    """Some passages of the corpus, and the seed of all that is drawn from them."""

    text: Ints
    """A passage a row, between two margins of the text around it. Each row starts with a break."""
    margin: int
    seed: tuple[int, ...]


class Sample(NamedTuple):
    """The words that survive subsampling. It starts and ends with a break."""

    words: Ints
    """int32 ranks; negative for a break."""
    reach: Ints
    """int16: how far the window extends from each word; 0 where there is no centre word."""


def keep_probabilities(counts: Ints, sample: float, rule: SampleRule) -> Floats:
    """min(1, √(t/f) + t/f) as in the C tool and gensim, or the paper's min(1, √(t/f))."""
    if not sample:
        return np.ones(len(counts))
    ratio = sample * counts.sum() / counts
    keep: Floats = np.minimum(1, np.sqrt(ratio) + (ratio if rule == "word2vec" else 0))
    return keep


def kept_shares(counts: Ints, sample: float, rule: SampleRule) -> Floats:
    """Each word's expected share of the text after subsampling."""
    kept = counts * keep_probabilities(counts, sample, rule)
    shares: Floats = kept / kept.sum()
    return shares


@dataclass(frozen=True, eq=False)
class Sampler:
    thresholds: Array
    """uint32: a word stays if 32 random bits are at most this. The last entry serves breaks."""
    window: int
    fixed_window: bool

    @classmethod
    def of(cls, counts: Ints, recipe: Recipe) -> "Sampler":
        keep = np.append(keep_probabilities(counts, recipe.sample, recipe.sample_rule), 1)
        return cls((keep * (2**32 - 1)).astype(np.uint32), recipe.window, recipe.fixed_window)

    def draw(self, piece: Piece) -> Sample:
        random = np.random.Generator(np.random.SFC64(piece.seed))
        text = piece.text.ravel()
        bits = random.bit_generator.random_raw(len(text) // 2 + 1).view(np.uint32)[: len(text)]
        kept = np.flatnonzero(bits <= self.thresholds.take(text, mode="wrap"))
        words = text.take(kept)
        narrowest = self.window if self.fixed_window else 1
        reach = random.integers(narrowest, self.window, len(words), np.int16, endpoint=True)
        is_centre = np.zeros(piece.text.shape, bool)
        is_centre[:, piece.margin : -piece.margin] = True
        reach *= is_centre.take(kept) & (words >= 0)
        return Sample(words, reach)
