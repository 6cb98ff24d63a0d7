"""What comes after a history of items. Each predicts the next, and older ones count less."""

from collections.abc import Iterator, Sequence

import numpy as np

from w2v_cli.base.arrays import Floats, Ints, Matrix
from w2v_cli.model.matrices import unit_rows
from w2v_cli.model.model import Model
from w2v_cli.model.neighbours import Query, log_shares
from w2v_cli.model.ranking import LOWEST, batches, best
from w2v_cli.model.storage import Dense, Rows

_LONGEST, _FAINTEST = 200, 0.005
"""Items further back than this, or that count less than this, are not asked."""
_USUAL_FADE = 0.5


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
    barred: Rows = (),
    repeats: bool = False,
) -> Iterator[list[tuple[int, float]]]:
    """For each history of rows, oldest first, the best rows and their scores.

    An empty history gets the most popular items, with their shares of all events.
    """
    for batch in batches(histories, len(model.words)):
        for history, scores in zip(batch, _scores(model, batch, fade), strict=True):
            if not len(history):
                scores = (counts := model.vocabulary.estimated_counts()) / counts.sum()
            scores[model.storage.zero_rows] = scores[np.asarray(barred, np.intp)] = -np.inf
            if not repeats:
                scores[history] = -np.inf
            order = best(scores, top, least=LOWEST)
            yield list(zip(order.tolist(), scores[order].tolist(), strict=True))


def faded(histories: Sequence[Ints], fade: float) -> tuple[list[int], Matrix]:
    """Some rows, and histories × those rows: how much each counts. The newest counts 1."""
    weights = (fade ** np.arange(min(_LONGEST, max(map(len, histories))))).astype(np.float32)
    weights = weights[weights >= _FAINTEST]
    newest = [history[::-1][: len(weights)] for history in histories]
    if len(histories) == 1:
        return newest[0].tolist(), weights[None]
    from scipy.sparse import csr_array

    values = np.concatenate([weights[: len(each)] for each in newest])
    rows, places = np.unique(np.concatenate(newest), return_inverse=True)
    bounds = np.cumsum([0, *map(len, newest)])
    return rows.tolist(), csr_array((values, places, bounds), (len(histories), len(rows)))


def roots_of_shares(model: Model, rows: list[int]) -> Floats:
    """A mean of these, squared, favours what several items predict over what one does strongly."""
    assert model.contexts
    scores, trained = log_shares(model, [Query((row,)) for row in rows]), model.contexts.trained
    if trained.arch == "skipgram" and trained.neg:
        # By Bayes' rule, P(query | item) × the item's count is a second estimate, with other noise.
        # What centring took from the items adds the same to a whole row, and so changes nothing.
        inputs = model.storage if model.contexts.inputs is None else Dense(model.contexts.inputs)
        scores += inputs.products(model.contexts.vectors[rows])
        scores += model.derived(_log_counts)
        scores /= 2
    scores -= scores.max(axis=1, keepdims=True)
    scores /= 2
    return np.asarray(unit_rows(np.exp(scores, out=scores)))  # their squares sum to 1


def _log_counts(model: Model) -> Floats:
    return np.asarray(np.log(model.vocabulary.estimated_counts(), dtype=np.float32))


def _scores(model: Model, histories: Sequence[Ints], fade: float) -> Floats:
    rows, weights = faded(histories, fade)
    if not predicts(model):
        return model.storage.cosines(weights @ model.unit(rows))
    sums = np.zeros((len(histories), len(model.words)), np.float32)
    for some in batches(range(len(rows)), len(model.words)):
        part = slice(some[0], some[-1] + 1)
        sums += weights[:, part] @ roots_of_shares(model, rows[part])
    sums *= sums
    sums /= sums.sum(axis=1, keepdims=True).clip(1e-30)
    return sums
