"""What comes after a history of items. Each predicts the next, and older ones count less."""

from collections.abc import Iterator, Sequence

import numpy as np

from w2v_cli.base.arrays import Floats, Ints, Matrix
from w2v_cli.model.matrices import products
from w2v_cli.model.model import Model
from w2v_cli.model.neighbours import Query, log_shares, softmax
from w2v_cli.model.ranking import batches, best

_LONGEST, _FAINTEST = 200, 0.005
"""Items further back than this, or that count less than this, are not asked."""
_USUAL_FADE = 0.5
_ROWS_AT_ONCE = 1 << 15


def predicts(model: Model) -> bool:
    return model.contexts is not None and model.contexts.trained.predicts


def fade_of(model: Model) -> float:
    """The one that training chose from the log, if it did."""
    chosen = model.contexts.trained.fade if model.contexts else None
    return _USUAL_FADE if chosen is None else chosen


def recommendations(
    model: Model,
    histories: Sequence[Ints],
    top: int | None,
    fade: float,
    allowed: Ints | None = None,
    repeats: bool = False,
) -> Iterator[list[tuple[int, float]]]:
    """For each history of rows, oldest first, the best rows and their scores.

    An empty history gets the most popular items, with their shares of all events.
    """
    barred = np.full(len(model.words), allowed is not None)
    if allowed is not None:
        barred[allowed] = False
    barred[model.storage.zero_rows] = True
    counts = model.vocabulary.estimated_counts()
    for batch in batches(histories, len(model.words)):
        for history, scores in zip(batch, _scores(model, batch, fade), strict=True):
            scores = scores if len(history) else counts / counts.sum()
            scores[barred] = -np.inf
            if not repeats:
                scores[history] = -np.inf
            order = best(scores, top)
            order = order[scores[order] > -np.inf]
            yield list(zip(order.tolist(), scores[order].tolist(), strict=True))


def faded(histories: Sequence[Ints], fade: float, items: int) -> Matrix:
    """histories × items: how much each counts. The newest counts 1."""
    from scipy.sparse import csr_array

    weights = (fade ** np.arange(_LONGEST)).astype(np.float32)
    weights = weights[weights >= _FAINTEST]
    newest = [history[::-1][: len(weights)] for history in histories]
    values = np.concatenate([weights[: len(each)] for each in newest])
    bounds = np.cumsum([0, *map(len, newest)])
    return csr_array((values, np.concatenate(newest), bounds), (len(histories), items))


def roots_of_shares(model: Model, rows: list[int]) -> Floats:
    """A mean of these, squared, favours what several items predict over what one does strongly."""
    assert model.contexts
    scores, trained = log_shares(model, [Query((row,)) for row in rows]), model.contexts.trained
    if trained.arch == "skipgram" and trained.neg:
        # By Bayes' rule, P(query | item) × the item's count is a second estimate, with other noise.
        outputs = model.contexts.vectors[rows]
        for start in range(0, len(model.words), _ROWS_AT_ONCE):
            items = np.arange(start, min(start + _ROWS_AT_ONCE, len(model.words)))
            scores[:, start : start + _ROWS_AT_ONCE] += products(outputs, model.as_trained(items))
        scores += np.log(model.vocabulary.estimated_counts(), dtype=np.float32)
        scores /= 2
    roots: Floats = np.sqrt(softmax(scores))
    return roots


def _scores(model: Model, histories: Sequence[Ints], fade: float) -> Floats:
    weights = faded(histories, fade, len(model.words))
    rows = np.unique(weights.indices).tolist()
    if not predicts(model):
        return model.storage.cosines(weights[:, rows] @ model.unit(rows))
    sums = np.zeros(weights.shape, np.float32)
    for some in batches(rows, len(model.words)):
        sums += weights[:, some] @ roots_of_shares(model, [*some])
    sums *= sums
    sums /= sums.sum(axis=1, keepdims=True).clip(1e-30)
    return sums
