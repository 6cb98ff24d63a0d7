"""Sparse counts of words in documents, and of words near words."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from w2v_cli.base.arrays import Floats, Ints, Matrix
from w2v_cli.model.columns import NO_COLUMNS, TEXT, Columns, columns_to_read
from w2v_cli.model.model import Model
from w2v_cli.model.parts import Facts
from w2v_cli.model.revision import how_read
from w2v_cli.model.storage import Sparse
from w2v_cli.reading.corpus.reading import Corpus, Inputs, read_corpus
from w2v_cli.reading.corpus.scripts import RulesFrom
from w2v_cli.reading.corpus.tallies import document_sums, owners, window_sums
from w2v_cli.reading.corpus.vocabulary import Vocabulary
from w2v_cli.reading.text.choosing import rules_for
from w2v_cli.reading.text.options import DIVIDING, TextOptions
from w2v_cli.reading.text.tokens import TextRules

_CELLS_PER_FORMULA = 1 << 18
_ROUNDING_ERROR = 1e-12


@dataclass(frozen=True, eq=False, kw_only=True)
class Counts:
    vocabulary: Vocabulary
    rules: TextRules
    matrix: Matrix
    """Integers, words × columns, CSR with sorted rows."""
    columns: list[str]
    """The documents' names, or the context words."""
    options: Mapping[str, Any]
    """Those that shaped the counts, as a model keeps them."""
    tokens: int | None = None
    digest: str | None = None
    table_order: Sequence[int] | None = None
    """The rows as the user's table had them, if the counts came from one."""
    kept: Columns = NO_COLUMNS
    reading: Mapping[str, Any] | None = None
    fresh: Ints | None = None
    """After an update, the documents that it brought."""

    def model(self, kind: str, weights: Matrix, options: Mapping[str, Any]) -> Model:
        """The model of these counts, once they have been turned into `weights`."""
        facts = Facts(
            kind=kind, options={**self.options, **options}, tokens=self.tokens, digest=self.digest
        )
        facts = replace(facts, reading=self.reading)
        return Model(
            vocabulary=self.vocabulary,
            storage=Sparse(weights),
            facts=facts,
            rules=self.rules,
            columns=self.kept,
        )


def count_in_documents(
    inputs: Inputs, options: TextOptions, keep: Sequence[str], rules_from: RulesFrom = rules_for
) -> Counts:
    """The term-document matrix."""
    chosen = {
        name: value for name in DIVIDING if (value := getattr(options, name)) not in ("auto", None)
    }
    with read_corpus(
        inputs,
        options,
        rules_from=rules_from,
        by_document=True,
        columns=columns_to_read(keep),
        with_texts=TEXT in keep,
    ) as corpus:
        counts = _counts_of(corpus, options, document_sums(corpus), corpus.document_names, **chosen)
    reading = how_read(options, corpus.document_names, corpus.are_numbered)
    return replace(counts, kept=Columns.of(corpus, keep), reading=reading)


def count_in_windows(corpus: Corpus, options: TextOptions, window: int) -> Counts:
    """How often each word has each other word within `window` places, on either side."""
    (upper,) = window_sums(corpus, window)
    matrix = upper + upper.T.tocsr()
    return _counts_of(
        corpus, options, matrix, corpus.vocabulary.words, window=window, context=options.context
    )


def _counts_of(
    corpus: Corpus, options: TextOptions, matrix: Matrix, columns: list[str], **more: object
) -> Counts:
    return Counts(
        vocabulary=corpus.vocabulary,
        rules=corpus.rules,
        matrix=matrix,
        columns=columns,
        options={"min_count": corpus.min_count, "max_vocab": options.max_vocab, **more},
        tokens=corpus.tokens_read,
        digest=corpus.digest,
    )


def reweigh(matrix: Matrix, formula: Callable[[Floats, Ints, Ints], Floats]) -> Matrix:
    """float32 CSR of `formula(counts, rows, columns)` for the cells seen, less those not above 0.

    The formula gets a stretch of cells at a time, so its float64 temporaries stay small.
    """
    from scipy.sparse import csr_array

    weights = np.empty(matrix.nnz, np.float32)
    for start in range(0, matrix.nnz, _CELLS_PER_FORMULA):
        stop = min(start + _CELLS_PER_FORMULA, matrix.nnz)
        rows = owners(matrix.indptr[1:], start, stop)
        values = formula(matrix.data[start:stop].astype(float), rows, matrix.indices[start:stop])
        weights[start:stop] = np.where(values > _ROUNDING_ERROR, values, 0)
    result = csr_array((weights, matrix.indices.copy(), matrix.indptr.copy()), shape=matrix.shape)
    result.eliminate_zeros()
    return result
