"""From the teacher's answers and the corpus's own vectors to the finished model.

1. A word starts as the teacher's answer to it alone, shortened if the word is frequent.
2. One linear map for all the words, and then a small change to each, turn the sum of each
   passage's words toward the teacher's answer to that passage.
3. The corpus's own vector is joined on, and PCA brings the two down to the dimension asked for.

A vector's length is then its word's weight in a text.
"""

from dataclasses import replace

import numpy as np

from w2v_cli.base.arrays import Floats, Ints, Matrix
from w2v_cli.base.threads import ordered_map, single_threaded
from w2v_cli.model.matrices import unit_rows
from w2v_cli.model.model import Model
from w2v_cli.model.ngrams import Lengths
from w2v_cli.model.storage import Dense
from w2v_cli.statistics.ridge import COLUMNS_AT_ONCE, Ridge
from w2v_cli.training.subwords import by_ngrams, fit_ngrams
from w2v_cli.training.teacher.questions import Questions
from w2v_cli.training.weights import in_parts

_SIF_CONSTANT = 2e-4
"""A word with this share of the corpus starts at half the length of a rare one."""
_RIDGE_PENALTY = 16
"""On each word's change, in passages: its start counts as much as so many of them."""
_RIDGE_PENALTY_WITH_LINES = 5
"""Where the teacher has read the whole corpus."""
_OWN_SHARES = {2_000_000: 0.5, 15_000_000: 0.65}
"""By the corpus's size: the length of its own vector, beside the teacher's."""
_HALF_SHARE_COUNT = 5
"""A word that was seen so often gets half of that share."""


def taught(own: Model, questions: Questions, answers: Floats, dim: int, threads: int) -> Model:
    counts, own_units = own.vocabulary.counts, unit_rows(own.storage.matrix)
    with single_threaded():
        vectors = np.zeros((len(counts), answers.shape[1]), np.float32)
        vectors[: questions.words] = _centred(answers[: questions.words])
        _guess_the_unasked(vectors, questions.words, own, own_units, threads)
        weights = usual_weights(counts)
        vectors *= weights[:, None]
        targets = unit_rows(_centred(answers[questions.words :]))
        penalty = _RIDGE_PENALTY_WITH_LINES if questions.has_lines else _RIDGE_PENALTY
        fit_sums(vectors, _bags(questions.passages, len(counts)), targets, penalty, threads)
        lengths = np.linalg.norm(vectors, axis=1)
        share = np.interp(counts.sum(), list(_OWN_SHARES), list(_OWN_SHARES.values()))
        shares = share * counts / (counts + _HALF_SHARE_COUNT)
        own_units *= (shares * np.where(lengths > 0, lengths, weights))[:, None]
        joined = _reduced(vectors, own_units, counts, dim)
    return replace(own, storage=Dense(joined), contexts=None)


def usual_weights(counts: Ints) -> Floats:
    """Smooth inverse frequency (Arora et al. 2017), which spares a word of average frequency."""
    half = max(_SIF_CONSTANT, 1 / len(counts))
    weights: Floats = (half / (half + counts / counts.sum())).astype(np.float32)
    return weights


def _centred(answers: Floats) -> Floats:
    """A zero answer says nothing, and stays zero."""
    vectors, is_answered = answers.astype(np.float32), answers.any(axis=1, keepdims=True)
    mean = vectors.sum(axis=0, dtype=np.float64) / max(1, is_answered.sum())
    np.subtract(vectors, mean.astype(np.float32), out=vectors, where=is_answered)
    return vectors


def _guess_the_unasked(
    vectors: Floats, asked: int, own: Model, own_units: Floats, threads: int
) -> None:
    """In place: what the teacher would say of the rarer words, by their spelling and their use."""
    if asked == len(vectors):
        return
    known = unit_rows(vectors[:asked])
    ngrams = fit_ngrams(own.vocabulary, Dense(known), Lengths(3, 6), threads)
    from_own = _least_squares(own_units[:asked], known)
    typical = np.median(np.linalg.norm(vectors[:asked], axis=1))
    for rows in in_parts(np.arange(asked, len(vectors)), vectors.shape[1]):
        spelling = by_ngrams(ngrams, own.words[rows[0] : rows[-1] + 1])
        # Neither is scaled, since a regression that explains little gives a short vector.
        vectors[rows] = typical * unit_rows(spelling + own_units[rows] @ from_own)


def _bags(passages: list[Ints], words: int) -> Matrix:
    """passages × words: how often each has each."""
    from scipy.sparse import csr_array

    ids = np.concatenate([np.empty(0, np.int32), *passages])
    bounds = np.cumsum([0, *map(len, passages)], dtype=np.int32)
    bags = csr_array((np.ones(len(ids), np.float32), ids, bounds), (len(passages), words))
    bags.sum_duplicates()
    return bags


def fit_sums(vectors: Floats, bags: Matrix, targets: Floats, penalty: float, threads: int) -> None:
    """Move the vectors, in place, so that each row of `bags @ vectors` points to its target."""
    is_answered = targets.any(axis=1)
    bags, targets = bags[is_answered], targets[is_answered]
    if not len(targets):
        return

    def errors(sums: Floats) -> Floats:
        wanted: Floats = targets * np.linalg.norm(sums, axis=1, keepdims=True)
        return np.subtract(wanted, sums, out=wanted)

    sums = bags @ vectors
    change = _least_squares(sums, errors(sums))
    for rows in in_parts(np.arange(len(vectors)), vectors.shape[1]):
        vectors[rows] += vectors[rows] @ change
    left, heard = errors(bags @ vectors), np.unique(bags.indices)
    ridge = Ridge(bags[:, heard], np.full(len(targets), 1 / penalty, np.float32))

    def move(first: int) -> None:
        columns = slice(first, first + COLUMNS_AT_ONCE)
        vectors[heard, columns] += ridge.solve(np.ascontiguousarray(left[:, columns]))

    list(ordered_map(move, range(0, vectors.shape[1], COLUMNS_AT_ONCE), threads))


def _least_squares(inputs: Floats, targets: Floats) -> Floats:
    """Ridge regression, whose penalty is higher where the rows are few for the columns."""
    gram = (inputs.T @ inputs).astype(np.float64)
    penalty = np.trace(gram) / len(inputs) + 1e-12
    solution = np.linalg.solve(gram + penalty * np.eye(len(gram)), inputs.T @ targets)
    return solution.astype(np.float32)


def _reduced(first: Floats, second: Floats, counts: Ints, dim: int) -> Floats:
    """The two side by side, along the main axes of their directions. Frequent words count more."""
    width = first.shape[1] + second.shape[1]
    parts, moments = list(in_parts(np.arange(len(first)), width)), np.zeros((width, width))
    for rows in parts:
        units = unit_rows(np.hstack([first[rows], second[rows]]))
        units *= counts[rows, None] ** 0.25
        moments += units.T @ units
    axes = np.linalg.eigh(moments)[1][:, ::-1][:, :dim].astype(np.float32)
    reduced = np.empty((len(first), dim), np.float32)
    for rows in parts:
        reduced[rows] = np.hstack([first[rows], second[rows]]) @ axes
    return reduced
