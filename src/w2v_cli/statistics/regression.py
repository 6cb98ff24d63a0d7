"""A regression of units' mean vectors, tested by a wild bootstrap: flipping the residuals' signs.

Each unit keeps its own noise, so long and short documents may be compared. unit_means.py says what
a unit is, and docs/methods.md has the formulas.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from w2v_cli.base.arrays import Array, Floats, Ints, Matrix
from w2v_cli.statistics.unit_means import squared_length

MOST_GROUPS, MOST_COLUMNS = 200, 2000
_MOST_FLIPS, _FEWEST_FLIPS, _FLIPPED_CELLS = 9999, 199, 5_000_000
_ENOUGH_HITS = 100
_MOST_INFLATION = 5
"""Of a coefficient's variance by the controls. Past it, a distance is mostly noise."""
_MOST_PIECES, _UNITS_A_PIECE = 8, 15
"""A number that is controlled for may bend, as far as there are units to show it."""
_CELLS_AT_ONCE = 2_000_000
_INTRACLASS_CORRELATION = 0.1
"""About how far two vectors of one unit are correlated."""


class Difference(NamedTuple):
    distance: float | None
    """None if there are too few units to show the noise, or if it `is_confounded`."""
    p_value: float
    least_p_value: float
    """What the number of units allows."""
    is_confounded: bool


def columns_of(values: Array, pieces: int = 1) -> Matrix:
    """units × columns. Integers name categories. Floats make a line, of so many straight pieces."""
    from scipy.sparse import csr_array

    if values.dtype.kind == "f":
        knots = np.unique(np.quantile(values, np.linspace(0, 1, pieces + 1)))
        parts = values[:, None].clip(knots[:-1], knots[1:])
        return csr_array((parts - parts.mean(axis=0)) / (parts.std(axis=0) + 1e-30))
    labels = np.unique(values, return_inverse=True)[1]
    return csr_array((np.ones(len(labels)), labels, np.arange(len(labels) + 1)))


class _Fit:
    """Least squares on sparse columns, which need not be independent."""

    def __init__(self, parts: Sequence[Matrix], roots: Floats) -> None:
        from scipy.sparse import hstack

        self.columns = (hstack(parts) * roots[:, None]).tocsr()
        self.inverse = np.linalg.pinv((self.columns.T @ self.columns).toarray(), 1e-10, True)
        step = max(1, _CELLS_AT_ONCE // len(self.inverse))
        blocks = (self.columns[at : at + step] for at in range(0, len(roots), step))
        self.leverage = np.concatenate([(x * (x @ self.inverse)).sum(axis=1) for x in blocks])

    def explained(self, values: Matrix) -> float:
        """The fitted sum of squares."""
        products = self.columns.T @ values
        return float((products * (self.inverse @ products)).sum())

    def residuals(self, values: Floats) -> Floats:
        left: Floats = values - self.columns @ (self.inverse @ (self.columns.T @ values))
        return left


def difference(
    sums: Floats, sizes: Ints, tested: Array, controls: Sequence[Array], seed: int
) -> Difference | None:
    """Whether the means follow `tested`, given the controls. None if those leave nothing of it."""
    weights = sizes / (1 + _INTRACLASS_CORRELATION * (sizes - 1))
    roots, pieces = np.sqrt(weights), min(_MOST_PIECES, 1 + len(sizes) // _UNITS_A_PIECE)
    parts = [columns_of(each, pieces) for each in (np.zeros(len(sizes), int), *controls)]
    null, full = _Fit(parts, roots), _Fit([*parts, own := columns_of(tested)], roots)
    leverage, room = (full.leverage - null.leverage).clip(0), 1 - full.leverage
    if leverage.sum() < 0.5:
        return None
    residuals = null.residuals(sums / sizes[:, None] * roots[:, None])
    # The fitted sum of squares, less what each unit's own noise adds to it.
    errors, is_alone = (full.residuals(residuals) ** 2).sum(axis=1), room < 1e-6
    factors = np.where(is_alone, 0, leverage / room.clip(1e-6))
    seen = full.explained(residuals) - factors @ errors
    # A unit that is alone in its group shows no noise, so it is taken to have the others'.
    scatter = seen - leverage[is_alone].sum() * errors.sum() / max(room.sum(), 1e-9)
    own = (own * roots[:, None]).tocsr()
    squares = own.power(2).sum()
    left = squares - null.explained(own)
    alone = squares - ((own.T @ roots) ** 2).sum() / weights.sum()  # with no controls
    is_confounded = bool(left * _MOST_INFLATION < alone)
    spread = left / (2 if tested.dtype.kind == "f" else 1)
    total = sums.sum(axis=0)
    square = squared_length(total @ total, sizes.sum(), (sums**2).sum(), (sizes**2).sum())
    # Over the groups' own squared lengths, since the means of unlike groups cancel in the total.
    distance = float(scatter / spread / (square + max(0, scatter) / weights.sum()))

    residuals /= np.sqrt((1 - null.leverage).clip(1e-6))[:, None]
    hits = tries = 1
    for statistics in _flipped(residuals, null, full, factors, np.random.default_rng(seed)):
        hits, tries = hits + int((statistics >= seen).sum()), tries + len(statistics)
        if hits > _ENOUGH_HITS:  # the answer is plainly not small (Besag and Clifford 1991)
            break
    least = 2.0 ** (1 - len(sizes))
    is_known = room.sum() > 0.5 and not is_confounded
    return Difference(
        distance if is_known else None, max(least, hits / tries), least, is_confounded
    )


def _flipped(
    residuals: Floats, null: _Fit, full: _Fit, factors: Floats, random: np.random.Generator
) -> Iterator[Floats]:
    """Batches of the statistic under random signs. No units × units matrix is ever formed."""
    (count, dim), columns, first = residuals.shape, full.columns.tocsc(), len(null.inverse)
    weighted = (columns.T @ (columns * factors[:, None])).toarray()
    # With b = Xᵀr and c = XᵀCr, the statistic is bᵀQb + 2 cᵀ(XᵀX)⁺b, less a constant.
    form = full.inverse - full.inverse @ weighted @ full.inverse
    form[:first, :first] -= null.inverse
    constant = factors @ (residuals**2).sum(axis=1)
    flips = min(_MOST_FLIPS, max(_FEWEST_FLIPS, _FLIPPED_CELLS // count))
    size = max(1, min(500, _CELLS_AT_ONCE // max(count, len(form) * dim)))
    for done in range(0, flips, size):
        signs = random_signs(random, min(size, flips - done), count)
        plain, noise = np.empty((2, len(form), len(signs), dim))
        for at in range(len(form)):
            cells = slice(*columns.indptr[at : at + 2])
            rows, values = columns.indices[cells], columns.data[cells]
            signed = signs[:, rows] * values
            own = residuals if len(rows) == count else residuals[rows]
            plain[at], noise[at] = signed @ own, signed * factors[rows] @ own
        others = np.tensordot(form, plain, 1) + 2 * np.tensordot(full.inverse, noise, 1)
        yield np.einsum("cfd,cfd->f", plain, others) - constant


def random_signs(random: np.random.Generator, flips: int, units: int) -> Floats:
    return (2 * random.integers(2, size=(flips, units), dtype=np.int8) - 1).astype(np.float32)
