"""The order of training: each epoch is the corpus's passages, shuffled and split into rounds.

Every random draw is seeded by the run's seed and a position, never by a thread or by earlier
draws. So a round is the same wherever and whenever it runs.
"""

import functools
from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from w2v_cli.base.arrays import Floats, Ints
from w2v_cli.reading.corpus.chunks import BREAK
from w2v_cli.reading.corpus.spill import Spill
from w2v_cli.training.options import Recipe
from w2v_cli.training.sampling import Piece

_LONGEST_PASSAGE = 4096
_PIECE_TOKENS = 1 << 16


class Draw(IntEnum):
    """What a stream of random numbers is for; a part of its seed."""

    WEIGHTS, ORDER, SAMPLE, TRAINING, CONTEXTS, RUNS, DOCUMENTS, TEACHER = range(8)


@dataclass(frozen=True, eq=False)
class Round:
    """Some shuffled passages. They are read a piece at a time, which is a few of them."""

    plan: "Plan"
    number: int
    passages: Ints
    """Where each starts in the corpus."""

    @property
    def piece_count(self) -> int:
        return -(-len(self.passages) // self.plan.passages_per_piece)

    def piece(self, index: int) -> Piece:
        """Read one of the round's pieces. Threads may do so at the same time."""
        plan = self.plan
        starts = self.passages[index * plan.passages_per_piece :][: plan.passages_per_piece]
        text = np.full((len(starts), plan.row_length), BREAK, np.int32)
        for row, start in zip(text, starts.tolist(), strict=True):
            first = start - plan.margin + 1
            plan.ids.read_into(row[1 + max(0, -first) : -1], max(0, first))
        recipe, epoch = plan.recipe, self.number // plan.rounds_per_epoch
        seed = np.random.SeedSequence((recipe.seed, Draw.SAMPLE, epoch * recipe.plain))
        keys = starts.astype(np.uint64) + seed.generate_state(1, np.uint64)
        return Piece(text, plan.margin, keys, (epoch << 16) // recipe.epochs)

    def pieces(self) -> Iterator[Piece]:
        return map(self.piece, range(self.piece_count))

    def rates(self, parts: int) -> Floats:
        """The learning rate for each of so many equal parts of this round. It falls linearly."""
        recipe = self.plan.recipe
        done = (self.number + np.arange(parts) / max(1, parts)) / self.plan.round_count
        return recipe.lr + (recipe.min_lr - recipe.lr) * done


class AnyPlan:
    """Each epoch takes so many `parts` in a new order. They are passages, or GloVe's cells."""

    def __init__(self, recipe: Recipe, parts: int, rounds_per_epoch: int) -> None:
        self.recipe, self._parts, self.rounds_per_epoch = recipe, parts, rounds_per_epoch
        self.round_count = rounds_per_epoch * recipe.epochs
        self._order = functools.lru_cache(maxsize=2)(self._shuffle)

    def parts_of(self, round: int) -> Ints:
        epoch, place = divmod(round, self.rounds_per_epoch)
        return self._order(epoch)[place :: self.rounds_per_epoch]

    def random(self, round: int) -> np.random.Generator:
        """For the engine's shuffles and negatives."""
        return np.random.default_rng((self.recipe.seed, Draw.TRAINING, round))

    def _shuffle(self, epoch: int) -> Ints:
        return np.random.default_rng((self.recipe.seed, Draw.ORDER, epoch)).permutation(self._parts)


class Plan(AnyPlan):
    def __init__(self, ids: Spill, recipe: Recipe) -> None:
        self.ids = ids
        self.passage = max(16, min(_LONGEST_PASSAGE, recipe.round_size // 16))
        # A passage is read with a margin of text on each side for its windows to reach into, so
        # that cutting a line loses no pair. Subsampling thins the margin, so it is then wider.
        self.margin = 1 + recipe.window * (10 if recipe.sample else 1)
        self.row_length = self.passage + 2 * self.margin
        self.passages_per_piece = max(1, _PIECE_TOKENS // self.row_length)
        self.most_pairs_per_piece = self.passages_per_piece * self.passage * 2 * recipe.window
        passages = -(-ids.size // self.passage)
        super().__init__(recipe, passages, -(-passages // (recipe.round_size // self.passage)))

    def round(self, number: int) -> Round:
        return Round(self, number, self.parts_of(number) * self.passage)
