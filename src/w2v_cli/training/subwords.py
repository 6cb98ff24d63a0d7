"""Fitting n-gram vectors to finished word vectors.

Let V be the unit word vectors, and A the words × n-grams matrix in which each word's row has
length 1. Ridge regression gives the n-grams' vectors Z = (AᵀWA + I)⁻¹AᵀWV. The diagonal W trusts
rare words less. AZ is then what each word's spelling says that it means.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated

import numpy as np

from w2v_cli.base.arrays import Array, Floats, Matrix
from w2v_cli.base.errors import OptionError
from w2v_cli.base.messages import flag, log
from w2v_cli.base.options import Option, Options
from w2v_cli.base.threads import ordered_map
from w2v_cli.model.model import Model
from w2v_cli.model.ngrams import Lengths, encoded, hash_ngrams
from w2v_cli.model.storage import Storage
from w2v_cli.model.subwords import FittedSubwords, Subwords
from w2v_cli.reading.corpus.vocabulary import Vocabulary
from w2v_cli.statistics.ridge import COLUMNS_AT_ONCE, Ridge

FITTED_WORDS = 200_000
"""Only so many of the most frequent words teach the n-grams, which bounds time and memory."""
_DEFAULT_LENGTHS = Lengths(3, 6)


class SubwordOptions(Options):
    subwords: Annotated[
        bool, Option("Learn from character n-grams, so that unseen words get vectors too.")
    ] = False
    ngrams: Annotated[
        str | None,
        Option(
            f"The lengths of --subwords: {_DEFAULT_LENGTHS} unless given.",
            metavar="MIN..MAX",
            expert=True,
        ),
    ] = None

    def __post_init__(self) -> None:
        is_one_length = isinstance(self.ngrams, int)
        object.__setattr__(self, "ngrams", str(self.ngrams) if is_one_length else self.ngrams)
        super().__post_init__()
        if self.ngrams is not None and not self.subwords:
            raise OptionError(f"{flag.ngrams} shapes subwords, so add {flag.subwords}.")
        _ = self.lengths  # wrong lengths are refused before any work

    @property
    def lengths(self) -> Lengths:
        return _DEFAULT_LENGTHS if self.ngrams is None else Lengths.parse(self.ngrams)


def with_subwords(model: Model, lengths: Lengths, threads: int) -> Model:
    """The model with n-gram vectors. Its words' own vectors stay as they are."""
    subwords = fit_ngrams(model.vocabulary, model.storage, lengths, threads)
    log.info(f"Fitted {len(subwords.hashes):,} n-grams of {lengths} characters.")
    return replace(model, subwords=subwords)


def fit_ngrams(
    vocabulary: Vocabulary, storage: Storage, lengths: Lengths, threads: int
) -> FittedSubwords:
    """`storage` may hold only the vocabulary's first words."""
    vectors = storage.whole(flag.subwords)
    rows = np.flatnonzero(storage.inverse_norms)[:FITTED_WORDS]
    hashes, spelling = _shared_ngrams([vocabulary.words[row] for row in rows], lengths)
    trust = (1 / (2 + 40 / vocabulary.estimated_counts()[rows])).astype(np.float32)
    scale, ridge = storage.inverse_norms[rows, None], Ridge(spelling, trust)

    def fit(first: int) -> Floats:
        units = (vectors[rows, first : first + COLUMNS_AT_ONCE] * scale).astype(np.float32)
        return ridge.solve(units).astype(np.float16)

    firsts = range(0, vectors.shape[1], COLUMNS_AT_ONCE)
    return FittedSubwords(lengths, np.hstack(list(ordered_map(fit, firsts, threads))), hashes)


def by_ngrams(subwords: Subwords, words: Sequence[str]) -> Floats:
    """AZ for these words."""
    from scipy.sparse import csr_array

    owners, rows = subwords.rows_of(words)
    used, columns = np.unique(rows, return_inverse=True)
    weights = np.bincount(owners)[owners].astype(np.float32) ** -0.5
    spelling = csr_array((weights, (owners, columns)), (len(words), len(used)))
    fits: Floats = spelling @ subwords.vectors[used].astype(np.float32)
    return fits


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
