"""Subsampling and windows: from a piece of text to the words that every engine trains on."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from w2v_cli.base.arrays import Array, Floats, Ints
from w2v_cli.model.subsampling import SampleRule, keep_probabilities
from w2v_cli.training.options import Recipe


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
    widths: int
    """How many different reaches there are, from `window` down."""

    @classmethod
    def of(cls, counts: Ints, recipe: Recipe) -> "Sampler":
        keep = np.append(keep_probabilities(counts, recipe.sample, recipe.sample_rule), 1)
        widths = 1 if recipe.fixed_window else recipe.window
        return cls((keep * (2**32 - 1)).astype(np.uint32), recipe.window, widths)

    def draw(self, piece: Piece) -> Sample:
        kept = np.flatnonzero((bits := random_bits(piece)) <= self.thresholds[piece.text.ravel()])
        words = piece.text.take(kept)
        # The lowest bits play next to no part in keeping a word, so they can draw its reach.
        reach = self.window - ((bits[kept] & 0xFFFF) * self.widths >> 16).astype(np.int16)
        is_centre = np.zeros(piece.text.shape, bool)
        is_centre[:, piece.margin : -piece.margin] = True
        return Sample(words, reach * (is_centre.take(kept) & (words >= 0)))


def random_bits(piece: Piece) -> Array:
    """uint32: one for each place in the piece."""
    size = piece.text.size
    return np.random.SFC64(piece.seed).random_raw(size // 2 + 1).view(np.uint32)[:size]
