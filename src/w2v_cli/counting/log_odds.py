"""What sets a document apart from the rest: Monroe, Colaresi and Quinn 2008, section 3.5.1."""

from collections.abc import Callable

import numpy as np

from w2v_cli.arrays import Floats, Ints, Matrix
from w2v_cli.errors import DataError


def log_odds_formula(matrix: Matrix, prior: float | None) -> Callable[[Floats, Ints, Ints], Floats]:
    """The z-score of each count, given its word and its document.

    Both sides start with `prior` imagined tokens, shared out as the whole corpus's are. That draws
    a rare word's odds toward no difference. By default they are as many as the corpus has.
    """
    totals, lengths = matrix.sum(axis=1).astype(float), matrix.sum(axis=0).astype(float)
    if np.count_nonzero(lengths) < 2 or np.count_nonzero(totals) < 2:
        raise DataError(
            "--scheme log-odds compares documents, and needs two of them and two words. "
            "Make groups with --group-by, or choose --documents."
        )
    tokens = totals.sum()
    imagined = prior or tokens

    def z_scores(count: Floats, word: Ints, document: Ints) -> Floats:
        alpha = imagined * totals[word] / tokens
        here, elsewhere = count + alpha, totals[word] - count + alpha
        odds_here = here / (lengths[document] + imagined - here)
        odds_elsewhere = elsewhere / (tokens - lengths[document] + imagined - elsewhere)
        scores: Floats = np.log(odds_here / odds_elsewhere) / np.sqrt(1 / here + 1 / elsewhere)
        return scores

    return z_scores
