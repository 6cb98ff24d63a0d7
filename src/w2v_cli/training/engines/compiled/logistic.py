"""The sigmoid and the loss of a whole vector of scores, with no table and no call to `exp`."""

from w2v_cli.base.jit import helper
from w2v_cli.training.engines.compiled.simd import Vector, fma, maximum, minimum, splat

_SATURATED = 9.943
"""Where the fraction below reaches 0 and 1. The true sigmoid is within 0.00005 of those there."""


@helper
def sigmoid(z: Vector) -> Vector:
    """σ(z) = (1 + tanh(z / 2)) / 2, by seven terms of Lambert's continued fraction for tanh."""
    x = minimum(splat(_SATURATED), maximum(splat(-_SATURATED), z)) * splat(0.5)
    square = x * x
    above = fma(fma(square + splat(378), square, splat(17325)), square, splat(135135))
    below = fma(
        fma(fma(splat(28), square, splat(3150)), square, splat(62370)), square, splat(135135)
    )
    return fma(x * above / below, splat(0.5), splat(0.5))


@helper
def softplus(z: Vector) -> Vector:
    """log(1 + e^z) = max(z, 0) + log(1 + e^−|z|), to about 1e-5, for any z."""
    zero = splat(0)
    # e = exp(−|z|), from the series for its 32nd root. It is nil for our purposes past 20.
    y = maximum(splat(-20), minimum(zero - z, z)) * splat(1 / 32)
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
    return fma(series, s, maximum(zero, z))
