"""Ridge regression with a sparse design and many targets."""

import numpy as np

from w2v_cli.base.arrays import Floats, Matrix

COLUMNS_AT_ONCE = 25
"""So many targets are solved together, which bounds the memory."""
_STEPS = 8


class Ridge:
    """For a design A and the diagonal W of each row's trust, Z = (AᵀWA + I)⁻¹AᵀWY."""

    def __init__(self, design: Matrix, trust: Floats) -> None:
        self._design, self._weighted = design, (design.T * trust).tocsr()
        self._diagonal = 1 + design.power(2).T @ trust[:, None]

    def solve(self, targets: Floats) -> Floats:
        """Z for Y, by preconditioned conjugate gradients.

        SciPy's solver takes one column at a time, and would read A once for each.
        """
        residual: Floats = self._weighted @ targets
        solution, direction = np.zeros_like(residual), residual / self._diagonal
        size = _dots(residual, direction)
        for _ in range(_STEPS):
            image = self._weighted @ (self._design @ direction)
            image += direction
            step = size / _dots(direction, image)
            solution += step * direction
            residual -= step * image
            steepest, last_size = np.divide(residual, self._diagonal, out=image), size
            size = _dots(residual, steepest)
            direction *= size / last_size
            direction += steepest
        return solution


def _dots(first: Floats, second: Floats) -> Floats:
    products: Floats = np.einsum("ij,ij->j", first, second)
    return np.maximum(products, np.float32(1e-30))  # a solved column would divide 0 by 0
