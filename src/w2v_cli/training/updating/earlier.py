"""The model that an update goes on from."""

import hashlib
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from w2v_cli.base.arrays import Floats, Ints
from w2v_cli.base.messages import log
from w2v_cli.model.matrices import unit_rows
from w2v_cli.model.model import Model
from w2v_cli.reading.corpus.vocabulary import Vocabulary
from w2v_cli.reading.text.tokens import TextRules
from w2v_cli.training.options import KeepOld
from w2v_cli.training.weights import Weights, in_parts


@dataclass(frozen=True, eq=False)
class Earlier:
    model: Model
    name: str
    kept: KeepOld
    is_same_space: bool
    """Whether the update's vectors are derived from the trained ones as this model's were."""

    @property
    def mean(self) -> Floats:
        """What centring took from the earlier vectors. Another mean would move them all."""
        contexts = self.model.contexts
        return np.array(contexts.mean) if contexts else np.zeros(self.model.dim, np.float32)

    @cached_property
    def digest(self) -> str:
        digest = hashlib.sha256("\n".join(self.model.words).encode())
        for rows in in_parts(np.arange(len(self.model.vocabulary.index)), self.model.dim):
            for matrix in self.as_trained(rows):
                digest.update(np.ascontiguousarray(matrix).data)
        return digest.hexdigest()

    def largest(self, vocabulary: Vocabulary, rules: TextRules) -> float:
        """Of all the numbers that these words start from, whatever their sign."""
        rows = self.rows_of(vocabulary, rules)
        parts = map(self.as_trained, in_parts(rows[rows >= 0], self.model.dim))
        return max((float(abs(each).max()) for both in parts for each in both), default=0)

    def fill(self, weights: Weights, vocabulary: Vocabulary, rules: TextRules) -> None:
        """Give the words that the earlier model knows its vectors: `paris` those of `Paris`."""
        rows = self.rows_of(vocabulary, rules)
        known = np.flatnonzero(rows >= 0)
        for ranks in in_parts(known, weights.dim):
            v, u = self.as_trained(rows[ranks])
            # A word keeps its random start if its vector is zero, or too short for integers.
            trained = abs(v).max(axis=1) > (8 * weights.unit if weights.bound else 0)
            at = weights.at(ranks[trained])
            weights.inputs[at], weights.outputs[at] = map(weights.stored, (v[trained], u[trained]))
        log.info(
            f"Words that start from {self.name}: {len(known):,}. New: {len(rows) - len(known):,}."
        )

    def rows_of(self, vocabulary: Vocabulary, rules: TextRules) -> Ints:
        """Each word's row in the earlier model, or −1."""
        index = self.model.vocabulary.index
        if self.model.foreign:  # reversed, so that the most frequent form wins
            index = {rules.normalise(word): row for word, row in reversed(index.items())} | index
        return np.array([index.get(word, -1) for word in vocabulary.words])

    def as_trained(self, rows: Ints) -> tuple[Floats, Floats]:
        """v with its centring undone, and u, which is zero for another tool's vectors."""
        v, contexts = self.model.as_trained(rows), self.model.contexts
        v = unit_rows(v) if self.model.teacher else v
        return v, contexts.vectors[rows] if contexts else np.zeros_like(v)
