"""The sigmoid and the loss of a whole vector of scores, with no table and no call to `exp`.

They use only the four operations that every processor rounds alike.
"""

from w2v_cli.base.jit import helper
from w2v_cli.training.engines.compiled.simd import Vector, maximum, minimum, splat

_SATURATED = 7.293
"""Where the fraction below reaches 0 and 1. The true sigmoid is within 0.0007 of those there."""


@helper
def sigmoid(z: Vector) -> Vector:
    """σ(z) = (1 + tanh(z / 2)) / 2, by five terms of Lambert's continued fraction for tanh."""
    z = minimum(splat(_SATURATED), maximum(splat(-_SATURATED), z))
    square = z * z
    above = (square + splat(420)) * square + splat(15120)
    below = (splat(60) * square + splat(6720)) * square + splat(60480)
    return z * above / below + splat(0.5)


@helper
def softplus(z: Vector) -> Vector:
    """log(1 + e^z) = max(z, 0) + log(1 + e^−|z|), to about 1e-5, for any z."""
    zero = splat(0)
    # e = exp(−|z|), from the series for its 32nd root. It is nil for our purposes past 20.
    y = maximum(splat(-20), minimum(zero - z, z)) * splat(1 / 32)
    e = splat(1 / 120)
    for coefficient in (1 / 24, 1 / 6, 1 / 2, 1.0, 1.0):
        e = e * y + splat(coefficient)
    for _ in range(5):
        e = e * e
    # log(1 + e) = 2 atanh(s), where s = e / (2 + e) is at most 1/3.
    s = e / (splat(2) + e)
    series = splat(2 / 7)
    for coefficient in (2 / 5, 2 / 3, 2.0):
        series = series * (s * s) + splat(coefficient)
    return series * s + maximum(zero, z)
