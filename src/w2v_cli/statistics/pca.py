"""Principal component analysis."""

import numpy as np

from w2v_cli.base.arrays import Floats, Matrix
from w2v_cli.model.matrices import compact, inverse_norms


def principal_components(
    vectors: Matrix, components: int, centred: bool = True
) -> tuple[Floats, Floats]:
    """Each vector's coordinates on the axes of most variance, and each axis's share of it.

    The axes are the first eigenvectors of XᵀX, where X holds the centred vectors. An axis has no
    sign of its own, so the point farthest along each is made positive.
    """
    inverse_norms(vectors)  # computing these refuses a model that holds NaN
    table = compact(vectors)
    if centred:
        table -= table.mean(axis=0)
    if table.shape[1] > len(table):  # with X = (QR)ᵀ, the square Rᵀ has the same distances
        table = np.transpose(np.linalg.qr(table.T, mode="r"))
    variances, axes = np.linalg.eigh(table.T @ table)  # in ascending order
    variances = np.maximum(variances[::-1], 0)
    points = table @ axes[:, ::-1][:, :components]
    points *= np.sign(points[np.abs(points).argmax(axis=0), range(components)])
    return points, variances[:components] / (variances.sum() or 1)
