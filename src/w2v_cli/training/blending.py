"""What `train --subwords` does to the words' own vectors: they learn from their spelling."""

from dataclasses import replace

import numpy as np

from w2v_cli.base.arrays import Floats, Ints
from w2v_cli.base.threads import ordered_map, single_threaded
from w2v_cli.model.matrices import unit_rows
from w2v_cli.model.model import Model
from w2v_cli.model.ngrams import Lengths
from w2v_cli.model.storage import Dense
from w2v_cli.training.subwords import by_ngrams, with_subwords

_WORDS_AT_ONCE = 20_000
_FREQUENT_WORDS = 30_000
"""The shape of the space, and how well spelling usually predicts a word, are judged from these."""
_CONTEXT_SHARE = 0.5
_MOST_SHARE = 0.85


def blended(model: Model, lengths: Lengths, threads: int) -> Model:
    """The model with n-grams, and with each word turned toward what its spelling says.

    The result has unit vectors. The input vectors as trained are kept among its contexts.
    """
    assert model.contexts
    inputs, vectors = model.storage.matrix, _evened(model.storage.matrix, model.contexts.vectors)
    model = with_subwords(replace(model, storage=Dense(vectors)), lengths, threads)
    assert model.subwords and model.contexts
    subwords = model.subwords

    def by_spelling(rows: slice) -> tuple[Floats, Floats]:
        """The fit AZ of these words, and how far it agrees with their vectors."""
        fits = by_ngrams(subwords, model.words[rows])
        return fits, np.einsum("ij,ij->i", fits, vectors[rows]).clip(0)

    usual = max(1e-6, float(np.median(by_spelling(slice(_FREQUENT_WORDS))[1])))
    shares = spelling_shares(model.vocabulary.counts)

    def blend(first: int) -> None:
        rows = slice(first, first + _WORDS_AT_ONCE)
        fits, agreement = by_spelling(rows)
        # Spelling predicts a name badly and an inflected form well, so the name moves less.
        share = np.minimum(_MOST_SHARE, shares[rows] * agreement / usual)[:, None]
        vectors[rows] = unit_rows((1 - share) * vectors[rows] + share * unit_rows(fits))

    list(ordered_map(blend, range(0, len(vectors), _WORDS_AT_ONCE), threads))
    inputs = inputs if model.contexts.inputs is None else model.contexts.inputs
    return replace(model, storage=Dense(vectors), contexts=model.contexts._replace(inputs=inputs))


def spelling_shares(counts: Ints) -> Floats:
    """How far each word moves toward its spelling: more if it is rare, or the corpus small."""
    smallness = np.clip(np.log10(1e7 / counts.sum()), 0, 1)  # 0 at ten million tokens, 1 at one
    least, halfway = 0.24 + 0.26 * smallness, 20 + 80 * smallness
    shares: Floats = least + (1 - least) * halfway / (halfway + counts)
    return shares.astype(np.float32)


def _evened(inputs: Floats, outputs: Floats) -> Floats:
    """Unit vectors that hold some of each output vector, in a space that is half whitened.

    Both steps average out noise, which pays for what the blend with spelling costs in meaning.
    An untrained word keeps its zero vector.
    """
    vectors, output_mean = np.empty(inputs.shape, np.float32), outputs.mean(axis=0)
    batches = [slice(at, at + _WORDS_AT_ONCE) for at in range(0, len(inputs), _WORDS_AT_ONCE)]
    for rows in batches:
        contexts = unit_rows(outputs[rows] - output_mean) * inputs[rows].any(axis=1, keepdims=True)
        vectors[rows] = unit_rows(unit_rows(inputs[rows]) + _CONTEXT_SHARE * contexts)
    with single_threaded():
        frequent = vectors[:_FREQUENT_WORDS].astype(np.float64)
        variances, axes = np.linalg.eigh(frequent.T @ frequent)
        # The floor keeps a direction that no word uses from being blown up.
        scales = np.maximum(variances, variances.mean() / 10 + 1e-12) ** -0.25
        whitening = ((axes * scales) @ axes.T).astype(np.float32)
        for rows in batches:
            vectors[rows] = unit_rows(vectors[rows] @ whitening)
    return vectors
