"""Answering thousands of analogies at once.

A benchmark asks about the same few hundred words over and over. So each word's cosines with the
candidates are computed once. Scoring a question then only takes adding three rows of cosines.
The candidates are taken in batches, to bound the memory.
"""

from itertools import pairwise

import numpy as np

from w2v_cli.arrays import Floats, Ints
from w2v_cli.model.model import Model
from w2v_cli.model.queries import Method

_COSINES_PER_BATCH = 1 << 22


def solve(model: Model, questions: Ints, candidates: Ints, method: Method) -> Ints:
    """For each row (a, b, c), the candidate that is to c as b is to a, other than those three.

    Words are given as rows of the model, and `candidates` must be in ascending order. The answer
    is the best candidate of `w2v analogy b a c`, or −1 if there is none. A word with a zero vector
    is never an answer.
    """
    candidates = candidates[model.storage.inverse_norms[candidates] > 0]
    asked, positions = np.unique(questions, return_inverse=True)
    positions = positions.reshape(questions.shape)
    groups = _groups_by_pair(positions)
    units = model.unit(asked)
    answers, highest = np.full(len(questions), -1), np.full(len(questions), -np.inf, np.float32)
    size = max(1, _COSINES_PER_BATCH // max(len(asked), *map(len, groups)))
    for start in range(0, len(candidates), size):
        batch = candidates[start : start + size]
        plus, minus = _terms(model.unit(batch).products(units), method)
        _, rows, columns = np.intersect1d(asked, batch, assume_unique=True, return_indices=True)
        plus[rows, columns] = minus[rows, columns] = -np.inf  # no word answers its own question
        for group in groups:
            a, b, _ = positions[group[0]]
            scores = plus[positions[group, 2]]
            scores += plus[b] + minus[a]
            winners = scores.argmax(axis=1)
            best = scores[np.arange(len(group)), winners]
            better = best > highest[group]
            answers[group[better]], highest[group[better]] = batch[winners[better]], best[better]
    return answers


def _terms(cosines: Floats, method: Method) -> tuple[Floats, Floats]:
    """What a word gives each candidate's score when it is added, and when it is subtracted.

    `mul` (3CosMul) multiplies and divides cosines. Taking logarithms turns that into a sum too.
    """
    if method == "add":
        return cosines, -cosines
    shifted = (1 + np.maximum(cosines, -1)) / 2
    with np.errstate(divide="ignore"):
        return np.log(shifted), -np.log(shifted + 1e-6)


def _groups_by_pair(questions: Ints) -> list[Ints]:
    """The questions' indices, grouped by their a and b."""
    order = np.lexsort((questions[:, 1], questions[:, 0]))
    changes = np.flatnonzero(np.diff(questions[order, :2], axis=0).any(axis=1)) + 1
    return [order[start:stop] for start, stop in pairwise([0, *changes, len(order)])]
