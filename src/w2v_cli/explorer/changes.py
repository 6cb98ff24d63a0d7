"""The page's words that changed most, as `drift` ranks and tests them."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from w2v_cli.base.messages import log
from w2v_cli.change.periods import Periods
from w2v_cli.explorer.contents import packed
from w2v_cli.model.ranking import best
from w2v_cli.model.word_lists import NamedModel

_MOST_CHANGED, _LEAST_COUNT = 30, 20


def changes_among(models: Sequence[NamedModel], words: Sequence[str]) -> dict[str, Any] | None:
    """From the first model to the last. Words that were not compared have NaN."""
    periods, last = Periods(models, None, _LEAST_COUNT), len(models) - 1
    places = {word: place for place, word in enumerate(words)}
    rows = periods.compared[last].tolist()
    held = np.array([places.get(models[last].model.words[row], -1) for row in rows], int)
    if not (held >= 0).any():
        log.warning(
            f"No word occurs {_LEAST_COUNT} times in every model, so no changes are listed."
        )
        return None
    changes = periods.change(0, last, periods.compared)
    p = periods.p_values(0, last, periods.compared, changes) if periods.has_p_values else None
    listed = best(np.where(held >= 0, changes, -1), min(_MOST_CHANGED, int((held >= 0).sum())))
    by_place = np.full((2, len(words) + 1), np.nan)  # the last is for words that are not held
    by_place[0, held], by_place[1, held] = changes, np.nan if p is None else p
    return {
        "most": held[listed].tolist(),
        "all": packed(by_place[0, :-1], "<f4"),
        "pValues": "" if p is None else packed(by_place[1, :-1], "<f4"),
        "compared": len(changes),
        "median": float(np.median(changes)),
        "significant": None if p is None else int((p < 0.05).sum()),
    }
