"""The sigmoid and its loss for a whole vector of scores, with no table."""

from w2v_cli.jit import helper
from w2v_cli.training.engines.compiled.simd import Vector, fma, if_positive, maximum, splat


@helper
def logistic(z: Vector) -> tuple[Vector, Vector]:
    """σ(z) and log(1 + e^z), to about 1e-5, for any z."""
    zero, one = splat(0), splat(1)
    # e = exp(−|z|), from the series for its 32nd root. It is nil for our purposes past 20.
    y = maximum(splat(-20), zero - maximum(zero - z, z)) * splat(1 / 32)
    e = splat(1 / 120)
    for coefficient in (1 / 24, 1 / 6, 1 / 2, 1.0, 1.0):
        e = fma(e, y, splat(coefficient))
    for _ in range(5):
        e = e * e
    # log(1 + e) = 2 atanh(s), where s = e / (2 + e) is at most 1/3.
    s = e / (splat(2) + e)
    series = splat(2 / 7)
    for coefficient in (2 / 5, 2 / 3, 2.0):
        series = fma(series, s * s, splat(coefficient))
    return if_positive(z, one, e) / (one + e), fma(series, s, maximum(zero, z))
