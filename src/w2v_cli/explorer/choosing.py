"""Which words a page draws, and which it only carries, to be looked up."""

from collections.abc import Sequence

import numpy as np

from w2v_cli.base.errors import OptionError
from w2v_cli.base.messages import flag, log, some_of
from w2v_cli.jobs.chosen_words import frequent_rows, words_of
from w2v_cli.model.matrices import compact_limit
from w2v_cli.model.model import Model
from w2v_cli.statistics.tsne import MAX_POINTS

MAX_NUMBERS = 20_000_000
"""In the page's vectors. A browser holds each three times while it unpacks them."""
_USUAL_WORDS, _USUAL_NUMBERS, _USUAL_SPARSE_WORDS = 10_000, 1_500_000, 1000
_MOST_CARRIED = 20_000


def choose_words(
    models: Sequence[Model],
    frequent: int | None,
    stopped: Sequence[frozenset[int]],
    included: Sequence[str],
) -> tuple[list[str], list[str]]:
    """Those to draw, and the next ones, to carry. Too many for a browser are refused."""
    last = models[-1]
    usual = min(_USUAL_WORDS, _USUAL_NUMBERS // last.dim)
    count = frequent or (_USUAL_SPARSE_WORDS if last.is_sparse else usual)
    if last.holds_documents:
        ranked = _taken_evenly(last, count, stopped[-1])
    else:
        more = 0 if frequent or last.is_sparse else _MOST_CARRIED
        ranked = _commonest(models, count + more, stopped)
    drawn = dict.fromkeys([*ranked[:count], *included])
    most = min(MAX_POINTS, compact_limit(last.storage.matrix))
    most = most if last.is_sparse else min(most, MAX_NUMBERS // last.dim)
    if len(drawn) > most:
        raise OptionError(
            f"{len(drawn):,} of these vectors are more than a browser can hold. Ask for fewer, "
            f"with {flag.frequent(max(3, most - len(included)))} or less."
        )
    return list(drawn), [word for word in ranked[count:] if word not in drawn]


def _commonest(models: Sequence[Model], count: int, stopped: Sequence[frozenset[int]]) -> list[str]:
    """Those with the greatest share of any model's text."""
    shares: dict[str, float] = {}
    for model, passed_over in zip(models, stopped, strict=True):
        counts = model.vocabulary.estimated_counts()
        rows = frequent_rows(model, count, passed_over)
        for row, share in zip(rows, (counts[rows] / counts.sum()).tolist(), strict=True):
            shares[model.words[row]] = max(share, shares.get(model.words[row], 0))
    return sorted(shares, key=lambda word: -shares[word])[:count]


def _taken_evenly(model: Model, count: int, stopped: frozenset[int]) -> list[str]:
    """Documents stand in the corpus's order, so the first ones would all be of one year or kind."""
    rows = frequent_rows(model, None, stopped)
    if count < len(rows):
        log.info(f"Taking {count:,} of the {len(rows):,} documents, evenly from first to last.")
    places = np.linspace(0, len(rows) - 1, min(count, len(rows))).round().astype(int)
    return [model.words[rows[place]] for place in places]


def included_words(models: Sequence[Model], given: Sequence[str], encoding: str) -> list[str]:
    """As the models spell them."""
    found: dict[str, list[str]] = {}
    for typed in words_of(given, encoding, *models, files_first=True):
        rows = ((model, model.find(typed)) for model in models)
        found[typed] = [m.words[row] for m, row in rows if row is not None and m.has_vector(row)]
    if missing := [repr(typed[:40]) for typed, words in found.items() if not words]:
        log.warning(f"No model has these of {flag.include}: {some_of(missing, 20)}.")
    return [word for words in found.values() for word in words]
