"""A document's vector: the mean of its words' weighted vectors, whitened before or after."""

import logging
from typing import Literal, NamedTuple, TypeAlias
from weakref import WeakKeyDictionary

import numpy as np

from w2v_cli.arrays import Floats, Ints
from w2v_cli.errors import DataError
from w2v_cli.model.model import Model
from w2v_cli.model.storage import Dense
from w2v_cli.model.texts import Texts, rows_of
from w2v_cli.model.whitening import Whitening, are_few, fit_whitening

log = logging.getLogger(__name__)
Weighting: TypeAlias = Literal["sif", "mean", "tfidf"]
_SIF = 1e-3
"""A word with this share of the corpus has half the weight of a rare one (Arora et al. 2017)."""
_UNKNOWN = -1


class Embedding(NamedTuple):
    """All that a text's vector depends on, beside the word model and the rules for reading."""

    weights: Floats
    """One for each word of the model, and a last one for any word that is guessed."""
    of_words: Whitening | None = None
    """Fitted on the model, and applied before the mean."""
    of_texts: Whitening | None = None
    """Fitted on some texts, and applied after it."""

    def of(self, model: Model, texts: Texts) -> Floats:
        """float32, documents × dim. A document with no known word gets zeros."""
        return self._of(_Words.of(model, texts), texts)

    def _of(self, words: "_Words", texts: Texts) -> Floats:
        weights = self.weights[np.minimum(words.rows, len(self.weights) - 1)]
        table = words.vectors.copy()
        if self.of_words:
            self.of_words.apply(table)
        table *= weights[:, None]
        vectors = _means(words._replace(vectors=table), texts)
        if self.of_texts:
            self.of_texts.apply(vectors)
        return vectors


class _Words(NamedTuple):
    """The words of a model that some texts use."""

    rows: Ints
    vectors: Floats
    places: Ints
    """For each of the texts' ids, its place among these or `_UNKNOWN`. Markers index the end."""

    @classmethod
    def of(cls, model: Model, texts: Texts) -> "_Words":
        if not model.storage.has_short_rows:
            model.storage.whole("Embedding documents")  # which refuses, and says what to do
        model = model.with_guesses(texts.terms, quietly=True)
        found = [*rows_of(model, texts.terms), None, None]
        of_term = np.array([_UNKNOWN if row is None else row for row in found])
        of_term[np.isin(of_term, model.storage.zero_rows)] = _UNKNOWN
        rows, places = np.unique(of_term, return_inverse=True)  # `_UNKNOWN` comes first
        return cls(rows[1:], model.take(rows[1:]).array(), (places - 1).astype(np.int32))

    def within(self, ids: Ints, bounds: Ints) -> tuple[Ints, Ints]:
        """The places of a block's known words, and the documents' bounds among those."""
        places = self.places[ids]
        known = np.flatnonzero(places != _UNKNOWN)
        return places[known], np.searchsorted(known, bounds).astype(np.int32)


_SIF_OF: WeakKeyDictionary[Model, Embedding] = WeakKeyDictionary()
"""Kept, so that a program which embeds one text at a time reads the whole model only once."""


def fit_embedding(
    model: Model, texts: Texts, weighting: Weighting, whiten: bool
) -> tuple[Embedding, Floats]:
    """The embedding and the texts' vectors. Only `tfidf` and `whiten` learn from the texts."""
    words = _Words.of(model, texts)
    if weighting == "sif":
        embedding = _SIF_OF.get(model) or _SIF_OF.setdefault(model, _sif(model))
    elif weighting == "tfidf":
        embedding = Embedding(_idf(words, texts, len(model.words)))
    else:
        embedding = Embedding(np.ones(len(model.words) + 1, np.float32))
    if not whiten:
        return embedding, embedding._of(words, texts)
    vectors = Embedding(embedding.weights)._of(words, texts)
    if (whitening := fit_whitening(Dense(vectors))) is None:
        raise DataError("--whiten needs at least two different texts with known words.")
    if are_few(known := int(vectors.any(axis=1).sum()), model.dim):
        log.warning(f"{known:,} texts are few for {model.dim} dimensions, so --whiten is damped.")
    whitening.apply(vectors)
    return Embedding(embedding.weights, of_texts=whitening), vectors


def _sif(model: Model) -> Embedding:
    """Frequent words weigh less, and count for more in the whitening (Yokoi et al. 2024)."""
    counts = model.vocabulary.estimated_counts()
    weights = _SIF / (_SIF + np.append(counts, 0) / counts.sum())
    return Embedding(weights.astype(np.float32), fit_whitening(model.storage, counts))


def _idf(words: _Words, texts: Texts, vocabulary: int) -> Floats:
    """1 + ln((1 + N) / (1 + df)), which is above 0 and finite for any word."""
    width = len(words.rows)
    in_documents, last_seen_in = np.zeros(width, np.int64), np.full(width, -1)
    for documents, ids, bounds in texts.blocks():
        places, bounds = words.within(ids, bounds)
        owners = np.repeat(np.arange(documents.start, documents.stop), np.diff(bounds))
        owners, places = np.divmod(np.unique(owners * width + places), max(width, 1))
        in_documents += np.bincount(places[owners != last_seen_in[places]], minlength=width)
        np.maximum.at(last_seen_in, places, owners)
    frequencies, own = np.zeros(vocabulary + 1), words.rows < vocabulary
    frequencies[words.rows[own]] = in_documents[own]
    idf: Floats = 1 + np.log((1 + len(texts.ends)) / (1 + frequencies))
    return idf.astype(np.float32)


def _means(words: _Words, texts: Texts) -> Floats:
    from scipy.sparse import csr_array

    sums = np.zeros((len(texts.ends), words.vectors.shape[1]), np.float32)
    lengths = np.zeros(len(sums), np.int64)
    for documents, ids, bounds in texts.blocks() if len(words.rows) else ():
        places, bounds = words.within(ids, bounds)
        ones, shape = np.ones(len(places), np.float32), (len(bounds) - 1, len(words.rows))
        sums[documents] += csr_array((ones, places, bounds), shape) @ words.vectors
        lengths[documents] += np.diff(bounds)
    sums /= lengths.clip(1).astype(np.float32)[:, None]
    return sums
