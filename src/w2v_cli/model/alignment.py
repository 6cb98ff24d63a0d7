"""Training fixes the angles between vectors, but not which way the whole space is turned."""

import numpy as np

from w2v_cli.arrays import Floats


def best_rotation(product: Floats) -> Floats:
    """The orthogonal R that brings old·R nearest to new: U·Vᵀ, where U·Σ·Vᵀ = oldᵀ·new."""
    u, _, vt = np.linalg.svd(product)
    rotation: Floats = (u @ vt).astype(np.float32)
    return rotation
