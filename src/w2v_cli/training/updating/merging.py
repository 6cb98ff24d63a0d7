"""After an update's training: all the earlier words, each moved only as far as it was to."""

from dataclasses import replace

import numpy as np

from w2v_cli.base.arrays import Floats, Ints
from w2v_cli.base.messages import flag, log
from w2v_cli.model.matrices import row_products, unit_rows
from w2v_cli.model.model import Model
from w2v_cli.model.storage import Dense
from w2v_cli.reading.corpus.reading import Corpus
from w2v_cli.reading.corpus.vocabulary import Vocabulary
from w2v_cli.reading.text.tokens import TextRules
from w2v_cli.training.teacher.fit import usual_weights
from w2v_cli.training.updating.earlier import Earlier
from w2v_cli.training.weights import in_parts


def merge(
    earlier: Earlier, corpus: Corpus, v: Floats, u: Floats
) -> tuple[Vocabulary, Ints, Floats, Floats]:
    """All the words, ranked by their summed counts; their counts in this text; and v and u.

    Those that the text lacks are as before.
    """
    old, new = earlier.model.vocabulary, corpus.vocabulary
    if earlier.kept:
        _pull_back(earlier, new, corpus.rules, v, u)
    index = dict(old.index)
    places = np.array([index.setdefault(word, len(index)) for word in new.words])
    counts = np.pad(old.counts, (0, len(index) - len(old)))
    counts[places] += new.counts
    order = np.argsort(-counts, kind="stable")
    if earlier.kept:  # unknown counts stay so, and the ranks go on standing for them
        is_unknown = np.pad(old.counts == 0, (0, len(index) - len(old)))
        estimates = np.pad(old.estimated_counts(), (0, len(index) - len(old)))
        order = np.argsort(-np.where(is_unknown, counts + estimates, counts), kind="stable")
        counts[is_unknown] = 0
    ranks = np.argsort(order)
    all_v, all_u = np.empty((2, len(index), v.shape[1]), np.float32)
    for rows in in_parts(np.arange(len(old)), v.shape[1]):
        all_v[ranks[rows]], all_u[ranks[rows]] = earlier.as_trained(rows)
    all_v[ranks[places]], all_u[ranks[places]] = v, u
    words, own_counts = list(index), np.zeros_like(counts)
    own_counts[ranks[places]] = new.counts
    return Vocabulary([words[place] for place in order], counts[order]), own_counts, all_v, all_u


def _pull_back(earlier: Earlier, new: Vocabulary, rules: TextRules, v: Floats, u: Floats) -> None:
    """In place. Moving the new words along with the others makes them worse."""
    rows, old = earlier.rows_of(new, rules), earlier.model
    known = np.flatnonzero((rows >= 0) & (old.storage.inverse_norms[rows] > 0))
    counts = old.vocabulary.estimated_counts()[rows[known]]
    # Auto weighs a word's two vectors by the text that each was learned from.
    auto = counts / (counts + new.counts[known])
    shares = np.array(auto if earlier.kept == "auto" else earlier.kept, np.float32)[..., None]
    old_v, old_u = earlier.as_trained(rows[known])
    v[known] += shares * (old_v - v[known])
    if old.contexts:
        u[known] += shares * (old_u - u[known])


def restored(model: Model, earlier: Earlier) -> Model:
    """Words that were not to move get their very bytes back. Says how far the others moved."""
    old, vectors = earlier.model, model.storage.matrix
    rows = np.array([model.vocabulary.index[word] for word in old.words])
    assert model.own_counts is not None
    is_trained = model.own_counts[rows] > 0
    if old.lengths_are_weights:  # each word has its weight as its length again
        weights, inverse = usual_weights(model.vocabulary.counts), old.storage.inverse_norms
        weights[rows[inverse > 0]] = 1 / inverse[inverse > 0]
        vectors = unit_rows(vectors) * weights[:, None]
    if old.teacher:
        model = replace(model, contexts=None, teacher=old.teacher)
    cosines = np.ones(len(rows), np.float32)
    for part in in_parts(np.arange(len(rows)), old.dim):
        before, stays = old.take(part), ~is_trained[part] | (earlier.kept == 1)
        if earlier.kept and earlier.is_same_space:
            vectors[rows[part[stays]]] = before[stays]
        cosines[part] = row_products(unit_rows(before), unit_rows(vectors[rows[part]]))
    has_vector = old.storage.inverse_norms > 0
    _report(earlier, cosines, np.flatnonzero(is_trained & has_vector))
    others = cosines[~is_trained & has_vector]
    if earlier.kept and len(others) and others.mean() < 0.999:
        log.warning(
            f"The {len(others):,} old {old.noun}s that this text lacks moved too, to a mean "
            f"cosine of {others.mean():.3f}, since this run has another {flag.arch} or "
            f"{flag.subwords}."
        )
    return replace(model, storage=Dense(vectors))


def _report(earlier: Earlier, cosines: Floats, trained: Ints) -> None:
    noun, kept = earlier.model.noun, flag.keep_old(earlier.kept)
    if not len(trained):
        log.info(f"This text has none of the old {noun}s.")
        return
    furthest = trained[cosines[trained].argmin()]
    log.info(
        f"At {kept}, the {len(trained):,} old {noun}s in this text have a mean cosine of "
        f"{cosines[trained].mean():.3f} with their earlier vectors. The lowest is "
        f"{cosines[furthest]:.3f}, for {earlier.model.words[furthest][:40]!r}."
    )
