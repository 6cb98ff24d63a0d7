"""A map of vectors that keeps near neighbours together: t-SNE, from scikit-learn."""

from typing import Any

import numpy as np

from w2v_cli.base.arrays import Floats, Matrix
from w2v_cli.base.threads import single_threaded
from w2v_cli.model.matrices import compact, unit_rows

MAX_POINTS = 50_000
_MAX_THOROUGH = 1000
"""Up to this many points, a thorough run is quick enough."""
_QUICK: dict[str, Any] = {"perplexity": 10, "max_iter": 250, "angle": 1.0}
_START_SPREAD = 1e-4


def tsne_layout(vectors: Matrix, components: int = 2) -> Floats:
    """vectors × components: a place for each vector, near those with which its cosine is highest.

    The points start at their principal components, so the same vectors always give the same map.
    """
    from sklearn.decomposition import PCA
    from sklearn.manifold import TSNE

    count = vectors.shape[0]
    with single_threaded():  # the last digit of a sum can move a whole group
        units = compact(unit_rows(vectors)).astype(np.float32)
        start = np.zeros((count, components), np.float32)
        if np.ptp(units, axis=0).max() < 1e-6:
            return start
        axes = min(components, *units.shape)
        start[:, :axes] = PCA(axes, random_state=0).fit_transform(units)
        if count <= components + 1:  # so few keep their distances exactly
            return start
        start *= _START_SPREAD / start[:, 0].std()
        thorough = {"perplexity": min(30, max((count - 1) / 3, 2))}
        settings = thorough if count <= _MAX_THOROUGH else _QUICK
        # This start needs no early exaggeration, which collapses a map of a few dozen points.
        tsne = TSNE(
            components,
            init=start,
            early_exaggeration=1,
            learning_rate=count / 4,
            random_state=0,
            **settings,
        )
        points: Floats = tsne.fit_transform(units)
    return points
