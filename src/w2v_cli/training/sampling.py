"""Subsampling and windows: from a piece of text to the words that every engine trains on."""

from typing import Any, NamedTuple

import numpy as np

from w2v_cli.base.arrays import Array, Floats, Ints
from w2v_cli.model.subsampling import SampleRule, keep_probabilities
from w2v_cli.training.options import Recipe


class Piece(NamedTuple):
    """Some passages of the corpus, and the source of all that is drawn from them."""

    text: Ints
    """A passage a row, between two margins of the text around it. Each row starts with a break."""
    margin: int
    keys: Array
    """uint64: for each row, the key of its first place. The next place has the next key."""
    turn: int
    """What the epoch adds to each place's random numbers, in 65,536ths."""


class Sample(NamedTuple):
    """The words that survive subsampling. It starts and ends with a break."""

    words: Ints
    """int32 ranks; negative for a break."""
    reach: Ints
    """int16: how far the window extends from each word; 0 where there is no centre word."""


def kept_shares(counts: Ints, sample: float, rule: SampleRule) -> Floats:
    """Each word's expected share of the text after subsampling."""
    kept = counts * keep_probabilities(counts, sample, rule)
    shares: Floats = kept / kept.sum()
    return shares


class Sampler(NamedTuple):
    thresholds: Array
    """uint32: a word stays if 32 random bits are at most this. The last entry serves breaks."""
    window: int
    widths: int
    """How many different reaches there are, from `window` down."""

    @classmethod
    def of(cls, counts: Ints, recipe: Recipe) -> "Sampler":
        keep = np.append(keep_probabilities(counts, recipe.sample, recipe.sample_rule), 1)
        widths = 1 if recipe.fixed_window else recipe.window
        return cls((keep * (2**32 - 1)).astype(np.uint32), recipe.window, widths)

    def draw(self, piece: Piece) -> Sample:
        keys = piece.keys[:, None] + np.arange(piece.text.shape[1], dtype=np.uint64)
        chances, widths = place_draws(keys.ravel(), piece.turn)
        kept = np.flatnonzero(chances <= self.thresholds[piece.text.ravel()])
        words = piece.text.take(kept)
        reach = self.window - (widths[kept] * self.widths >> 16).astype(np.int16)
        is_centre = np.zeros(piece.text.shape, bool)
        is_centre[:, piece.margin : -piece.margin] = True
        return Sample(words, reach * (is_centre.take(kept) & (words >= 0)))


def place_draws(keys: Any, turn: int) -> tuple[Any, Any]:
    """32 random bits that keep or drop the word at a place, and 16 that draw its window.

    Both are a hash of the key, as in SplitMix64, turned by the share of the run that has passed.
    So over the epochs each pair is seen about as often as it should be, and not by luck.
    """
    mixed = keys * np.uint64(0x9E3779B97F4A7C15)
    mixed = (mixed ^ mixed >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    mixed = (mixed ^ mixed >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    high, low = np.int64(mixed >> np.uint64(32)), np.int64(mixed >> np.uint64(16))
    return high + (turn << 16) & 0xFFFFFFFF, low + turn & 0xFFFF
