"""A document's vector: the mean of its words' weighted vectors, whitened before or after."""

from itertools import chain
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from w2v_cli.base.arrays import Floats, Ints
from w2v_cli.base.errors import DataError
from w2v_cli.base.messages import flag, log
from w2v_cli.base.threads import single_threaded
from w2v_cli.embedding.texts import Texts, rows_of, rules_of
from w2v_cli.model.model import Model, Term
from w2v_cli.model.parts import Embedding, Whitening
from w2v_cli.model.storage import Dense, Storage
from w2v_cli.reading.text.options import TextOptions
from w2v_cli.reading.text.tokens import TextRules

Weighting: TypeAlias = Literal["sif", "mean", "tfidf"]
_SIF = 1e-3
"""A word with this share of the corpus has half the weight of a rare one (Arora et al. 2017)."""
UNKNOWN = -1
_ROWS_AT_ONCE = 4096
_FEW, _SHORT = 8, 5000
_ROUNDING_ERROR = 1e-10
"""A variance below this share of the mean squared length is what float32 leaves of a true 0."""


class KnownWords(NamedTuple):
    """The words of a model that some texts use."""

    rows: Ints
    vectors: Floats
    places: Ints
    """For each of the texts' ids, its place among these or `UNKNOWN`.

    Two more entries at the end serve the markers, whose ids are −1 and −2.
    """

    @classmethod
    def of(cls, model: Model, texts: Texts) -> "KnownWords":
        model.require_dense("Embedding documents")
        model = model.with_guesses(map(Term, texts.terms), quietly=True)
        found = [*rows_of(model, texts.terms), None, None]
        of_term = np.array([UNKNOWN if row is None else row for row in found])
        of_term[np.isin(of_term, model.storage.zero_rows)] = UNKNOWN
        rows, places = np.unique(of_term, return_inverse=True)  # `UNKNOWN` comes first
        return cls(rows[1:], model.take(rows[1:]), (places - 1).astype(np.int32))

    def within(self, ids: Ints, bounds: Ints) -> tuple[Ints, Ints]:
        """The places of a block's known words, and the documents' bounds among those."""
        places = self.places[ids]
        known = np.flatnonzero(places != UNKNOWN)
        return places[known], np.searchsorted(known, bounds).astype(np.int32)


def vectors_of(texts: Texts, model: Model, embedding: Embedding) -> Floats:
    """float32, documents × dim. A document with no known word gets zeros."""
    return _vectors(KnownWords.of(model, texts), texts, embedding)


def fit_embedding(
    model: Model, texts: Texts, weighting: Weighting, whiten: bool
) -> tuple[Embedding, Floats]:
    """The embedding and the texts' vectors. Only `tfidf` and `whiten` learn from the texts."""
    words = KnownWords.of(model, texts)
    if weighting == "sif":
        embedding = _usual(model)
    elif weighting == "tfidf":
        embedding = Embedding(_idf(words, texts, len(model.words)))
        if model.lengths_are_weights:
            embedding.weights[:-1] *= model.storage.inverse_norms
    else:
        embedding = Embedding(np.ones(len(model.words) + 1, np.float32))
    if not whiten:
        return embedding, _vectors(words, texts, embedding)
    vectors = _vectors(words, texts, Embedding(embedding.weights))
    if (whitening := fit_whitening(Dense(vectors))) is None:
        raise DataError(f"{flag.whiten} needs at least two different texts with known words.")
    if are_few(known := int(vectors.any(axis=1).sum()), model.dim):
        log.warning(
            f"{known:,} texts are few for {model.dim} dimensions, so {flag.whiten} is damped."
        )
    apply_whitening(whitening, vectors)
    return Embedding(embedding.weights, of_texts=whitening), vectors


def usual_table(model: Model) -> Floats:
    """words × dim. By default, a text's vector is the plain mean of its words' rows here."""
    vectors = model.storage.whole("Embedding documents")
    return _weighted(np.arange(len(vectors)), vectors, _usual(model))


def vector_of(terms: list[str], model: Model, embedding: Embedding | None = None) -> Floats:
    """`vectors_of` one short text's terms, with none of the set-up that pays for many."""
    model.require_dense("Embedding documents")
    embedding = embedding or _usual(model)
    model = model.with_guesses(map(Term, terms), quietly=True)
    rows = [row for row in rows_of(model, terms) if row is not None]
    if len(model.storage.zero_rows):
        rows = [*filter(model.has_vector, rows)]
    weights = embedding.weights.take(places := np.array(rows, np.intp), mode="clip") / (
        len(rows) or 1
    )
    vector: Floats = weights @ model.take(places)
    if whitening := embedding.of_words:
        vector = (vector - weights.sum() * whitening.mean) @ whitening.matrix
    if embedding.of_texts:
        apply_whitening(embedding.of_texts, vector[None])
    return vector


def few_vectors(
    texts: object, model: Model, text: TextOptions, embedding: Embedding | None = None
) -> Floats | None:
    """For a list of a few short strings, which is what a server has. None for anything else."""
    if type(texts) is not list or not 0 < len(texts) <= _FEW or text.given:
        return None
    # Another tool's vectors leave it open how a script without spaces is cut.
    if not all(
        type(t) is str and len(t) < _SHORT and (t.isascii() or not model.foreign) for t in texts
    ):
        return None
    rules = model.derived(_usual_rules)
    terms = ([*chain(*map(rules.terms, each.split("\n")))] for each in texts)
    return np.array([vector_of(each, model, embedding) for each in terms])


def _usual_rules(model: Model) -> TextRules:
    return rules_of(model, TextOptions())


def _usual(model: Model) -> Embedding:
    if model.lengths_are_weights:
        return Embedding(np.ones(len(model.words) + 1, np.float32))
    return model.derived(_sif)


def _weighted(rows: Ints, vectors: Floats, embedding: Embedding) -> Floats:
    weights = embedding.weights[np.minimum(rows, len(embedding.weights) - 1)]
    table = vectors.copy()
    if embedding.of_words:
        apply_whitening(embedding.of_words, table)
    table *= weights[:, None]
    return table


def _vectors(words: KnownWords, texts: Texts, embedding: Embedding) -> Floats:
    vectors = _means(words._replace(vectors=_weighted(words.rows, words.vectors, embedding)), texts)
    if embedding.of_texts:
        apply_whitening(embedding.of_texts, vectors)
    return vectors


def _sif(model: Model) -> Embedding:
    """Frequent words weigh less, and count for more in the whitening (Yokoi et al. 2024)."""
    counts = model.vocabulary.estimated_counts()
    return Embedding(sif_weights(np.append(counts, 0)), fit_whitening(model.storage, counts))


def sif_weights(counts: Ints) -> Floats:
    weights: Floats = (_SIF / (_SIF + counts / counts.sum())).astype(np.float32)
    return weights


def _idf(words: KnownWords, texts: Texts, vocabulary: int) -> Floats:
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


def _means(words: KnownWords, texts: Texts) -> Floats:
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


def are_few(vectors: int, dim: int) -> bool:
    """Whitened exactly, as few vectors as dimensions would all be equally far apart."""
    return vectors < 2 * dim


@single_threaded()
def fit_whitening(vectors: Storage, counts: Ints | None = None) -> Whitening | None:
    """For the non-zero vectors, each taken `counts` times. None if they do not vary.

    The matrix is the covariance to the power −½, which unlike PCA's has no arbitrary signs.
    """
    rows = np.flatnonzero(vectors.inverse_norms)
    if len(rows) < 2:
        return None
    shares = np.ones(len(rows)) if counts is None else counts[rows].astype(np.float64)
    shares /= shares.sum()

    dim = vectors.matrix.shape[1]
    mean, squares = np.zeros(dim), np.zeros((dim, dim))
    for start in range(0, len(rows), _ROWS_AT_ONCE):
        some = slice(start, start + _ROWS_AT_ONCE)
        block, share = vectors.take(rows[some]).astype(np.float64), shares[some]
        mean += share @ block
        block *= np.sqrt(share)[:, None]
        squares += block.T @ block
    variances, axes = np.linalg.eigh(squares - np.outer(mean, mean))
    varies = variances > _ROUNDING_ERROR * np.trace(squares)
    if not varies.any():
        return None
    if are_few(len(rows), dim):
        variances = np.maximum(variances, 0) + variances[varies].mean()
    else:
        variances, axes = variances[varies], axes[:, varies]
    matrix = (axes / np.sqrt(variances)) @ axes.T
    return Whitening(mean.astype(np.float32), matrix.astype(np.float32))


@single_threaded()
def apply_whitening(whitening: Whitening, vectors: Floats) -> None:
    """In place. A zero vector stands for no known word, and so stays zero."""
    for start in range(0, len(vectors), _ROWS_AT_ONCE):
        some = vectors[start : start + _ROWS_AT_ONCE]
        some[:] = (some - whitening.mean * some.any(axis=1, keepdims=True)) @ whitening.matrix
