"""Fitting n-gram vectors to finished word vectors.

Let V be the unit word vectors, and A the words × n-grams matrix in which each word's row has
length 1. Ridge regression gives the n-grams' vectors Z = (AᵀWA + I)⁻¹AᵀWV. The diagonal W trusts
rare words less. AZ is then what each word's spelling says that it means.
"""

import logging
from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np

from w2v_cli.arrays import Array, Floats, Matrix
from w2v_cli.errors import OptionError
from w2v_cli.model.model import Model
from w2v_cli.model.ngrams import Lengths, encoded, hash_ngrams
from w2v_cli.model.subwords import FittedSubwords
from w2v_cli.options import Option, Options
from w2v_cli.parallel import ordered_map

log = logging.getLogger(__name__)
FITTED_WORDS = 200_000
"""Only so many of the most frequent words teach the n-grams, which bounds time and memory."""
_STEPS = 8
_COLUMNS_AT_ONCE = 25
_DEFAULT_LENGTHS = Lengths(3, 6)


@dataclass(frozen=True, kw_only=True)
class SubwordOptions(Options):
    subwords: Annotated[
        bool, Option("Learn from character n-grams, so that unseen words get vectors too.")
    ] = False
    ngrams: Annotated[
        str | None, Option(f"Their lengths: {_DEFAULT_LENGTHS} unless given.", metavar="MIN..MAX")
    ] = None

    def __post_init__(self) -> None:
        is_one_length = isinstance(self.ngrams, int)
        object.__setattr__(self, "ngrams", str(self.ngrams) if is_one_length else self.ngrams)
        super().__post_init__()
        if self.ngrams is not None and not self.subwords:
            raise OptionError("--ngrams shapes subwords, so add --subwords.")
        _ = self.lengths  # wrong lengths are refused before any work

    @property
    def lengths(self) -> Lengths:
        return _DEFAULT_LENGTHS if self.ngrams is None else Lengths.parse(self.ngrams)


def with_subwords(model: Model, lengths: Lengths, threads: int) -> Model:
    """The model with n-gram vectors. Its words' own vectors stay as they are."""
    vectors = model.storage.whole("--subwords")
    rows = np.flatnonzero(model.storage.inverse_norms)[:FITTED_WORDS]
    hashes, spelling = _shared_ngrams([model.words[row] for row in rows], lengths)
    trust = (1 / (2 + 40 / model.vocabulary.estimated_counts()[rows])).astype(np.float32)
    scale, weighted = model.storage.inverse_norms[rows, None], (spelling.T * trust).tocsr()
    diagonal = 1 + spelling.power(2).T @ trust[:, None]

    def fit(first: int) -> Floats:
        units = (vectors[rows, first : first + _COLUMNS_AT_ONCE] * scale).astype(np.float32)
        return _solve(spelling, weighted, diagonal, weighted @ units).astype(np.float16)

    fitted = np.hstack(list(ordered_map(fit, range(0, model.dim, _COLUMNS_AT_ONCE), threads)))
    log.info(f"Fitted {len(hashes):,} n-grams of {lengths} characters.")
    return replace(model, subwords=FittedSubwords(lengths, fitted, hashes))


def _shared_ngrams(words: list[str], lengths: Lengths) -> tuple[Array, Matrix]:
    """The hashes of the n-grams that two or more words have, and the matrix A over them."""
    from scipy.sparse import csr_array

    owners, hashes = hash_ngrams(encoded(words), lengths, np.uint64)
    distinct, columns = np.unique(hashes, return_inverse=True)
    ones = np.ones(len(columns), np.float32)
    spelling = csr_array((ones, (owners, columns.astype(np.int32))), (len(words), len(distinct)))
    shared = np.flatnonzero(np.bincount(spelling.indices, minlength=len(distinct)) > 1)
    spelling = spelling[:, shared]
    spelling.data /= np.sqrt(spelling.power(2).sum(axis=1)).repeat(np.diff(spelling.indptr))
    return distinct[shared], spelling


def _solve(spelling: Matrix, weighted: Matrix, diagonal: Floats, residual: Floats) -> Floats:
    """Z, given A, AᵀW, the diagonal of AᵀWA + I, and AᵀWV, by preconditioned conjugate gradients.

    SciPy's solver takes one column at a time, and would read A once for each.
    """

    def dots(first: Floats, second: Floats) -> Floats:
        products: Floats = np.einsum("ij,ij->j", first, second)
        return np.maximum(products, np.float32(1e-30))  # a solved column would divide 0 by 0

    solution, direction = np.zeros_like(residual), residual / diagonal
    size = dots(residual, direction)
    for _ in range(_STEPS):
        image = weighted @ (spelling @ direction)
        image += direction
        step = size / dots(direction, image)
        solution += step * direction
        residual -= step * image
        steepest, last_size = np.divide(residual, diagonal, out=image), size
        size = dots(residual, steepest)
        direction *= size / last_size
        direction += steepest
    return solution
